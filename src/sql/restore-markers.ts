// Restore markers are rows by which a process can tell that the database has been put back to an earlier state: the
// newest marker that it has seen is then gone. Counters cannot tell that, since after a restore they rise through the
// same values again.
import { randomInt } from 'node:crypto';
import { type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

/** A process that has missed more markers than this cannot tell whether there was a restore. */
const KEPT_RESTORE_MARKERS = 50_000;

/** A state of the database: its newest marker, if it has one, and its counters. */
export interface Position {
  id: number | null;
  /** The marker's time in microseconds. Random last digits tell it from one that gets its id after a restore. */
  atUs: number | null;
  slots: number;
  tick: number;
}

/** For a transaction whose results processes keep in memory. At least `slots` have been given out when it commits. */
export function leaveRestoreMarker(tx: Transaction, slots = 0): void {
  tx.insert(tables.restoreMarkers, [[Date.now() * 1000 + randomInt(1000), slots]]);
}

/** The present position, and whether the database still has the earlier one's marker, or has dropped that by age. */
export async function readPosition(
  queries: Queries,
  earlier?: Position,
): Promise<Position & { follows: boolean; isTooOld: boolean }> {
  type Row = Position & { earlierUs: number | null };
  const [row] = await queries.all<Row>(sql`SELECT
    (SELECT MAX(id) FROM daybit_waypoints) AS id,
    (SELECT at_us FROM daybit_waypoints ORDER BY id DESC LIMIT 1) AS "atUs",
    (SELECT value FROM daybit_counters WHERE name = 'slots') AS slots,
    (SELECT value FROM daybit_counters WHERE name = 'tick') AS tick,
    (SELECT at_us FROM daybit_waypoints WHERE id = ${earlier?.id ?? -1}) AS "earlierUs"`);
  const { earlierUs, ...position } = row as Row;
  const isTooOld = (earlier?.id ?? Infinity) <= (position.id ?? 0) - KEPT_RESTORE_MARKERS;
  return { ...position, isTooOld, follows: earlierUs === (earlier?.atUs ?? null) };
}

/** How many slots had been given out at the restored point. Markers from after the restore are later than `lost`. */
export async function readSlotsKept(queries: Queries, lost: Position): Promise<number> {
  const [row] = await queries.all<{ slots: number | null }>(sql`SELECT MAX(slots) AS slots FROM daybit_waypoints
    WHERE at_us <= ${lost.atUs}`);
  return row?.slots ?? 0;
}

export async function dropOldRestoreMarkers(tx: Transaction): Promise<void> {
  const lastDropped = ((await readPosition(tx)).id ?? 0) - KEPT_RESTORE_MARKERS;
  if (lastDropped > 0) tx.run(sql`DELETE FROM daybit_waypoints WHERE id <= ${lastDropped}`);
}
