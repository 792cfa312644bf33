import { encodeMember } from '../formats/member-codec.js';
import { shardsFor } from '../formats/slots.js';
import { DaybitError } from '../plumbing/errors.js';
import type { OnProgress } from '../plumbing/progress.js';
import { readVersions } from '../sql/bitmaps.js';
import { lockCounter, readCounters, setCounters } from '../sql/counters.js';
import { scanMembers } from '../sql/members.js';
import { loadDay } from '../store/load-day.js';
import { readableMembers } from '../store/members.js';
import type { RedisIndex } from '../store/redis-index.js';
import type { Store } from '../store/store.js';
import { plus, utcDayOf } from '../time/days.js';
import { isActiveSince } from './archive.js';

/** Makes all that Redis holds a miss, in every process. */
async function emptyRedis({ db, sync }: Store, redis: RedisIndex): Promise<void> {
  await db.transaction(async (tx) => {
    const [, counters] = await Promise.all([lockCounter(tx, 'tick'), readCounters(tx)]);
    setCounters(tx, await redis.reset(counters));
  });
  // Redis is filled from the stored bitmaps, which lack the latest writes until those are folded.
  await sync.flush();
  await sync.checkNow();
}

/** It can be killed anywhere, because SQL answers whatever Redis does not have yet. */
export async function rebuild(store: Store, onProgress?: OnProgress): Promise<{ records: number; bitmaps: number }> {
  const { db, redis, catalogs, sync } = store;
  if (!redis) throw new DaybitError('misconfigured', 'There is no Redis to rebuild. Give the redis option (--redis).');
  await emptyRedis(store, redis);
  const { keptFrom } = redis;
  await redis.cache.prune(
    keptFrom,
    () => true,
    () => {},
  );

  const { sourcesById, written } = await catalogs.latest();
  const filled = { records: 0, bitmaps: 0 };
  let read = 0;
  for (const source of written.keys()) {
    // Redis drops a record that was read before an erasure. It tells by this version, which must be taken before the read.
    let cacheVersion = sync.sqlProgress;
    for await (const page of scanMembers(db, source)) {
      const active = readableMembers(page).filter(({ stored }) => isActiveSince(stored.member, keptFrom));
      const records = active.map(({ user, stored }) => ({ source, user, bytes: encodeMember(stored).cachedPart }));
      if (await redis.cache.write(cacheVersion, { records })) filled.records += records.length;
      read += page.length;
      onProgress?.(read, Math.max(read, sync.sqlProgress.slots));
      cacheVersion = sync.sqlProgress;
    }
  }

  const days = { from: keptFrom, to: plus(utcDayOf(store.nowMs()), 2) };
  for (const source of sourcesById.keys()) {
    const shards = { from: 0, to: shardsFor(sync.sqlProgress.slots).length };
    for (const { day, shard } of await readVersions(db, { source, kind: 'active' }, days, shards))
      if ((await loadDay(store, redis, source, day, shard)) !== null) filled.bitmaps++;
  }
  if (redis.failure) throw redis.failure;
  return filled;
}
