import { setImmediate as nextTurn } from 'node:timers/promises';
import { z } from 'zod';
import { FIRST_SLOT, offsetInShard, type Slot, shardOf, slotInShard } from '../formats/slots.js';
import { expecting, nameField, oneOf, parse, parseRange, parseUser, strict, wholeNumber } from '../input/fields.js';
import { invalid, invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { todayOf } from '../rules/member/member.js';
import { readSlots, readUsers } from '../sql/users.js';
import type { Store } from '../store/store.js';
import { earlier, formatDay, type WeekStart } from '../time/days.js';
import { indexesIn, type PeriodUnit, periodsOf } from '../time/periods.js';
import type { Rooms } from '../time/presence-windows.js';
import { activeReport, frequencyReport, lifecycleReport } from './activity.js';
import type { ActivityReports } from './api.js';
import type { BitmapCache } from './bitmap-cache.js';
import { liveCount } from './live-count.js';
import { type Report, rangeQuery, reportQuery } from './report.js';
import { retentionReport } from './retention.js';
import { Scan } from './scan.js';
import { planSegment } from './segment-plan.js';
import { type Selection, selectionOf } from './segments.js';

const activeQuery = strict({ ...reportQuery, rolling: wholeNumber(1, limits.rollingDays).optional() });
const lifecycleQuery = strict(reportQuery);
const frequencyQuery = strict(rangeQuery);
const retentionQuery = strict({
  ...reportQuery,
  periods: wholeNumber(0, limits.retentionPeriods),
  returnSource: nameField.optional(),
  cohort: oneOf(['first', 'any']).optional(),
  mode: oneOf(['on', 'on_or_after']).optional(),
});
const aCursor = expecting("a page's nextCursor");
const pageOptions = strict({
  limit: wholeNumber(1, limits.pageSize).optional(),
  cursor: z
    .string(aCursor)
    .regex(/^\d{1,10}$/, aCursor)
    .optional(),
});

export function createAnalytics(store: Store, cache: BitmapCache, rooms: Rooms): ActivityReports {
  async function select(segment: unknown, subject = 'segment'): Promise<Selection> {
    return selectionOf(await planSegment(store, segment, subject), rooms, store.nowMs());
  }

  async function startReport(query: {
    source: string;
    from: string;
    to: string;
    by?: PeriodUnit;
    weekStart?: WeekStart;
    within?: unknown;
  }): Promise<Report> {
    const range = parseRange(query);
    const { id, rules } = await store.catalogs.source(query.source);
    const today = todayOf({ timeZone: null }, rules, store.nowMs()).day;
    if (Math.min(range.to, today) - range.from >= limits.reportDays) {
      throw invalid(`from and to span more than ${limits.reportDays} days. Ask for the report in parts.`, {
        code: 'range_too_long',
        maxDays: limits.reportDays,
      });
    }
    const periods = periodsOf(query);
    const indexes = indexesIn(periods, { from: range.from, to: earlier(range.to, today) });
    const within = query.within === undefined ? null : await select(query.within, 'within');
    const scan = await Scan.start(store, cache);
    return {
      scan,
      active: { source: id, kind: 'active' },
      first: { source: id, kind: 'first' },
      range,
      today,
      periods,
      indexes,
      within,
    };
  }

  /** The users of a segment from a slot on, with their slots. */
  async function* usersFrom(segment: unknown, from: Slot, pageSize: number): AsyncGenerator<[Slot, string]> {
    const selection = await select(segment);
    const scan = await Scan.start(store, cache);
    for (const shard of scan.shards.slice(shardOf(from))) {
      const firstSlot = slotInShard(shard);
      const offsets = await scan.inShard(shard, async (view) => {
        const users = await selection(view);
        return users.toUint32Array().subarray(from > firstSlot ? users.rank(from - firstSlot - 1) : 0);
      });
      for (let start = 0; start < offsets.length; start += pageSize) {
        const page = Array.from(offsets.subarray(start, start + pageSize), (offset) => slotInShard(shard, offset));
        yield* [...(await readUsers(store.reads, page))].sort(([a], [b]) => a - b);
        await nextTurn();
      }
    }
  }

  const analytics: ActivityReports = {
    async count(segment) {
      const selection = await select(segment);
      let count = 0;
      await (await Scan.start(store, cache)).eachShard(async (view) => {
        const users = await selection(view);
        count += users.size;
      }, 8);
      return count;
    },

    async has(segment, user) {
      const id = parseUser(user);
      const selection = await select(segment);
      const slot = (await readSlots(store.reads, [id])).get(id);
      if (slot === undefined) return false;
      return (await Scan.start(store, cache)).inShard(shardOf(slot), async (view) =>
        (await selection(view)).has(offsetInShard(slot)),
      );
    },

    async *users(segment) {
      for await (const [, user] of usersFrom(segment, FIRST_SLOT, limits.pageSize)) yield user;
    },

    async usersPage(segment, options = {}) {
      const { limit = 100, cursor } = parse(pageOptions, options, 'options');
      const users: string[] = [];
      for await (const [slot, user] of usersFrom(segment, Number(cursor ?? 0) as Slot, limit + 1)) {
        if (users.length === limit) return { users, nextCursor: String(slot) };
        users.push(user);
      }
      return { users, nextCursor: null };
    },

    async today(source) {
      const { id, rules } = await store.catalogs.source(source);
      const { day } = todayOf({ timeZone: null }, rules, store.nowMs());
      return {
        day: formatDay(day),
        users: (await liveCount(store, id, day)) ?? (await analytics.count({ active: source, on: formatDay(day) })),
      };
    },

    async active(query) {
      const { rolling, ...rest } = parse(activeQuery, query, 'query');
      if (rolling !== undefined && (rest.by ?? 'day') !== 'day')
        throw invalidField('query.rolling', 'counts days, so it needs by: "day".');
      return activeReport(await startReport(rest), rolling);
    },

    async lifecycle(query) {
      return lifecycleReport(await startReport(parse(lifecycleQuery, query, 'query')));
    },

    async frequency(query) {
      return frequencyReport(await startReport(parse(frequencyQuery, query, 'query')));
    },

    async retention(query) {
      const { periods, returnSource, cohort, mode, ...rest } = parse(retentionQuery, query, 'query');
      const report = await startReport(rest);
      if (report.indexes.length * (periods + 1) > limits.retentionCells) {
        throw invalid(
          `Cohorts times periods is more than ${limits.retentionCells}. Narrow from and to, or ask for fewer periods.`,
          { code: 'report_too_large', max: limits.retentionCells },
        );
      }
      return retentionReport(report, {
        followed: periods,
        cohortSets: cohort === 'any' ? report.active : report.first,
        returnSets: { source: (await store.catalogs.source(returnSource ?? rest.source)).id, kind: 'active' },
        orLater: mode === 'on_or_after',
      });
    },
  };
  return analytics;
}
