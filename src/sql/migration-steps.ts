// What each storage format changes. A released format's steps never change, and each step is safe to run again, because
// MySQL cannot undo them when a migration is killed.
import type { Engine, Table } from './database.js';
import { addColumn, createTable, createView, mysqlColumnExists, renameColumn } from './ddl.js';
import { tables } from './tables.js';

/** A statement, alone or with a query that gives a row once it has been run. */
export type MigrationStep = string | { statement: string; doneIf: string };

/** The tables and columns that format 2 adds, and the columns that it renames, under their new names. */
const FORMAT_2 = {
  tables: [
    tables.carried,
    tables.clockChanges,
    tables.tasks,
    tables.expiries,
    tables.streakEnds,
    tables.stock,
    tables.books,
    tables.revocations,
    tables.audit,
  ] as Table[],
  columns: new Map<Table, string[]>([
    [tables.names, ['wallet']],
    [tables.programs, ['actor', 'history']],
    [tables.users, ['flags']],
    [tables.keys, ['programs', 'expires_ms']],
    [tables.members, ['checksum']],
    [tables.ledger, ['written_ms', 'rules_version', 'details']],
    [tables.subscribers, ['old_secret', 'old_secret_until_ms', 'disabled_ms']],
  ]),
  // A process of format 1 checks the format only when it starts, and would drop the parts of an account that it does
  // not know. Each of its writes names one of these two columns, so without them it fails instead.
  oldNames: new Map<Table, Record<string, string>>([
    [tables.members, { excused_mask: 'excused' }],
    [tables.programs, { saved_ms: 'created_ms' }],
  ]),
};

const FORMAT_3_TABLES: Table[] = [tables.ledgerPacks, tables.unions];

export const FORMAT_4 = {
  tables: [tables.waypoints, tables.erasures, tables.leftovers, tables.lostPrograms] as Table[],
  columns: new Map<Table, string[]>([
    [tables.names, ['last_name', 'last_version', 'deleted_ms']],
    [tables.subscribers, ['sent_from', 'attended_ms', 'paused_until_ms']],
  ]),
};

function calendarView(engine: Engine, excusedColumn: string): string {
  const select = `SELECT n.name AS source, u.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused
FROM daybit_months m JOIN daybit_users u ON u.slot = m.slot JOIN daybit_names n ON n.id = m.source
UNION ALL
SELECT n.name, m.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.${excusedColumn}
FROM daybit_members m JOIN daybit_names n ON n.id = m.source WHERE m.month > 0`;
  return createView(engine, 'daybit_calendar', select);
}

function makingColumn(engine: Engine, table: Table, column: string, statement: string): MigrationStep {
  return engine === 'mysql' ? { statement, doneIf: mysqlColumnExists(table, column) } : statement;
}

function addColumns(engine: Engine, added: ReadonlyMap<Table, string[]>): MigrationStep[] {
  return [...added].flatMap(([table, columns]) =>
    columns.map((column) => makingColumn(engine, table, column, addColumn(engine, table, column))),
  );
}

function asInFormat1(table: Table): Table {
  const columns = Object.entries(table.columns)
    .filter(([column]) => ![FORMAT_2, FORMAT_4].some(({ columns }) => columns.get(table)?.includes(column)))
    .map(([column, type]) => [FORMAT_2.oldNames.get(table)?.[column] ?? column, type]);
  return { ...table, columns: Object.fromEntries(columns) };
}

function toFormat1(engine: Engine): MigrationStep[] {
  const later = [...FORMAT_2.tables, ...FORMAT_3_TABLES, ...FORMAT_4.tables];
  const first = Object.values<Table>(tables).filter((table) => !later.includes(table));
  return [...first.flatMap((table) => createTable(engine, asInFormat1(table))), calendarView(engine, 'excused')];
}

/** It changes definitions only, so it takes the same time at any size. Background tasks fill the new tables. */
function toFormat2(engine: Engine): MigrationStep[] {
  const startTask = (kind: string): string => `INSERT INTO daybit_tasks (kind, source, config, next_slot)
SELECT '${kind}', id, 0, 0 FROM daybit_names
WHERE kind = 'program' AND id NOT IN (SELECT source FROM daybit_tasks WHERE kind = '${kind}')`;
  return [
    ...[...FORMAT_2.oldNames].flatMap(([table, oldNames]) =>
      Object.entries(oldNames).map(([name, oldName]) =>
        makingColumn(engine, table, name, renameColumn(table, oldName, name)),
      ),
    ),
    // The other engines carry a new name into their views.
    ...(engine === 'mysql' ? [calendarView(engine, 'excused_mask')] : []),
    ...addColumns(engine, FORMAT_2.columns),
    ...FORMAT_2.tables.flatMap((table) => createTable(engine, table)),
    startTask('copy_carried'),
    startTask('fill_books'),
    // Format 1 has no `week` board.
    startTask('recount'),
    // Running processes read the programs again, which is where those of format 1 fail.
    "UPDATE daybit_counters SET value = value + 1 WHERE name = 'config'",
  ];
}

/** A process of format 2 would not see packed entries. Its writes read the format, and stop. */
function toFormat3(engine: Engine): MigrationStep[] {
  return FORMAT_3_TABLES.flatMap((table) => createTable(engine, table));
}

/** By this index an erasure finds the guests of an account. */
function indexMerges(engine: Engine): MigrationStep {
  const index = 'daybit_audit_into_slot ON daybit_audit (into_slot)';
  if (engine !== 'mysql') return `CREATE INDEX IF NOT EXISTS ${index} WHERE into_slot IS NOT NULL`;
  return {
    statement: `CREATE INDEX ${index}`,
    doneIf: `SELECT 1 FROM information_schema.statistics
    WHERE table_schema = DATABASE() AND table_name = 'daybit_audit' AND index_name = 'daybit_audit_into_slot'`,
  };
}

/** Earlier formats left a deleted name in the keys that were limited to it. The audit list tells which came first. */
function findLostPrograms(engine: Engine): MigrationStep[] {
  const latest = (actions: string): string =>
    `(SELECT subject, MAX(id) AS id FROM daybit_audit WHERE action IN (${actions}) GROUP BY subject)`;
  const position = engine === 'postgres' ? 'STRPOS' : 'INSTR';
  const quoted = engine === 'mysql' ? `CONCAT('"', deleted.subject, '"')` : `'"' || deleted.subject || '"'`;
  return [
    `INSERT INTO daybit_lost_programs (key_id, name)
SELECT k.id, deleted.subject FROM daybit_keys k
JOIN ${latest("'key_created'")} created ON created.subject = k.id
JOIN ${latest("'program_deleted', 'event_deleted'")} deleted ON deleted.id > created.id
WHERE ${position}(k.programs, ${quoted}) > 0`,
  ];
}

/** The steps that read the audit list come before any table that a check-in needs is locked. */
function toFormat4(engine: Engine): MigrationStep[] {
  return [
    indexMerges(engine),
    // A dump of format 3 that is restored over format 4 leaves these behind, with rows that no longer hold.
    ...FORMAT_4.tables.flatMap((table) => [`DROP TABLE IF EXISTS ${table.name}`, ...createTable(engine, table)]),
    ...findLostPrograms(engine),
    ...addColumns(engine, FORMAT_4.columns),
  ];
}

/** Entry n leads to format n + 1. */
export const MIGRATIONS: ((engine: Engine) => MigrationStep[])[] = [toFormat1, toFormat2, toFormat3, toFormat4];
