// Counting, testing and listing the users of a segment.

import { setImmediate } from 'node:timers/promises';
import { FIRST_SLOT, offsetInShard, type Slot, shardOf, slotAfter, slotInShard } from '../formats/slots.js';
import { limits } from '../plumbing/limits.js';
import { readSlots, readUsers, readUsersBetween } from '../sql/users.js';
import { type ReportParts, Scan } from './scan.js';
import { type CheckedSegment, type FoundSegment, lookUp, type Selection, select } from './selections.js';
import { SHARDS_IN_QUERY } from './shared-reads.js';

/** A count holds only a few bitmaps of a shard at a time, so it can work on more shards at once than a report does. */
const SHARDS_AT_ONCE = 2 * SHARDS_IN_QUERY;

/** A page that has lost its reading of accounts looks at so many slots after its cursor, `step` at a time. */
const NEARBY = { slots: 50_000, step: 1000 };

/** The slot at which the next page starts and, if the segment reads accounts, the instant of the first page. */
export const SEGMENT_CURSOR = /^\d{1,10}(\.\d{1,15})?$/;

type Listed = AsyncGenerator<[Slot, string]>;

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
  const { selection, accounts } = await lookUp(parts, segment);
  const slot = (await readSlots(parts.store.reads, [user])).get(user);
  if (slot === undefined) return false;
  await accounts?.readOnly([user]);
  const scan = await Scan.start(parts);
  return scan.inShard(shardOf(slot), async (view) => (await selection(view)).has(offsetInShard(slot)));
}

/** The users from one slot until just before another, with their slots. Their ids are read `pageSize` at a time. */
async function* usersBetween(
  parts: ReportParts,
  selection: Selection,
  { from, below = Infinity }: { from: Slot; below?: number },
  pageSize: number,
): Listed {
  const scan = await Scan.start(parts);
  for (const shard of scan.shards.slice(shardOf(from))) {
    const firstSlot = slotInShard(shard);
    if (firstSlot >= below) return;
    const offsets = await scan.inShard(shard, async (view) => {
      const users = await selection(view);
      const countBelow = (slot: number): number => (slot > firstSlot ? users.rank(slot - firstSlot - 1) : 0);
      return users.toUint32Array().subarray(countBelow(from), below < Infinity ? countBelow(below) : undefined);
    });
    for (let start = 0; start < offsets.length; start += pageSize) {
      const page = Array.from(offsets.subarray(start, start + pageSize), (offset) => slotInShard(shard, offset));
      yield* [...(await readUsers(parts.store.reads, page))].sort(([a], [b]) => a - b);
      await setImmediate();
    }
  }
}

/**
 * `sinceMs` is when an earlier page began the listing. Its reading of accounts may be in another process, or a flush may
 * have ended it. To read everyone for each page would then take quadratic time, so the users after `from` are tried first.
 */
async function* usersFrom(
  parts: ReportParts,
  { selection, accounts }: FoundSegment,
  from: Slot,
  pageSize: number,
  sinceMs?: number,
): Listed {
  let next = from;
  if (sinceMs === undefined) await accounts?.readAll();
  else if (accounts && !(await accounts.resume(sinceMs))) {
    for (; next < accounts.slots && next < from + NEARBY.slots; next = slotAfter(next, NEARBY.step)) {
      const below = slotAfter(next, NEARBY.step);
      await accounts.readOnly([...(await readUsersBetween(parts.store.reads, next, slotAfter(below, -1))).values()]);
      yield* usersBetween(parts, selection, { from: next, below }, pageSize);
      await setImmediate();
    }
    if (next >= accounts.slots) return;
    await accounts.readAll();
  }
  yield* usersBetween(parts, selection, { from: next }, pageSize);
}

export async function* allUsers(parts: ReportParts, segment: CheckedSegment): AsyncGenerator<string> {
  for await (const [, user] of usersFrom(parts, await lookUp(parts, segment), FIRST_SLOT, limits.pageSize)) yield user;
}

export async function pageOfUsers(
  parts: ReportParts,
  segment: CheckedSegment,
  limit: number,
  cursor = '0',
): Promise<{ users: string[]; nextCursor: string | null }> {
  const [from, sinceMs] = cursor.split('.').map(Number) as [Slot, number?];
  const found = await lookUp(parts, segment);
  const since = found.accounts ? `.${sinceMs ?? found.nowMs}` : '';
  const users: string[] = [];
  for await (const [slot, user] of usersFrom(parts, found, from, limit + 1, sinceMs)) {
    if (users.length === limit) return { users, nextCursor: `${slot}${since}` };
    users.push(user);
  }
  return { users, nextCursor: null };
}
