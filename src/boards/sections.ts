// Reads the sections of a board that count now. A board is a few small rows, whatever the number of users, so they are kept
// in memory until the next fold.

import { LRUCache } from 'lru-cache';
import { Ranking } from '../formats/ranking.js';
import { todayOf } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import { todaysAround } from '../rules/streaks/travel.js';
import { type Board, holdsOn, type Section } from '../rules/views/scores.js';
import { readSections } from '../sql/boards.js';
import { readCounters } from '../sql/counters.js';
import { isRunningFor, readSweeps } from '../sql/sweeps.js';
import { firstKeptDay } from '../store/fold-boards.js';
import type { Store } from '../store/store.js';
import { DAY_MS, type DayRange, type EpochMonth, earlier } from '../time/days.js';

const CACHED_BOARDS = 64;

/** One board of one program. */
export interface BoardName {
  source: Source;
  board: Board;
  /** The periods that the boards `month` and `week` show. */
  month: EpochMonth;
  week: DayRange;
}

export interface LoadedSection extends Section {
  ranking: Ranking;
  /** The rank keys of its best users, lowest first. */
  leaders: Float64Array;
}

export class Sections {
  readonly #store: Store;
  readonly #cache = new LRUCache<string, { tick: number; sections: LoadedSection[] }>({ max: CACHED_BOARDS });

  constructor(store: Store) {
    this.#store = store;
  }

  async of({ source, board, month, week }: BoardName): Promise<LoadedSection[]> {
    await this.#store.sync.catchUp();
    if (board === 'month') return this.#read(source, board, { first: month, last: month });
    if (board === 'week') return this.#read(source, board, { first: week.to, last: week.to });

    const nowMs = this.#store.nowMs();
    const sections = await this.#read(source, board, { first: firstKeptDay(source, nowMs) });
    // A change of the program's clock can skip a day, which breaks no streak. The stored sections reflect that only after the
    // recount that follows the change. Until then they are read as of the day before the skip.
    const change = source.rules.clockChanges.at(-1);
    const isRecent = change !== undefined && nowMs - change.atMs < DAY_MS;
    const awaitsRecount = isRecent && isRunningFor(await readSweeps(this.#store.reads), 'recount', source.id);
    return sections.filter((section) => {
      const timeZone = section.zone || null;
      const today = todayOf({ timeZone }, source.rules, nowMs).day;
      const [oldToday, newToday] = awaitsRecount ? todaysAround(change, timeZone) : [today, today];
      return holdsOn(section, today === newToday ? earlier(oldToday, today) : today, source.rules.ends);
    });
  }

  async #read({ id }: Source, board: Board, span: { first: number; last?: number }): Promise<LoadedSection[]> {
    const { reads, restores } = this.#store;
    const { tick } = await readCounters(reads);
    await restores.beforeCaching('tick', tick);
    const key = `${restores.count} ${id} ${board} ${span.first}`;
    const cached = this.#cache.get(key);
    if (cached?.tick === tick) return cached.sections;
    const rows = await readSections(reads, id, board, { ...span, withLeaders: true });
    const sections = rows.map(({ counts, leaders, ...section }) => ({
      ...section,
      ranking: Ranking.decode(counts),
      leaders: Ranking.decodeLeaders(leaders),
    }));
    this.#cache.set(key, { tick, sections });
    return sections;
  }
}
