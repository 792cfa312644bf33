import { type Database, sql, type Text } from './database.js';

export interface ServerFacts {
  version: string;
  /** Null for SQLite, which runs in this process. */
  clockMs: number | null;
  /** The settings that decide whether a commit survives a crash, each with whether its value is a safe one. */
  durability: { name: string; value: string; safe: boolean; safeValue: string }[];
}

type Row = Record<string, Text | number | null>;

async function firstRow(db: Database, select: string): Promise<Row> {
  return (await db.all<Row>(sql([select])))[0] ?? {};
}

export async function readServerFacts(db: Database): Promise<ServerFacts> {
  const setting = (row: Row, name: string, ...safe: string[]): ServerFacts['durability'][number] => {
    const value = String(row[name]);
    return { name, value, safe: safe.includes(value), safeValue: safe[0] ?? '' };
  };
  if (db.engine === 'sqlite') {
    const row = await firstRow(db, 'SELECT sqlite_version() AS version, journal_mode FROM pragma_journal_mode');
    return { version: `SQLite ${row.version}`, clockMs: null, durability: [setting(row, 'journal_mode', 'wal')] };
  }
  if (db.engine === 'mysql') {
    const row = await firstRow(
      db,
      `SELECT VERSION() AS version, UNIX_TIMESTAMP(NOW(3)) * 1000 AS clock, @@log_bin AS log_bin, @@sync_binlog AS sync_binlog,
        @@innodb_flush_log_at_trx_commit AS innodb_flush_log_at_trx_commit`,
    );
    const durability = [
      setting(row, 'innodb_flush_log_at_trx_commit', '1', '3'),
      ...(row.log_bin ? [setting(row, 'sync_binlog', '1')] : []),
    ];
    const [number] = String(row.version).split('-');
    return {
      version: `${String(row.version).includes('MariaDB') ? 'MariaDB' : 'MySQL'} ${number}`,
      clockMs: Number(row.clock),
      durability,
    };
  }
  const row = await firstRow(
    db,
    `SELECT current_setting('server_version') AS version, EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS clock,
      current_setting('fsync') AS fsync, current_setting('synchronous_commit') AS synchronous_commit`,
  );
  const durability = [
    setting(row, 'fsync', 'on'),
    setting(row, 'synchronous_commit', 'on', 'local', 'remote_write', 'remote_apply'),
  ];
  return { version: `PostgreSQL ${String(row.version).split(' ')[0]}`, clockMs: Number(row.clock), durability };
}
