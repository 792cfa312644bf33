import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { Ranking, type RankKey, rankKeyOf, slotAt } from '../formats/ranking.js';
import type { Slot } from '../formats/slots.js';
import {
  flagField,
  monthField,
  oneOf,
  parse,
  parseMonth,
  parseUser,
  parseUsers,
  strict,
  wholeNumber,
} from '../input/fields.js';
import type { Reader } from '../members/reader.js';
import { sum } from '../plumbing/collections.js';
import { invalid, invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { isHidden } from '../rules/member/flags.js';
import { type Member, todayOf } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { settledFor } from '../rules/streaks/freezes.js';
import { streakOn, weekStreakOn } from '../rules/streaks/streak.js';
import type { Timeline } from '../rules/streaks/timeline.js';
import { todaysAround } from '../rules/streaks/travel.js';
import { BOARDS, type Board, holdsOn, type Section } from '../rules/views/scores.js';
import { readSections } from '../sql/boards.js';
import { readCounters } from '../sql/counters.js';
import type { Queries } from '../sql/database.js';
import { isRunningFor, readTasks, startRecount } from '../sql/tasks.js';
import { readSlots, readUsers } from '../sql/users.js';
import { firstKeptDay } from '../store/fold-boards.js';
import type { Store } from '../store/store.js';
import type { Tasks } from '../store/tasks.js';
import { DAY_MS, type DayRange, type EpochDay, type EpochMonth, earlier, monthOf } from '../time/days.js';
import type { Leaderboard, UserRank } from './api.js';
import { entriesAt, offsetAround } from './places.js';

const boardField = oneOf(BOARDS);
const listOptions = strict({
  month: monthField.optional(),
  limit: wholeNumber(1, limits.listedRanks).optional(),
  offset: wholeNumber(0, limits.listedRanks - 1).optional(),
  among: z.unknown().optional(),
  around: z.unknown().optional(),
});
const rankOptions = strict({ month: monthField.optional(), consistent: flagField.optional() });

const CACHED_BOARDS = 64;

interface Asked {
  source: Source;
  board: Board;
  /** The periods that the boards `month` and `week` show. */
  month: EpochMonth;
  week: DayRange;
}

interface Places {
  total: number;
  /** Best first. */
  places: RankKey[];
  /** Their ids, if those are known already. */
  users?: ReadonlyMap<Slot, string>;
}

interface Loaded {
  section: Section;
  ranking: Ranking;
  /** Lowest first. */
  leaders: Float64Array;
}

const SCORES: Record<Board, (timeline: Timeline, asked: Asked, today: EpochDay, ends: EpochDay) => number> = {
  month: (timeline, { month }) => timeline.countInMonth(month),
  week: (timeline, { week }) => timeline.countIn(week),
  streak: (timeline, _, today, ends) => streakOn(timeline, today, ends),
  week_streak: (timeline, _, today, ends) => weekStreakOn(timeline, today, ends),
  longest: ({ longest }) => longest,
  total: ({ total }) => total,
};

/** 0 for a user who is not on the board. */
function scoreOf(asked: Asked, nowMs: number): (member: Member, rules: Rules) => number {
  return (member, rules) => {
    if (isHidden(member.flags)) return 0;
    const today = todayOf(member, rules, nowMs).day;
    return SCORES[asked.board](settledFor(member, rules, today).timeline, asked, today, rules.ends);
  };
}

function sizeOf(sections: readonly Loaded[]): number {
  return sum(sections.map(({ ranking }) => ranking.size));
}

/** The best places, best first, as far down as every section's leaders reach. */
function bestOf(sections: readonly Loaded[], count: number): RankKey[] {
  const cutoff = Math.max(0, ...sections.map(({ ranking }) => ranking.cutoff));
  const rankKeys = Float64Array.from(
    sections.flatMap(({ leaders }) => [...leaders.subarray(-count)].filter((rankKey) => rankKey >= cutoff)),
  );
  // While a board waits for its recount, a user can be in two of its sections.
  const listed = new Set<Slot>();
  return [...rankKeys.sort().subarray(-count).reverse()].filter(
    (rankKey) => !listed.has(slotAt(rankKey)) && listed.add(slotAt(rankKey)),
  );
}

/** A board is a few small rows, whatever the number of users. They are kept in memory until the next fold. */
export class Boards {
  readonly #store: Store;
  readonly #reader: Reader;
  readonly #cache = new LRUCache<string, { tick: number; sections: Loaded[] }>({ max: CACHED_BOARDS });
  readonly #tasks: Tasks;

  constructor(store: Store, reader: Reader, tasks: Tasks) {
    this.#tasks = tasks;
    this.#store = store;
    this.#reader = reader;
  }

  async leaderboard(source: Source, board: unknown, options: unknown = {}): Promise<Leaderboard> {
    const { month, among, around, ...page } = parse(listOptions, options, 'options');
    const asked = this.#parse(source, board, month);
    const friends = among === undefined ? undefined : parseUsers(among, limits.usersPerRead, 'options.among');
    const user = around === undefined ? undefined : parseUser(around, 'options.around');
    if (user !== undefined && page.offset !== undefined)
      throw invalidField('options.around', 'chooses the page itself. Leave offset out.');
    const { limit = friends ? limits.usersPerRead : 100, offset = 0 } = page;
    const wanted = user === undefined ? Math.min(offset + limit, limits.listedRanks) : limits.listedRanks;
    const { total, places, users } = await (friends ? this.#among(asked, friends) : this.#best(asked, wanted));

    const pageFrom = async (start: number): Promise<Leaderboard> => {
      const slots = places.slice(start, start + limit).map(slotAt);
      const named = users
        ? new Map(slots.map((slot) => [slot, users.get(slot) as string]))
        : await readUsers(this.#store.reads, slots);
      return { total, entries: entriesAt(places, named) };
    };
    if (user === undefined) return pageFrom(offset);
    const [own, slots] = await Promise.all([this.#rankOf(asked, user, false), readSlots(this.#store.reads, [user])]);
    const place = places.findIndex((rankKey) => slotAt(rankKey) === slots.get(user));
    if (own && place >= 0) return pageFrom(offsetAround(place, places.length, limit));
    return { total, entries: own && !friends ? [{ rank: own.rank, user, score: own.score }] : [] };
  }

  rank(source: Source, board: unknown, user: string, options: unknown = {}): Promise<UserRank | null> {
    const { month, consistent = false } = parse(rankOptions, options, 'options');
    return this.#rankOf(this.#parse(source, board, month), user, consistent);
  }

  async #rankOf(asked: Asked, user: string, consistent: boolean): Promise<UserRank | null> {
    const score = await this.#reader.read(asked.source, user, consistent, scoreOf(asked, this.#store.nowMs()));
    if (score === 0) return null;
    const sections = await this.#liveSections(asked);
    const usersAbove = (bound: number): number => sum(sections.map(({ ranking }) => ranking.usersAbove(bound)));
    // The user's score can be newer than the board, which then has them lower down or not at all.
    const rank = 1 + usersAbove(score);
    const total = Math.max(rank, sizeOf(sections));
    return { rank, score, total, ahead: total - Math.max(rank, usersAbove(score - 1)) };
  }

  async #best(asked: Asked, wanted: number): Promise<Places> {
    const read = async (): Promise<Places> => {
      const sections = await this.#liveSections(asked);
      return { total: sizeOf(sections), places: bestOf(sections, wanted) };
    };
    const best = await read();
    if (best.places.length >= Math.min(wanted, best.total)) return best;
    // Over a thousand leaders were revoked, hidden or erased, and those behind them are not kept by name.
    await this.#askForRecount(asked.source);
    return read();
  }

  /** From the users' own records, so the size of the whole board makes no difference. */
  async #among(asked: Asked, friends: readonly string[]): Promise<Places> {
    const [ids, score] = [[...new Set(friends)], scoreOf(asked, this.#store.nowMs())];
    const [scores, slots] = await Promise.all([
      this.#reader.readMany(asked.source, ids, false, () => score),
      readSlots(this.#store.reads, ids),
    ]);
    const places = ids.flatMap((id, index) => {
      const slot = slots.get(id);
      return slot !== undefined && scores[index] ? rankKeyOf(scores[index], slot) : [];
    });
    const users = new Map([...slots].map(([id, slot]) => [slot, id]));
    return { total: places.length, places: places.sort((a, b) => b - a), users };
  }

  /** Unless one is running. In a large database the list stays short until it has ended. */
  async #askForRecount({ id }: Source): Promise<void> {
    const { db, reads, catalogs, onError } = this.#store;
    const isRunning = async (queries: Queries): Promise<boolean> =>
      isRunningFor(await readTasks(queries), 'recount', id);
    if (await isRunning(reads)) return;
    await db
      .transaction(async (tx) => (await isRunning(tx)) || startRecount(tx, id, catalogs.current.config))
      .catch(onError);
    await this.#tasks.begin('recount');
  }

  #parse(source: Source, name: unknown, month: string | undefined): Asked {
    const board = parse(boardField, name, 'board');
    if (month !== undefined && board !== 'month')
      throw invalidField('options.month', `goes with the month board, not with ${board}. Leave it out.`);
    const { schedule } = source.rules;
    const today = todayOf({ timeZone: null }, source.rules, this.#store.nowMs()).day;
    if (board === 'week_streak' && schedule.weekGoalOn(today) === null)
      throw invalid(
        `The week_streak board needs a weekGoal, and ${source.name} has none this week. Add one to its rules.`,
        { code: 'needs_week_goal' },
      );
    return {
      source,
      board,
      month: month === undefined ? monthOf(today) : parseMonth(month, 'month'),
      week: schedule.weekAround(today),
    };
  }

  async #liveSections({ source, board, month, week }: Asked): Promise<Loaded[]> {
    const { reads, restores, sync } = this.#store;
    await sync.catchUp();
    const nowMs = this.#store.nowMs();
    const period = board === 'month' ? month : board === 'week' ? week.to : null;
    const span = period === null ? { first: firstKeptDay(source, nowMs) } : { first: period, last: period };
    const { tick } = await readCounters(reads);
    await restores.beforeCaching('tick', tick);
    const name = `${restores.count} ${source.id} ${board} ${span.first}`;
    let cached = this.#cache.get(name);
    if (cached?.tick !== tick) {
      const sections = (await readSections(reads, source.id, board, { ...span, withLeaders: true })).map(
        ({ counts, leaders, ...section }) => ({
          section,
          ranking: Ranking.decode(counts),
          leaders: Ranking.decodeLeaders(leaders),
        }),
      );
      cached = { tick, sections };
      this.#cache.set(name, cached);
    }
    if (period !== null) return cached.sections;
    // Until its recount ends, a board does not know that the day which a clock change skipped is excused.
    const change = source.rules.clockChanges.at(-1);
    const isRecent = change !== undefined && nowMs - change.atMs < DAY_MS;
    const unheardOf = isRecent && isRunningFor(await readTasks(reads), 'recount', source.id) ? change : undefined;
    return cached.sections.filter(({ section }) => {
      const ownZone = section.zone || null;
      const today = todayOf({ timeZone: ownZone }, source.rules, nowMs).day;
      const [oldToday, newToday] = unheardOf ? todaysAround(unheardOf, ownZone) : [today, today];
      return holdsOn(section, today === newToday ? earlier(oldToday, today) : today, source.rules.ends);
    });
  }
}
