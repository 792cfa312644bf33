import { DaybitError } from '../../plumbing/errors.js';
import { type Database, sql } from '../database.js';
import { hasPartitions } from '../partition-tables.js';

/** The first with every function that Daybit and docs/citus.md use. */
const OLDEST_CITUS = '11.1';

/** Refuses a Citus that is too old, and a node that is not the coordinator. Any other PostgreSQL database passes. */
export async function requireFitCitus(db: Database): Promise<void> {
  const [citus] = await db.all<{ version: string; hasTables: boolean }>(
    sql`SELECT extversion AS version, to_regclass('daybit_migrations') IS NOT NULL AS "hasTables"
      FROM pg_catalog.pg_extension WHERE extname = 'citus'`,
  );
  // Tables that are older than the extension make no use of it.
  if (!citus || (citus.hasTables && !(await hasPartitions(db)))) return;
  if (citus.version.localeCompare(OLDEST_CITUS, 'en', { numeric: true }) < 0) {
    throw new DaybitError(
      'misconfigured',
      `The database at ${db.address} has Citus ${citus.version}, and Daybit needs ${OLDEST_CITUS} or later. Upgrade Citus, and run \`ALTER EXTENSION citus UPDATE\` on every node.`,
    );
  }
  if ((await db.all(sql`SELECT 1 FROM pg_dist_local_group WHERE groupid <> 0`)).length > 0) {
    throw new DaybitError(
      'misconfigured',
      `The database at ${db.address} is a worker of Citus. Give Daybit the address of the coordinator.`,
    );
  }
}
