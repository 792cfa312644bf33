// A writer tells Redis itself, but it can die first, or Redis can lose what it was told. So before a fold deletes outbox
// rows, it makes sure that Redis has their changes, or else declares all of Redis out of date
// by starting a new generation.

import { Effects } from '../formats/effects.js';
import { encodeMember } from '../formats/member-codec.js';
import type { Slot } from '../formats/slots.js';
import { groupBy } from '../plumbing/collections.js';
import { hashOf } from '../plumbing/hash.js';
import type { CachedRecord } from '../redis/cache.js';
import { bucketBitsFor, SLOT_RECORDS } from '../redis/keys.js';
import type { CacheVersion } from '../redis/lanes.js';
import type { Counters } from '../sql/counters.js';
import type { Queries } from '../sql/database.js';
import { readMembers } from '../sql/members.js';
import type { OutboxRow } from '../sql/outbox.js';
import { forPartition } from '../sql/partitions.js';
import { readUsers } from '../sql/users.js';
import type { Catalog } from './catalog.js';
import { loadedIfReadable } from './members.js';
import type { RedisIndex } from './redis-index.js';

/** What one fold is about to delete from the outbox. */
export interface Page {
  effects: Effects;
  transactions: { transactionId: string; lanes: number[]; row: OutboxRow }[];
}

/** Makes members' records from their rows in SQL. If a row cannot be read, its record is dropped from Redis instead. */
async function readRecords(
  redis: RedisIndex,
  queries: Queries,
  version: CacheVersion,
  source: number,
  slots: readonly Slot[],
): Promise<CachedRecord[]> {
  const users = await readUsers(queries, [...new Set(slots)]);
  const records: CachedRecord[] = [];
  for (const row of await readMembers(queries, source, [...users.values()])) {
    const stored = loadedIfReadable(row)?.stored;
    if (stored) records.push({ source, user: row.user, bytes: encodeMember(stored).cachedPart });
    else await redis.attempt(() => redis.cache.dropBuckets(version, [source], hashOf(row.user)));
  }
  return records;
}

/** Makes sure that every lane has the page's changes, and raises its tick. False if Redis fails or does not match SQL. */
async function advanceLanes(
  redis: RedisIndex,
  queries: Queries,
  catalog: Catalog,
  version: CacheVersion,
  { effects, transactions }: Page,
): Promise<boolean> {
  const next = { ...version, tick: version.tick + 1 };
  const takesDaysAway = [...effects.bits.values()].some(
    ({ kind, slots }) => kind === 'active' && slots.some((change) => change < 0),
  );
  if (takesDaysAway || effects.erased.length > 0) {
    // From here on, a slow writer cannot put back what is being removed.
    if ((await redis.attempt(() => redis.lanes.fence(next))) === null) return false;
    const sources = [SLOT_RECORDS, ...catalog.written.keys(), ...catalog.deleted.keys()];
    for (const userHash of effects.erased)
      await redis.attempt(() => redis.cache.dropBuckets(version, sources, userHash));
  }

  const expected = redis.transactionsByLane(transactions);
  const everyLane = new Map(redis.connection.keys.lanes.map((lane) => [lane, expected.get(lane) ?? []]));
  const lacking = await redis.attempt(() => redis.lanes.advance(version, everyLane));
  if (!lacking || lacking.size === 0) return lacking !== null;

  // Some transactions are missing, so their changes are delivered now. Their writer died, could not reach Redis or has
  // not got there yet; or Redis lost what it was told.
  const lackingIds = new Set([...lacking.values()].flat());
  const rows = transactions.filter(({ transactionId }) => lackingIds.has(transactionId)).map(({ row }) => row);
  const records: CachedRecord[][] = [];
  for (const [partition, some] of groupBy(rows, (row) => row.partition)) {
    const lost = new Effects();
    for (const row of some) lost.append(row.effects);
    for (const [source, slots] of lost.members)
      if (effects.members.has(source))
        records.push(await readRecords(redis, forPartition(queries, partition), version, source, slots));
  }
  // Only the lanes that are behind may list the transactions. The others have advanced, and would never remove them.
  const inLanesBehind = transactions.map(({ transactionId, lanes }) => ({
    transactionId,
    lanes: lanes.filter((number) => lacking.has(redis.connection.keys.laneOf(number))),
  }));
  await redis.apply(next, records.flat(), effects, inLanesBehind);
  const behind = new Map([...everyLane].filter(([lane]) => lacking.has(lane)));
  return (await redis.attempt(() => redis.lanes.advance(version, behind)))?.size === 0;
}

/** Gives the version that SQL must store with the fold. If Redis cannot be reached it has generation 0, which nobody trusts. */
export async function foldIntoRedis(
  redis: RedisIndex | null,
  queries: Queries,
  catalog: Catalog,
  counters: Counters,
  page: Page,
): Promise<CacheVersion> {
  const { generation, tick, bucketBits, slots } = counters;
  const untrusted = { generation: 0, tick: tick + 1, bucketBits };
  if (!redis) return untrusted;
  // When the users have outgrown the buckets, a new generation spreads them over more.
  const usable = generation !== 0 && bucketBits >= bucketBitsFor(slots);
  if (usable && (await advanceLanes(redis, queries, catalog, counters, page))) return { ...untrusted, generation };
  return (await redis.attempt(() => redis.reset(counters))) ?? untrusted;
}
