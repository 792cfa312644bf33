import pg from 'pg';
import { standardConflictClause } from './database.js';
import { literal, selectEach, selectRows, walkIndex } from './postgres-rows.js';
import { createSchemaIfMissing, quoteName } from './postgres-schema.js';
import { types } from './postgres-types.js';
import { parsePostgresUrl } from './postgres-url.js';
import { CONNECT_MS, type Driver, type FaultKind, IDLE_SECONDS, LOCK_WAIT_SECONDS, POOL_SIZE } from './server.js';

const FAULT_KINDS: Record<string, FaultKind> = {
  '40001': 'conflict',
  '40P01': 'conflict',
  '55P03': 'lock_timeout',
  '23505': 'refused_row',
  '25006': 'read_only',
  '53100': 'disk_full',
  '42501': 'denied',
  // The role may use no schema of its search path.
  '3F000': 'denied',
};
const lockWait = (seconds: number): string => `SET LOCAL lock_timeout = '${seconds}s'`;
const LIMIT_LOCK_WAITS = lockWait(LOCK_WAIT_SECONDS);
const setLocal = (name: string, value: string): string => `set_config('${name}', '${value}', true)`;
/**
 * With `synchronous_commit` off, a commit is answered before it is on disk, so this turns it on. Any other value stays,
 * since it may be stricter. It is set even then, so that a reload of the settings cannot turn it off before the commit.
 */
export const SYNC_COMMIT = `set_config('synchronous_commit', COALESCE(NULLIF(current_setting('synchronous_commit'), 'off'), 'on'), true)`;
const FOR_WRITES = [
  setLocal('idle_in_transaction_session_timeout', `${IDLE_SECONDS}s`),
  // For a process that freezes while it is being sent rows, which the server does not count as idle.
  setLocal('tcp_user_timeout', `${IDLE_SECONDS}s`),
  SYNC_COMMIT,
  // Rows are sent as arrays. Without this, a null in one would be stored as the text "NULL".
  setLocal('array_nulls', 'on'),
];
/** One statement costs both sides less than one for each setting. */
const PREPARE_TO_WRITE = `SELECT ${[setLocal('lock_timeout', `${LOCK_WAIT_SECONDS}s`), ...FOR_WRITES]}`;
/** "daybit" in ASCII. */
const MIGRATION_LOCK = 0x646179626974;

/** A broken connection also fails the query that is using it, which is where it is handled. */
function ignore(): void {}

/** Settings go into every transaction rather than into the session, which a pooler may share with other clients. */
function beginnings(schema: string | null): Driver['begin'] {
  const settings = schema === null ? [] : [`SET LOCAL search_path TO ${quoteName(schema)}`];
  const reading = ['BEGIN ISOLATION LEVEL REPEATABLE READ', ...settings, LIMIT_LOCK_WAITS];
  return {
    single: settings,
    transaction: ['BEGIN ISOLATION LEVEL READ COMMITTED', ...settings, PREPARE_TO_WRITE],
    snapshot: ['BEGIN ISOLATION LEVEL REPEATABLE READ', ...settings, PREPARE_TO_WRITE],
    reading,
    long_reading: reading,
    migration: [
      'BEGIN ISOLATION LEVEL READ COMMITTED',
      ...settings,
      `SELECT ${FOR_WRITES}`,
      `SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`,
      ...(schema === null ? [] : [createSchemaIfMissing(schema)]),
    ],
  };
}

export function postgresDriver(url: string): Driver {
  const { connectionString, schema } = parsePostgresUrl(url);
  const pool = new pg.Pool({
    connectionString,
    max: POOL_SIZE,
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
    types,
  });
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));

  return {
    engine: 'postgres',
    schema,
    readOnlySettings: 'SHOW transaction_read_only',
    begin: beginnings(schema),
    beforeEnd: [],
    lockWait,
    skipLocked: 'SKIP LOCKED',
    async connect() {
      const client = await pool.connect();
      return {
        identity: client,
        async send(statements) {
          return [await client.query(statements.join(';'))].flat().map(({ rows }) => rows);
        },
        release: () => client.release(),
        destroy: () => client.release(true),
      };
    },
    literal,
    selectRows,
    selectEach,
    walkIndex,
    conflictClause: standardConflictClause,
    faultKindOf: (error) => FAULT_KINDS[(error as { code?: string }).code ?? ''],
    sqlStateOf: (error) => (error instanceof pg.DatabaseError ? error.code : undefined),
    close: () => pool.end(),
  };
}
