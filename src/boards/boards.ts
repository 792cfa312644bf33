import { LRUCache } from 'lru-cache';
import type { Reader } from '../accounts/reader.js';
import type { Slot } from '../formats/slots.js';
import { type RankKey, scoreAt, slotAt, Tally } from '../formats/tally.js';
import { flagField, monthField, oneOf, parse, parseMonth, strict, wholeNumber } from '../input/fields.js';
import { sum } from '../plumbing/collections.js';
import { invalid } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { type Member, todayOf } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { settledFor } from '../rules/streaks/freezes.js';
import { streakOn } from '../rules/streaks/streak.js';
import { todaysAround } from '../rules/streaks/travel.js';
import { BOARDS, type Board, holdsOn, type Section } from '../rules/views/standings.js';
import { readSections } from '../sql/boards.js';
import { readCounters } from '../sql/counters.js';
import type { Queries } from '../sql/database.js';
import { isRunningFor, readTasks, startRecount } from '../sql/tasks.js';
import { readUsers } from '../sql/users.js';
import { horizonOf } from '../store/fold-boards.js';
import type { Store } from '../store/store.js';
import type { Tasks } from '../store/tasks.js';
import { DAY_MS, type EpochMonth, earlier, monthOf } from '../time/days.js';
import type { Leaderboard, Rank } from './api.js';

const boardField = oneOf(BOARDS);
const listOptions = strict({
  month: monthField.optional(),
  limit: wholeNumber(1, limits.listedRanks).optional(),
  offset: wholeNumber(0, limits.listedRanks - 1).optional(),
});
const rankOptions = strict({ month: monthField.optional(), consistent: flagField.optional() });

const CACHED_BOARDS = 64;

interface Asked {
  source: Source;
  board: Board;
  month: EpochMonth;
}

interface Loaded {
  section: Section;
  tally: Tally;
  /** Lowest first. */
  leaders: Float64Array;
}

function scoreOf(member: Member, rules: Rules, { board, month }: Asked, nowMs: number): number {
  const today = todayOf(member, rules, nowMs).day;
  const { timeline } = settledFor(member, rules, today);
  if (board === 'month') return timeline.countInMonth(month);
  return board === 'streak' ? streakOn(timeline, today, rules.ends) : timeline[board];
}

/** The best places, best first, as far down as every section's leaders reach. */
function bestOf(sections: readonly Loaded[], count: number): RankKey[] {
  const cutoff = Math.max(0, ...sections.map(({ tally }) => tally.cutoff));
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
    const { month, limit = 100, offset = 0 } = parse(listOptions, options, 'options');
    const asked = this.#parse(source, board, month);
    const end = Math.min(offset + limit, limits.listedRanks);

    let sections = await this.#liveSections(asked);
    const total = (): number => sum(sections.map(({ tally }) => tally.size));
    let best = bestOf(sections, end);
    if (best.length < Math.min(end, total())) {
      // Over a thousand leaders were revoked or erased, and those behind them are not kept by name.
      await this.#askForRecount(source);
      sections = await this.#liveSections(asked);
      best = bestOf(sections, end);
    }

    const users = await readUsers(this.#store.reads, best.slice(offset).map(slotAt));
    let rank = 0;
    const entries = best.flatMap((rankKey, index) => {
      const score = scoreAt(rankKey);
      const user = users.get(slotAt(rankKey));
      if (score !== scoreAt(best[index - 1] ?? 0)) rank = index + 1;
      return user === undefined ? [] : { rank, user, score };
    });
    return { total: total(), entries };
  }

  async rank(source: Source, board: unknown, user: string, options: unknown = {}): Promise<Rank | null> {
    const { month, consistent = false } = parse(rankOptions, options, 'options');
    const asked = this.#parse(source, board, month);
    const score = await this.#reader.read(source, user, consistent, (member, rules) =>
      scoreOf(member, rules, asked, this.#store.nowMs()),
    );
    if (score === 0) return null;
    return { rank: 1 + sum((await this.#liveSections(asked)).map(({ tally }) => tally.usersAbove(score))), score };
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
      throw invalid(`options.month goes with the month board, not with ${board}. Leave it out.`);
    const present = monthOf(todayOf({ timeZone: null }, source.rules, this.#store.nowMs()).day);
    return { source, board, month: month === undefined ? present : parseMonth(month, 'month') };
  }

  async #liveSections({ source, board, month }: Asked): Promise<Loaded[]> {
    const { reads, upkeep } = this.#store;
    await upkeep.catchUp();
    const nowMs = this.#store.nowMs();
    const span = board === 'month' ? { first: month, last: month } : { first: horizonOf(source, nowMs) };
    const name = `${source.id} ${board} ${span.first}`;
    const { tick } = await readCounters(reads);
    let cached = this.#cache.get(name);
    if (cached?.tick !== tick) {
      const sections = (await readSections(reads, source.id, board, { ...span, withLeaders: true })).map(
        ({ counts, leaders, ...section }) => ({
          section,
          tally: Tally.decode(counts),
          leaders: Tally.decodeLeaders(leaders),
        }),
      );
      cached = { tick, sections };
      this.#cache.set(name, cached);
    }
    if (board === 'month') return cached.sections;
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
