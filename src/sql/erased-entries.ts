// The ledger entries of erased users, which stay so that the books add up. They are filed under their booked day, and have
// nothing that tells whose they were. With partitions the table is shared, since a partition would tell of the user's id.

import type { PackedRow } from '../formats/ledger-pack.js';
import { FIRST_SLOT, type Slot } from '../formats/slots.js';
import type { DayRange, EpochDay } from '../time/days.js';
import { type Queries, sql, type Transaction } from './database.js';
import { type EntryRow, entryIn, storedChanges } from './ledger-rows.js';
import { tables } from './tables.js';

const PAGE_SIZE = 2000;

/** An entry that was booked on several days is stored once for each, with that day's changes. */
export interface ErasedEntry extends EntryRow {
  bookedDay: EpochDay;
}

/** Where a scan has got to: the booked day, the slot and the version of an entry. */
export interface ErasedPosition {
  day: EpochDay;
  slot: Slot;
  version: number;
}

type Row = Omit<PackedRow, 'previous_day' | 'rules_version' | 'note'> & { booked_day: EpochDay };

export function insertErasedEntries(tx: Transaction, entries: readonly ErasedEntry[]): void {
  const rows = entries.map(
    ({ source, bookedDay, slot, link, atMs, writtenMs, kind, day, changes, details, walletVersion }) => {
      const contents = [storedChanges(changes), details && JSON.stringify(details)];
      return [source, bookedDay, slot, link.version, link.day, atMs, writtenMs, kind, day, ...contents, walletVersion];
    },
  );
  tx.insert(tables.erasedEntries, rows, 'keep');
}

function erasedEntryIn(source: number, row: Row): ErasedEntry {
  return entryIn(source, { ...row, previous_day: null, rules_version: null, note: null }) as ErasedEntry;
}

/** The first booked day from `from` on under which a program has any. */
export async function firstErasedDay(queries: Queries, source: number, from: EpochDay): Promise<EpochDay | undefined> {
  const [row] = await queries.all<Pick<Row, 'booked_day'>>(sql`SELECT booked_day FROM daybit_erased_entries
    WHERE source = ${source} AND booked_day >= ${from} ORDER BY booked_day LIMIT 1`);
  return row?.booked_day;
}

/** A program's entries in pages: by booked day, then by slot, oldest first. */
export async function* scanErasedEntries(
  queries: Queries,
  source: number,
  { from, to }: DayRange,
  after?: ErasedPosition,
  pageSize = PAGE_SIZE,
): AsyncGenerator<ErasedEntry[]> {
  let { day, slot, version } = after && after.day >= from ? after : { day: from, slot: FIRST_SLOT, version: 0 };
  while (day <= to) {
    // Two queries, because no one condition on the whole key uses the index on every engine.
    const rows = await queries.all<Row>(sql`SELECT * FROM daybit_erased_entries
      WHERE source = ${source} AND booked_day = ${day} AND slot >= ${slot} AND (slot > ${slot} OR version > ${version})
      ORDER BY slot, version LIMIT ${pageSize}`);
    if (rows.length < pageSize && day < to) {
      const later = await queries.all<Row>(sql`SELECT * FROM daybit_erased_entries
        WHERE source = ${source} AND booked_day > ${day} AND booked_day <= ${to}
        ORDER BY booked_day, slot, version LIMIT ${pageSize - rows.length}`);
      rows.push(...later);
    }
    if (rows.length > 0) yield rows.map((row) => erasedEntryIn(source, row));
    const last = rows[pageSize - 1];
    if (!last) return;
    [day, slot, version] = [last.booked_day, last.slot, last.version];
  }
}

/** Deletes a page of those that were booked up to a day, oldest first. */
export async function deleteErasedEntries(
  tx: Transaction,
  source: number,
  through: EpochDay,
): Promise<{ deleted: number; lastDay: EpochDay | undefined; hasMore: boolean }> {
  const keys = await tx.all<ErasedPosition>(sql`SELECT booked_day AS "day", slot, version FROM daybit_erased_entries
    WHERE source = ${source} AND booked_day <= ${through} ORDER BY booked_day, slot, version LIMIT ${PAGE_SIZE}`);
  const last = keys.at(-1);
  if (last) {
    tx.run(sql`DELETE FROM daybit_erased_entries WHERE source = ${source} AND booked_day < ${last.day}`);
    tx.run(sql`DELETE FROM daybit_erased_entries WHERE source = ${source} AND booked_day = ${last.day}
      AND slot <= ${last.slot} AND (slot < ${last.slot} OR version <= ${last.version})`);
  }
  return { deleted: keys.length, lastDay: last?.day, hasMore: keys.length === PAGE_SIZE };
}
