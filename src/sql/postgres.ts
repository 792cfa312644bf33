import pg from 'pg';
import { standardConflictClause } from './database.js';
import { CONNECT_MS, type Driver, LOCK_WAIT_SECONDS, POOL_SIZE } from './server.js';

const RETRYABLE = ['40001', '40P01'];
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
  const lockTimeout = `SET LOCAL lock_timeout = '${LOCK_WAIT_SECONDS}s'`;

  return {
    engine: 'postgres',
    begin: {
      transaction: ['BEGIN ISOLATION LEVEL READ COMMITTED', lockTimeout],
      snapshot: ['BEGIN ISOLATION LEVEL REPEATABLE READ', lockTimeout],
      migration: ['BEGIN ISOLATION LEVEL READ COMMITTED', `SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`],
    },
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
    isRetryable: (error) => RETRYABLE.includes((error as { code?: string }).code ?? ''),
    close: () => pool.end(),
  };
}
