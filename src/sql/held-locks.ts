// Finds the transactions that hold up Daybit's writes.
import { type Database, sql } from './database.js';
import { LOCK_WAIT_SECONDS } from './server.js';
import { tables } from './tables.js';

export interface LockHolder {
  /** The server's number for the connection. */
  connection: number;
  /** The age of its transaction. */
  seconds: number;
  /** Empty where the server does not tell which tables are locked. */
  tables: string[];
}

const NAMES = Object.values(tables).map(({ name }) => name);

/** A reader's ACCESS SHARE lock stops no write. Another role's transactions have no start without `pg_read_all_stats`. */
const POSTGRES = sql`SELECT a.pid AS id, EXTRACT(EPOCH FROM clock_timestamp() - a.xact_start) AS seconds,
    string_agg(DISTINCT c.relname, ',') AS locked
  FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid JOIN pg_class c ON c.oid = l.relation
  WHERE l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND c.relname IN ${NAMES} AND pg_table_is_visible(c.oid)
    AND l.granted AND l.mode <> 'AccessShareLock' AND a.backend_type = 'client backend'
  GROUP BY a.pid, a.xact_start`;

/** InnoDB gives a transaction's start in the machine's zone, whatever the session's is. */
const INNODB_TRANSACTIONS = `SELECT t.trx_mysql_thread_id AS id,
  TIMESTAMPDIFF(SECOND, t.trx_started, CONVERT_TZ(NOW(), @@session.time_zone, 'SYSTEM')) AS seconds`;

/** It looks for locks on tables, which are few. Whoever locks a row also holds an intention lock on its table. */
const MYSQL = sql(
  [
    `${INNODB_TRANSACTIONS}, GROUP_CONCAT(DISTINCT l.object_name) AS locked
    FROM information_schema.innodb_trx t JOIN performance_schema.data_locks l ON l.engine_transaction_id = t.trx_id
    WHERE l.lock_type = 'TABLE' AND l.object_schema = DATABASE() AND l.object_name IN `,
    ' GROUP BY t.trx_mysql_thread_id, t.trx_started',
  ],
  NAMES,
);

/**
 * MariaDB names a lock's table only while someone waits for it. So this adds the transactions that hold any row lock
 * and whose connection uses Daybit's database.
 */
const MARIADB = sql([
  `${INNODB_TRANSACTIONS}, GROUP_CONCAT(DISTINCT SUBSTRING_INDEX(REPLACE(l.lock_table, '\`', ''), '.', -1)) AS locked
  FROM information_schema.innodb_trx t
  JOIN information_schema.processlist p ON p.id = t.trx_mysql_thread_id
  LEFT JOIN information_schema.innodb_locks l
    ON l.lock_trx_id = t.trx_id AND LOCATE(CONCAT('\`', DATABASE(), '\`.\`daybit_'), l.lock_table) = 1
  WHERE l.lock_id IS NOT NULL OR (p.db = DATABASE() AND t.trx_rows_locked + t.trx_rows_modified > 0)
  GROUP BY t.trx_mysql_thread_id, t.trx_started`,
]);

/** Those that are older than a write waits for a lock, oldest first. Null if the role may not look. */
export async function readLockHolders(db: Database, isMariaDb: boolean): Promise<LockHolder[] | null> {
  const select = db.engine === 'postgres' ? POSTGRES : isMariaDb ? MARIADB : MYSQL;
  const rows = await db.all<{ id: number; seconds: number; locked: string | null }>(select).catch(() => null);
  if (!rows) return null;
  return rows
    .map(({ id, seconds, locked }) => ({
      connection: Number(id),
      seconds: Math.floor(Number(seconds)),
      tables: locked === null ? [] : locked.split(','),
    }))
    .filter(({ seconds }) => seconds >= LOCK_WAIT_SECONDS)
    .sort((one, other) => other.seconds - one.seconds);
}
