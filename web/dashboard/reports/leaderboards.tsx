import type { VNode } from 'preact';
import type { BoardInfo, Leaderboard } from '../../../src/index.js';
import { addDays, addMonths, type DayRange, monthOf } from '../../shared/days.js';
import { path } from '../../shared/http.js';
import { api } from '../api.js';
import { useSource } from '../catalog.js';
import { periodName, rangeText } from '../format.js';
import { useLoad } from '../load.js';
import { DamagedLink } from '../parts/damaged-link.js';
import { CsvButton } from '../parts/download.js';
import { Select, SourceSelect, Tabs } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { Empty, Loaded, Notice } from '../parts/states.js';
import { t } from '../preferences.js';
import { param, setParams } from '../route.js';
import { Places } from './places.js';

const LISTED_RANKS = 1000;

function nameOf({ id, unit }: BoardInfo): string {
  const builtIn: Record<string, string> = {
    streak: t('Streak', '当前连签'),
    week: t('Week', '每周签到'),
    month: t('Month', '月度签到'),
    longest: t('Longest', '最长连签'),
    total: t('Total', '累计签到'),
    week_streak: t('Weekly streak', '连续达标周'),
    today: t('Today', '今日签到顺序'),
  };
  return unit === 'asset' || unit === 'progress' ? id : (builtIn[id] ?? id);
}

function scoreHeading({ unit, asset }: BoardInfo): string | undefined {
  return {
    days: t('Days', '天数'),
    weeks: t('Weeks', '周数'),
    asset: t(`Earned ${asset}`, `获得的 ${asset}`),
    progress: t('Progress', '进度'),
    place: undefined,
  }[unit];
}

function hintOf({ unit }: BoardInfo): string {
  const order =
    unit === 'place' ? t('In the order of checking in. ', '按签到先后排序，') : t('Ties share a rank. ', '同分并列，');
  const listed = t('The first 1,000 places are listed.', '最多列出前 1,000 位。');
  const since = t(' It counts from when the board was added.', '从榜单创建时开始统计。');
  return order + listed + (unit === 'asset' || unit === 'progress' ? since : '');
}

function whyMissing(program: string, id: string): string {
  if (id === 'week_streak')
    return t(
      `${program} has no weekly goal this week, so it has no board of weekly streaks.`,
      `${program} 本周未设置每周达标天数，因此没有连续达标周榜。`,
    );
  if (id === 'today')
    return t(
      `${program} does not number its check-ins, so it has no board of today’s places.`,
      `${program} 未开启每日签到名次，因此没有今日签到顺序榜。`,
    );
  return t(`${program} has no board “${id}”. Pick one above.`, `${program} 没有“${id}”榜单，请从上方选择。`);
}

/** The period that the address names, or else the present one. Undefined on a board without periods, or one that does not keep it. */
function periodInUrl({ id, periods }: BoardInfo): DayRange | undefined {
  const month = param('month');
  if (month && id === 'month') return { from: `${month}-01`, to: addDays(`${addMonths(month, 1)}-01`, -1) };
  const day = month ? `${month}-01` : param('week');
  return day ? periods.find(({ from, to }) => from <= day && day <= to) : periods[0];
}

/** As the address and the server take it. */
function periodParams({ per }: BoardInfo, { from }: DayRange): { week?: string; month?: string } {
  if (per === 'month') return { month: monthOf(from) };
  return per === 'week' ? { week: from } : {};
}

function periodText({ per, periods }: BoardInfo, period: DayRange): string {
  const name = per === 'month' ? periodName(monthOf(period.from)) : rangeText(period);
  return period.from === periods[0]?.from ? name + t(' (so far)', '（未结束）') : name;
}

function PeriodSelect({ board }: { board: BoardInfo }): VNode | null {
  if (board.per !== 'week' && board.per !== 'month') return null;
  const chosen = periodInUrl(board);
  const periods = chosen ? [...board.periods, chosen] : board.periods;
  const options = Object.fromEntries(periods.map((period) => [period.from, periodText(board, period)]));
  return (
    <Select
      label={board.per === 'week' ? t('Week', '周') : t('Month', '月份')}
      value={chosen?.from ?? ''}
      options={chosen ? options : { '': '–', ...options }}
      onChange={(from) => {
        // The address of the present period names none, so that it moves on with the calendar.
        const earlier = periods.find((period) => period.from === from && from !== periods[0]?.from);
        setParams({
          week: undefined,
          month: undefined,
          offset: undefined,
          ...(earlier && periodParams(board, earlier)),
        });
      }}
    />
  );
}

function Board({ board, period }: { board: BoardInfo; period: DayRange | undefined }): VNode {
  const { name: program, today } = useSource('program');
  const query = { ...(period && periodParams(board, period)), limit: LISTED_RANKS };
  const load = useLoad(
    () => api<Leaderboard>(path`programs/${program}/leaderboards/${board.id}`, { query }),
    [program, board.id, period],
    { live: true },
  );
  const csv = load.data && [
    ['rank', 'user', 'score'],
    ...load.data.entries.map(({ rank, user, score }) => [rank, user, score]),
  ];
  const days = query.week ? `${period?.from}-to-${period?.to}` : (query.month ?? today);
  return (
    <Panel
      title={period ? `${nameOf(board)} · ${periodText(board, period)}` : nameOf(board)}
      hint={hintOf(board)}
      actions={<CsvButton name={`${program}-${board.id}-${days}`} rows={csv} />}
    >
      <Loaded load={load}>
        {(data) =>
          data.entries.length > 0 ? (
            <Places board={data} program={program} unit={scoreHeading(board)} />
          ) : (
            <Empty>{t('Nobody is on this board.', '没有人上榜。')}</Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

/** The board in the period that the address names, or why it cannot be shown. */
function BoardInUrl({ board }: { board: BoardInfo }): VNode {
  const misfits = (['week', 'month'] as const).filter((name) => param(name) && name !== board.per);
  if (misfits.length > 0) return <DamagedLink params={misfits} />;
  const period = periodInUrl(board);
  if (period || board.per === 'total') return <Board board={board} period={period} />;
  const asked = param('week') ?? param('month');
  return (
    <Notice tone="warn">
      {t(
        `This board keeps no scores for ${asked}. Pick a period above.`,
        `该榜单没有保留 ${asked} 的数据，请从上方选择周期。`,
      )}
    </Notice>
  );
}

export function LeaderboardsPage(): VNode {
  const { name: program } = useSource('program');
  const load = useLoad(() => api<BoardInfo[]>(path`programs/${program}/leaderboards`), program, { live: true });
  const id = param('board') ?? 'streak';
  const boards = load.data ?? [];
  const board = boards.find((one) => one.id === id);
  return (
    <>
      <div class="row filters boards">
        <SourceSelect name="program" />
        {load.data && (
          <Tabs
            label={t('Board', '榜单')}
            value={id}
            options={Object.fromEntries(boards.map((one) => [one.id, nameOf(one)]))}
            onChange={(value) => setParams({ board: value, week: undefined, month: undefined, offset: undefined })}
          />
        )}
        {board && <PeriodSelect board={board} />}
      </div>
      <Loaded load={load}>
        {() => (board ? <BoardInUrl board={board} /> : <Notice tone="warn">{whyMissing(program, id)}</Notice>)}
      </Loaded>
    </>
  );
}
