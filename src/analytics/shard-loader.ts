// Brings the stored days and unions of one scan into memory, from the cache or else from SQL, some at a time.

import { inUnion } from '../formats/unions.js';
import { chunksOf } from '../plumbing/collections.js';
import type { Pacer } from '../plumbing/pacer.js';
import { readAcrossShards, readRecent, type Series, type ShardBytes, type ShardVersion } from '../sql/bitmaps.js';
import { deleteUnions, readUnions, type UnionBytes } from '../sql/unions.js';
import { addStored, type Bitmap, bitmapOf } from '../store/bitmap.js';
import type { Store } from '../store/store.js';
import type { DayRange, EpochDay } from '../time/days.js';
import { type BitmapCache, dayKey, unionKey } from './bitmap-cache.js';
import { type CoveringUnion, coverOf } from './cover.js';
import { ROWS_AT_ONCE, SharedReads } from './shared-reads.js';
import { Versions } from './versions.js';

/** Gets some bitmaps by their day, or for a union by its first day. They may be freed once the visit ends. */
export type Visit = (bitmaps: Map<EpochDay, Bitmap>) => void | Promise<void>;

/** What differs between loading days and loading unions. */
interface Rows {
  keyOf(day: EpochDay): number;
  /** Leaves out what SQL does not have. */
  read(days: EpochDay[]): Promise<{ day: EpochDay; version: number; decode(): Bitmap }[]>;
}

export class ShardLoader {
  readonly cache: BitmapCache;
  readonly pacer: Pacer;
  readonly #store: Store;
  readonly #versions: Versions;
  readonly #dayReads = new SharedReads<ShardBytes & ShardVersion>();
  readonly #unionReads = new SharedReads<UnionBytes>();

  constructor(store: Store, cache: BitmapCache, pacer: Pacer) {
    this.#store = store;
    this.cache = cache;
    this.pacer = pacer;
    this.#versions = new Versions(store.reads);
  }

  /** Visits the days of the range that have users. */
  async eachDay(series: Series, range: DayRange, visit: Visit): Promise<void> {
    await this.#each(this.#dayRows(series), await this.#versions.days(series, series.shard, range), visit);
  }

  /** Visits bitmaps that together hold just the users of the range: stored unions if there are any, or else days. */
  async eachPart(series: Series, range: DayRange, visit: Visit): Promise<void> {
    const { shard } = series;
    const cover = coverOf(
      await this.#versions.days(series, shard, range),
      await this.#versions.unions(series, shard, range),
    );
    const unread = new Map(cover.unions.map((union) => [union.firstDay, union]));
    const versions = cover.unions.map((union) => ({ day: union.firstDay, shard, version: presentVersionOf(union) }));
    await this.#each(this.#unionRows(series, unread), versions, (unions) => {
      for (const firstDay of unions.keys()) unread.delete(firstDay);
      return visit(unions);
    });
    // A union may be damaged, or may have been deleted since it was listed. Its days are then read instead.
    const days = new Set([...cover.days, ...[...unread.values()].flatMap((union) => union.days)]);
    await this.#each(this.#dayRows(series), [...days], visit);
  }

  #dayRows(series: Series): Rows {
    const { source, kind, shard } = series;
    return {
      keyOf: (day) => dayKey({ source, kind, shard, day }),
      read: async (days) => {
        const rows = await this.#dayReads.read(`${source} ${kind}`, shard, days, (shards) =>
          readAcrossShards(this.#store.reads, series, days, shards),
        );
        return rows.map((row) => ({ ...row, decode: () => bitmapOf(row) }));
      },
    };
  }

  /** Each union comes with the users who have joined its days since it was made. */
  #unionRows(series: Series, unions: ReadonlyMap<EpochDay, CoveringUnion>): Rows {
    const { reads } = this.#store;
    const unionAt = (firstDay: EpochDay): CoveringUnion => unions.get(firstDay) as CoveringUnion;
    return {
      keyOf: (day) => unionKey({ ...series, day }),
      read: async (firstDays) => {
        const grown = firstDays
          .map(unionAt)
          .flatMap(({ days, version }) => days.filter((day) => day.version > version));
        // A fold can move a user from a day's `recent` to its `bits` at any time. So `recent` is read first: whoever has left it
        // by then is in every union that is read afterwards.
        const recents = await readRecent(reads, series, [...new Set(grown.map(({ day }) => day))]);
        const rows = await this.#unionReads.read(`${series.source}`, series.shard, firstDays, (shards) =>
          readUnions(reads, series.source, firstDays, shards),
        );
        const damaged = rows.flatMap(({ firstDay, bits }) => (bits ? [] : firstDay));
        if (damaged.length > 0) await this.#discard(series, damaged);
        return rows.flatMap(({ firstDay, bits }) => {
          const decode = (): Bitmap => inUnion(firstDay, recents).reduce(addStored, bitmapOf({ bits }));
          return bits ? { day: firstDay, version: presentVersionOf(unionAt(firstDay)), decode } : [];
        });
      },
    };
  }

  /** Deletes damaged unions, so that the worker makes them again. The report goes on even if the database takes no writes. */
  async #discard({ source, shard }: Series, firstDays: EpochDay[]): Promise<void> {
    const { db, onError } = this.#store;
    await db.transaction(async (tx) => deleteUnions(tx, source, shard, firstDays)).catch(onError);
  }

  async #each(rows: Rows, wanted: readonly ShardVersion[], visit: Visit): Promise<void> {
    const { stats } = this.#store;
    for (const versions of chunksOf(wanted, ROWS_AT_ONCE)) {
      const bitmaps = new Map<EpochDay, Bitmap>();
      try {
        const missing: EpochDay[] = [];
        for (const { day, version } of versions) {
          const bitmap = this.cache.get(rows.keyOf(day), version);
          if (bitmap) bitmaps.set(day, this.cache.hold(bitmap));
          else missing.push(day);
        }
        stats.bitmapHits += bitmaps.size;
        stats.bitmapMisses += missing.length;
        await this.pacer.pause();
        for (const { day, version, decode } of missing.length > 0 ? await rows.read(missing) : []) {
          await this.pacer.pause();
          const bitmap = this.cache.hold(decode());
          bitmaps.set(day, bitmap);
          this.cache.set(rows.keyOf(day), version, bitmap);
        }
        await visit(bitmaps);
      } finally {
        for (const bitmap of bitmaps.values()) this.cache.release(bitmap);
      }
      await this.pacer.pause();
    }
  }
}

/** The version under which a union is cached. A change to any of its days raises it, since versions are ticks. */
function presentVersionOf({ days }: CoveringUnion): number {
  return Math.max(...days.map(({ version }) => version));
}
