import { DaybitError, NothingWritten } from '../plumbing/errors.js';
import { distribute, distribution, hasCitus, isDistributed } from './citus/schema.js';
import { type Database, type Engine, type Queries, sql } from './database.js';
import { tableExists } from './ddl.js';
import { FORMAT_4, MIGRATIONS } from './migration-steps.js';
import { CLOSE_TO_VISITORS } from './open-grants.js';
import { readSettings } from './settings.js';
import { tables } from './tables.js';

export const FORMAT = MIGRATIONS.length;
/** Stands among the versions until a copy into this database is whole, so that nothing opens it before. */
export const COPYING = 2 ** 31 - 1;

/** Refuses a database that a newer Daybit wrote. */
export function checkFormat(format: number): void {
  if (format === COPYING) {
    throw new DaybitError(
      'misconfigured',
      'A copy into this database has not finished. Wait for it, or run `daybit copy` again.',
    );
  }
  if (format > FORMAT) {
    throw new DaybitError(
      'misconfigured',
      `The database has format ${format}, and this Daybit knows up to ${FORMAT}. Upgrade Daybit.`,
    );
  }
}

/** The format of the database; 0 if it is empty. */
export async function readFormat(queries: Queries, engine: Engine): Promise<number> {
  if ((await queries.all(sql([tableExists(engine, tables.migrations.name)]))).length === 0) return 0;
  const [row] = await queries.all<{ version: number | null }>(
    sql`SELECT MAX(version) AS version FROM daybit_migrations`,
  );
  const format = row?.version ?? 0;
  checkFormat(format);
  return format;
}

/** The statements that lead from a format to the newest, without those that a migration ran before it was killed. */
export async function migrationStatements(queries: Queries, engine: Engine, from: number): Promise<string[]> {
  const steps = MIGRATIONS.slice(from).flatMap((stepsOn, index) => [
    ...stepsOn(engine),
    `INSERT INTO daybit_migrations (version) VALUES (${from + index + 1})`,
  ]);
  if (engine === 'postgres' && from === 0 && (await hasCitus(queries))) steps.push(...distribution());
  if (engine === 'postgres' && from === 3 && (await isDistributed(queries))) steps.push(...distribute(FORMAT_4.tables));
  if (engine === 'postgres' && steps.length > 0) steps.push(CLOSE_TO_VISITORS);
  const statements: string[] = [];
  for (const step of steps) {
    if (typeof step === 'string') statements.push(step);
    else if (from === 0 || (await queries.all(sql([step.doneIf]))).length === 0) statements.push(step.statement);
  }
  return statements;
}

export function needsMigration(format: number): DaybitError {
  const cure = 'Back it up and run `daybit migrate`, after which older processes cannot write to it.';
  return new NothingWritten(
    'misconfigured',
    `The database has format ${format}, and this Daybit needs ${FORMAT}.`,
    cure,
  );
}

/**
 * Safe when several processes start at once. A database that is up to date needs no right to change tables. Without
 * `mayUpgrade` it only makes a new database, since an upgrade stops the older processes that use this one.
 */
export async function migrate(db: Database, { mayUpgrade } = { mayUpgrade: true }): Promise<void> {
  if ((await readFormat(db, db.engine)) === FORMAT) return;
  await db.migration(async (tx) => {
    const from = await readFormat(tx, db.engine);
    // One without settings has never been opened. On MySQL, making it may have been cut short.
    if (!mayUpgrade && from > 0 && from < FORMAT && (await readSettings(tx)).installation) throw needsMigration(from);
    for (const statement of await migrationStatements(tx, db.engine, from)) tx.run(sql([statement]));
  });
}
