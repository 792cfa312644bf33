// Reading a program's members takes seconds, so what a pass finds is kept, and callers who ask at once share it. A reading
// serves for a minute, and a listing that began with it for as long as its pages keep coming. It serves nobody after a
// `flush()` in any process, a change of the rules, or the end of any member's day.

import { type Batcher, batched } from '../../plumbing/batcher.js';
import { sum } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import type { Source } from '../../rules/program/source.js';
import { type Counters, raiseFlushedTick, readCounters, watchFlushes } from '../../sql/counters.js';
import type { Store } from '../../store/store.js';
import { type FigureRange, Pass, type UsersByShard } from './pass.js';

const FRESH_MS = 60_000;
/** How long a listing may pause between two pages, and still find its reading. */
const UNUSED_MS = 10 * 60_000;
const PASSES_AT_ONCE = 3;

/** When a call asks: by the `now` clock, and by the counters. */
export interface Moment {
  nowMs: number;
  counters: Counters;
}

interface Reading {
  /** When it began: by the `now` clock, by the monotonic one, and by the tick. */
  atMs: number;
  beganMs: number;
  tick: number;
  /** By the monotonic clock. */
  usedMs: number;
  /** By the `now` clock. It is only known once the pass has ended. */
  holdsUntilMs: number;
  bytes: number;
  users: Promise<UsersByShard>;
}

function keyOf({ id, version }: Source, { asset, atLeast, atMost }: FigureRange): string {
  return `${id} ${version} ${atLeast} ${atMost} ${asset ?? ''}`;
}

function holdsAt(reading: Reading, { nowMs, counters }: Moment): boolean {
  // Where flushes cannot be noted, any fold may have been one.
  return (counters.flushedTick ?? counters.tick) <= reading.tick && nowMs < reading.holdsUntilMs;
}

export class AccountReadings {
  readonly #store: Store;
  /** The least recently used comes first. A call may still use one that is dropped, so only the garbage collector frees them. */
  readonly #kept = new Map<string, Reading>();
  readonly #passes: Batcher<() => Promise<void>, void> = batched(1, PASSES_AT_ONCE, (passes) =>
    Promise.all(passes.map((pass) => pass())),
  );

  constructor(store: Store) {
    this.#store = store;
    store.restores.watch(() => this.clear());
  }

  clear(): void {
    this.#kept.clear();
  }

  /** Call it at the end of a `flush()`. It ends every process's readings from before the writes that are now folded. */
  async noteFlush(): Promise<void> {
    const { db, sync } = this.#store;
    this.clear();
    if (sync.sqlProgress.flushedTick === undefined) return;
    const { tick, flushedTick = tick } = await readCounters(db);
    if (flushedTick < tick) await db.transaction(async (tx) => raiseFlushedTick(tx, tick));
  }

  /** The users of each range. Those that no fresh reading has are found in one pass. */
  async read(
    source: Source,
    ranges: readonly FigureRange[],
    moment: Moment,
    onRead: (members: number) => void,
  ): Promise<UsersByShard[]> {
    const byKey = new Map(ranges.map((range) => [keyOf(source, range), range]));
    const found = new Map<string, UsersByShard>();
    await this.#prepare(moment);
    // A pass that is under way may turn out to be from before the end of a member's day. A second round then reads anew.
    for (let mayJoin = true; found.size < byKey.size; mayJoin = false) {
      const readings = new Map<string, Reading>();
      const missing = new Map<string, FigureRange>();
      for (const [key, range] of byKey) {
        if (found.has(key)) continue;
        const reading = this.#take(key, moment, moment.nowMs);
        const isFresh = reading && performance.now() - reading.beganMs < FRESH_MS;
        if (isFresh && (mayJoin || reading.holdsUntilMs < Infinity)) readings.set(key, reading);
        else missing.set(key, range);
      }
      for (const [key, reading] of this.#begin(source, missing, moment, onRead)) readings.set(key, reading);
      const waits = [...readings].map(async ([key, reading]) => {
        const users = await reading.users;
        if (missing.has(key) || holdsAt(reading, moment)) found.set(key, users);
      });
      await Promise.all(waits);
    }
    return ranges.map((range) => found.get(keyOf(source, range)) as UsersByShard);
  }

  /** For a later page of a listing that began at `sinceMs`. Null if the range has no reading that was fresh then and still holds. */
  async kept(source: Source, range: FigureRange, moment: Moment, sinceMs: number): Promise<UsersByShard | null> {
    const reading = this.#take(keyOf(source, range), moment, sinceMs);
    const users = await reading?.users;
    return reading && users && holdsAt(reading, moment) ? users : null;
  }

  async #prepare({ counters }: Moment): Promise<void> {
    const { db, restores } = this.#store;
    await restores.beforeCaching('tick', counters.tick);
    // A database that takes no writes can still be read: see `holdsAt`.
    if (counters.flushedTick === undefined)
      await db.transaction(async (tx) => watchFlushes(tx, counters.tick)).catch(() => {});
  }

  #take(key: string, moment: Moment, sinceMs: number): Reading | undefined {
    this.#trim();
    const reading = this.#kept.get(key);
    if (!reading || !holdsAt(reading, moment) || sinceMs - reading.atMs >= FRESH_MS) return undefined;
    // A later call can have begun the reading. Only a clock that was put back leaves it in the future.
    if (reading.atMs > this.#store.nowMs()) return undefined;
    reading.usedMs = performance.now();
    this.#keep(key, reading);
    return reading;
  }

  #keep(key: string, reading: Reading): void {
    this.#kept.delete(key);
    this.#kept.set(key, reading);
  }

  #begin(
    source: Source,
    ranges: ReadonlyMap<string, FigureRange>,
    { nowMs, counters }: Moment,
    onRead: (members: number) => void,
  ): [string, Reading][] {
    if (ranges.size === 0) return [];
    const pass = new Pass(this.#store.reads, source, [...ranges.values()], nowMs);
    const ended = this.#passes.submit(() => pass.readAll(onRead));
    const beganMs = performance.now();
    return [...ranges.keys()].map((key, index) => {
      const finish = (): UsersByShard => {
        const users = pass.found[index] as UsersByShard;
        reading.bytes = sum([...users.values()].map((bitmap) => bitmap.getSerializationSizeInBytes('portable')));
        reading.holdsUntilMs = pass.holdsUntilMs;
        reading.usedMs = performance.now();
        this.#trim();
        return users;
      };
      const drop = (error: unknown): never => {
        if (this.#kept.get(key) === reading) this.#kept.delete(key);
        throw error;
      };
      const start = { atMs: nowMs, beganMs, tick: counters.tick, usedMs: Infinity, holdsUntilMs: Infinity, bytes: 0 };
      const reading: Reading = { ...start, users: ended.then(finish, drop) };
      this.#keep(key, reading);
      return [key, reading];
    });
  }

  #trim(): void {
    let bytes = sum([...this.#kept.values()].map((reading) => reading.bytes));
    for (const [key, reading] of this.#kept) {
      const isFull = bytes > limits.accountReadingBytes || this.#kept.size > limits.accountReadings;
      if (!isFull && performance.now() - reading.usedMs < UNUSED_MS) return;
      this.#kept.delete(key);
      bytes -= reading.bytes;
    }
  }
}
