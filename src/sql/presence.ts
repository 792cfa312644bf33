import { type Database, type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

export interface MinuteRow {
  room: string;
  /** Minutes since 1970. */
  minute: number;
  users: number;
}

/** Keeps the highest count that any process has seen in each minute. */
export function raiseMinutes(tx: Transaction, minutes: readonly MinuteRow[]): void {
  const rows = minutes.map(({ room, minute, users }) => [room, minute, users]);
  tx.insert(tables.presence, rows, 'keep');
  for (const { room, minute, users } of minutes) {
    tx.run(sql`UPDATE daybit_presence SET users = ${users}
      WHERE room = ${room} AND minute = ${minute} AND users < ${users}`);
  }
}

export function readMinutes(
  queries: Queries,
  room: string,
  from: number,
  to: number,
): Promise<Omit<MinuteRow, 'room'>[]> {
  return queries.all(sql`SELECT minute, users FROM daybit_presence
    WHERE room = ${room} AND minute BETWEEN ${from} AND ${to} ORDER BY minute`);
}

/** In minutes of one room: a week. */
const DELETED_AT_ONCE = 7 * 1440;

/** Deletes every room's minutes before one, and calls `onStep` between its bounded steps. */
export async function deleteMinutesBefore(db: Database, end: number, onStep: () => void): Promise<void> {
  // The rooms up to `done` have no such minutes left.
  for (let done = ''; ; onStep()) {
    const [oldest] = await db.all<Omit<MinuteRow, 'users'>>(sql`SELECT room, minute FROM daybit_presence
      WHERE room > ${done} ORDER BY room, minute LIMIT 1`);
    if (!oldest) return;
    const before = Math.min(end, oldest.minute + DELETED_AT_ONCE);
    const step = sql`DELETE FROM daybit_presence WHERE room = ${oldest.room} AND minute < ${before}`;
    if (oldest.minute < end) await db.transaction(async (tx) => tx.run(step));
    if (before === end) done = oldest.room;
  }
}
