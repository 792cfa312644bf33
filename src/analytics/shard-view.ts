import { Bitmap } from '../store/bitmap.js';
import type { DayRange } from '../time/days.js';
import type { ShardLoader, Visit } from './shard-loader.js';
import type { Sets } from './versions.js';

export const NOBODY = new Bitmap();

/**
 * What a report can read of one shard. The bitmaps that it gives may be shared with the cache, so they must not be changed.
 * They last until the work on the shard ends, or until the `scoped` in which they were read does.
 */
export class ShardView {
  readonly shard: number;
  /** How many of the shard's slots have been given to users. */
  readonly slots: number;
  readonly #loader: ShardLoader;
  readonly #kept: Bitmap[] = [];
  readonly #held: Bitmap[] = [];

  constructor(loader: ShardLoader, shard: number, slots: number) {
    this.#loader = loader;
    this.shard = shard;
    this.slots = slots;
  }

  /** Visits the days that have users, some at a time. */
  eachDay(sets: Sets, range: DayRange, visit: Visit): Promise<void> {
    return this.#loader.eachDay({ ...sets, shard: this.shard }, range, visit);
  }

  /** One bitmap for each day of the range. */
  async days(sets: Sets, range: DayRange): Promise<Bitmap[]> {
    const days = new Array<Bitmap>(Math.max(0, range.to - range.from + 1)).fill(NOBODY);
    await this.eachDay(sets, range, (stored) => {
      for (const [day, bitmap] of stored) days[day - range.from] = this.keep(bitmap);
    });
    return days;
  }

  /** The users who are in the set of any day of the range. */
  async union(sets: Sets, range: DayRange): Promise<Bitmap> {
    if (range.from === range.to) return (await this.days(sets, range))[0] ?? NOBODY;
    let union: Bitmap | undefined;
    await this.#loader.eachPart({ ...sets, shard: this.shard }, range, (stored) => {
      const part = Bitmap.orMany([...stored.values()]);
      if (union) {
        union.orInPlace(part);
        part.clear();
      } else union = this.keep(part);
    });
    return union ?? NOBODY;
  }

  /** Gives a bitmap the lifetime of those that the view reads. A report calls it for each bitmap that it makes itself. */
  keep(bitmap: Bitmap): Bitmap {
    this.#kept.push(this.#loader.cache.hold(bitmap));
    return bitmap;
  }

  /** As `keep`, for a bitmap that is carried from day to day: it outlasts any `scoped`, until it is released. */
  hold(bitmap: Bitmap): Bitmap {
    this.#held.push(this.#loader.cache.hold(bitmap));
    return bitmap;
  }

  release(bitmap: Bitmap): void {
    const index = this.#held.indexOf(bitmap);
    if (index < 0) return;
    this.#held.splice(index, 1);
    this.#loader.cache.release(bitmap);
  }

  /** Frees the bitmaps that `work` read or kept as soon as it ends, apart from one that it returns. */
  async scoped<Result>(work: () => Promise<Result>): Promise<Result> {
    const keptBefore = this.#kept.length;
    const result = await work();
    const done = this.#kept.splice(keptBefore);
    if (result instanceof Bitmap) this.keep(result);
    for (const bitmap of done) this.#loader.cache.release(bitmap);
    return result;
  }

  /** Lets other calls run, if this report has worked for a while. Every loop over bitmaps must await it. */
  pause(): Promise<void> | undefined {
    return this.#loader.pacer.pause();
  }

  close(): void {
    for (const bitmap of [...this.#kept.splice(0), ...this.#held.splice(0)]) this.#loader.cache.release(bitmap);
  }
}
