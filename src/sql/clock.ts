import { type Database, sql } from './database.js';

/** Without an argument, MySQL's function does not go through the session's zone, where an hour can repeat. */
const SECONDS = { mysql: 'UNIX_TIMESTAMP()', postgres: 'EXTRACT(EPOCH FROM clock_timestamp())' };

/** The server's time, to the second. Null for SQLite, which runs in this process. */
export async function readClockMs(db: Database): Promise<number | null> {
  if (db.engine === 'sqlite') return null;
  const [row] = await db.all<{ seconds: unknown }>(sql([`SELECT ${SECONDS[db.engine]} AS seconds`]));
  return Number(row?.seconds) * 1000;
}
