import { shardsFor } from '../formats/slots.js';
import { sum } from '../plumbing/collections.js';
import { readShards } from '../sql/bitmaps.js';
import { bitmapOf } from '../store/bitmap.js';
import type { HotIndex } from '../store/hot-index.js';
import type { Store } from '../store/store.js';
import type { EpochDay } from '../time/days.js';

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

/** A day's active users from the bitmaps in Redis, or null if they cannot give the whole count. */
export async function liveCount(store: Store, source: number, day: EpochDay): Promise<number | null> {
  const { hot, upkeep } = store;
  const stamp = hot?.trusted;
  if (!hot || !stamp || day < hot.keptFrom) return null;
  // The count of slots can be a second old, so the shard of the next few is asked too.
  const shards = shardsFor(upkeep.pulse.slots + 100_000);
  const counts = await hot.attempt(() =>
    Promise.all(shards.map((shard) => hot.cache.countDay(stamp, source, day, shard))),
  );
  for (const shard of shards) {
    if (!counts) return null;
    counts[shard] ??= await loadDay(store, hot, source, day, shard);
    if (counts[shard] === null) return null;
  }
  return sum(counts as number[]);
}
