// A report's pass over the stored bitmaps, one shard at a time.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type SetName, setKey, UNDATED } from '../formats/effects.js';
import { SHARD_SLOTS, shardsFor } from '../formats/slots.js';
import { chunksOf, getOrAdd, groupBy } from '../plumbing/collections.js';
import { readShards, readVersions, type ShardVersion } from '../sql/bitmaps.js';
import { readCounters } from '../sql/counters.js';
import { Bitmap, bitmapOf } from '../store/bitmap.js';
import type { Store } from '../store/store.js';
import type { DayRange, EpochDay } from '../time/days.js';
import type { BitmapCache } from './bitmap-cache.js';

/** One kind of set of one source, over all its days. */
export type Sets = Omit<SetName, 'day'>;

/** Shards read from SQL in one query: at most 4 MB. */
const LOADED_AT_ONCE = 32;
/** Versions listed in one query, and kept at once. */
const LISTED_AT_ONCE = 4096;
const LISTED_KEPT = 200_000;
/** How long a report works before it lets other calls run. */
const SLICE_MS = 8;

/** The part of a scan that is about one shard. The bitmaps that it gives are read-only, and last until it ends. */
export interface ShardView {
  readonly shard: number;
  /** How many of its slots have been given out. */
  readonly slots: number;
  /** Visits the days that have users, some at a time. The bitmaps last only as long as the visit. */
  eachStored(sets: Sets, range: DayRange, visit: (days: Map<EpochDay, Bitmap>) => void | Promise<void>): Promise<void>;
  /** One bitmap for each day of the range. */
  days(sets: Sets, range: DayRange): Promise<Bitmap[]>;
  union(sets: Sets, range: DayRange): Promise<Bitmap>;
  /** Has a bitmap freed when the view ends. */
  keep(bitmap: Bitmap): Bitmap;
  /** Frees what `work` kept, apart from a bitmap that it gives. */
  scoped<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Lets other calls run, if this report has worked for a while. */
  pause(): Promise<void> | undefined;
}

const NOBODY = new Bitmap();

export class Scan {
  readonly shards: number[];
  readonly #store: Store;
  readonly #cache: BitmapCache;
  readonly #slots: number;
  readonly #listed = new Map<string, Map<number, ShardVersion[]>>();
  #listedRows = 0;
  #pausedAtMs = performance.now();

  private constructor(store: Store, cache: BitmapCache, slots: number) {
    this.shards = shardsFor(slots);
    this.#store = store;
    this.#cache = cache;
    this.#slots = slots;
  }

  static async start(store: Store, cache: BitmapCache): Promise<Scan> {
    await store.upkeep.catchUp();
    return new Scan(store, cache, (await readCounters(store.reads)).slots);
  }

  async eachShard(work: (view: ShardView) => Promise<void>): Promise<void> {
    for (const shard of this.shards) await this.inShard(shard, work);
  }

  async inShard<Result>(shard: number, work: (view: ShardView) => Promise<Result>): Promise<Result> {
    const kept: Bitmap[] = [];
    const releaseFrom = (mark: number): void => {
      for (const bitmap of kept.splice(mark)) this.#cache.release(bitmap);
    };
    const keep = (bitmap: Bitmap): Bitmap => {
      kept.push(this.#cache.hold(bitmap));
      return bitmap;
    };
    const view: ShardView = {
      shard,
      slots: Math.max(0, Math.min(SHARD_SLOTS, this.#slots - shard * SHARD_SLOTS)),
      keep,
      pause: () => this.#pause(),
      eachStored: (sets, range, visit) => this.#eachStored(sets, shard, range, visit),
      async days(sets, range) {
        const days = new Array<Bitmap>(Math.max(0, range.to - range.from + 1)).fill(NOBODY);
        await view.eachStored(sets, range, (stored) => {
          for (const [day, bitmap] of stored) days[day - range.from] = keep(bitmap);
        });
        return days;
      },
      async union(sets, range) {
        if (range.from === range.to) return (await view.days(sets, range))[0] ?? NOBODY;
        let union: Bitmap | undefined;
        await view.eachStored(sets, range, (stored) => {
          const part = Bitmap.orMany([...stored.values()]);
          if (union) {
            union.orInPlace(part);
            part.clear();
          } else union = keep(part);
        });
        return union ?? NOBODY;
      },
      scoped: async (scopedWork) => {
        const mark = kept.length;
        const result = await scopedWork();
        if (result instanceof Bitmap) this.#cache.hold(result);
        releaseFrom(mark);
        if (result instanceof Bitmap) kept.push(result);
        return result;
      },
    };
    try {
      return await work(view);
    } finally {
      releaseFrom(0);
      await this.#pause();
    }
  }

  #pause(): Promise<void> | undefined {
    if (performance.now() - this.#pausedAtMs < SLICE_MS) return undefined;
    return nextTurn().then(() => {
      this.#pausedAtMs = performance.now();
    });
  }

  async #eachStored(
    sets: Sets,
    shard: number,
    range: DayRange,
    visit: Parameters<ShardView['eachStored']>[2],
  ): Promise<void> {
    const { reads, stats } = this.#store;
    for (const versions of chunksOf(await this.#versions(sets, shard, range), LOADED_AT_ONCE)) {
      const days = new Map<EpochDay, Bitmap>();
      const nameOf = (day: EpochDay): SetName & { shard: number } => ({
        source: sets.source,
        kind: sets.kind,
        day,
        shard,
      });
      try {
        const missing: EpochDay[] = [];
        for (const { day, version } of versions) {
          const bitmap = this.#cache.get(nameOf(day), version);
          if (bitmap) days.set(day, this.#cache.hold(bitmap));
          else missing.push(day);
        }
        stats.bitmapHits += days.size;
        stats.bitmapMisses += missing.length;
        for (const row of missing.length > 0 ? await readShards(reads, { ...sets, shard }, missing) : []) {
          const bitmap = this.#cache.hold(bitmapOf(row));
          days.set(row.day, bitmap);
          this.#cache.set(nameOf(row.day), row.version, bitmap);
          await this.#pause();
        }
        await visit(days);
      } finally {
        for (const bitmap of days.values()) this.#cache.release(bitmap);
      }
      await this.#pause();
    }
  }

  /** What SQL has now, which is how the cache notices a change. One query serves several shards. */
  async #versions(sets: Sets, shard: number, range: DayRange): Promise<ShardVersion[]> {
    if (range.from > range.to) return [];
    const shardsAtOnce = Math.ceil(LISTED_AT_ONCE / (range.to - range.from + 1));
    const from = shard - (shard % shardsAtOnce);
    const name = `${setKey({ ...sets, day: UNDATED })} ${range.from} ${range.to} ${from}`;
    if (!this.#listed.has(name)) {
      const rows = await readVersions(this.#store.reads, sets, range, { from, to: from + shardsAtOnce - 1 });
      this.#listedRows += rows.length;
      if (this.#listedRows > LISTED_KEPT) {
        this.#listed.clear();
        this.#listedRows = rows.length;
      }
      getOrAdd(this.#listed, name, () => groupBy(rows, (row) => row.shard));
    }
    return this.#listed.get(name)?.get(shard) ?? [];
  }
}
