import { groupBy } from '../plumbing/collections.js';
import type { ClockChange } from '../rules/program/compiled.js';
import { type Queries, sql, type Text, type Transaction } from './database.js';
import { tables } from './tables.js';

type Row = Record<'source' | 'at_ms' | 'old_day_start_ms' | 'new_day_start_ms', number> &
  Record<'old_zone' | 'new_zone', Text>;

function changeIn(row: Row): ClockChange {
  return {
    atMs: row.at_ms,
    before: { timeZone: String(row.old_zone), dayStartMs: row.old_day_start_ms },
    after: { timeZone: String(row.new_zone), dayStartMs: row.new_day_start_ms },
  };
}

/** By program, oldest first. */
export async function readClockChanges(queries: Queries): Promise<Map<number, ClockChange[]>> {
  const rows = await queries.all<Row>(sql`SELECT * FROM daybit_clock_changes ORDER BY source, number`);
  return new Map(
    [...groupBy(rows, ({ source }) => source)].map(([source, changes]) => [source, changes.map(changeIn)]),
  );
}

export function insertClockChange(
  tx: Transaction,
  source: number,
  number: number,
  { atMs, before, after }: ClockChange,
): void {
  tx.insert(tables.clockChanges, [
    [source, number, atMs, before.timeZone, before.dayStartMs, after.timeZone, after.dayStartMs],
  ]);
}
