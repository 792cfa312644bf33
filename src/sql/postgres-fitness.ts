// Refuses a PostgreSQL database on which Daybit would open, and fail later.
import { DaybitError } from '../plumbing/errors.js';
import { requireFitCitus } from './citus/fitness.js';
import { type Database, sql } from './database.js';

/** SQL_ASCII converts nothing, so it gives back any text as it came. */
const ENCODINGS = ['UTF8', 'SQL_ASCII'];

export async function requireFitPostgres(db: Database): Promise<void> {
  const [found] = await db.all<{ encoding: string }>(sql`SELECT current_setting('server_encoding') AS encoding`);
  if (found && !ENCODINGS.includes(found.encoding)) {
    throw new DaybitError(
      'misconfigured',
      `The database at ${db.address} has the encoding ${found.encoding}, which cannot hold every user's id or note. Make one with \`CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0\`, and move any tables there with pg_dump.`,
    );
  }
  await requireFitCitus(db);
}
