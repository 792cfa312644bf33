import type { VNode } from 'preact';
import type { ActiveRow, FrequencyQuery, PeriodUnit, PresenceMinute, RoomCount, Segment } from '../../../src/index.js';
import { addDays, lastDays } from '../../shared/days.js';
import { path } from '../../shared/http.js';
import { api } from '../api.js';
import { useSource } from '../catalog.js';
import { count, percent, periodName } from '../format.js';
import { type Load, useLoad } from '../load.js';
import { Chart, colors } from '../parts/chart.js';
import { CsvButton } from '../parts/download.js';
import { type Figure, Figures, Panel, Table } from '../parts/panel.js';
import { Empty, Loaded, NeedsRole, useMay } from '../parts/states.js';
import { t } from '../preferences.js';
import {
  CoverageNote,
  type Filters,
  fileName,
  periodsOf,
  ReportFilters,
  useFilters,
  useReport,
  WeekStartSelect,
} from './filters.js';

const ROOMS_SHOWN = 8;

interface Online {
  /** The fullest first. `peak` is of all users, since the history holds no ids. */
  rooms: (RoomCount & { peak: number })[];
  roomCount: number;
}

async function countUsers(users: Segment, within: Segment | undefined): Promise<number> {
  const segment = within ? { and: [users, within] } : users;
  return (await api<{ count: number }>('segments/count', { body: { segment } })).count;
}

async function readOnline(today: string, within: Segment | undefined): Promise<Online> {
  const all = await api<RoomCount[]>('presence');
  const rooms = await Promise.all(
    all.slice(0, ROOMS_SHOWN).map(async ({ room, users }) => {
      const [peak, counted] = await Promise.all([
        api<PresenceMinute | null>(path`presence/${room}/peak`, { query: { from: today, to: today } }),
        within ? countUsers({ online: room }, within) : users,
      ]);
      return { room, users: counted, peak: Math.max(users, peak?.users ?? 0) };
    }),
  );
  return { rooms: rooms.sort((a, b) => b.users - a.users), roomCount: all.length };
}

function onlineFigure(online: Online | undefined): Figure {
  const fullest = online?.rooms[0];
  return [
    t('Online now', '当前在线'),
    online ? count(fullest?.users ?? 0) : '–',
    fullest && t(`in ${fullest.room}`, `房间 ${fullest.room}`),
  ];
}

function Now({ query: { source, within }, online }: { query: FrequencyQuery; online: Online | undefined }): VNode {
  const { kind } = useSource('source');
  const load = useLoad(
    async () => {
      const live = await api<{ day: string; users: number }>(path`sources/${source}/today`);
      const activeIn = (days: number, to: string): Promise<number> =>
        countUsers({ active: source, ...lastDays(days, to) }, within);
      const [today, yesterday, week, month] = await Promise.all([
        within ? activeIn(1, live.day) : live.users,
        activeIn(1, addDays(live.day, -1)),
        activeIn(7, live.day),
        activeIn(30, live.day),
      ]);
      return { today, yesterday, week, month };
    },
    [source, within],
    { live: true },
  );
  return (
    <Loaded load={load}>
      {({ today, yesterday, week, month }) => (
        <Figures
          items={[
            [
              kind === 'program' ? t('Check-ins today', '今日签到') : t('Active today', '今日活跃'),
              count(today),
              t(`so far; ${count(yesterday)} yesterday`, `截至目前；昨日 ${count(yesterday)}`),
            ],
            onlineFigure(online),
            [t('Active in 7 days', '近 7 天活跃'), count(week), t('distinct users', '去重用户数')],
            [t('Active in 30 days', '近 30 天活跃'), count(month), t('distinct users', '去重用户数')],
            [
              t('Stickiness', '用户黏性'),
              month ? percent(yesterday / month) : '–',
              t('yesterday ÷ 30 days', '昨日 ÷ 近 30 天'),
            ],
          ]}
        />
      )}
    </Loaded>
  );
}

function Actives({ title, filters, by }: { title: string; filters: Filters; by: PeriodUnit }): VNode {
  const load = useReport<ActiveRow[]>('active', { ...filters.query, ...periodsOf(by) });
  const csv = load.data && [
    ['period', 'users', 'complete'],
    ...load.data.map((row) => [row.period, row.users, row.complete]),
  ];
  return (
    <Panel title={title} actions={<CsvButton name={fileName(filters, 'active', by)} rows={csv} />}>
      <Loaded load={load}>
        {(rows) =>
          rows.some(({ users }) => users > 0) ? (
            <Chart
              title={title}
              kind={by === 'day' ? 'line' : 'bars'}
              height={by === 'day' ? 240 : 170}
              labels={rows.map(({ period }) => periodName(period))}
              series={[{ name: t('Users', '用户数'), color: colors.indigo, values: rows.map(({ users }) => users) }]}
              unfinished={!rows.at(-1)?.complete}
            />
          ) : (
            <Empty>{t('Nobody was active in this range.', '该时间范围内没有活跃用户。')}</Empty>
          )
        }
      </Loaded>
      <CoverageNote filters={filters} by={by} />
    </Panel>
  );
}

function Rooms({ load, isFiltered }: { load: Load<Online>; isFiltered: boolean }): VNode {
  const title = t('Who is online', '在线情况');
  if (!useMay('read', 'everywhere'))
    return (
      <Panel title={title}>
        <NeedsRole needs="read" reach="everywhere" what={t('Seeing rooms', '查看在线情况')} />
      </Panel>
    );
  const peak = isFiltered ? t('Peak of all users', '全部用户峰值') : t('Peak today', '今日峰值');
  return (
    <Panel title={title}>
      <Loaded load={load}>
        {({ rooms, roomCount }) => (
          <>
            <Table
              label={title}
              head={[t('Room', '房间'), t('Now', '当前'), peak]}
              rows={rooms.map(({ room, users, peak }) => [room, count(users), count(peak)])}
              numbersFrom={1}
              empty={t(
                'Nobody is online. Rooms appear once they get heartbeats.',
                '当前无人在线。收到心跳后，房间会显示在这里。',
              )}
            />
            {roomCount > rooms.length && (
              <p class="quiet">
                {t(
                  `The fullest ${rooms.length} of ${count(roomCount)} rooms.`,
                  `共 ${count(roomCount)} 个房间，仅列出人数最多的 ${rooms.length} 个。`,
                )}
              </p>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

export function OverviewPage(): VNode {
  const filters = useFilters(180);
  const { query, today } = filters;
  const online = useLoad(() => readOnline(today, query.within), [today, query.within], { live: true });
  return (
    <>
      <ReportFilters filters={filters}>
        <WeekStartSelect />
      </ReportFilters>
      <Now query={query} online={online.data} />
      <Actives title={t('Daily active users', '日活跃用户')} filters={filters} by="day" />
      <div class="columns thirds">
        <Actives title={t('Weekly active users', '周活跃用户')} filters={filters} by="week" />
        <Actives title={t('Monthly active users', '月活跃用户')} filters={filters} by="month" />
        <Rooms load={online} isFiltered={query.within !== undefined} />
      </div>
    </>
  );
}
