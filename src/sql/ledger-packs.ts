// The table of packs. A pack holds some hundred entries of one month, in the order of their users and then oldest first.
// Packs can overlap: those of single days until they are merged, those of different partitions, and those of entries filed late.
//
// An entry moves from its row into a pack, and never back. A merge moves it on, in a transaction that deletes its whole
// pack. So a pack that is still there has lost no entry to another. Whoever reads or deletes the rows first, and then
// takes the packs through a `PackQueue`, misses no entry, with or without a snapshot.
import { randomInt } from 'node:crypto';
import {
  decodeRows,
  decodeSlots,
  encodeRows,
  encodeSlots,
  type PackedRow,
  type RowFilter,
} from '../formats/ledger-pack.js';
import { type Slot, slotAfter } from '../formats/slots.js';
import { chunksOf, groupBy } from '../plumbing/collections.js';
import { Pacer } from '../plumbing/pacer.js';
import {
  type DayRange,
  daysIn,
  type EpochDay,
  type EpochMonth,
  firstDayOf,
  formatMonth,
  monthOf,
  plus,
} from '../time/days.js';
import {
  alongIndex,
  IN_PARTITION,
  type Queries,
  type Statement,
  type Transaction,
  userSql,
  type Value,
} from './database.js';
import { byPlace, damageOf, type Place } from './ledger-rows.js';
import { tables } from './tables.js';

/** No pack reaches beyond its block of this many slots, which bounds the search for a user's packs. Part of the format. */
export const BLOCK_SLOTS = 1024;
/** How many packs one statement reads or locks. */
export const PACKS_AT_ONCE = 32;
export const PACK_ENTRIES = 400;
/** InnoDB moves a value of over about 8,000 bytes to pages of its own, and leaves the rest of the last one empty. */
const PACK_BYTES = 7000;
const EVERY_DAY = 2 ** 31 - 1;

/** What is known of a pack without its entries. */
export interface Pack {
  source: number;
  month: EpochMonth;
  /** The places of its first and last entry when it was made. They stay when entries are removed. */
  first: Place;
  last: Place;
  /** A mask of the days under which it has entries, with the 1st as the lowest bit. */
  days: number;
  /** Who has entries in it. If that list is damaged, everyone within its bounds. */
  slots: Slot[];
  /** A random number, which tells it from an earlier pack with the same key. Null in packs from before migration 7. */
  stamp: number | null;
}

export interface OpenPack {
  pack: Pack;
  /** Null if it is damaged. */
  rows: PackedRow[] | null;
}

interface PackRow {
  month: EpochMonth;
  last_slot: Slot;
  last_version: number;
  first_slot: Slot;
  first_version: number;
  days: number;
  slots: Buffer;
  entries: Buffer;
  stamp: number | null;
}

type PackKey = Pick<Pack, 'source' | 'month' | 'last'>;

export function firstSlotOfBlock(slot: Slot): Slot {
  return slotAfter(slot, -(slot % BLOCK_SLOTS));
}

export function lastSlotOfBlock(slot: Slot): Slot {
  return slotAfter(slot, BLOCK_SLOTS - 1 - (slot % BLOCK_SLOTS));
}

export function nameOf({ source, month, last }: PackKey): string {
  return `${source} ${month} ${last.slot} ${last.version}`;
}

export function identityOf(pack: Pack): string {
  return `${nameOf(pack)} ${pack.stamp}`;
}

/** How a message names a pack. It has the key of the row, by which an operator finds it in a backup. */
export function labelOf({ source, month, last }: PackKey): string {
  const key = `source ${source}, month ${month}, last_slot ${last.slot}, last_version ${last.version}`;
  return `pack of ledger entries from ${formatMonth(month)} (${tables.ledgerPacks.name}: ${key})`;
}

function bitOf(month: EpochMonth, day: EpochDay): number {
  return 1 << (day - firstDayOf(month));
}

/** The first of some days of its month under which a pack has entries. */
export function firstDayIn({ month, days }: Pack, range: DayRange): EpochDay | undefined {
  for (let day = range.from; day <= range.to; day++) if (days & bitOf(month, day)) return day;
  return undefined;
}

/** The last day under which a pack has entries. */
export function lastDayIn({ month, days }: Pack): EpochDay {
  return plus(firstDayOf(month), 31 - Math.clz32(days));
}

/** For days of one month. */
function maskOf(days: DayRange): number {
  const month = monthOf(days.from);
  return daysIn(days).reduce((mask, day) => mask | bitOf(month, day), 0);
}

function unlessDamaged<Value>(decode: () => Value): Value | null {
  try {
    return decode();
  } catch {
    return null;
  }
}

function packIn(source: number, row: Omit<PackRow, 'entries'>): Pack {
  const key = { source, month: row.month, last: { slot: row.last_slot, version: row.last_version } };
  const listed = unlessDamaged(() => decodeSlots(nameOf(key), row.slots));
  const withinBounds = (): Slot[] => {
    const length = Math.min(row.last_slot - row.first_slot + 1, BLOCK_SLOTS);
    return Array.from({ length }, (_, index) => slotAfter(row.last_slot, index + 1 - length));
  };
  return {
    ...key,
    first: { slot: row.first_slot, version: row.first_version },
    days: row.days,
    slots: listed ?? withinBounds(),
    stamp: row.stamp,
  };
}

/** The packs of some months whose bounds reach into a range of slots. For one month, `days` leaves out those of other days. */
export async function listPacks(
  queries: Queries,
  source: number,
  months: readonly EpochMonth[],
  [first, last]: [Slot, Slot],
  days?: DayRange,
): Promise<Pack[]> {
  const rows = await queries.all<Omit<PackRow, 'entries'>>(
    userSql`SELECT month, last_slot, last_version, first_slot, first_version, days, slots, stamp FROM ${tables.ledgerPacks}
      WHERE ${IN_PARTITION} AND source = ${source} AND month IN ${months}
      AND last_slot BETWEEN ${first} AND ${lastSlotOfBlock(last)} AND first_slot <= ${last}
      AND (days & ${days ? maskOf(days) : EVERY_DAY}) <> 0`,
  );
  return rows.map((row) => packIn(source, row));
}

/** The packs of a month that hold any of these users, in the order of their keys. */
export async function listPacksOf(
  queries: Queries,
  source: number,
  month: EpochMonth,
  slots: ReadonlySet<Slot>,
  days?: DayRange,
): Promise<Pack[]> {
  const lists = [...groupBy(slots, lastSlotOfBlock).values()].map((near) =>
    listPacks(queries, source, [month], [Math.min(...near) as Slot, Math.max(...near) as Slot], days),
  );
  return (await Promise.all(lists))
    .flat()
    .filter((pack) => pack.slots.some((slot) => slots.has(slot)))
    .sort((a, b) => byPlace(a.last, b.last));
}

/** Skips `count` of a month's packs in a range of slots, and gives the end of the next one's block, if there is one. */
export async function blockEndAfter(
  queries: Queries,
  source: number,
  month: EpochMonth,
  [first, last]: [Slot, Slot],
  count: number,
): Promise<Slot | undefined> {
  const [row] = await queries.all<Pick<PackRow, 'last_slot'>>(
    alongIndex(userSql`SELECT last_slot FROM ${tables.ledgerPacks}
    WHERE ${IN_PARTITION} AND source = ${source} AND month = ${month} AND last_slot BETWEEN ${first} AND ${last}
    ORDER BY last_slot LIMIT 1 OFFSET ${count}`),
  );
  return row && lastSlotOfBlock(row.last_slot);
}

export async function packedMonthFrom(
  queries: Queries,
  source: number,
  from: EpochMonth,
): Promise<EpochMonth | undefined> {
  const [row] = await queries.all<Pick<PackRow, 'month'>>(userSql`SELECT month FROM ${tables.ledgerPacks}
    WHERE ${IN_PARTITION} AND source = ${source} AND month >= ${from} ORDER BY month LIMIT 1`);
  return row?.month;
}

export async function packedMonthBefore(
  queries: Queries,
  source: number,
  end: EpochMonth,
): Promise<EpochMonth | undefined> {
  const [row] = await queries.all<Pick<PackRow, 'month'>>(userSql`SELECT month FROM ${tables.ledgerPacks}
    WHERE ${IN_PARTITION} AND source = ${source} AND month < ${end} ORDER BY month DESC LIMIT 1`);
  return row?.month;
}

/** Packs of one month as they are now, in the order given, without those that have gone. `isWanted` picks their rows. */
export async function openPacks(
  packs: readonly Pack[],
  ask: (select: Statement) => Promise<PackRow[]>,
  isWanted?: RowFilter,
): Promise<OpenPack[]> {
  if (!packs[0]) return [];
  const { source, month } = packs[0];
  const distinct = (part: keyof Place): number[] => [...new Set(packs.map(({ last }) => last[part]))];
  const found =
    await ask(userSql`SELECT * FROM ${tables.ledgerPacks} WHERE ${IN_PARTITION} AND source = ${source} AND month = ${month}
    AND last_slot IN ${distinct('slot')} AND last_version IN ${distinct('version')} ORDER BY last_slot, last_version`);
  const stored = new Map(
    found.map((row) => {
      const pack = packIn(source, row);
      return [identityOf(pack), { pack, entries: row.entries }];
    }),
  );
  const [opened, pacer]: [OpenPack[], Pacer] = [[], new Pacer()];
  for (const { pack, entries } of packs.flatMap((listed) => stored.get(identityOf(listed)) ?? [])) {
    opened.push({ pack, rows: unlessDamaged(() => decodeRows(nameOf(pack), entries, isWanted)) });
    await pacer.pause();
  }
  return opened;
}

/** What a row of `daybit_ledger_packs` holds, given as `insert` takes it. It throws for a damaged pack. */
export function unpack(values: readonly Value[]): { pack: Pack; rows: PackedRow[] } {
  const named = Object.keys(tables.ledgerPacks.columns).map((column, index) => [column, values[index]]);
  const { source, ...row }: PackRow & { source: number } = Object.fromEntries(named);
  const pack = packIn(source, row);
  const rows = unlessDamaged(() => decodeRows(nameOf(pack), row.entries));
  if (!rows) throw damageOf({ packLabel: labelOf(pack) });
  return { pack, rows };
}

type Contents = Pick<PackRow, 'days' | 'slots' | 'entries'>;

export function contentsFor(key: PackKey, rows: readonly PackedRow[]): Contents {
  const firstDay = firstDayOf(key.month);
  return {
    days: rows.reduce((mask, { filed_day }) => mask | (1 << (filed_day - firstDay)), 0),
    slots: encodeSlots(nameOf(key), [...new Set(rows.map(({ slot }) => slot))]),
    entries: encodeRows(nameOf(key), rows),
  };
}

/** Cuts rows into packs of about equal size. */
function cut(rows: readonly PackedRow[], parts: number): PackedRow[][] {
  return chunksOf(rows, Math.ceil(rows.length / parts));
}

/** The rows must be of one month and one partition, in the order of their places. It takes one query and one insert. */
export async function insertPacks(tx: Transaction, source: number, all: readonly PackedRow[]): Promise<void> {
  const [start, end] = [all[0], all.at(-1)];
  if (!start || !end) return;
  const month = monthOf(start.filed_day);
  const keys = await tx.all<Place>(userSql`SELECT last_slot AS slot, last_version AS version FROM ${tables.ledgerPacks}
    WHERE ${IN_PARTITION} AND source = ${source} AND month = ${month} AND last_slot BETWEEN ${start.slot} AND ${end.slot}`);
  const taken = new Set(keys.map((last) => nameOf({ source, month, last })));

  const packs: Value[][] = [];
  const add = (part: readonly PackedRow[]): void => {
    const [first, { slot, version }] = [part[0] as Place, part.at(-1) as Place];
    const key = { source, month, last: { slot, version } };
    // The last entry can be in a pack already: in one that is being merged, or because its row was restored from a backup.
    while (taken.has(nameOf(key))) key.last.version++;
    const { days, slots, entries } = contentsFor(key, part);
    if (slots.length + entries.length > PACK_BYTES && part.length > 1) {
      for (const half of cut(part, 2)) add(half);
      return;
    }
    taken.add(nameOf(key));
    const stamp = randomInt(2 ** 31);
    packs.push([source, month, slot, key.last.version, first.slot, first.version, days, slots, entries, stamp]);
  };
  const pacer = new Pacer();
  for (const rows of groupBy(all, ({ slot }) => lastSlotOfBlock(slot)).values()) {
    for (const part of cut(rows, Math.ceil(rows.length / PACK_ENTRIES))) {
      add(part);
      await pacer.pause();
    }
  }
  tx.insert(tables.ledgerPacks, packs);
}

/** Without contents, it deletes the pack. */
export function rewritePack(tx: Transaction, { source, month, last }: PackKey, contents: Contents | null): void {
  tx.run(
    contents
      ? userSql`UPDATE ${tables.ledgerPacks}
        SET days = ${contents.days}, slots = ${contents.slots}, entries = ${contents.entries}
        WHERE ${IN_PARTITION} AND source = ${source} AND month = ${month}
        AND last_slot = ${last.slot} AND last_version = ${last.version}`
      : userSql`DELETE FROM ${tables.ledgerPacks}
        WHERE ${IN_PARTITION} AND source = ${source} AND month = ${month}
        AND last_slot = ${last.slot} AND last_version = ${last.version}`,
  );
}
