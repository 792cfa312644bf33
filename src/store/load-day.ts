import { readShards } from '../sql/bitmaps.js';
import type { EpochDay } from '../time/days.js';
import { bitmapOf } from './bitmap.js';
import type { RedisIndex } from './redis-index.js';
import type { Store } from './store.js';

/** Completes one shard of a day in Redis with the users in SQL. Gives its count, or null if Redis fails or refuses. */
export async function loadDay(
  { db, sync }: Store,
  redis: RedisIndex,
  source: number,
  day: EpochDay,
  shard: number,
): Promise<number | null> {
  const version = sync.sqlProgress;
  const [stored] = await readShards(db, { source, kind: 'active', shard }, [day]);
  return redis.attempt(() => redis.cache.loadDay(version, source, day, shard, bitmapOf(stored).toUint32Array()));
}
