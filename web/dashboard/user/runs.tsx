import type { VNode } from 'preact';
import type { History } from '../../../src/index.js';
import { addDays, daysIn } from '../../shared/days.js';
import { dayCount } from '../../shared/words.js';
import { Panel, Table } from '../parts/panel.js';
import { Empty } from '../parts/states.js';
import { t } from '../preferences.js';

type Range = { from: string; to: string };

function rangeText({ from, to }: Range): string {
  if (from === to) return from;
  return `${from} – ${to.slice(from.slice(0, 4) === to.slice(0, 4) ? 5 : 0)}`;
}

/** Each run with the gap that ended it, newest first: the answer to "why did my streak break?". */
export function Runs({
  runs,
  today,
  onExcuse,
}: {
  runs: History['runs'];
  today: string;
  onExcuse?(gap: Range): void;
}): VNode {
  const ended = runs
    .map((run, index) => {
      const gap = { from: addDays(run.to, 1), to: addDays(runs[index + 1]?.from ?? today, -1) };
      return { run, gap: gap.from <= gap.to ? gap : null };
    })
    .reverse();
  const lastBreak = ended.find(({ gap }) => gap);
  const title = t('Runs', '连签记录');
  const hint =
    lastBreak?.gap &&
    t(
      `The last break: a streak of ${dayCount(t, lastBreak.run.length)} ended because ${lastBreak.gap.from} has no check-in, freeze or excuse.`,
      `最近一次中断：${lastBreak.gap.from} 没有签到，也没有保护或豁免，${lastBreak.run.length} 天的连签就此结束。`,
    );
  return (
    <Panel title={title} hint={hint ?? undefined}>
      {runs.length === 0 ? (
        <Empty>
          {t(
            'No check-ins in this program. Ids are compared exactly, case included.',
            '该用户在此活动中没有签到记录。ID 需完全一致，区分大小写。',
          )}
        </Empty>
      ) : (
        <div class="runs">
          <Table
            label={title}
            head={[t('Run', '起止日期'), t('Length', '天数'), t('Then missed', '之后漏签')]}
            numbersFrom={1}
            rows={ended.map(({ run, gap }) => [
              rangeText(run),
              run.length,
              gap ? (
                <>
                  {dayCount(t, daysIn(gap.from, gap.to))}
                  {onExcuse && (
                    <button
                      type="button"
                      class="plain"
                      aria-label={t(`Mend ${rangeText(gap)}`, `修复 ${rangeText(gap)}`)}
                      onClick={() => onExcuse(gap)}
                    >
                      {t('Mend', '修复')}
                    </button>
                  )}
                </>
              ) : (
                t('still going', '进行中')
              ),
            ])}
          />
        </div>
      )}
    </Panel>
  );
}
