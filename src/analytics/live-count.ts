import { shardsFor } from '../formats/slots.js';
import { sum } from '../plumbing/collections.js';
import { loadDay } from '../store/load-day.js';
import type { Store } from '../store/store.js';
import type { EpochDay } from '../time/days.js';

/** A day's active users from the bitmaps in Redis, or null if they cannot give the whole count. */
export async function liveCount(store: Store, source: number, day: EpochDay): Promise<number | null> {
  const { redis, sync } = store;
  const cacheVersion = redis?.trusted;
  if (!redis || !cacheVersion || day < redis.keptFrom) return null;
  // The count of slots can be a second old, so allow for users who have registered since and may be in the next shard.
  const shards = shardsFor(sync.sqlProgress.slots + 100_000);
  const counts = await redis.attempt(() =>
    Promise.all(shards.map((shard) => redis.cache.countDay(cacheVersion, source, day, shard))),
  );
  for (const shard of shards) {
    if (!counts) return null;
    counts[shard] ??= await loadDay(store, redis, source, day, shard);
    if (counts[shard] === null) return null;
  }
  return sum(counts as number[]);
}
