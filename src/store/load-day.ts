import { readShards } from '../sql/bitmaps.js';
import type { EpochDay } from '../time/days.js';
import { bitmapOf } from './bitmap.js';
import type { HotIndex } from './hot-index.js';
import type { Store } from './store.js';

/** Makes one shard of a day whole in Redis, from SQL, and gives its count; null if Redis does not take it. */
export async function loadDay(
  { db, upkeep }: Store,
  hot: HotIndex,
  source: number,
  day: EpochDay,
  shard: number,
): Promise<number | null> {
  const stamp = upkeep.pulse;
  const [stored] = await readShards(db, { source, kind: 'active', shard }, [day]);
  return hot.attempt(() => hot.cache.loadDay(stamp, source, day, shard, bitmapOf(stored).toUint32Array()));
}
