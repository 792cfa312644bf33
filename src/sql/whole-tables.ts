// Whole tables, in the same form and order on every engine, for copying a database.
import {
  type Engine,
  IN_PARTITION,
  insertedColumns,
  type Queries,
  type Statement,
  sql,
  type Table,
  type Transaction,
  userSql,
  type Value,
} from './database.js';
import { hasTable } from './has-table.js';
import { COPYING } from './migrations.js';
import { tables } from './tables.js';

const PAGE_ROWS = 2000;
const WIDE_PAGE_ROWS = 50;

/** These have rows even in a database that nobody has used. */
const BOOK_KEEPING: Table[] = [tables.settings, tables.counters, tables.restoreMarkers, tables.sweeps];

/** Each database has its own record of migrations. */
export const copiedTables: Table[] = Object.values(tables).filter((table) => table !== tables.migrations);

/** MySQL uses its index only for `a > ? OR (a = ? AND b > ?)`, and the other engines only for `(a, b) > (?, ?)`. */
function pageAfter(engine: Engine, table: Table, after: Value[] | null, limit: number): Statement {
  const { key } = table;
  const terms = key.map((_, last) => key.slice(0, last + 1));
  const spelt = terms.map((term) =>
    term.map((name, index) => `${name} ${index === term.length - 1 ? '>' : '='} ?`).join(' AND '),
  );
  const where = engine === 'mysql' ? `(${spelt.join(') OR (')})` : `(${key}) > (${key.map(() => '?')})`;
  const text = `SELECT ${Object.keys(table.columns)} FROM ${table.name}${after ? ` WHERE ${where}` : ''} ORDER BY ${key} LIMIT ${limit}`;
  const values = after && engine === 'mysql' ? terms.flatMap((term) => after.slice(0, term.length)) : after;
  return { parts: text.split('?'), values: values ?? [] };
}

/** In the order of the key, as `insert` takes them: without a serial column. */
export async function* scanTable(queries: Queries, engine: Engine, table: Table): AsyncGenerator<Value[][]> {
  const [columns, limit] = [insertedColumns(table), table.wide ? WIDE_PAGE_ROWS : PAGE_ROWS];
  const valuesOf = (row: Record<string, Value>, names: string[]): Value[] => names.map((name) => row[name] ?? null);
  for (let after: Value[] | null = null; ; ) {
    const rows: Record<string, Value>[] = await queries.all(pageAfter(engine, table, after, limit));
    if (rows.length > 0) yield rows.map((row) => valuesOf(row, columns));
    const last = rows[limit - 1];
    if (!last) return;
    after = valuesOf(last, table.key);
  }
}

/** A database that has only ever been opened has its settings, its counters and the first program. */
export async function holdsData(queries: Queries): Promise<boolean> {
  for (const table of copiedTables) {
    if (BOOK_KEEPING.includes(table)) continue;
    const rows = await queries.all(sql([`SELECT 1 FROM ${table.name} LIMIT 2`]));
    if (rows.length > (table === tables.names || table === tables.programs ? 1 : 0)) return true;
  }
  return false;
}

/** Whether any user has a marked day, in a program or an event. */
export async function holdsAnyDay(queries: Queries): Promise<boolean> {
  return (
    (await queries.all(userSql`SELECT 1 FROM ${tables.members} WHERE ${IN_PARTITION} AND month > 0 LIMIT 1`)).length > 0
  );
}

export async function isCopying(queries: Queries, engine: Engine): Promise<boolean> {
  if (!(await hasTable(queries, engine, tables.migrations))) return false;
  return (await queries.all(sql`SELECT 1 FROM daybit_migrations WHERE version = ${COPYING}`)).length > 0;
}

export function setCopying(tx: Transaction, isCopying: boolean): void {
  if (isCopying) tx.insert(tables.migrations, [[COPYING]], 'keep');
  else tx.run(sql`DELETE FROM daybit_migrations WHERE version = ${COPYING}`);
}

export function emptyTable(tx: Transaction, table: Table): void {
  tx.run(sql([`DELETE FROM ${table.name}`]));
}

/** Writes are sent with the next read. This adds one, so that a large copy does not pile up in memory. */
export async function insertNow(tx: Transaction, table: Table, rows: Value[][]): Promise<void> {
  tx.insert(table, rows);
  await tx.all(sql`SELECT 1`);
}
