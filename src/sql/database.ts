// What the queries need of a SQL engine. sqlite.ts, mysql.ts and postgres.ts provide it. On each of them a row has
// numbers, strings for `name` and `text` columns, and buffers for `bytes` columns.
export type Value = number | string | Buffer | null;
/** The values of several columns, in a list that follows `(x, y) IN`. */
export type Tuple = readonly (number | string)[];
/** A list is written as `(a, b, c)`, to follow `IN`. */
export type Parameter = Value | Keys;

/**
 * The condition that a row is in the partition in which the statement runs, such as the one that `forUser` has chosen.
 * It is `TRUE` in a database without partitions, and in a statement that runs over all of them.
 */
export const IN_PARTITION = Symbol('IN_PARTITION');

/** What can stand between the parts of a statement's text. */
export type Interpolated = Parameter | Table | typeof IN_PARTITION;

export interface Statement {
  parts: readonly string[];
  values: readonly Interpolated[];
  /** Set by `keyByKey`. */
  keys?: Keys;
  limit?: number;
  /** Set by `alongIndex`. */
  walksIndex?: boolean;
  /** What `IN_PARTITION` compares with. The partition that runs the statement sets it. */
  partitionKey?: number;
}

export type Keys = readonly number[] | readonly string[] | readonly Tuple[];

export function areTuples(keys: Keys): keys is readonly Tuple[] {
  return Array.isArray(keys[0]);
}

/** A statement on the tables that all users share. Whatever is interpolated is a value, never SQL. */
export function sql(parts: readonly string[], ...values: Parameter[]): Statement {
  return { parts, values };
}

/**
 * A statement on users' rows, which can be spread over several servers. It takes its tables from `tables`, and does not
 * compile without `IN_PARTITION`. It must name no shared table, since those can be on another server.
 *
 *     userSql`SELECT slot FROM ${tables.users} WHERE ${IN_PARTITION} AND user_id = ${user}`
 */
export function userSql<Values extends [Table, ...Interpolated[]]>(
  parts: readonly string[],
  ...values: Values
): typeof IN_PARTITION extends Values[number] ? Statement : { missing: 'IN_PARTITION' };
export function userSql(parts: readonly string[], ...values: Interpolated[]): object {
  return { parts, values };
}

export function isOnUserRows({ values }: Statement): boolean {
  return values.includes(IN_PARTITION);
}

export function isParameter(value: Interpolated): value is Parameter {
  return value !== IN_PARTITION && (value === null || typeof value !== 'object' || !('columns' in value));
}

/** The text of a statement, with whatever the engine writes for each parameter. */
export function textOf(
  { parts, values, partitionKey }: Statement,
  writeParameter: (value: Parameter) => string | number,
): string {
  return parts.reduce((text, part, index) => {
    const value = values[index - 1] ?? null;
    if (isParameter(value)) return text + writeParameter(value) + part;
    if (value !== IN_PARTITION) return text + value.name + part;
    return text + (partitionKey === undefined ? 'TRUE' : `partition_key = ${partitionKey}`) + part;
  });
}

/**
 * For a select whose one `IN` list holds values of a later column of an index, or tuples. Before version 17, PostgreSQL can choose to
 * read every row that the earlier columns match, and does for a program that is newer than its statistics. This makes it
 * look up each key by itself. An `ORDER BY` may then hold only among the rows of one key.
 *
 * For a select that is ordered by the key first and has a `LIMIT`, list the keys in that order and give the `limit` again.
 * The order then holds, and the keys that come after the limit are not looked up.
 */
export function keyByKey({ parts, values }: Statement, limit?: number): Statement {
  return { parts, values, keys: values.find((value): value is Keys => Array.isArray(value)), limit };
}

/**
 * For a select that takes a page in the order of an index, and ends with its `LIMIT`. Where a program is newer than its
 * statistics, PostgreSQL would read and sort all the remaining rows for each page.
 */
export function alongIndex(statement: Statement): Statement {
  return { ...statement, walksIndex: true };
}

/** The most values in one `IN` list. MariaDB turns longer lists into joins, which lock rows in no fixed order. */
export const LIST_SIZE = 500;

/** A type that ends in `?` allows null. `name` is text short enough for a key; `serial` is an automatic primary key. */
export type ColumnType = `${'int' | 'bigint' | 'name' | 'text' | 'bytes'}${'' | '?'}` | 'serial';

export interface Table {
  name: string;
  columns: Record<string, ColumnType>;
  key: string[];
  /** Whether a row can have many kilobytes. */
  wide?: boolean;
  /** The server passes its rows on to the servers of their partitions. */
  isDistributed?: boolean;
}

/**
 * What an insert does where the key exists already: keep that row, overwrite these columns, add to one column, or
 * overwrite one unless it holds 0. An insert that says nothing fails.
 */
export type OnConflict = 'keep' | readonly string[] | { add: string } | { setUnlessZero: string };

export interface Queries {
  all<Row>(statement: Statement): Promise<Row[]>;
  /** Only with partitions: an object of the same kind that sees one partition's users. Use it through partitions.ts. */
  inPartition?(partition: number): Queries;
  /** The partition's number, on an object that `inPartition` gave. */
  readonly partition?: number;
}

/**
 * Statements run in the order of the calls. Writes give no answer, so they travel with the next read or with the commit;
 * reads that are started together share a round trip.
 */
export interface Transaction extends Queries {
  /** A select that locks the rows it finds until the transaction ends. */
  lock<Row>(statement: Statement): Promise<Row[]>;
  /** The same, but it leaves out the rows that another transaction has locked, and does not wait for them. */
  lockFree<Row>(statement: Statement): Promise<Row[]>;
  run(statement: Statement): void;
  /** Each row has the table's columns in order, without a `serial` one. */
  insert(table: Table, rows: readonly (readonly Value[])[], onConflict?: OnConflict): void;
  /**
   * Sends the writes so far, so that the server works on them while the caller works out more. It resolves once the
   * earlier round trips are done. A failure shows at the next read, or at the commit.
   */
  sendAhead?(): Promise<void>;
  /** Only on a server: how long the statements that follow wait for a lock. Set it back before the commit. */
  setLockWait?(seconds: number): void;
  /** Only with partitions: a short transaction on the shared tables that commits by itself, whatever becomes of this one. */
  aside?<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
}

export type Engine = 'sqlite' | 'mysql' | 'postgres';

export interface DatabaseFile {
  bytes(): number;
  /** Moves the log's pages into the file, and empties the log. False if other connections kept it busy for `patienceMs`. */
  emptyLog(patienceMs: number): Promise<boolean>;
  /** Writes the file anew from its rows alone. Every process's writes wait for it, and reads go on. */
  rewrite(): Promise<void>;
}

export interface Database extends Queries {
  readonly engine: Engine;
  /** Its path or URL without secrets, for messages. */
  readonly address: string;
  /** `work` may run again after a deadlock, and must use nothing but `tx` for SQL. Each read sees the latest commits. */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
  /** A transaction whose reads all see the same moment. One that writes must say so, and start with a `lock`. */
  snapshot<Result>(work: (tx: Transaction) => Promise<Result>, options?: { writes: boolean }): Promise<Result>;
  /** A snapshot that only reads, and holds up no other call however long it takes. */
  longSnapshot<Result>(work: (tx: Queries) => Promise<Result>): Promise<Result>;
  /** A transaction that no other migration overlaps, and whose statements may take long. */
  migration(work: (tx: Transaction) => Promise<void>): Promise<void>;
  /** Only on SQLite, unless it is in memory. */
  readonly file?: DatabaseFile;
  /** Only with partitions: the address of the server that holds a partition, as far as this process knows. */
  serverOf?(partition: number): string;
  /** Only on a partition: the same, for a transaction that will write shared tables too. It saves a first attempt. */
  readonly withSharedTables?: Database;
  /** A last check of each transaction that has written, which undoes it by throwing. SQLite does not call it. */
  beforeCommit?: () => void;
  close(): Promise<void>;
}

export function insertedColumns(table: Table): string[] {
  return Object.keys(table.columns).filter((column) => table.columns[column] !== 'serial');
}

/** The assignments of a conflict clause. `given` is the dialect's name for a column of the row that was to be inserted. */
export function conflictSettings(
  table: Table,
  onConflict: Exclude<OnConflict, 'keep'>,
  given: (column: string) => string,
): string {
  if ('add' in onConflict) return `${onConflict.add} = ${table.name}.${onConflict.add} + ${given(onConflict.add)}`;
  if ('setUnlessZero' in onConflict) {
    const column = onConflict.setUnlessZero;
    return `${column} = CASE WHEN ${table.name}.${column} = 0 THEN 0 ELSE ${given(column)} END`;
  }
  return onConflict.map((column) => `${column} = ${given(column)}`).join(', ');
}

/** The conflict clause of SQLite and PostgreSQL. */
export function standardConflictClause(table: Table, onConflict: OnConflict | undefined): string {
  if (!onConflict) return '';
  if (onConflict === 'keep') return ' ON CONFLICT DO NOTHING';
  const settings = conflictSettings(table, onConflict, (column) => `excluded.${column}`);
  return ` ON CONFLICT (${table.key.join(', ')}) DO UPDATE SET ${settings}`;
}
