// Counting, testing and listing the users of a segment.

import { setImmediate } from 'node:timers/promises';
import { offsetInShard, type Slot, shardOf, slotInShard } from '../formats/slots.js';
import { readSlots, readUsers } from '../sql/users.js';
import { type ReportParts, Scan } from './scan.js';
import { type CheckedSegment, select } from './selections.js';
import { SHARDS_IN_QUERY } from './shared-reads.js';

/** A count holds only a few bitmaps of a shard at a time, so it can work on more shards at once than a report does. */
const SHARDS_AT_ONCE = 2 * SHARDS_IN_QUERY;

export async function countUsers(parts: ReportParts, segment: CheckedSegment): Promise<number> {
  const selection = await select(parts, segment);
  const scan = await Scan.start(parts);
  let count = 0;
  await scan.eachShard(async (view) => {
    const users = await selection(view);
    count += users.size;
  }, SHARDS_AT_ONCE);
  return count;
}

export async function hasUser(parts: ReportParts, segment: CheckedSegment, user: string): Promise<boolean> {
  const selection = await select(parts, segment);
  const slot = (await readSlots(parts.store.reads, [user])).get(user);
  if (slot === undefined) return false;
  const scan = await Scan.start(parts);
  return scan.inShard(shardOf(slot), async (view) => (await selection(view)).has(offsetInShard(slot)));
}

/** The users of a segment from a slot on, with their slots. Their ids are read `pageSize` at a time. */
export async function* usersFrom(
  parts: ReportParts,
  segment: CheckedSegment,
  from: Slot,
  pageSize: number,
): AsyncGenerator<[Slot, string]> {
  const selection = await select(parts, segment);
  const scan = await Scan.start(parts);
  for (const shard of scan.shards.slice(shardOf(from))) {
    const firstSlot = slotInShard(shard);
    const offsets = await scan.inShard(shard, async (view) => {
      const users = await selection(view);
      return users.toUint32Array().subarray(from > firstSlot ? users.rank(from - firstSlot - 1) : 0);
    });
    for (let start = 0; start < offsets.length; start += pageSize) {
      const page = Array.from(offsets.subarray(start, start + pageSize), (offset) => slotInShard(shard, offset));
      yield* [...(await readUsers(parts.store.reads, page))].sort(([a], [b]) => a - b);
      await setImmediate();
    }
  }
}
