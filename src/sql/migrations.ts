// Which migrations a database has had, and running the rest.

import { DaybitError, NothingWritten } from '../plumbing/errors.js';
import { hasCitus } from './citus/schema.js';
import { type Database, type Engine, type Queries, sql } from './database.js';
import { hasTable } from './has-table.js';
import { FORMAT, formatAfter, LAST_MIGRATION, type MigrationFolder, statementsBetween } from './migration-files.js';
import { CLOSE_TO_VISITORS } from './open-grants.js';
import { hasPartitions } from './partition-tables.js';
import { MARK_TABLES, refuseBesideFormat1Tables } from './postgres-schema.js';
import { readSettings } from './settings.js';
import { tables } from './tables.js';

/** A copy into a database records this as its latest migration until every row is there, so that nothing opens it too early. */
export const COPYING = 2 ** 31 - 1;

/** Refuses a database that a newer Daybit has migrated, or that a copy is still filling. */
export function checkMigration(latest: number): void {
  if (latest === COPYING) {
    throw new DaybitError(
      'misconfigured',
      'A copy into this database has not finished. Wait for it, or run `daybit copy` again.',
    );
  }
  if (latest > LAST_MIGRATION) {
    throw new DaybitError(
      'misconfigured',
      `The database has a newer format: it has had migration ${latest}, and this Daybit knows up to ${LAST_MIGRATION}. Upgrade Daybit.`,
    );
  }
}

export function needsMigration(latest: number): DaybitError {
  const format = formatAfter(latest);
  return new NothingWritten(
    'misconfigured',
    format < FORMAT
      ? `The database has format ${format}, and this Daybit needs ${FORMAT}.`
      : `The database has only a part of format ${FORMAT}.`,
    'Back it up and run `daybit migrate`, after which older processes cannot write to it.',
  );
}

/** The latest migration that the database has had; 0 if it is empty. */
export async function readMigration(queries: Queries, engine: Engine): Promise<number> {
  if (!(await hasTable(queries, engine, tables.migrations))) return 0;
  const [row] = await queries.all<{ version: number | null }>(
    sql`SELECT MAX(version) AS version FROM daybit_migrations`,
  );
  const latest = row?.version ?? 0;
  checkMigration(latest);
  return latest;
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

/** What this database, whose latest migration is `from`, must still run. */
export async function migrationStatements(queries: Queries, engine: Engine, from: number): Promise<string[]> {
  if (from === LAST_MIGRATION) return [];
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
  if ((await readMigration(db, db.engine)) === LAST_MIGRATION) return;
  await beforeChanges?.(db);
  await db.migration(async (tx) => {
    const from = await readMigration(tx, db.engine);
    // On MySQL, a new database whose making was cut short lacks migrations too. It has no settings yet.
    if (!mayUpgrade && from > 0 && from < LAST_MIGRATION && (await readSettings(tx)).installation)
      throw needsMigration(from);
    for (const statement of await migrationStatements(tx, db.engine, from)) tx.run(sql([statement]));
  });
}
