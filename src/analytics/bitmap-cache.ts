import { LRUCache } from 'lru-cache';
import { setKey } from '../formats/effects.js';
import type { ShardName } from '../sql/bitmaps.js';
import type { Bitmap } from '../store/bitmap.js';

/** What an entry costs beyond its bits. */
const ENTRY_BYTES = 512;

/**
 * The bitmaps that reports have read, up to a size. Their memory is native, and the garbage collector is slow to free it.
 * So the cache and each report `hold` the bitmaps that they use, and a bitmap is emptied when its last holder releases it.
 */
export class BitmapCache {
  readonly #holders = new Map<Bitmap, number>();
  readonly #entries: LRUCache<number, { version: number; bitmap: Bitmap }>;

  constructor(maxBytes: number) {
    this.#entries = new LRUCache({ maxSize: Math.max(1, maxBytes), dispose: ({ bitmap }) => this.release(bitmap) });
  }

  /** The bitmap, unless SQL has another version of it. */
  get(key: number, version: number): Bitmap | undefined {
    const entry = this.#entries.get(key);
    return entry?.version === version ? entry.bitmap : undefined;
  }

  set(key: number, version: number, bitmap: Bitmap): void {
    const size = bitmap.getSerializationSizeInBytes('portable') + ENTRY_BYTES;
    if (size <= this.#entries.maxSize) this.#entries.set(key, { version, bitmap: this.hold(bitmap) }, { size });
  }

  hold(bitmap: Bitmap): Bitmap {
    this.#holders.set(bitmap, (this.#holders.get(bitmap) ?? 0) + 1);
    return bitmap;
  }

  release(bitmap: Bitmap): void {
    const holders = (this.#holders.get(bitmap) ?? 1) - 1;
    if (holders > 0) this.#holders.set(bitmap, holders);
    else if (this.#holders.delete(bitmap)) bitmap.clear();
  }

  clear(): void {
    this.#entries.clear();
  }
}

export function dayKey(name: ShardName): number {
  return setKey(name) * 4096 + name.shard;
}

/** The key of the stored union that starts on a day. It is negative, so that it is no day's key. */
export function unionKey(firstDay: ShardName): number {
  return -1 - dayKey(firstDay);
}
