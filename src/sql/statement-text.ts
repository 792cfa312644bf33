// Statements as the text that MySQL and PostgreSQL are sent. Several then share a round trip, which prepared ones cannot.
import { chunksByWeight, chunksOf } from '../plumbing/collections.js';
import {
  insertedColumns,
  type Keys,
  LIST_SIZE,
  type OnConflict,
  type Parameter,
  type Statement,
  type Table,
  textOf,
  type Value,
} from './database.js';

/** Well under the smallest usual `max_allowed_packet`. */
export const STATEMENT_CHARACTERS = 1_000_000;
/** From this many rows on, an insert uses the dialect's `selectRows`. */
const MANY_ROWS = 16;

type Rows = readonly (readonly Value[])[];

export interface Dialect {
  /** A value as SQL text, escaped. */
  literal(value: string | Buffer): string;
  /** Only for a server that takes many narrow rows faster from a select than from `VALUES`. */
  selectRows?(table: Table, rows: Rows): string;
  /** Only for a server that must be made to look up a statement's `keys` one by one. Null leaves the statement as it is. */
  selectEach?(statement: Statement, selectOne: (key: string) => string): string | null;
  /** Only for a server that must be made to walk an index: rewrites the text of an `alongIndex`. */
  walkIndex?(text: string, statement: Statement): string;
  conflictClause(table: Table, onConflict: OnConflict | undefined): string;
}

function literalOf(dialect: Dialect, value: Parameter): string {
  if (typeof value === 'number') return `${value}`;
  if (value === null) return 'NULL';
  if (typeof value === 'string' || Buffer.isBuffer(value)) return dialect.literal(value);
  const keys: readonly Keys[number][] = value;
  return `(${keys.map((key) => literalOf(dialect, key as Parameter)).join(',') || 'NULL'})`;
}

export function statementText(dialect: Dialect, statement: Statement): string {
  const { keys } = statement;
  const { selectEach, walkIndex } = dialect;
  const literal = (value: Parameter): string => literalOf(dialect, value);
  if (walkIndex && statement.walksIndex) return walkIndex(textOf(statement, literal), statement);
  if (!selectEach || !keys || keys.length <= 1) return textOf(statement, literal);
  const selectOne = (key: string): string =>
    textOf(statement, (value) => (value === keys ? `(${key})` : literal(value)));
  return selectEach(statement, selectOne) ?? textOf(statement, literal);
}

/** Most values of a batch's row are those of the row before, so each column's latest text is used again. */
function tuplesOf(dialect: Dialect, rows: Rows): string[] {
  const texts: string[] = [];
  let before: readonly Value[] = [];
  return rows.map((row) => {
    for (let column = 0; column < row.length; column++)
      if (row[column] !== before[column]) texts[column] = literalOf(dialect, row[column] as Value);
    before = row;
    return texts.join(',');
  });
}

/** The rows, in parts that each fit one statement. */
function rowTexts(dialect: Dialect, table: Table, rows: Rows): string[] {
  const { selectRows } = dialect;
  // An insert from a select would lock every partition of a distributed table, and wait for any that is being moved.
  if (selectRows && !table.wide && !table.isDistributed && rows.length >= MANY_ROWS)
    return chunksOf(rows, LIST_SIZE).map((part) => selectRows(table, part));
  const parts = chunksByWeight(tuplesOf(dialect, rows), STATEMENT_CHARACTERS, (tuple) => tuple.length);
  return parts.map((part) => `VALUES (${part.join('),(')})`);
}

export function insertTexts(dialect: Dialect, table: Table, rows: Rows, onConflict?: OnConflict): string[] {
  const columns = insertedColumns(table).join(',');
  const conflict = dialect.conflictClause(table, onConflict);
  return rowTexts(dialect, table, rows).map((text) => `INSERT INTO ${table.name} (${columns}) ${text}${conflict}`);
}
