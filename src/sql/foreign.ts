// Streams columns of another system's table, on a connection that cannot write.
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import type { Connection, ConnectionOptions, TypeCastField } from 'mysql2';
import { batchesOf } from '../plumbing/collections.js';
import { DaybitError, messageOf } from '../plumbing/errors.js';
import { withoutSecrets } from '../plumbing/secrets.js';
import type { Engine } from './database.js';
import { lacksTls, parseMysqlUrl } from './mysql-url.js';
import { engineOf } from './open.js';
import { parsePostgresUrl } from './postgres-url.js';
import { CONNECT_MS } from './server.js';

/** A whole number is a bigint, a BIT is a text of 0s and 1s, and a time has an offset only if the server knows one. */
export type ForeignCell = string | bigint | null;
type Reader = (address: string, select: string, onNames?: (names: string[]) => void) => AsyncGenerator<ForeignCell[][]>;

const PAGE_ROWS = 5000;
const FIRST_ROWS = 200;

function numberIn(text: string): ForeignCell {
  return /^-?\d+(\.0*)?$/.test(text) ? BigInt(text.split('.')[0] as string) : text;
}

function cellOfSqlite(value: unknown): ForeignCell {
  if (typeof value === 'number' && Number.isSafeInteger(value)) return BigInt(value);
  return value === null || typeof value === 'bigint' ? value : String(value);
}

const MYSQL_NUMBERS = /^(TINY|SHORT|INT24|LONG|LONGLONG|YEAR|(NEW)?DECIMAL|FLOAT|DOUBLE)$/;

function cellOfMysql(field: TypeCastField): ForeignCell {
  if (field.type === 'BIT') {
    const hex = field.buffer()?.toString('hex');
    return hex === undefined ? null : BigInt(`0x${hex}`).toString(2).padStart(field.length, '0');
  }
  const text = field.string('utf8');
  if (text === null) return null;
  if (field.type === 'TIMESTAMP') return `${text}Z`;
  return MYSQL_NUMBERS.test(field.type) ? numberIn(text) : text;
}

async function connectToMysql(address: string): Promise<Connection> {
  const { options, withoutTls } = parseMysqlUrl(address);
  const { createConnection } = (await import('mysql2')).default;
  async function connect(choice: ConnectionOptions): Promise<Connection> {
    const connection = createConnection({ ...choice, connectTimeout: CONNECT_MS, trace: false });
    connection.on('error', () => connection.destroy());
    await once(connection, 'connect');
    return connection;
  }
  return connect(options).catch((error) =>
    withoutTls && lacksTls(error) ? connect(withoutTls) : Promise.reject(error),
  );
}

const readers: Record<Engine, Reader> = {
  async *sqlite(path, select, onNames) {
    const { default: Sqlite } = await import('better-sqlite3');
    const file = new Sqlite(path, { readonly: true, fileMustExist: true });
    try {
      const statement = file.prepare<[], ForeignCell[]>(select);
      onNames?.(statement.columns().map(({ name }) => name));
      const rows = statement.raw().safeIntegers().iterate();
      for await (const page of batchesOf(rows, PAGE_ROWS)) yield page.map((row) => row.map(cellOfSqlite));
    } finally {
      file.close();
    }
  },

  async *mysql(address, select, onNames) {
    const connection = await connectToMysql(address);
    let rows: Readable | undefined;
    // The driver reports a lost connection only here, and the stream would wait for ever.
    connection.on('error', (error) => rows?.destroy(error));
    try {
      await connection.promise().query("SET time_zone = '+00:00'");
      await connection.promise().query('START TRANSACTION READ ONLY');
      rows = connection.query({ sql: select, rowsAsArray: true, typeCast: cellOfMysql }).stream();
      rows.on('fields', (fields: { name: string }[]) => onNames?.(fields.map(({ name }) => name)));
      yield* batchesOf<ForeignCell[]>(rows, PAGE_ROWS);
    } finally {
      connection.destroy();
    }
  },

  async *postgres(address, select, onNames) {
    const { connectionString, schema } = parsePostgresUrl(address);
    const { default: pg } = await import('pg');
    const { INT2, INT4, INT8, NUMERIC, FLOAT4, FLOAT8 } = pg.types.builtins;
    const numbers: number[] = [INT2, INT4, INT8, NUMERIC, FLOAT4, FLOAT8];
    const types = { getTypeParser: (type: number) => (numbers.includes(type) ? numberIn : String) };
    const client = new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_MS, keepAlive: true, types });
    // A broken connection also fails the query that is using it.
    client.on('error', () => {});
    try {
      await client.connect();
      await client.query(
        "BEGIN READ ONLY; SET LOCAL DateStyle = 'ISO'; SET LOCAL TIME ZONE 'UTC'; SET LOCAL extra_float_digits = 1; SET LOCAL bytea_output = 'hex'",
      );
      if (schema !== null) {
        const path = "concat_ws(',', quote_ident($1), NULLIF(current_setting('search_path'), ''))";
        await client.query(`SELECT set_config('search_path', ${path}, true)`, [schema]);
      }
      await client.query(`DECLARE old_rows NO SCROLL CURSOR FOR ${select}`);
      for (;;) {
        const { rows, fields } = await client.query({ text: `FETCH ${PAGE_ROWS} FROM old_rows`, rowMode: 'array' });
        onNames?.(fields.map(({ name }) => name));
        if (rows.length === 0) return;
        yield rows;
      }
    } finally {
      await client.end();
    }
  },
};

/** Without `columns`, it reads the first rows of all columns, and tells `onNames` what those are called. */
export async function* readForeignTable(
  address: string,
  table: string,
  columns: readonly string[] | undefined,
  onNames?: (names: string[]) => void,
): AsyncGenerator<ForeignCell[][]> {
  const engine = engineOf(address);
  const mark = engine === 'mysql' ? '`' : '"';
  const quoted = (name: string): string => mark + name.replaceAll(mark, mark + mark) + mark;
  try {
    const from = table.split('.').map(quoted).join('.');
    const select = columns ? `SELECT ${columns.map(quoted)} FROM ${from}` : `SELECT * FROM ${from} LIMIT ${FIRST_ROWS}`;
    yield* readers[engine](address, select, onNames);
  } catch (error) {
    if (error instanceof DaybitError) throw error;
    throw new DaybitError(
      'unavailable',
      `Cannot read ${table} at ${withoutSecrets(address)}: ${messageOf(error)}. Nothing was imported. Check the address, the table and its columns.`,
    );
  }
}
