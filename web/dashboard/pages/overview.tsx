import type { VNode } from 'preact';
import type { ActiveRow, FrequencyQuery, PeriodUnit, PresenceMinute, RoomCount } from '../../../src/index.js';
import { addDays } from '../../shared/days.js';
import { path } from '../../shared/http.js';
import { api } from '../api.js';
import { useSource } from '../catalog.js';
import { count, percent, periodName } from '../format.js';
import { useLoad } from '../load.js';
import { Chart, colors } from '../parts/chart.js';
import { CsvButton, Figures, Panel, Table } from '../parts/panel.js';
import { ReportFilters, useReport, useReportQuery } from '../parts/report-filters.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';

const ROOMS_SHOWN = 8;

function Now({ query: { source, within } }: { query: FrequencyQuery }): VNode {
  const { kind } = useSource('source');
  const load = useLoad(
    async () => {
      const [live, rooms] = await Promise.all([
        api<{ day: string; users: number }>(path`sources/${source}/today`),
        api<RoomCount[]>('presence').catch(() => null),
      ]);
      const activeIn = async (days: number, to: string): Promise<number> => {
        const active = { active: source, from: addDays(to, 1 - days), to };
        const segment = within ? { and: [active, within] } : active;
        return (await api<{ count: number }>('segments/count', { body: { segment } })).count;
      };
      const [today, yesterday, week, month] = await Promise.all([
        within ? activeIn(1, live.day) : live.users,
        activeIn(1, addDays(live.day, -1)),
        activeIn(7, live.day),
        activeIn(30, live.day),
      ]);
      return { today, yesterday, week, month, hasRooms: rooms !== null, fullest: rooms?.[0] };
    },
    [source, within],
    { everyMs: 15_000 },
  );
  return (
    <Loaded load={load}>
      {({ today, yesterday, week, month, hasRooms, fullest }) => (
        <Figures
          items={[
            [
              kind === 'program' ? t('Check-ins today', '今日签到') : t('Active today', '今日活跃'),
              count(today),
              t(`${count(yesterday)} yesterday`, `昨日 ${count(yesterday)}`),
            ],
            [
              t('Online now', '当前在线'),
              hasRooms ? count(fullest?.users ?? 0) : '–',
              fullest && t(`in ${fullest.room}`, `房间 ${fullest.room}`),
            ],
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

function Actives({ title, query, by }: { title: string; query: FrequencyQuery; by: PeriodUnit }): VNode {
  const load = useReport<ActiveRow[]>('active', { ...query, by });
  const csv = !load.loading &&
    load.data && [['period', 'users', 'complete'], ...load.data.map((row) => [row.period, row.users, row.complete])];
  return (
    <Panel title={title} actions={<CsvButton name={`${query.source}-active-by-${by}`} rows={csv} />}>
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
    </Panel>
  );
}

function Rooms(): VNode {
  const { today } = useSource('source');
  const load = useLoad(
    async () => {
      const rooms = (await api<RoomCount[]>('presence')).slice(0, ROOMS_SHOWN);
      const query = { from: today, to: today };
      return Promise.all(
        rooms.map(async ({ room, users }) => {
          const peak = await api<PresenceMinute | null>(path`presence/${room}/peak`, { query });
          return [room, count(users), count(Math.max(users, peak?.users ?? 0))];
        }),
      );
    },
    today,
    { everyMs: 15_000 },
  );
  const title = t('Who is online', '在线情况');
  const head = [t('Room', '房间'), t('Now', '当前'), t('Peak today', '今日峰值')];
  return (
    <Panel title={title}>
      <Loaded load={load}>
        {(rows) =>
          rows.length > 0 ? (
            <Table label={title} head={head} rows={rows} numbersFrom={1} />
          ) : (
            <Empty>
              {t(
                'Nobody is online. Rooms appear once they get heartbeats.',
                '当前无人在线。收到心跳后，房间会显示在这里。',
              )}
            </Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

export function OverviewPage(): VNode {
  const query = useReportQuery(180);
  return (
    <>
      <ReportFilters query={query} />
      <Now query={query} />
      <Actives title={t('Daily active users', '日活跃用户')} query={query} by="day" />
      <div class="columns thirds">
        <Actives title={t('Weekly active users', '周活跃用户')} query={query} by="week" />
        <Actives title={t('Monthly active users', '月活跃用户')} query={query} by="month" />
        <Rooms />
      </div>
    </>
  );
}
