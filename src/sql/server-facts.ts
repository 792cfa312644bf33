// What the doctor, the health check and the check of the clock ask a server about itself.
import { stat, statfs } from 'node:fs/promises';
import { isSwitchedOn } from './connections.js';
import { type Database, type Queries, type Statement, sql } from './database.js';
import { selectInPartition } from './partitions.js';

export interface ServerFacts {
  version: string;
  /** Null for SQLite, which runs in this process. */
  clockMs: number | null;
  /** The settings that decide whether a commit survives a crash, each with whether its value is a safe one. */
  durability: { name: string; value: string; safe: boolean; safeValue: string }[];
  /** The setting that makes the server refuse writes, if one does. */
  readOnlyBy: string | null;
  /** MySQL's `binlog_format`; null without a binary log. */
  binlogFormat: string | null;
}

export interface DiskFacts {
  freeBytes: number;
  fileBytes: number;
}

type Row = Record<string, string | number | null>;

async function firstRow(db: Queries, select: Statement): Promise<Row> {
  return (await db.all<Row>(select))[0] ?? {};
}

/** The first of `safe` is the value to recommend. */
function setting(row: Row, name: string, ...safe: string[]): ServerFacts['durability'][number] {
  const value = String(row[name]);
  return { name, value, safe: safe.includes(value), safeValue: safe[0] ?? '' };
}

async function sqliteFacts(db: Database): Promise<ServerFacts> {
  const row = await firstRow(db, sql`SELECT sqlite_version() AS version, journal_mode FROM pragma_journal_mode`);
  const durability = [setting(row, 'journal_mode', 'wal')];
  return { version: `SQLite ${row.version}`, clockMs: null, durability, readOnlyBy: null, binlogFormat: null };
}

async function mysqlFacts(db: Database): Promise<ServerFacts> {
  const select = sql`SELECT VERSION() AS version, UNIX_TIMESTAMP(NOW(3)) * 1000 AS clock, @@log_bin AS log_bin,
    @@sync_binlog AS sync_binlog, @@innodb_flush_log_at_trx_commit AS innodb_flush_log_at_trx_commit,
    @@global.binlog_format AS binlog_format`;
  const row = await firstRow(db, select);
  // MySQL and MariaDB each lack one of the last two names, and SHOW passes over a name that it lacks.
  const switches = await db.all<Row>(sql`SHOW GLOBAL VARIABLES
      WHERE Variable_name IN ('read_only', 'innodb_read_only', 'tx_read_only', 'transaction_read_only')`);
  const switchedOn = switches.find(({ Value }) => isSwitchedOn(Value));
  const durability = [setting(row, 'innodb_flush_log_at_trx_commit', '1', '3')];
  if (row.log_bin) durability.push(setting(row, 'sync_binlog', '1'));
  const [number] = String(row.version).split('-');
  return {
    version: `${String(row.version).includes('MariaDB') ? 'MariaDB' : 'MySQL'} ${number}`,
    clockMs: Number(row.clock),
    durability,
    readOnlyBy: switchedOn ? String(switchedOn.Variable_name) : null,
    binlogFormat: row.log_bin ? String(row.binlog_format) : null,
  };
}

async function postgresFacts(db: Database): Promise<ServerFacts> {
  const select = sql`SELECT current_setting('server_version') AS version, current_setting('fsync') AS fsync,
    EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS clock, CASE WHEN pg_is_in_recovery() THEN 'hot_standby'
      WHEN current_setting('transaction_read_only') = 'on' THEN 'default_transaction_read_only' END AS read_only_by`;
  const row = await firstRow(db, select);
  return {
    version: `PostgreSQL ${String(row.version).split(' ')[0]}`,
    clockMs: Number(row.clock),
    // `synchronous_commit` is not among them, because each write turns it on.
    durability: [setting(row, 'fsync', 'on')],
    readOnlyBy: row.read_only_by ? String(row.read_only_by) : null,
    binlogFormat: null,
  };
}

export function readServerFacts(db: Database): Promise<ServerFacts> {
  return { sqlite: sqliteFacts, mysql: mysqlFacts, postgres: postgresFacts }[db.engine](db);
}

/** The server's time, to the second. Null for SQLite, which runs in this process. */
export async function readClockMs(db: Database): Promise<number | null> {
  if (db.engine === 'sqlite') return null;
  // Without an argument, MySQL's function does not go through the session's zone, where an hour can repeat.
  const select =
    db.engine === 'mysql'
      ? sql`SELECT UNIX_TIMESTAMP() AS seconds`
      : sql`SELECT EXTRACT(EPOCH FROM clock_timestamp()) AS seconds`;
  return Number((await firstRow(db, select)).seconds) * 1000;
}

/** Of the server that holds the partition. */
export async function readPartitionSettings(partition: Queries): Promise<{ fsync: string; walLevel: string }> {
  const select = selectInPartition(`current_setting('fsync') AS fsync, current_setting('wal_level') AS "walLevel"`);
  const { fsync, walLevel } = await firstRow(partition, select);
  return { fsync: String(fsync), walLevel: String(walLevel) };
}

/** Of a SQLite database. Null if it has no file, or the system does not tell. */
export async function readDiskFacts(db: Database): Promise<DiskFacts | null> {
  const path = String((await firstRow(db, sql`SELECT file FROM pragma_database_list WHERE name = 'main'`)).file);
  return Promise.all([statfs(path), stat(path)]).then(
    ([disk, file]) => ({ freeBytes: disk.bavail * disk.bsize, fileBytes: file.size }),
    () => null,
  );
}
