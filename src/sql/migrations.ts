// Which format a database has, and bringing it to the newest.

import { DaybitError, NothingWritten } from '../plumbing/errors.js';
import { hasCitus } from './citus/schema.js';
import { type Database, type Engine, type Queries, sql } from './database.js';
import { hasTable } from './has-table.js';
import { FORMAT, type MigrationFolder, statementsBetween } from './migration-files.js';
import { CLOSE_TO_VISITORS } from './open-grants.js';
import { hasPartitions } from './partition-tables.js';
import { MARK_TABLES, refuseBesideFormat1Tables } from './postgres-schema.js';
import { readSettings } from './settings.js';
import { tables } from './tables.js';

/** A copy into a database records this as its format until every row is there, so that nothing opens it too early. */
export const COPYING = 2 ** 31 - 1;

/** Refuses a database that a newer Daybit wrote, or that a copy is still filling. */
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

export function needsMigration(format: number): DaybitError {
  const cure = 'Back it up and run `daybit migrate`, after which older processes cannot write to it.';
  return new NothingWritten(
    'misconfigured',
    `The database has format ${format}, and this Daybit needs ${FORMAT}.`,
    cure,
  );
}

/** The format of the database; 0 if it is empty. */
export async function readFormat(queries: Queries, engine: Engine): Promise<number> {
  if (!(await hasTable(queries, engine, tables.migrations))) return 0;
  const [row] = await queries.all<{ version: number | null }>(
    sql`SELECT MAX(version) AS version FROM daybit_migrations`,
  );
  const format = row?.version ?? 0;
  checkFormat(format);
  return format;
}

/** A new database is partitioned if it has Citus. An older one keeps the layout that it was made with. */
async function postgresFolders(queries: Queries, from: number): Promise<MigrationFolder[]> {
  const isCitus = await hasCitus(queries);
  const isPartitioned = from === 0 ? isCitus : await hasPartitions(queries);
  if (!isPartitioned) return ['postgres'];
  return isCitus ? ['postgres', 'partitioned', 'citus'] : ['postgres', 'partitioned'];
}

const MAKES_COLUMN = /^ALTER TABLE (?<table>\w+) (?:ADD COLUMN|RENAME COLUMN \w+ TO) (?<name>\w+)/;
const MAKES_INDEX = /^CREATE (?:UNIQUE )?INDEX (?<name>\w+) ON (?<table>\w+)/;

/**
 * MySQL commits each change to a table by itself, so a migration that was killed is run again from the start of its file.
 * Columns and indexes have no `IF NOT EXISTS` there, so this leaves out the statements that make one that is there already.
 */
async function withoutFinished(mysql: Queries, statements: string[]): Promise<string[]> {
  const rows = await mysql.all<{ name: string }>(sql`
    SELECT CONCAT(table_name, '.', column_name) AS name FROM information_schema.columns WHERE table_schema = DATABASE()
    UNION ALL
    SELECT CONCAT(table_name, '.', index_name) FROM information_schema.statistics WHERE table_schema = DATABASE()`);
  const existing = new Set(rows.map(({ name }) => name));
  return statements.filter((statement) => {
    const made = (MAKES_COLUMN.exec(statement) ?? MAKES_INDEX.exec(statement))?.groups;
    return !made || !existing.has(`${made.table}.${made.name}`);
  });
}

/** What this database, which has the format `from`, must still run to get the newest. */
export async function migrationStatements(queries: Queries, engine: Engine, from: number): Promise<string[]> {
  if (from === FORMAT) return [];
  if (engine === 'postgres') {
    if (from === 0) await refuseBesideFormat1Tables(queries);
    const statements = statementsBetween(await postgresFolders(queries, from), from);
    return [...statements, ...(from === 0 ? [MARK_TABLES] : []), CLOSE_TO_VISITORS];
  }
  const statements = statementsBetween([engine], from);
  return engine === 'mysql' && from > 0 ? withoutFinished(queries, statements) : statements;
}

interface MigrateOptions {
  /** Without it only a new database is made, because an upgrade stops the older processes that use the database. */
  mayUpgrade?: boolean;
  /** Runs only if there is something to migrate, and can stop that by throwing. */
  beforeChanges?(db: Database): Promise<void>;
}

/** Safe when several processes start at once. A database that is up to date needs no right to change tables. */
export async function migrate(db: Database, { mayUpgrade, beforeChanges }: MigrateOptions = {}): Promise<void> {
  if ((await readFormat(db, db.engine)) === FORMAT) return;
  await beforeChanges?.(db);
  await db.migration(async (tx) => {
    const from = await readFormat(tx, db.engine);
    // On MySQL, a new database whose making was cut short has an older format too. It has no settings yet.
    if (!mayUpgrade && from > 0 && from < FORMAT && (await readSettings(tx)).installation) throw needsMigration(from);
    for (const statement of await migrationStatements(tx, db.engine, from)) tx.run(sql([statement]));
  });
}
