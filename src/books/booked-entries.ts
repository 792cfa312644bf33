// One program's entries of one booked day. Those of present users are filed under a few UTC days, and those of erased
// users in a table of their own. Here they are merged by user, an order that no packing or erasure changes.

import { LAST_SLOT } from '../formats/slots.js';
import type { Source } from '../rules/program/source.js';
import type { Queries } from '../sql/database.js';
import { scanErasedEntries } from '../sql/erased-entries.js';
import { damageOf, type EntryRow, scanEntries } from '../sql/ledger.js';
import { byPlace, inOrder, type Place, placeOf } from '../sql/ledger-rows.js';
import { readUsers } from '../sql/users.js';
import { bookedPartsIn } from '../store/booked-days.js';
import type { Catalog } from '../store/catalog.js';
import type { EpochDay } from '../time/days.js';

/** An entry with only the changes of that day. */
export interface BookedRow extends EntryRow {
  user: string | null;
}

export interface DayScan {
  source: Source;
  day: EpochDay;
  /** All the days under which it can have entries. */
  filedDays: readonly EpochDay[];
  after: Place;
  pageSize: number | undefined;
}

const END: Place = { slot: LAST_SLOT, version: Infinity };

function isUpTo(place: Place): (entry: EntryRow) => boolean {
  return (entry) => byPlace(placeOf(entry), place) <= 0;
}

/** Removes the entries up to a place from the start of a sorted list, and gives them. */
function takeUpTo<Row extends EntryRow>(entries: Row[], place: Place): Row[] {
  return entries.splice(0, entries.findLastIndex(isUpTo(place)) + 1);
}

/** All that is filed under the days, in pages, each with the place up to which nothing is missing. */
async function* mergeFiledDays(
  queries: Queries,
  { source, filedDays, after, pageSize }: DayScan,
): AsyncGenerator<[EntryRow[], through: Place]> {
  const scans = filedDays.map((day) => ({
    pages: scanEntries(queries, source.id, { after: { ...after, day }, through: day, pageSize }),
    waiting: [] as EntryRow[],
    readThrough: after,
  }));
  for (let through = after; through !== END; ) {
    for (const scan of scans) {
      if (scan.waiting.length > 0 || scan.readThrough === END) continue;
      scan.waiting = (await scan.pages.next()).value ?? [];
      const last = scan.waiting.at(-1);
      scan.readThrough = last ? placeOf(last) : END;
    }
    through = scans.map(({ readThrough }) => readThrough).reduce((a, b) => (byPlace(b, a) < 0 ? b : a), END);
    yield [inOrder(scans.flatMap(({ waiting }) => takeUpTo(waiting, through))), through];
  }
}

/** Those of the entries that are booked on the day, and whose users have not been erased since they were read. */
async function bookedAmong(
  queries: Queries,
  catalog: Catalog,
  { source, day }: DayScan,
  entries: readonly EntryRow[],
): Promise<BookedRow[]> {
  const partsOf = await bookedPartsIn(queries, catalog, source, entries);
  const booked = entries.flatMap((entry) => {
    // Nothing tells on which day the entries of a damaged pack were booked.
    if (entry.isLost) return entry;
    const part = partsOf(entry).find((one) => one.day === day);
    return part ? { ...entry, changes: part.changes } : [];
  });
  const users = await readUsers(queries, [...new Set(booked.map(({ slot }) => slot))]);
  return booked.flatMap((entry) => {
    const user = users.get(entry.slot);
    if (user !== undefined && entry.isLost) throw damageOf(entry);
    return user === undefined ? [] : { ...entry, user };
  });
}

/** By user, oldest first. An erasure moves entries once, so reading the ledger before the erased ones misses none. */
export async function* scanBookedDay(queries: Queries, catalog: Catalog, scan: DayScan): AsyncGenerator<BookedRow[]> {
  const { source, day, pageSize } = scan;
  let { after } = scan;
  for await (const [filed, through] of mergeFiledDays(queries, scan)) {
    const present = await bookedAmong(queries, catalog, scan, filed);
    for await (const page of scanErasedEntries(
      queries,
      source.id,
      { from: day, to: day },
      { ...after, day },
      pageSize,
    )) {
      const erased = takeUpTo([...page], through).map((entry) => ({ ...entry, user: null }));
      const last = erased.at(-1);
      if (last) yield inOrder([...erased, ...takeUpTo(present, placeOf(last))]) as BookedRow[];
      if (erased.length < page.length) break;
    }
    yield present;
    if (byPlace(through, after) > 0) after = through;
  }
}
