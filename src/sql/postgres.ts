import pg from 'pg';
import { standardConflictClause } from './database.js';
import { CONNECT_MS, type Driver, type FaultKind, IDLE_SECONDS, LOCK_WAIT_SECONDS, POOL_SIZE } from './server.js';

const FAULT_KINDS: Record<string, FaultKind> = {
  '40001': 'conflict',
  '40P01': 'conflict',
  '55P03': 'lock_timeout',
  '23505': 'refused_row',
};
const LIMIT_LOCK_WAITS = `SET LOCAL lock_timeout = '${LOCK_WAIT_SECONDS}s'`;
/** The second setting is for a process that freezes while it is being sent rows, which the server does not count as idle. */
const LIMIT_SILENCE = [
  `SET LOCAL idle_in_transaction_session_timeout = '${IDLE_SECONDS}s'`,
  `SET LOCAL tcp_user_timeout = '${IDLE_SECONDS}s'`,
];
/** "daybit" in ASCII. */
const MIGRATION_LOCK = 0x646179626974;

/** A broken connection also fails the query that is using it, which is where it is handled. */
function ignore(): void {}

export function postgresDriver(url: string): Driver {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    max: POOL_SIZE,
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
    types,
  });
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));

  return {
    engine: 'postgres',
    begin: {
      transaction: ['BEGIN ISOLATION LEVEL READ COMMITTED', LIMIT_LOCK_WAITS, ...LIMIT_SILENCE],
      snapshot: ['BEGIN ISOLATION LEVEL REPEATABLE READ', LIMIT_LOCK_WAITS, ...LIMIT_SILENCE],
      reading: ['BEGIN ISOLATION LEVEL REPEATABLE READ', LIMIT_LOCK_WAITS],
      migration: [
        'BEGIN ISOLATION LEVEL READ COMMITTED',
        ...LIMIT_SILENCE,
        `SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`,
      ],
    },
    beforeEnd: [],
    skipLocked: 'SKIP LOCKED',
    async connect() {
      const client = await pool.connect();
      return {
        async send(statements) {
          return [await client.query(statements.join(';'))].flat().map(({ rows }) => rows);
        },
        release: () => client.release(),
        destroy: () => client.release(true),
      };
    },
    literal: (value) => (typeof value === 'string' ? pg.escapeLiteral(value) : `E'\\\\x${value.toString('hex')}'`),
    conflictClause: standardConflictClause,
    faultKindOf: (error) => FAULT_KINDS[(error as { code?: string }).code ?? ''],
    close: () => pool.end(),
  };
}
