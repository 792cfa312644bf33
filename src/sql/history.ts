// Marks by which a process can tell that the database has been put back to an earlier state. Counters cannot tell that: after
// a restore they rise through the same values again.
import { randomInt } from 'node:crypto';
import { type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

/** A process that has missed more than so many marks takes that for a restore. */
const KEPT_MARKS = 50_000;

/** A state of the database: its newest mark, if it has one, and its counters. */
export interface Position {
  id: number | null;
  mark: number | null;
  slots: number;
  tick: number;
}

/** For a transaction whose results processes keep in memory. At least `slots` have been given out when it commits. */
export function leaveMark(tx: Transaction, slots = 0): void {
  tx.insert(tables.history, [[Date.now() * 1000 + randomInt(1000), slots]]);
}

/** The present position, and whether the earlier one is still part of the database's history. */
export async function readPosition(queries: Queries, earlier?: Position): Promise<Position & { follows: boolean }> {
  const [row] = await queries.all<Position & { kept: number | null }>(sql`SELECT
    (SELECT MAX(id) FROM daybit_history) AS id,
    (SELECT mark FROM daybit_history ORDER BY id DESC LIMIT 1) AS mark,
    (SELECT value FROM daybit_counters WHERE name = 'slots') AS slots,
    (SELECT value FROM daybit_counters WHERE name = 'tick') AS tick,
    (SELECT mark FROM daybit_history WHERE id = ${earlier?.id ?? -1}) AS kept`);
  const { kept, ...position } = row as Position & { kept: number | null };
  return { ...position, follows: kept === (earlier?.mark ?? null) };
}

/** How many slots had been given out at the point to which the database went back. Marks since then are later than the lost one. */
export async function readSlotsKept(queries: Queries, lost: Position): Promise<number> {
  const [row] = await queries.all<{ slots: number | null }>(
    sql`SELECT MAX(slots) AS slots FROM daybit_history WHERE mark <= ${lost.mark}`,
  );
  return row?.slots ?? 0;
}

export async function dropOldMarks(tx: Transaction): Promise<void> {
  const { id } = await readPosition(tx);
  if (id !== null && id > KEPT_MARKS) tx.run(sql`DELETE FROM daybit_history WHERE id <= ${id - KEPT_MARKS}`);
}
