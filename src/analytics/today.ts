// The live count of a source's users today.

import { shardsFor } from '../formats/slots.js';
import { sum } from '../plumbing/collections.js';
import { todayIn } from '../rules/program/source.js';
import { loadDay } from '../store/load-day.js';
import type { Store } from '../store/store.js';
import { type EpochDay, formatDay } from '../time/days.js';
import type { ReportParts } from './scan.js';
import { countUsers } from './segment-users.js';
import { inSource } from './selections.js';

export async function countToday(parts: ReportParts, name: string): Promise<{ day: string; users: number }> {
  const source = await parts.store.catalogs.source(name);
  const today = todayIn(source, parts.store.nowMs());
  const day = formatDay(today);
  const live = await countInRedis(parts.store, source.id, today);
  return { day, users: live ?? (await countUsers(parts, inSource(name, 'active', { on: day }))) };
}

/** A day's active users from the bitmaps in Redis, or null if they cannot give the whole count. */
async function countInRedis(store: Store, source: number, day: EpochDay): Promise<number | null> {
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
