// Values, and lists of them, as the text of PostgreSQL.

import {
  areTuples,
  type ColumnType,
  insertedColumns,
  type Statement,
  type Table,
  type Tuple,
  type Value,
} from './database.js';

/** The type of an array of each kind of column. */
const ARRAY_TYPES: Record<string, string> = {
  int: 'integer[]',
  bigint: 'bigint[]',
  name: 'text[]',
  text: 'text[]',
  bytes: 'bytea[]',
};

function textOf(value: string | Buffer): string {
  return typeof value === 'string' ? value : `\\x${value.toString('hex')}`;
}

/** With the E in front, a literal means the same whatever `standard_conforming_strings` is. */
export function literal(value: string | Buffer): string {
  return `E'${textOf(value).replaceAll('\\', '\\\\').replaceAll("'", "''")}'`;
}

function element(value: Value): string | number {
  if (value === null) return 'NULL';
  return typeof value === 'number' ? value : `"${textOf(value).replaceAll('\\', '\\\\').replaceAll('"', '\\"')}"`;
}

function unnest(values: readonly Value[], type: ColumnType): string {
  return `unnest(${literal(`{${values.map(element)}}`)}::${ARRAY_TYPES[type.replace('?', '')]})`;
}

/**
 * A select that gives the rows, from an array for each column in which they differ. In a `VALUES` list the server would
 * parse and plan every value by itself, which is a fifth of what a narrow row costs it.
 */
export function selectRows(table: Table, rows: readonly (readonly Value[])[]): string {
  const columns = insertedColumns(table).map((name, index) => {
    const values = rows.map((row) => row[index] as Value);
    const first = values[0] as Value;
    // The first column is always an array, or equal rows would become one.
    if (index === 0 || values.some((value) => value !== first))
      return unnest(values, table.columns[name] as ColumnType);
    return first === null || typeof first === 'number' ? (first ?? 'NULL') : literal(first);
  });
  return `SELECT ${columns}`;
}

/** With a limit that it cannot see, the planner expects to stop early, and so takes the plan that needs no sort. */
export function walkIndex(text: string): string {
  return text.replace(/LIMIT \d+( OFFSET \d+)?$/, (end) => end.replace(/\d+/g, '(SELECT $&)'));
}

function unnestKeys(values: readonly Value[]): string {
  return unnest(values, typeof values[0] === 'number' ? 'bigint' : 'name');
}

/**
 * Runs a select once for each key. Without a `limit` the keys are sorted, so that locks are taken in one order. The `OFFSET`
 * keeps the planner from turning this into a join of its own choice.
 */
export function selectEach({ keys = [], limit }: Statement, selectOne: (key: string) => string): string {
  const each = (wanted: string, key: string): string =>
    `SELECT found.* FROM ${wanted}, LATERAL (${selectOne(key)} OFFSET 0) AS found`;
  if (!areTuples(keys)) {
    if (limit === undefined)
      return each(`${unnestKeys([...new Set<Value>(keys)].sort())} AS wanted (key)`, 'wanted.key');
    const inOrder = each(`${unnestKeys(keys)} WITH ORDINALITY AS wanted (key, place)`, 'wanted.key');
    return `${inOrder} ORDER BY wanted.place LIMIT ${limit}`;
  }
  const byText = new Map(keys.map((tuple) => [JSON.stringify(tuple), tuple]));
  const tuples = [...byText.keys()].sort().map((text) => byText.get(text) as Tuple);
  const names = (keys[0] as Tuple).map((_, index) => `key${index}`);
  const columns = names.map((_, index) => unnestKeys(tuples.map((tuple) => tuple[index] as Value)));
  return each(`ROWS FROM (${columns}) AS wanted (${names})`, `(${names})`);
}
