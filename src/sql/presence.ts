import { type Queries, sql, type Transaction } from './database.js';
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
