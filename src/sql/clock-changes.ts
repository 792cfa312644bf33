// When each program's zone, or the hour at which its day starts, was changed.
import { groupBy } from '../plumbing/collections.js';
import type { ClockChange } from '../rules/program/compiled.js';
import { type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

type Row = Record<'source' | 'at_ms' | 'old_day_start_ms' | 'new_day_start_ms', number> &
  Record<'old_zone' | 'new_zone', string>;

function changeIn(row: Row): ClockChange {
  return {
    atMs: row.at_ms,
    before: { timeZone: row.old_zone, dayStartMs: row.old_day_start_ms },
    after: { timeZone: row.new_zone, dayStartMs: row.new_day_start_ms },
  };
}

/** By program, oldest first. */
export async function readClockChanges(queries: Queries): Promise<Map<number, ClockChange[]>> {
  const rows = await queries.all<Row>(sql`SELECT * FROM daybit_clock_changes ORDER BY source, number`);
  return new Map(
    [...groupBy(rows, ({ source }) => source)].map(([source, changes]) => [source, changes.map(changeIn)]),
  );
}

export function insertClockChange(tx: Transaction, source: number, number: number, change: ClockChange): void {
  const { atMs, before, after } = change;
  const row = [source, number, atMs, before.timeZone, before.dayStartMs, after.timeZone, after.dayStartMs];
  tx.insert(tables.clockChanges, [row]);
}
