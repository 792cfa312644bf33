// A report's pass over the stored bitmaps, shard by shard.
import { SHARD_SLOTS, shardsFor } from '../formats/slots.js';
import { Pacer } from '../plumbing/pacer.js';
import { readCounters } from '../sql/counters.js';
import type { Engine } from '../sql/database.js';
import { Bitmap } from '../store/bitmap.js';
import type { Store } from '../store/store.js';
import type { DayRange } from '../time/days.js';
import type { BitmapCache } from './bitmap-cache.js';
import type { Sets } from './listing.js';
import { ShardLoader, type Visit } from './shard-loader.js';
import { SHARDS_IN_QUERY } from './shared-reads.js';

/** The part of a scan that is about one shard. The bitmaps that it gives are read-only, and last until it ends. */
export interface ShardView {
  readonly shard: number;
  /** How many of its slots have been given out. */
  readonly slots: number;
  /** Visits the days that have users, some at a time. The bitmaps last only as long as the visit. */
  eachStored(sets: Sets, range: DayRange, visit: Visit): Promise<void>;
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

/** A count holds only a few bitmaps of each shard at a time. A report can hold hundreds. */
type Purpose = 'count' | 'report';

/** While a server finds the rows of one query, the process works on another's. SQLite finds them in this thread. */
const ON_A_SERVER: Record<Purpose, number> = { count: 2 * SHARDS_IN_QUERY, report: 2 };
const SHARDS_AT_ONCE: Record<Engine, Record<Purpose, number>> = {
  sqlite: { count: 1, report: 1 },
  mysql: ON_A_SERVER,
  postgres: ON_A_SERVER,
};

export class Scan {
  readonly shards: number[];
  readonly pacer = new Pacer();
  readonly #cache: BitmapCache;
  readonly #slots: number;
  readonly #shardsAtOnce: Record<Purpose, number>;
  readonly #loader: ShardLoader;

  private constructor(store: Store, cache: BitmapCache, slots: number) {
    this.shards = shardsFor(slots);
    this.#loader = new ShardLoader(store, cache, this.pacer);
    this.#cache = cache;
    this.#slots = slots;
    this.#shardsAtOnce = SHARDS_AT_ONCE[store.db.engine];
  }

  static async start(store: Store, cache: BitmapCache): Promise<Scan> {
    await store.sync.catchUp();
    const { slots, tick } = await readCounters(store.reads);
    await store.restores.beforeCaching('tick', tick);
    return new Scan(store, cache, slots);
  }

  /** The work of different shards overlaps. After a failure no shard is begun, and those in progress are waited for. */
  async eachShard(work: (view: ShardView) => Promise<void>, purpose: Purpose = 'report'): Promise<void> {
    const waiting = [...this.shards];
    const failures: unknown[] = [];
    const takeShards = async (): Promise<void> => {
      while (waiting.length > 0 && failures.length === 0)
        await this.inShard(waiting.shift() as number, work).catch((error) => failures.push(error));
    };
    await Promise.all(Array.from({ length: this.#shardsAtOnce[purpose] }, takeShards));
    if (failures.length > 0) throw failures[0];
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
      pause: () => this.pacer.pause(),
      eachStored: (sets, range, visit) => this.#loader.eachDay({ ...sets, shard }, range, visit),
      async days(sets, range) {
        const days = new Array<Bitmap>(Math.max(0, range.to - range.from + 1)).fill(NOBODY);
        await view.eachStored(sets, range, (stored) => {
          for (const [day, bitmap] of stored) days[day - range.from] = keep(bitmap);
        });
        return days;
      },
      union: async (sets, range) => {
        if (range.from === range.to) return (await view.days(sets, range))[0] ?? NOBODY;
        let union: Bitmap | undefined;
        await this.#loader.eachPart({ ...sets, shard }, range, (stored) => {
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
      await this.pacer.pause();
    }
  }
}
