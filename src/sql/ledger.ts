// The ledger is the largest table, and an index by user would slow every check-in. So entries are filed under the UTC
// day of their write, which keeps a day's inserts together. To find a user's entries, their member row names the day
// of the newest, and each entry names the day of the one before it.
//
// A day after its day has ended, an entry is moved into a pack. The functions here read and delete both kinds, always the
// rows first: ledger-packs.ts says why.

import type { PackedRow } from '../formats/ledger-pack.js';
import type { Slot } from '../formats/slots.js';
import type { EntryLink } from '../formats/stored-member.js';
import { chunksOf, groupBy } from '../plumbing/collections.js';
import {
  type DayRange,
  daysIn,
  type EpochDay,
  type EpochMonth,
  FIRST_DAY,
  firstDayOf,
  lastDayOf,
  monthOf,
} from '../time/days.js';
import { IN_PARTITION, LIST_SIZE, type Queries, type Transaction, userSql } from './database.js';
import { PackQueue } from './ledger-pack-queue.js';
import { removePacked } from './ledger-pack-removal.js';
import { listPacks, listPacksOf, PACKS_AT_ONCE } from './ledger-packs.js';
import { byPlace, type EntryRow, entryIn, inOrder, storedChanges } from './ledger-rows.js';
import { nextFiledDay } from './ledger-scan.js';
import { walkEntries } from './ledger-walk.js';
import { insertLeftovers, type Leftover } from './leftovers.js';
import { tables } from './tables.js';

export { damageOf } from './ledger-rows.js';
export { type LedgerPosition, scanEntries, scanLedgers } from './ledger-scan.js';
export { type EntryRow, walkEntries };

export function insertEntries(tx: Transaction, entries: readonly EntryRow[]): void {
  const rows = entries.map((entry) => {
    const {
      source,
      slot,
      previousDay,
      atMs,
      kind,
      day,
      note,
      writtenMs,
      rulesVersion: rules,
      bookedDay,
      walletVersion,
    } = entry;
    const { day: filedDay, version } = entry.link;
    const changes = storedChanges(entry.changes);
    const details = entry.details && JSON.stringify(entry.details);
    return [
      source,
      filedDay,
      slot,
      version,
      previousDay,
      atMs,
      kind,
      day,
      changes,
      note,
      writtenMs,
      rules,
      details,
      bookedDay,
      walletVersion,
    ];
  });
  tx.insert(tables.ledger, rows);
}

/** Opens only the packs that can hold the entry, which is mostly one. */
async function findPacked(
  queries: Queries,
  source: number,
  slot: Slot,
  { day, version }: EntryLink,
): Promise<EntryRow | undefined> {
  const [days, place] = [
    { from: day, to: day },
    { slot, version },
  ];
  const queue = await PackQueue.of(async () =>
    (await listPacks(queries, source, [monthOf(day)], [slot, slot], days)).filter(
      ({ first, last, slots }) => byPlace(first, place) <= 0 && byPlace(place, last) <= 0 && slots.includes(slot),
    ),
  );
  while (queue.next) {
    const [read] = await queue.read(queries, 1, days, (other) => other === slot);
    const found = read?.entries.find(({ link }) => link.version === version);
    if (found) return found;
  }
  return undefined;
}

export async function readEntry(
  queries: Queries,
  source: number,
  slot: Slot,
  link: EntryLink,
): Promise<EntryRow | undefined> {
  const rows = await queries.all<PackedRow>(userSql`SELECT * FROM ${tables.ledger}
    WHERE ${IN_PARTITION} AND source = ${source} AND filed_day = ${link.day}
    AND slot = ${slot} AND version = ${link.version}`);
  const found = rows[0] ? entryIn(source, rows[0]) : await findPacked(queries, source, slot, link);
  if (found) return found;
  // It may be in a damaged pack, or under an earlier day than its link names.
  for await (const entry of walkEntries(queries, source, slot, { ...link, version: link.version + 1 }, 1))
    return entry.isLost || entry.link.version === link.version ? { ...entry, link } : undefined;
  return undefined;
}

export async function hasEntries(queries: Queries, source: number): Promise<boolean> {
  return (await nextFiledDay(queries, source, FIRST_DAY)) !== undefined;
}

/** The entries of up to `LIST_SIZE` users that are filed under some days of one month: by user, oldest first. */
export async function readEntriesIn(
  queries: Queries,
  source: number,
  days: DayRange,
  slots: readonly Slot[],
): Promise<EntryRow[]> {
  const rows = await queries.all<PackedRow>(userSql`SELECT * FROM ${tables.ledger}
    WHERE ${IN_PARTITION} AND source = ${source} AND filed_day IN ${daysIn(days)} AND slot IN ${slots}`);
  const found = [rows.map((row) => entryIn(source, row))];
  const wanted = new Set(slots);
  const queue = await PackQueue.of(() => listPacksOf(queries, source, monthOf(days.from), wanted, days));
  while (queue.next) {
    const read = await queue.read(queries, PACKS_AT_ONCE, days, (slot) => wanted.has(slot));
    found.push(...read.map(({ entries }) => entries));
  }
  return inOrder(found.flat());
}

/** For an entry whose changes cannot be read. Such an entry is never packed, so it is still a row. */
export function clearChanges(tx: Transaction, source: number, slot: Slot, { day, version }: EntryLink): void {
  tx.run(userSql`UPDATE ${tables.ledger} SET changes = '[]', details = NULL
    WHERE ${IN_PARTITION} AND source = ${source} AND filed_day = ${day} AND slot = ${slot} AND version = ${version}`);
}

function deleteRows(tx: Transaction, source: number, day: EpochDay, slots: Iterable<Slot>): void {
  for (const some of chunksOf([...slots], LIST_SIZE))
    tx.run(userSql`DELETE FROM ${tables.ledger}
      WHERE ${IN_PARTITION} AND source = ${source} AND filed_day = ${day} AND slot IN ${some}`);
}

/** Every deletion locks in this order, and so does packing. That prevents deadlocks. */
function oldestFirst<Time extends EpochDay | EpochMonth>(times: Iterable<Time>): Time[] {
  return [...new Set(times)].sort((a, b) => a - b);
}

/** Deletes all that is filed under the same source, day and user as any of these. Damaged packs stay as they are. */
export async function deleteEntries(tx: Transaction, source: number, entries: readonly EntryRow[]): Promise<void> {
  const slotsOf = (some: readonly EntryRow[]): Set<Slot> => new Set(some.map(({ slot }) => slot));
  const slotsByDay = new Map([...groupBy(entries, ({ link }) => link.day)].map(([day, some]) => [day, slotsOf(some)]));
  const days = oldestFirst(slotsByDay.keys());
  for (const day of days) deleteRows(tx, source, day, slotsByDay.get(day) ?? []);
  const goes = (slot: Slot, day: EpochDay): boolean => slotsByDay.get(day)?.has(slot) === true;
  for (const month of oldestFirst(days.map(monthOf)))
    await removePacked(tx, source, month, { slots: slotsOf(entries), goes, ifDamaged: 'keep' });
}

/** `days` must be all under which the users have entries. Those in a damaged pack stay, and are noted as leftovers. */
export async function eraseEntries(
  tx: Transaction,
  source: number,
  slots: readonly Slot[],
  days: Iterable<EpochDay>,
): Promise<void> {
  const sorted = oldestFirst(days);
  for (const day of sorted) deleteRows(tx, source, day, slots);
  for (const month of oldestFirst(sorted.map(monthOf))) {
    const left = await erasePacked(tx, source, month, slots);
    const leftovers = left.map((slot) => ({ source, month, slot }));
    insertLeftovers(tx, leftovers);
  }
}

/** Takes the users out of a month's packs, and gives those who still have entries in a damaged one. */
function erasePacked(tx: Transaction, source: number, month: EpochMonth, slots: readonly Slot[]): Promise<Slot[]> {
  return removePacked(tx, source, month, { slots: new Set(slots), goes: () => true, ifDamaged: 'spare' });
}

/** Says whether nothing is left. A damaged pack can have been replaced by the rows of a backup, so it deletes rows too. */
export async function eraseLeftover(tx: Transaction, { source, month, slot }: Leftover): Promise<boolean> {
  const days = daysIn({ from: firstDayOf(month), to: lastDayOf(month) });
  tx.run(userSql`DELETE FROM ${tables.ledger}
    WHERE ${IN_PARTITION} AND source = ${source} AND filed_day IN ${days} AND slot = ${slot}`);
  return (await erasePacked(tx, source, month, [slot])).length === 0;
}

/** Takes a user out of the damaged packs that gave lost entries under these days. */
export async function giveUpLostEntries(
  tx: Transaction,
  source: number,
  slot: Slot,
  days: readonly EpochDay[],
): Promise<void> {
  for (const month of oldestFirst(days.map(monthOf)))
    await removePacked(tx, source, month, { slots: new Set([slot]), goes: () => false, ifDamaged: 'wipe' });
}
