// When each user's streak will end if they do nothing. It is kept only while a subscriber wants `streak_lost`, and lets
// the worker find who is due without reading every user.
import type { Slot } from '../formats/slots.js';
import type { EpochDay } from '../time/days.js';
import { IN_PARTITION, keyByKey, LIST_SIZE, type Queries, type Transaction, userSql } from './database.js';
import { tables } from './tables.js';

/** A due time that makes the worker look at the user straight away, and then store the right one. */
export const AT_ONCE = 0;

export interface StreakEnd {
  source: number;
  slot: Slot;
  /** Streaks that were lost before this day need no event: they have had one, or are older than the subscription. */
  since: EpochDay;
  /** When to look at the user. */
  dueMs: number;
}

/** With `keep`, a row keeps its `since`, and one that is due `AT_ONCE` stays so: it may have a loss to announce. */
export function writeStreakEnds(tx: Transaction, ends: readonly StreakEnd[], since: 'keep' | 'replace'): void {
  const rows = ends.map((end) => [end.source, end.slot, end.since, end.dueMs]);
  tx.insert(tables.streakEnds, rows, since === 'keep' ? { setUnlessZero: 'due_ms' } : ['since_day', 'due_ms']);
}

/** Up to `LIST_SIZE` of them, those that have been due longest first. */
export function readDueStreaks(queries: Queries, nowMs: number): Promise<Pick<StreakEnd, 'source' | 'slot'>[]> {
  return queries.all(userSql`SELECT source, slot FROM ${tables.streakEnds}
    WHERE ${IN_PARTITION} AND due_ms <= ${nowMs} ORDER BY due_ms LIMIT ${LIST_SIZE}`);
}

export async function readSinceDays(
  queries: Queries,
  source: number,
  slots: readonly Slot[],
): Promise<Map<Slot, EpochDay>> {
  const rows = await queries.all<{ slot: Slot; since_day: EpochDay }>(
    keyByKey(
      userSql`SELECT slot, since_day FROM ${tables.streakEnds}
        WHERE ${IN_PARTITION} AND source = ${source} AND slot IN ${slots}`,
    ),
  );
  return new Map(rows.map(({ slot, since_day }) => [slot, since_day]));
}

/** Deletes the rows whose `since` is after this day, which only a clock that was ahead can have given them. */
export function deleteStreakEndsAfter(tx: Transaction, day: EpochDay): void {
  tx.run(userSql`DELETE FROM ${tables.streakEnds} WHERE ${IN_PARTITION} AND since_day > ${day}`);
}

export function deleteStreakEnds(tx: Transaction, source: number, slots: readonly Slot[]): void {
  if (slots.length > 0)
    tx.run(userSql`DELETE FROM ${tables.streakEnds} WHERE ${IN_PARTITION} AND source = ${source} AND slot IN ${slots}`);
}
