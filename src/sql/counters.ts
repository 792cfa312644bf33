// The few numbers by which processes keep in step. Each is a row, so that each is also a lock.
import { randomInt } from 'node:crypto';
import { type DaybitError, NothingWritten } from '../plumbing/errors.js';
import { type Database, type Queries, sql, type Transaction } from './database.js';
import { LAST_MIGRATION } from './migration-files.js';
import { checkMigration, needsMigration } from './migrations.js';
import { tables } from './tables.js';

export interface Counters {
  /** How many slots have been given out. Registering users locks it. */
  slots: number;
  /** Rises when a program, a name, a subscriber, a key or the zone changes. */
  config: number;
  /** Rises when a user is erased. */
  erasures: number;
  /** Rises with every fold. A fold locks it. */
  tick: number;
  /** The generation of Redis that can be trusted, or 0 if none can. */
  generation: number;
  /** Redis spreads cached records over 2 to this power hashes. */
  bucketBits: number;
  /** 1 from when a process meets a record that it cannot read, until `verify` finds nothing wrong. */
  damaged?: number;
  /** Rises when a user's tokens are revoked. */
  revocations?: number;
  /** The tick at the end of the latest `flush()`. It is kept only once some process has read a segment by streak or balance. */
  flushedTick?: number;
  /** Only on SQLite: rises when delivered `erase` events are deleted, since their bytes hold an erased user's id too. */
  eraseEvents?: number;
  /** Only on SQLite: the sum of `eraseEvents` and `erasures` when the file was last rewritten. */
  rewrittenAfter?: number;
  /** Only on SQLite: when the latest attempt to rewrite the file began. */
  rewriteBeganMs?: number;
}

const zeroCounters: Counters = { slots: 0, config: 0, erasures: 0, tick: 0, generation: 0, bucketBits: 0 };

interface Row {
  name: string;
  value: number;
}

/**
 * Every write comes through here, and so does each process's check once a second. A running process therefore stops as soon
 * as a newer Daybit has migrated the database, or a backup in an older format has been restored.
 */
function byName<Named>(rows: Row[]): Named {
  const named: Record<string, number> = {};
  let migration = 0;
  for (const { name, value } of rows) {
    if (name === 'migration') migration = value;
    else named[name] = value;
  }
  checkMigration(migration);
  if (!migration || named.config === undefined) throw partlyRestored();
  if (migration < LAST_MIGRATION) throw needsMigration(migration);
  return named as Named;
}

export function partlyRestored(): DaybitError {
  const cure = 'If it is being restored, try again when that has ended.';
  return new NothingWritten('unavailable', 'The database lacks its settings or counters.', cure);
}

export async function readCounters(queries: Queries): Promise<Counters> {
  // Every write sends this, and a UNION would cost MariaDB half as much again.
  const rows = await queries.all<Row & { migration: number }>(
    sql`SELECT name, value, (SELECT MAX(version) FROM daybit_migrations) AS migration FROM daybit_counters`,
  );
  // Without counters that gives no migration either. The other query does, and so tells a copy under way from a restore.
  return rows[0]
    ? byName([...rows, { name: 'migration', value: rows[0].migration }])
    : readCountersWithBacklog(queries);
}

/** The counters, with the ends of the shared outbox and the number of unfinished sweeps, at one moment. */
export async function readCountersWithBacklog(
  queries: Queries,
): Promise<Counters & { oldest: number | null; newest: number | null; sweeps: number }> {
  return byName(
    await queries.all<Row>(sql`SELECT name, value FROM daybit_counters
      UNION ALL SELECT 'migration', MAX(version) FROM daybit_migrations
      UNION ALL SELECT 'sweeps', COUNT(next_slot) FROM daybit_tasks
      UNION ALL SELECT 'oldest', MIN(id) FROM daybit_outbox UNION ALL SELECT 'newest', MAX(id) FROM daybit_outbox`),
  );
}

export async function lockCounter(tx: Transaction, name: keyof Counters): Promise<number> {
  const [row] = await tx.lock<Row>(sql`SELECT value FROM daybit_counters WHERE name = ${name}`);
  return row?.value ?? 0;
}

/** Null if another transaction holds it. */
export async function lockCounterIfFree(tx: Transaction, name: keyof Counters): Promise<number | null> {
  const [row] = await tx.lockFree<Row>(sql`SELECT value FROM daybit_counters WHERE name = ${name}`);
  return row?.value ?? null;
}

/** Those of the counters that no transaction holds. SQLite locks only whole files. */
export async function freeCounters(db: Database, names: readonly (keyof Counters)[]): Promise<string[]> {
  if (db.engine === 'sqlite') return [...names];
  const rows = await db.transaction((tx) =>
    tx.lockFree<Row>(sql`SELECT name FROM daybit_counters WHERE name IN ${names}`),
  );
  return rows.map(({ name }) => name);
}

/** Gives the new value, and holds the lock. A counter that does not exist yet starts at 1. */
export function raiseCounter(tx: Transaction, name: keyof Counters): Promise<number> {
  tx.insert(tables.counters, [[name, 1]], { add: 'value' });
  return lockCounter(tx, name);
}

/** The step is random, so that even after a restore no value stands for two catalogs. Lock the counter first. */
export function raiseConfig(tx: Transaction, config: number): void {
  setCounters(tx, { config: config + randomInt(1, 2 ** 24) });
}

export function countErasure(tx: Transaction): void {
  tx.run(sql`UPDATE daybit_counters SET value = value + 1 WHERE name = 'erasures'`);
}

export function setDamaged(tx: Transaction, isDamaged: boolean): void {
  tx.insert(tables.counters, [['damaged', Number(isDamaged)]], ['value']);
}

export function watchFlushes(tx: Transaction, tick: number): void {
  tx.insert(tables.counters, [['flushedTick', tick]], 'keep');
}

export function raiseFlushedTick(tx: Transaction, tick: number): void {
  tx.run(sql`UPDATE daybit_counters SET value = ${tick} WHERE name = 'flushedTick' AND value < ${tick}`);
}

export function countEraseEvents(tx: Transaction): void {
  tx.insert(tables.counters, [['eraseEvents', 1]], { add: 'value' });
}

export function setRewrite(tx: Transaction, values: Pick<Counters, 'rewrittenAfter' | 'rewriteBeganMs'>): void {
  tx.insert(tables.counters, Object.entries(values), ['value']);
}

export function setCounters(tx: Transaction, values: Partial<Counters>): void {
  for (const [name, value] of Object.entries(values))
    tx.run(sql`UPDATE daybit_counters SET value = ${value} WHERE name = ${name}`);
}

/**
 * Makes everything in Redis a miss: the next process to reach Redis starts a new generation. It takes the lock on the
 * tick, so that a fold which is under way cannot store the old generation again.
 */
export async function distrustRedis(tx: Transaction): Promise<void> {
  await lockCounter(tx, 'tick');
  setCounters(tx, { generation: 0 });
}

export function createCounters(tx: Transaction): void {
  tx.insert(tables.counters, Object.entries(zeroCounters), 'keep');
}
