import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { DayRange } from '../../shared/days.js';
import { dayCount } from '../../shared/words.js';
import { count, rangeText } from '../format.js';
import { useLoad } from '../load.js';
import { Panel, Table } from '../parts/panel.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { type EndedRun, readEndedRuns } from './gaps.js';
import { MendButton } from './mend-button.js';
import type { Profile, Subject } from './profile.js';
import { type Revokes, revokeText } from './revokes.js';

const RUNS_AT_ONCE = 30;

function lastBreakIn(ended: EndedRun[], revokes: Revokes, timeZone: string): string | undefined {
  const broken = ended.find(({ missed }) => missed.length > 0);
  if (!broken) return undefined;
  const [day = '', { length }] = [broken.missed[0], broken.run];
  const revoke = revokes.get(day);
  const cause = revoke
    ? revokeText(revoke, timeZone)
    : t(`${day} has no check-in, freeze or excuse`, `${day} 没有签到，也没有保护或豁免`);
  return t(
    `The last break: a streak of ${dayCount(t, length)} ended because ${cause}.`,
    `最近一次中断：${cause}，${length} 天的连签就此结束。`,
  );
}

function Gap({
  ended: { missed, isLonger, hasOffDays },
  revokes,
  onMend,
}: {
  ended: EndedRun;
  revokes: Revokes;
  onMend(days: DayRange): void;
}): VNode {
  const [from, to] = [missed[0], missed.at(-1)];
  if (!from || !to) return <>{hasOffDays ? t('outside the campaign', '不在活动期内') : t('still going', '进行中')}</>;
  if (isLonger) return <>{t(`over ${dayCount(t, missed.length)}`, `${missed.length} 天以上`)}</>;
  const revoked = missed.filter((day) => revokes.has(day)).length;
  return (
    <>
      {dayCount(t, missed.length)}
      <MendButton days={{ from, to }} onMend={onMend} />
      {revoked > 0 && <p class="quiet">{t(`${revoked} revoked`, `其中 ${revoked} 天被撤销`)}</p>}
    </>
  );
}

export interface RunsProps {
  subject: Subject;
  profile: Profile;
  revokes: Revokes;
  onMend(days: DayRange): void;
}

/** Each run with the gap that ended it, newest first: the answer to "why did my streak break?". */
export function Runs({ subject, profile: { history, status, revision }, revokes, onMend }: RunsProps): VNode {
  const [most, setMost] = useState(RUNS_AT_ONCE);
  const load = useLoad(() => readEndedRuns(subject, history, status.today, most), [most, revision]);
  const title = t('Runs', '连签记录');
  const older = history.runs.length - most;
  return (
    <Panel title={title} hint={load.data && lastBreakIn(load.data, revokes, status.timeZone)}>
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
                <Gap key="gap" ended={ended} revokes={revokes} onMend={onMend} />,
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
