// The table of packs. A pack holds some hundred entries of one month, in the order of their users and then oldest first,
// so a user's month is mostly in one. Packs can overlap: those of different partitions, and those of entries filed late.
//
// An entry moves once, from its row into a new pack, and a pack's key never changes. So whoever reads or deletes the
// rows first, and the packs afterwards, misses no entry, with or without a snapshot.
import { decodeRows, decodeSlots, encodeRows, encodeSlots, type PackedRow } from '../formats/ledger-pack.js';
import { type Slot, slotAfter } from '../formats/slots.js';
import { chunksOf, groupBy } from '../plumbing/collections.js';
import {
  type DayRange,
  daysIn,
  type EpochDay,
  type EpochMonth,
  firstDayOf,
  formatMonth,
  monthOf,
} from '../time/days.js';
import { IN_PARTITION, type Queries, type Statement, type Transaction, userSql, type Value } from './database.js';
import { byPlace, damageOf, type EntryRow, entryIn, lostEntry, type Place } from './ledger-rows.js';
import { readMembers } from './members.js';
import { tables } from './tables.js';
import { readUsers } from './users.js';

/** No pack reaches beyond its block of this many slots, which bounds the search for a user's packs. Part of the format. */
export const BLOCK_SLOTS = 1024;
/** How many packs one statement reads or locks. */
export const PACKS_AT_ONCE = 32;
const PACK_ENTRIES = 400;
/** InnoDB moves a value of over about 8,000 bytes to pages of its own, and leaves the rest of the last one empty. */
const PACK_BYTES = 7000;
const NO_BYTES = Buffer.alloc(0);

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
}

type PackKey = Pick<Pack, 'source' | 'month' | 'last'>;

export function lastSlotOfBlock(slot: Slot): Slot {
  return slotAfter(slot, BLOCK_SLOTS - 1 - (slot % BLOCK_SLOTS));
}

function nameOf({ source, month, last }: PackKey): string {
  return `${source} ${month} ${last.slot} ${last.version}`;
}

/** How a message names a pack. It has the key of the row, by which an operator finds it in a backup. */
function labelOf({ source, month, last }: PackKey): string {
  const key = `source ${source}, month ${month}, last_slot ${last.slot}, last_version ${last.version}`;
  return `pack of ledger entries from ${formatMonth(month)} (${tables.ledgerPacks.name}: ${key})`;
}

function bitOf(month: EpochMonth, day: EpochDay): number {
  return 1 << (day - firstDayOf(month));
}

/** The first of some days of its month under which a pack has entries. */
export function firstDayIn({ month, days }: Pack, range: DayRange): EpochDay | undefined {
  return daysIn(range).find((day) => days & bitOf(month, day));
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
  };
}

/** The packs of some months whose bounds reach into a range of slots. */
export async function listPacks(
  queries: Queries,
  source: number,
  months: readonly EpochMonth[],
  [first, last]: [Slot, Slot],
): Promise<Pack[]> {
  const rows = await queries.all<Omit<PackRow, 'entries'>>(
    userSql`SELECT month, last_slot, last_version, first_slot, first_version, days, slots FROM ${tables.ledgerPacks}
      WHERE ${IN_PARTITION} AND source = ${source} AND month IN ${months}
      AND last_slot BETWEEN ${first} AND ${lastSlotOfBlock(last)} AND first_slot <= ${last}`,
  );
  return rows.map((row) => packIn(source, row));
}

/** The packs of a month that hold any of these users, in the order of their keys. */
export async function listPacksOf(
  queries: Queries,
  source: number,
  month: EpochMonth,
  slots: ReadonlySet<Slot>,
): Promise<Pack[]> {
  const lists = [...groupBy(slots, lastSlotOfBlock).values()].map((near) =>
    listPacks(queries, source, [month], [Math.min(...near) as Slot, Math.max(...near) as Slot]),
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
  const [row] = await queries.all<Pick<PackRow, 'last_slot'>>(userSql`SELECT last_slot FROM ${tables.ledgerPacks}
    WHERE ${IN_PARTITION} AND source = ${source} AND month = ${month} AND last_slot BETWEEN ${first} AND ${last}
    ORDER BY last_slot LIMIT 1 OFFSET ${count}`);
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

/** Packs of one month as they are now, without those that have gone. `rows` is null in one that is damaged. */
async function openPacks(
  packs: readonly Pack[],
  ask: (select: Statement) => Promise<PackRow[]>,
): Promise<{ pack: Pack; rows: PackedRow[] | null }[]> {
  if (!packs[0]) return [];
  const { source, month } = packs[0];
  const found =
    await ask(userSql`SELECT * FROM ${tables.ledgerPacks} WHERE ${IN_PARTITION} AND source = ${source} AND month = ${month}
    AND last_slot IN ${packs.map(({ last }) => last.slot)} AND last_version IN ${packs.map(({ last }) => last.version)}
    ORDER BY last_slot, last_version`);
  const names = new Set(packs.map(nameOf));
  return found.flatMap((row) => {
    const pack = packIn(source, row);
    return names.has(nameOf(pack)) ? { pack, rows: unlessDamaged(() => decodeRows(nameOf(pack), row.entries)) } : [];
  });
}

/** What some packs of one month have under a range of its days. A damaged pack gives a lost entry for each of its users. */
export async function readPacked(
  queries: Queries,
  packs: readonly Pack[],
  days: DayRange,
  isWanted: (slot: Slot) => boolean,
  beforeVersion = Infinity,
): Promise<EntryRow[]> {
  return (await openPacks(packs, (select) => queries.all(select))).flatMap(({ pack, rows }) => {
    if (rows)
      return rows
        .filter(({ filed_day, slot }) => filed_day >= days.from && filed_day <= days.to && isWanted(slot))
        .filter(({ version }) => version < beforeVersion)
        .map((row) => entryIn(pack.source, row));
    const day = firstDayIn(pack, days);
    if (day === undefined) return [];
    const label = labelOf(pack);
    return pack.slots.filter(isWanted).map((slot) => lostEntry(pack.source, slot, day, label));
  });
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

function contentsFor(key: PackKey, rows: readonly PackedRow[]): Contents {
  return {
    days: rows.reduce((mask, { filed_day }) => mask | bitOf(key.month, filed_day), 0),
    slots: encodeSlots(nameOf(key), [...new Set(rows.map(({ slot }) => slot))]),
    entries: encodeRows(nameOf(key), rows),
  };
}

/** The rows must be of one month and one block, in the order of their places. */
export async function insertPacks(tx: Transaction, source: number, all: readonly PackedRow[]): Promise<void> {
  const [start, end] = [all[0], all.at(-1)];
  if (!start || !end) return;
  const month = monthOf(start.filed_day);
  const taken = new Set((await listPacks(tx, source, [month], [start.slot, end.slot])).map(nameOf));

  const insert = (rows: readonly PackedRow[], parts: number): void => {
    for (const part of chunksOf(rows, Math.ceil(rows.length / parts))) {
      const [first, { slot, version }] = [part[0] as Place, part.at(-1) as Place];
      const key = { source, month, last: { slot, version } };
      // Rows that were restored from a backup can be in a pack already.
      while (taken.has(nameOf(key))) key.last.version++;
      const { days, slots, entries } = contentsFor(key, part);
      if (slots.length + entries.length > PACK_BYTES && part.length > 1) {
        insert(part, 2);
        continue;
      }
      taken.add(nameOf(key));
      tx.insert(tables.ledgerPacks, [
        [source, month, slot, key.last.version, first.slot, first.version, days, slots, entries],
      ]);
    }
  };
  insert(all, Math.ceil(all.length / PACK_ENTRIES));
}

/** Without contents, it deletes the pack. */
function rewritePack(tx: Transaction, { source, month, last }: PackKey, contents: Contents | null): void {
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

/** Those in a pack's list who are still members. Repairs visit only members, so no other user is a reason to keep it. */
async function holdersOf(queries: Queries, { source, slots }: Pack): Promise<Slot[]> {
  const users = await readUsers(queries, slots);
  const members = await readMembers(queries, source, [...users.values()]);
  return members.map(({ slot }) => slot).sort((a, b) => a - b);
}

export interface Removal {
  slots: ReadonlySet<Slot>;
  /** Whether to remove the entries that one of those users has under a day. */
  goes(slot: Slot, day: EpochDay): boolean;
  /**
   * What becomes of a damaged pack, out of which no entries can be picked. With `spare` it stays for its other users,
   * since it may yet be restored. With `wipe` its bytes are removed, and these users leave its list. Both delete a pack
   * that has no other users.
   */
  ifDamaged: 'keep' | 'spare' | 'wipe';
}

/** Gives those of the users who still have entries in a damaged pack. */
export async function removePacked(
  tx: Transaction,
  source: number,
  month: EpochMonth,
  { slots, goes, ifDamaged }: Removal,
): Promise<Slot[]> {
  const left: Slot[] = [];
  for (const packs of chunksOf(await listPacksOf(tx, source, month, slots), PACKS_AT_ONCE)) {
    for (const { pack, rows } of await openPacks(packs, (select) => tx.lock(select))) {
      if (rows) {
        const kept = rows.filter(({ slot, filed_day }) => !(slots.has(slot) && goes(slot, filed_day)));
        if (kept.length < rows.length) rewritePack(tx, pack, kept.length > 0 ? contentsFor(pack, kept) : null);
      } else if (ifDamaged !== 'keep') {
        const others = (await holdersOf(tx, pack)).filter((slot) => !slots.has(slot));
        if (others.length === 0) rewritePack(tx, pack, null);
        else if (ifDamaged === 'spare') left.push(...pack.slots.filter((slot) => slots.has(slot)));
        else rewritePack(tx, pack, { days: pack.days, slots: encodeSlots(nameOf(pack), others), entries: NO_BYTES });
      }
    }
  }
  return left;
}
