// The answer to "why did my weekly streak break?".
import type { VNode } from 'preact';
import type { History } from '../../../src/index.js';
import { rangeText } from '../format.js';
import { useLoad } from '../load.js';
import { Panel, Table } from '../parts/panel.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { weekCount } from './figures.js';
import { MendButton } from './mend-button.js';
import { readWeekHistory } from './profile.js';
import { revokeText } from './revokes.js';
import type { RunsProps } from './runs.js';

function lastBreakIn({ runs }: History, { profile, revokes }: RunsProps): string | undefined {
  const broken = runs.findLast(({ brokenBy }) => brokenBy);
  if (!broken?.brokenBy) return undefined;
  const { from, to, marked, goal } = broken.brokenBy;
  const [week, length] = [rangeText({ from, to }), weekCount(broken.length)];
  const cause =
    goal === null
      ? t('had no weekly goal', '未设置每周目标')
      : t(`has ${marked} of the ${goal} days that it needed`, `只有 ${marked} 天，未达到 ${goal} 天的目标`);
  const revoked = [...revokes]
    .filter(([day]) => day >= from && day <= to)
    .map(([, entry]) => revokeText(entry, profile.status.timeZone));
  return [
    t(
      `The last break: a streak of ${length} ended because the week ${week} ${cause}.`,
      `最近一次中断：${week} 这一周${cause}，此前已连续达标 ${length}。`,
    ),
    ...revoked.map((text) => t(` ${text}.`, `${text}。`)),
  ].join('');
}

export function WeekRuns(props: RunsProps): VNode {
  const { subject, profile, onMend } = props;
  const load = useLoad(() => readWeekHistory(subject), profile.revision);
  const title = t('Weekly streaks', '连续达标记录');
  const sequelOf = ({ brokenBy }: History['runs'][number]): VNode | string => {
    if (!brokenBy) return t('unbroken', '未中断');
    const { from, to, marked, goal } = brokenBy;
    if (goal === null) return t('no goal', '没有目标');
    return (
      <>
        {t(`${marked} of ${goal} days`, `${marked} / ${goal} 天`)}
        <MendButton days={{ from, to }} onMend={onMend} />
      </>
    );
  };
  return (
    <Panel title={title} hint={load.data && lastBreakIn(load.data, props)}>
      <Loaded load={load}>
        {({ runs }) => (
          <div class="short-list">
            <Table
              label={title}
              head={[t('Run', '起止日期'), t('Weeks', '周数'), t('The week after', '之后一周')]}
              numbersFrom={1}
              rows={runs.toReversed().map((run) => [rangeText(run), run.length, sequelOf(run)])}
              empty={t('No week has met its goal.', '还没有达标的周。')}
            />
          </div>
        )}
      </Loaded>
    </Panel>
  );
}
