// The entries of many users, from rows and from packs.

import type { PackedRow } from '../formats/ledger-pack.js';
import { FIRST_SLOT, LAST_SLOT, type Slot, slotAfter } from '../formats/slots.js';
import type { EntryLink } from '../formats/stored-member.js';
import { chunksOf } from '../plumbing/collections.js';
import {
  type DayRange,
  daysIn,
  type EpochDay,
  earlier,
  FIRST_DAY,
  firstDayOf,
  lastDayOf,
  later,
  monthOf,
  NO_END,
  plus,
} from '../time/days.js';
import { IN_PARTITION, type Queries, userSql } from './database.js';
import { PackQueue } from './ledger-pack-queue.js';
import { blockEndAfter, listPacks, PACKS_AT_ONCE, packedMonthFrom } from './ledger-packs.js';
import { byPlace, type EntryRow, entryIn, inOrder, type Place, placeOf } from './ledger-rows.js';
import { readPacksEnd } from './packs-end.js';
import { tables } from './tables.js';

const PAGE_SIZE = 2000;
const LISTED_PACKS = 256;

/** The first day from `from` on under which a source has rows. */
export async function nextUnpackedDay(queries: Queries, source: number, from: EpochDay): Promise<EpochDay | undefined> {
  const [row] = await queries.all<Pick<PackedRow, 'filed_day'>>(userSql`SELECT filed_day FROM ${tables.ledger}
    WHERE ${IN_PARTITION} AND source = ${source} AND filed_day >= ${from} ORDER BY filed_day LIMIT 1`);
  return row?.filed_day;
}

/** The first day from `from` on under which a source may have entries. */
export async function nextFiledDay(queries: Queries, source: number, from: EpochDay): Promise<EpochDay | undefined> {
  const day = await nextUnpackedDay(queries, source, from);
  const month = await packedMonthFrom(queries, source, monthOf(from));
  return month === undefined ? day : earlier(day ?? NO_END, later(from, firstDayOf(month)));
}

/** Merges into `rows` what packs have under some days of one month, after one place and through another. */
async function* withPacked(
  queries: Queries,
  source: number,
  days: DayRange,
  [after, through]: [Place, Place],
  rows: PackedRow[],
): AsyncGenerator<EntryRow[]> {
  const queue = await PackQueue.of(async () =>
    (await listPacks(queries, source, [monthOf(days.from)], [after.slot, through.slot], days))
      .filter((pack) => byPlace(pack.last, after) > 0 && byPlace(pack.first, through) <= 0)
      .sort((a, b) => byPlace(a.first, b.first)),
  );
  let givenThrough = after;
  const isDue = (entry: EntryRow): boolean =>
    entry.isLost || (byPlace(placeOf(entry), givenThrough) > 0 && byPlace(placeOf(entry), through) <= 0);
  const isWanted = (slot: Slot): boolean => slot >= after.slot && slot <= through.slot;

  let waiting = rows.map((row) => entryIn(source, row)).filter(isDue);
  while (queue.next) {
    const { first } = queue.next;
    const ready = waiting.splice(0, waiting.findLastIndex((entry) => byPlace(placeOf(entry), first) < 0) + 1);
    const last = ready.findLast(({ isLost }) => !isLost);
    if (last) givenThrough = placeOf(last);
    yield ready;
    const read = await queue.read(queries, PACKS_AT_ONCE, days, isWanted);
    waiting = inOrder([...waiting, ...read.flatMap(({ entries }) => entries.filter(isDue))]);
  }
  yield waiting;
}

/** The entries under some days of one month, in the order of their places. */
async function* scanDays(
  queries: Queries,
  source: number,
  days: DayRange,
  start: Place,
  lastSlot: Slot,
  { pageSize = PAGE_SIZE, mayBePacked }: { pageSize?: number; mayBePacked?(): Promise<boolean> } = {},
): AsyncGenerator<EntryRow[]> {
  for (let after = start; after.slot <= lastSlot; ) {
    // For a single day it must be `=` and not `IN`, or some engines would sort rows that the key already has in order.
    const rows = await queries.all<PackedRow>(
      days.from === days.to
        ? userSql`SELECT * FROM ${tables.ledger}
          WHERE ${IN_PARTITION} AND source = ${source} AND filed_day = ${days.from}
          AND slot BETWEEN ${after.slot} AND ${lastSlot}
          AND (slot > ${after.slot} OR version > ${after.version}) ORDER BY slot, version LIMIT ${pageSize}`
        : userSql`SELECT * FROM ${tables.ledger}
          WHERE ${IN_PARTITION} AND source = ${source} AND filed_day IN ${daysIn(days)}
          AND slot BETWEEN ${after.slot} AND ${lastSlot}
          AND (slot > ${after.slot} OR version > ${after.version}) ORDER BY slot, version LIMIT ${pageSize}`,
    );
    const rowsEnd: Place = rows[pageSize - 1] ?? { slot: lastSlot, version: Infinity };
    let through = rowsEnd;
    if (!mayBePacked || (await mayBePacked())) {
      const end = await blockEndAfter(queries, source, monthOf(days.from), [after.slot, rowsEnd.slot], LISTED_PACKS);
      if (end !== undefined && end < rowsEnd.slot) through = { slot: end, version: Infinity };
      for await (const entries of withPacked(queries, source, days, [after, through], rows))
        yield* chunksOf(entries, PAGE_SIZE);
    } else if (rows.length > 0) yield rows.map((row) => entryIn(source, row));
    after = through.version === Infinity ? { slot: slotAfter(through.slot), version: 0 } : through;
  }
}

/** Where a scan of the ledger has got to. */
export interface LedgerPosition extends EntryLink {
  slot: Slot;
}

/** A source's entries in pages: by day, then by user, oldest first. It ends with those that are filed under `through`. */
export async function* scanEntries(
  queries: Queries,
  source: number,
  { after, through = NO_END, pageSize }: { after?: LedgerPosition; through?: EpochDay; pageSize?: number } = {},
): AsyncGenerator<EntryRow[]> {
  let day = await nextFiledDay(queries, source, after?.day ?? FIRST_DAY);
  while (day !== undefined && day <= through) {
    const start = day === after?.day ? after : { slot: FIRST_SLOT, version: 0 };
    const days = { from: day, to: day };
    const mayBePacked = async (): Promise<boolean> => days.from <= (await readPacksEnd(queries));
    yield* scanDays(queries, source, days, start, LAST_SLOT, { pageSize, mayBePacked });
    day = await nextFiledDay(queries, source, plus(day, 1));
  }
}

async function hasManyRows(queries: Queries, source: number, days: DayRange, slots: [Slot, Slot]): Promise<boolean> {
  const rows = await queries.all(userSql`SELECT slot FROM ${tables.ledger}
    WHERE ${IN_PARTITION} AND source = ${source} AND filed_day IN ${daysIn(days)}
    AND slot BETWEEN ${slots[0]} AND ${slots[1]}
    ORDER BY filed_day LIMIT 1 OFFSET ${PAGE_SIZE}`);
  return rows.length > 0;
}

/** Those of the days that come before any with rows, or else the first day alone. */
async function beforeRows(queries: Queries, source: number, { from, to }: DayRange): Promise<DayRange> {
  const unpacked = await nextUnpackedDay(queries, source, from);
  return { from, to: unpacked === undefined ? to : earlier(to, later(from, plus(unpacked, -1))) };
}

/**
 * A source's entries, where only each user's own are in order, oldest first. That lets it read a pack once rather than once
 * for each day. A page holds entries of one month.
 */
export async function* scanLedgers(
  queries: Queries,
  source: number,
  { slots = [FIRST_SLOT, LAST_SLOT], through = NO_END }: { slots?: [first: Slot, last: Slot]; through?: EpochDay },
): AsyncGenerator<EntryRow[]> {
  let day = await nextFiledDay(queries, source, FIRST_DAY);
  while (day !== undefined && day <= through) {
    const rest = { from: day, to: earlier(through, lastDayOf(monthOf(day))) };
    // Rows of several days must be sorted for every page, so where there are many, it reads one day of them at a time.
    const days = (await hasManyRows(queries, source, rest, slots)) ? await beforeRows(queries, source, rest) : rest;
    yield* scanDays(queries, source, days, { slot: slots[0], version: 0 }, slots[1]);
    day = await nextFiledDay(queries, source, plus(days.to, 1));
  }
}
