import type { VNode } from 'preact';
import type { Leaderboard } from '../../../src/index.js';
import { addMonths, monthOf } from '../../shared/days.js';
import { path } from '../../shared/http.js';
import { api } from '../api.js';
import { useSource } from '../catalog.js';
import { count, periodName } from '../format.js';
import { useLoad } from '../load.js';
import { CsvButton } from '../parts/download.js';
import { Select, SourceSelect, Tabs } from '../parts/fields.js';
import { Panel, Table, UserLink } from '../parts/panel.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { choice, param, setParams } from '../route.js';

const LISTED_RANKS = 1000;
const PAGE_SIZE = 20;
const MONTHS_OFFERED = 36;

function Places({
  board: { entries, total },
  program,
  unit,
}: {
  board: Leaderboard;
  program: string;
  unit: string;
}): VNode {
  // The board can have shrunk since the link was made.
  const lastPage = Math.floor((entries.length - 1) / PAGE_SIZE) * PAGE_SIZE;
  const offset = Math.min(Number(param('offset') ?? 0), lastPage);
  const end = Math.min(offset + PAGE_SIZE, entries.length);
  const moveBy = (by: number) => () => setParams({ offset: String(Math.max(0, offset + by)) });
  return (
    <div class="places stack">
      <Table
        label={t('Places', '名次')}
        head={[t('Rank', '名次'), t('User', '用户'), unit]}
        numbersFrom={2}
        rows={entries.slice(offset, end).map(({ rank, user, score }) => [
          rank,
          <UserLink key={user} user={user} program={program} />,
          <span key={user} class="score">
            <i style={{ width: `${(score / (entries[0]?.score ?? score)) * 80}%` }} /> {count(score)}
          </span>,
        ])}
      />
      <div class="row">
        <span class="quiet grow">
          {t(`${offset + 1}–${end} of ${count(total)}`, `第 ${offset + 1}–${end} 位，共 ${count(total)} 位`)}
        </span>
        <button type="button" disabled={offset <= 0} onClick={moveBy(-PAGE_SIZE)}>
          {t('Previous', '上一页')}
        </button>
        <button type="button" disabled={end >= entries.length} onClick={moveBy(PAGE_SIZE)}>
          {t('Next', '下一页')}
        </button>
      </div>
    </div>
  );
}

export function LeaderboardsPage(): VNode {
  const { name: program, today } = useSource('program');
  const board = choice('board', ['streak', 'week', 'month', 'longest', 'total', 'week_streak']);
  const month = board === 'month' ? (param('month') ?? monthOf(today)) : undefined;
  const load = useLoad(
    () => api<Leaderboard>(path`programs/${program}/leaderboards/${board}`, { query: { month, limit: LISTED_RANKS } }),
    [program, board, month],
    { live: true },
  );
  const boards = {
    streak: t('Streak', '当前连签'),
    week: t('Week', '本周签到'),
    month: t('Month', '月度签到'),
    longest: t('Longest', '最长连签'),
    total: t('Total', '累计签到'),
    week_streak: t('Weekly streak', '连续达标周'),
  };
  const months = Array.from({ length: MONTHS_OFFERED }, (_, back) => addMonths(monthOf(today), -back));
  const csv = load.data && [
    ['rank', 'user', 'score'],
    ...load.data.entries.map(({ rank, user, score }) => [rank, user, score]),
  ];
  return (
    <>
      <div class="row filters">
        <SourceSelect name="program" />
        <Tabs
          label={t('Board', '榜单')}
          value={board}
          options={boards}
          onChange={(value) => setParams({ board: value, offset: undefined })}
        />
        {month && (
          <Select
            label={t('Month', '月份')}
            value={month}
            options={Object.fromEntries([...months, month].map((value) => [value, periodName(value)]))}
            onChange={(value) => setParams({ month: value, offset: undefined })}
          />
        )}
      </div>
      <Panel
        title={month ? `${boards[board]} · ${periodName(month)}` : boards[board]}
        hint={t('Ties share a rank. The first 1,000 places are listed.', '同分并列，最多列出前 1,000 位。')}
        actions={<CsvButton name={`${program}-${board}-${month ?? today}`} rows={csv} />}
      >
        <Loaded load={load}>
          {(data) =>
            data.total > 0 ? (
              <Places
                board={data}
                program={program}
                unit={board === 'week_streak' ? t('Weeks', '周数') : t('Days', '天数')}
              />
            ) : (
              <Empty>{t('Nobody is on this board yet.', '还没有人上榜。')}</Empty>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}
