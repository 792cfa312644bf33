// For an estimate: finds the users who were active in a range, and reads their whole histories a page at a time.
import { offsetInShard, type Slot, shardOf, shardsFor, slotInShard } from '../formats/slots.js';
import { readBoostTags } from '../members/tags.js';
import { batchesOf, chunksOf, sum } from '../plumbing/collections.js';
import type { Source } from '../rules/program/source.js';
import type { Timeline } from '../rules/streaks/timeline.js';
import { readShards } from '../sql/bitmaps.js';
import { readCounters } from '../sql/counters.js';
import type { Queries } from '../sql/database.js';
import { type MemberRow, readMembers, scanMembers } from '../sql/members.js';
import { everyPartition } from '../sql/partitions.js';
import { readUsers } from '../sql/users.js';
import { Bitmap, bitmapOf } from '../store/bitmap.js';
import type { Catalog } from '../store/catalog.js';
import { loadHistories, membersOrSalvaged, readableMembers } from '../store/members.js';
import type { Store } from '../store/store.js';
import { type DayRange, daysIn } from '../time/days.js';

/** Few enough that other calls wait only some milliseconds for a page. */
const USERS_AT_ONCE = 500;
const DAYS_AT_ONCE = 32;
/** Looking a member up costs about as much as passing so many in the order of their ids. */
const SCANNED_PER_LOOKUP = 3;

interface ActiveUsers {
  /** One for each shard. */
  unions: readonly Bitmap[];
  users: number;
  /** How many slots were given out, which no source has more members than. */
  slots: number;
}

interface History {
  timeline: Timeline;
  /** Those that the boosts name. */
  tags: ReadonlySet<string> | undefined;
}

export async function activeUsers({ reads }: Store, source: number, range: DayRange): Promise<ActiveUsers> {
  const { slots } = await readCounters(reads);
  const unions: Bitmap[] = [];
  for (const shard of shardsFor(slots)) {
    const union = new Bitmap();
    for (const days of chunksOf(daysIn(range), DAYS_AT_ONCE)) {
      for (const bitmap of (await readShards(reads, { source, kind: 'active', shard }, days)).map(bitmapOf)) {
        union.orInPlace(bitmap);
        bitmap.clear();
      }
    }
    unions.push(union);
  }
  return { unions, users: sum(unions.map(({ size }) => size)), slots };
}

/** One user from each of `wanted` equal stretches. Where in its stretch varies, so that no pattern in the users shows. */
function* evenly({ unions, users }: ActiveUsers, wanted: number): Generator<Slot> {
  const GOLDEN_RATIO = 0.618_033_988_75;
  const startOf = (stretch: number): number => Math.floor((stretch * users) / wanted);
  const pickIn = (stretch: number): number =>
    startOf(stretch) + Math.floor(((stretch * GOLDEN_RATIO) % 1) * (startOf(stretch + 1) - startOf(stretch)));
  let [stretch, passed] = [0, 0];
  for (const [shard, union] of unions.entries()) {
    const offsets = union.toUint32Array();
    for (; stretch < wanted && pickIn(stretch) < passed + offsets.length; stretch++)
      yield slotInShard(shard, offsets[pickIn(stretch) - passed]);
    passed += offsets.length;
  }
}

/** The rows must have been read in the same snapshot. */
async function historiesIn(tx: Queries, catalog: Catalog, source: Source, rows: MemberRow[]): Promise<History[]> {
  const readable = readableMembers(rows);
  const intact = new Set(readable.map(({ slot }) => slot));
  const damaged = rows.filter(({ slot }) => !intact.has(slot)).map(({ user }) => user);
  const [salvaged, tags] = await Promise.all([
    membersOrSalvaged(tx, source.id, damaged),
    readBoostTags(tx, catalog, [source], [], new Map(rows.map(({ slot, user }) => [slot, user]))),
    loadHistories(tx, readable),
  ]);
  return [...readable, ...salvaged].map(({ user, stored }) => ({
    timeline: stored.member.timeline,
    tags: tags.get(user),
  }));
}

type ReadHistories = (tx: Queries, rows: MemberRow[]) => Promise<History[]>;

async function* scanned(
  { reads }: Store,
  source: number,
  { unions }: ActiveUsers,
  read: ReadHistories,
): AsyncGenerator<History[]> {
  const isActive = ({ slot }: MemberRow): boolean => unions[shardOf(slot)]?.has(offsetInShard(slot)) ?? false;
  for (const own of everyPartition(reads)) {
    for (let after: string | undefined = ''; after !== undefined; ) {
      const [last, page]: [string | undefined, History[]] = await own.snapshot(async (tx) => {
        const rows: MemberRow[] = (await scanMembers(tx, source, after).next()).value ?? [];
        return [rows.at(-1)?.user, await read(tx, rows.filter(isActive))];
      });
      after = last;
      yield page;
    }
  }
}

async function* lookedUp(
  { reads }: Store,
  source: number,
  slots: Iterable<Slot>,
  read: ReadHistories,
): AsyncGenerator<History[]> {
  for await (const some of batchesOf(slots, USERS_AT_ONCE)) {
    yield reads.snapshot(async (tx) => {
      const users = await readUsers(tx, some);
      return read(tx, await readMembers(tx, source, [...users.values()]));
    });
  }
}

/** Asks for each page before it gives the one before, so that the server works while the caller does. */
async function* oneAhead<Page>(pages: AsyncGenerator<Page>): AsyncGenerator<Page> {
  for (let page = await pages.next(); !page.done; ) {
    const next = pages.next();
    // Its failure is thrown below, or is of no interest if the caller has stopped.
    const ended = next.catch(() => {});
    try {
      yield page.value;
    } finally {
      await ended;
    }
    page = await next;
  }
}

/** The histories of `wanted` of the users, spread evenly. A page can be empty. */
export function historiesOf(
  store: Store,
  catalog: Catalog,
  source: Source,
  active: ActiveUsers,
  wanted: number,
): AsyncGenerator<History[]> {
  const read: ReadHistories = (tx, rows) => historiesIn(tx, catalog, source, rows);
  const scans = wanted === active.users && wanted * SCANNED_PER_LOOKUP > active.slots;
  return oneAhead(
    scans ? scanned(store, source.id, active, read) : lookedUp(store, source.id, evenly(active, wanted), read),
  );
}
