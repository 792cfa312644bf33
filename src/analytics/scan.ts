// One pass over the stored bitmaps. It goes shard by shard, so its memory does not grow with the number of users.

import { SHARD_SLOTS, shardsFor } from '../formats/slots.js';
import { Pacer } from '../plumbing/pacer.js';
import { readCounters } from '../sql/counters.js';
import type { Store } from '../store/store.js';
import type { Rooms } from '../time/presence-windows.js';
import type { AccountReadings } from './accounts/readings.js';
import type { BitmapCache } from './bitmap-cache.js';
import { ShardLoader } from './shard-loader.js';
import { ShardView } from './shard-view.js';

/** The parts of the engine that reports work with. */
export interface ReportParts {
  store: Store;
  bitmaps: BitmapCache;
  accounts: AccountReadings;
  presence: { rooms: Rooms };
}

export class Scan {
  readonly shards: number[];
  readonly pacer = new Pacer();
  readonly #store: Store;
  readonly #slots: number;
  readonly #loader: ShardLoader;

  private constructor(store: Store, cache: BitmapCache, slots: number) {
    this.shards = shardsFor(slots);
    this.#store = store;
    this.#slots = slots;
    this.#loader = new ShardLoader(store, cache, this.pacer);
  }

  static async start({ store, bitmaps }: ReportParts): Promise<Scan> {
    await store.sync.catchUp();
    const { slots, tick } = await readCounters(store.reads);
    await store.restores.beforeCaching('tick', tick);
    return new Scan(store, bitmaps, slots);
  }

  /**
   * On a database server `atOnce` shards overlap, so that the process works on one while the server finds the rows of
   * another. SQLite finds its rows in this thread and gains nothing by that. If a shard fails, no more are begun, and the
   * error is thrown once those in progress have ended.
   */
  async eachShard(work: (view: ShardView) => Promise<void>, atOnce = 2): Promise<void> {
    const waiting = [...this.shards];
    const failures: unknown[] = [];
    const takeShards = async (): Promise<void> => {
      while (waiting.length > 0 && failures.length === 0)
        await this.inShard(waiting.shift() as number, work).catch((error) => failures.push(error));
    };
    await Promise.all(Array.from({ length: this.#store.db.engine === 'sqlite' ? 1 : atOnce }, takeShards));
    if (failures.length > 0) throw failures[0];
  }

  async inShard<Result>(shard: number, work: (view: ShardView) => Promise<Result>): Promise<Result> {
    const slots = Math.max(0, Math.min(SHARD_SLOTS, this.#slots - shard * SHARD_SLOTS));
    const view = new ShardView(this.#loader, shard, slots);
    try {
      return await work(view);
    } finally {
      view.close();
      await this.pacer.pause();
    }
  }
}
