import { type Database, type Queries, sql, type Text, type Transaction } from './database.js';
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
    tx.run(
      sql`UPDATE daybit_presence SET users = ${users} WHERE room = ${room} AND minute = ${minute} AND users < ${users}`,
    );
  }
}

export function readMinutes(
  queries: Queries,
  room: string,
  from: number,
  to: number,
): Promise<Omit<MinuteRow, 'room'>[]> {
  return queries.all(
    sql`SELECT minute, users FROM daybit_presence WHERE room = ${room} AND minute BETWEEN ${from} AND ${to} ORDER BY minute`,
  );
}

/** A week of one room. */
const DELETED_AT_ONCE = 7 * 1440;

/** Deletes every room's minutes before one, and calls `onStep` between its bounded steps. */
export async function deleteMinutesBefore(db: Database, end: number, onStep: () => void): Promise<void> {
  const firstAfter = async (room: string): Promise<{ room: Text; minute: number } | undefined> =>
    (
      await db.all<{ room: Text; minute: number }>(
        sql`SELECT room, minute FROM daybit_presence WHERE room > ${room} ORDER BY room, minute LIMIT 1`,
      )
    )[0];
  for (let done = '', oldest = await firstAfter(done); oldest; oldest = await firstAfter(done)) {
    const [room, before] = [String(oldest.room), Math.min(end, oldest.minute + DELETED_AT_ONCE)];
    if (oldest.minute < end)
      await db.transaction(async (tx) =>
        tx.run(sql`DELETE FROM daybit_presence WHERE room = ${room} AND minute < ${before}`),
      );
    if (before === end) done = room;
    onStep();
  }
}
