// Refuses a PostgreSQL database on which Daybit would open, and fail later.
import { DaybitError } from '../plumbing/errors.js';
import { isDistributed } from './citus/schema.js';
import { type Database, sql } from './database.js';
import { tableExists } from './ddl.js';
import { tables } from './tables.js';

/** SQL_ASCII converts nothing, so it gives back any text as it came. */
const ENCODINGS = ['UTF8', 'SQL_ASCII'];
/** The first with every function that Daybit and docs/citus.md use. */
const OLDEST_CITUS = '11.1';

async function requireFitCitus(db: Database, version: string): Promise<void> {
  const hasTables = (await db.all(sql([tableExists('postgres', tables.migrations.name)]))).length > 0;
  // Tables that are older than the extension make no use of it.
  if (hasTables && !(await isDistributed(db))) return;
  if (version.localeCompare(OLDEST_CITUS, 'en', { numeric: true }) < 0) {
    throw new DaybitError(
      'misconfigured',
      `The database at ${db.address} has Citus ${version}, and Daybit needs ${OLDEST_CITUS} or later. Upgrade Citus, and run \`ALTER EXTENSION citus UPDATE\` on every node.`,
    );
  }
  if ((await db.all(sql`SELECT 1 FROM pg_dist_local_group WHERE groupid <> 0`)).length > 0) {
    throw new DaybitError(
      'misconfigured',
      `The database at ${db.address} is a worker of Citus. Give Daybit the address of the coordinator.`,
    );
  }
}

export async function requireFitPostgres(db: Database): Promise<void> {
  const [found] = await db.all<{ encoding: string; citus: string | null }>(
    sql`SELECT current_setting('server_encoding') AS encoding,
      (SELECT extversion FROM pg_catalog.pg_extension WHERE extname = 'citus') AS citus`,
  );
  if (found && !ENCODINGS.includes(found.encoding)) {
    throw new DaybitError(
      'misconfigured',
      `The database at ${db.address} has the encoding ${found.encoding}, which cannot hold every user's id or note. Make one with \`CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0\`, and move any tables there with pg_dump.`,
    );
  }
  if (found?.citus) await requireFitCitus(db, found.citus);
}
