import { readShards } from '../sql/bitmaps.js';
import type { EpochDay } from '../time/days.js';
import { bitmapOf } from './bitmap.js';
import type { RedisIndex } from './redis-index.js';
import type { Store } from './store.js';

/** Makes one shard of a day whole in Redis, from SQL, and gives its count; null if Redis does not take it. */
export async function loadDay(
  { db, sync }: Store,
  redis: RedisIndex,
  source: number,
  day: EpochDay,
  shard: number,
): Promise<number | null> {
  const cacheVersion = sync.sqlProgress;
  const [stored] = await readShards(db, { source, kind: 'active', shard }, [day]);
  return redis.attempt(() => redis.cache.loadDay(cacheVersion, source, day, shard, bitmapOf(stored).toUint32Array()));
}
