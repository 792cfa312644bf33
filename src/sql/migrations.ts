import { DaybitError } from '../core/errors.js';
import { type Database, type Engine, type Queries, sql } from './database.js';
import { createTable, createView, tableExists } from './ddl.js';
import { tables } from './tables.js';

const CALENDAR_VIEW = `SELECT n.name AS source, u.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused
FROM daybit_months m JOIN daybit_users u ON u.slot = m.slot JOIN daybit_names n ON n.id = m.source
UNION ALL
SELECT n.name, m.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused
FROM daybit_members m JOIN daybit_names n ON n.id = m.source WHERE m.month > 0`;

/**
 * Entry n leads to format n + 1. A released entry never changes: before altering a table, copy its old definition into
 * the entry that creates it. Every statement must be safe to run again, because a migration can be killed anywhere.
 */
const MIGRATIONS: ((engine: Engine) => string[])[] = [
  (engine) => [
    ...Object.values(tables).flatMap((table) => createTable(engine, table)),
    createView(engine, 'daybit_calendar', CALENDAR_VIEW),
  ],
];

export const FORMAT = MIGRATIONS.length;
/** Stands among the versions until a copy into this database is whole, so that nothing opens it before. */
export const COPYING = 2 ** 31 - 1;

/** The format of the database; 0 if it is empty. One that a newer Daybit wrote is refused. */
export async function readFormat(queries: Queries, engine: Engine): Promise<number> {
  if ((await queries.all(sql([tableExists(engine, tables.migrations.name)]))).length === 0) return 0;
  const [row] = await queries.all<{ version: number | null }>(
    sql`SELECT MAX(version) AS version FROM daybit_migrations`,
  );
  const format = row?.version ?? 0;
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
  return format;
}

/** The statements that lead from a format to the newest. */
export function migrationStatements(engine: Engine, from: number): string[] {
  return MIGRATIONS.slice(from).flatMap((statements, index) => [
    ...statements(engine),
    `INSERT INTO daybit_migrations (version) VALUES (${from + index + 1})`,
  ]);
}

/** Safe when several processes start at once. A database that is up to date needs no right to change tables. */
export async function migrate(db: Database): Promise<void> {
  if ((await readFormat(db, db.engine)) === FORMAT) return;
  await db.migration(async (tx) => {
    for (const statement of migrationStatements(db.engine, await readFormat(tx, db.engine))) tx.run(sql([statement]));
  });
}
