// Values as the text of PostgreSQL.

import { type ColumnType, insertedColumns, type Table, type Value } from './database.js';

/** Of an array of each kind of column. */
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

/** With the E, it means the same whatever `standard_conforming_strings` is. */
export function literal(value: string | Buffer): string {
  return `E'${textOf(value).replaceAll('\\', '\\\\').replaceAll("'", "''")}'`;
}

function element(value: Value): string | number {
  if (value === null) return 'NULL';
  return typeof value === 'number' ? value : `"${textOf(value).replaceAll('\\', '\\\\').replaceAll('"', '\\"')}"`;
}

function columnOf(values: readonly Value[], type: ColumnType, mayBeConstant: boolean): string | number {
  const first = values[0] as Value;
  if (!mayBeConstant || values.some((value) => value !== first))
    return `unnest(${literal(`{${values.map(element)}}`)}::${ARRAY_TYPES[type.replace('?', '')]})`;
  return first === null || typeof first === 'number' ? (first ?? 'NULL') : literal(first);
}

/**
 * A select that gives the rows, from an array for each column in which they differ. In a `VALUES` list the server would
 * parse and plan every value by itself, which is a fifth of what a narrow row costs it.
 */
export function selectRows(table: Table, rows: readonly (readonly Value[])[]): string {
  const columns = insertedColumns(table).map((name, index) =>
    columnOf(
      rows.map((row) => row[index] as Value),
      table.columns[name] as ColumnType,
      // Without any array, equal rows would become one.
      index > 0,
    ),
  );
  return `SELECT ${columns}`;
}
