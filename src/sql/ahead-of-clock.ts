// Rows that wait for a time which only a clock that was ahead can have given them.
import type { EpochDay } from '../time/days.js';
import { IN_PARTITION, LIST_SIZE, type Queries, type Text, type Transaction, userSql } from './database.js';
import { tables } from './tables.js';

/** A list's worth of the deliveries that are due after one instant without an attempt, or after another with any. */
export async function readDueAfter(
  queries: Queries,
  subscriber: string,
  { untriedMs, triedMs }: { untriedMs: number; triedMs: number },
): Promise<{ entryId: string; body: string }[]> {
  const rows = await queries.all<{ entry_id: Text; body: Text }>(userSql`SELECT entry_id, body FROM ${tables.deliveries}
    WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND due_ms > ${untriedMs} AND (attempts = 0 OR due_ms > ${triedMs}) LIMIT ${LIST_SIZE}`);
  return rows.map((row) => ({ entryId: String(row.entry_id), body: String(row.body) }));
}

/** Of the streaks whose losses count as announced up to a later day than this. */
export function deleteStreakEndsAfter(tx: Transaction, day: EpochDay): void {
  tx.run(userSql`DELETE FROM ${tables.streakEnds} WHERE ${IN_PARTITION} AND since_day > ${day}`);
}
