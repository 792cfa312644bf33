import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { DayRange } from '../../shared/days.js';
import { dayCount } from '../../shared/words.js';
import { count, rangeText } from '../format.js';
import { useLoad } from '../load.js';
import { Panel, Table } from '../parts/panel.js';
import { Loaded, useMay } from '../parts/states.js';
import { t } from '../preferences.js';
import { type EndedRun, readEndedRuns } from './gaps.js';
import type { Profile, Subject } from './profile.js';

const RUNS_AT_ONCE = 30;

function lastBreakIn(ended: EndedRun[]): string | undefined {
  const broken = ended.find(({ missed }) => missed.length > 0);
  if (!broken) return undefined;
  const [day, { length }] = [broken.missed[0], broken.run];
  return t(
    `The last break: a streak of ${dayCount(t, length)} ended because ${day} has no check-in, freeze or excuse.`,
    `最近一次中断：${day} 没有签到，也没有保护或豁免，${length} 天的连签就此结束。`,
  );
}

function Gap({
  ended: { missed, isLonger, hasOffDays },
  onMend,
}: {
  ended: EndedRun;
  onMend(days: DayRange): void;
}): VNode {
  const mayWrite = useMay('write');
  const [from, to] = [missed[0], missed.at(-1)];
  if (!from || !to) return <>{hasOffDays ? t('outside the campaign', '不在活动期内') : t('still going', '进行中')}</>;
  if (isLonger) return <>{t(`over ${dayCount(t, missed.length)}`, `${missed.length} 天以上`)}</>;
  const days = rangeText({ from, to });
  return (
    <>
      {dayCount(t, missed.length)}
      <button
        type="button"
        class="plain"
        disabled={!mayWrite}
        aria-label={t(`Mend ${days}`, `修复 ${days}`)}
        onClick={() => onMend({ from, to })}
      >
        {t('Mend', '修复')}
      </button>
    </>
  );
}

interface RunsProps {
  subject: Subject;
  profile: Profile;
  onMend(days: DayRange): void;
}

/** Each run with the gap that ended it, newest first: the answer to "why did my streak break?". */
export function Runs({ subject, profile: { history, status, revision }, onMend }: RunsProps): VNode {
  const [most, setMost] = useState(RUNS_AT_ONCE);
  const load = useLoad(() => readEndedRuns(subject, history, status.today, most), [most, revision]);
  const title = t('Runs', '连签记录');
  const older = history.runs.length - most;
  return (
    <Panel title={title} hint={load.data && lastBreakIn(load.data)}>
      <Loaded load={load}>
        {(runs) => (
          <div class="short-list">
            <Table
              label={title}
              head={[t('Run', '起止日期'), t('Length', '天数'), t('Then missed', '之后漏签')]}
              numbersFrom={1}
              rows={runs.map((ended) => [
                rangeText(ended.run),
                ended.run.length,
                <Gap key="gap" ended={ended} onMend={onMend} />,
              ])}
              empty={t('No check-ins in this program.', '该用户在此活动中没有签到记录。')}
            />
          </div>
        )}
      </Loaded>
      {older > 0 && (
        <button type="button" class="plain more" onClick={() => setMost(most + RUNS_AT_ONCE)}>
          {t(`Show older runs (${count(older)})`, `显示更早的记录（${count(older)}）`)}
        </button>
      )}
    </Panel>
  );
}
