// The few numbers by which processes keep in step. Each is a row, so that each is also a lock.
import { randomInt } from 'node:crypto';
import { type DaybitError, NothingWritten } from '../plumbing/errors.js';
import { type Database, type Queries, sql, type Text, type Transaction } from './database.js';
import { FORMAT } from './migration-files.js';
import { checkFormat, needsMigration } from './migrations.js';
import { tables } from './tables.js';

export interface Counters {
  /** Slots given out. Locked to register users. */
  slots: number;
  /** Rises when a program, a name, a subscriber, a key or the zone changes. */
  config: number;
  /** Rises when a user is erased. */
  erasures: number;
  /** Rises with every fold. Locked to fold. */
  tick: number;
  /** The generation of Redis that can be trusted, or 0 if none can. */
  generation: number;
  /** Redis spreads cached records over 2 to this power hashes. */
  bucketBits: number;
  /** 1 from when a process meets a record that it cannot read, until `verify` finds nothing wrong. */
  damaged?: number;
  /** Rises when a user's tokens are revoked. */
  revocations?: number;
  /** Only on SQLite: rises when events `erase` are deleted, since they hold an id too. */
  eraseEvents?: number;
  /** Only on SQLite: the sum of that and `erasures` when the file was last rewritten, and when the latest attempt at that began. */
  rewrittenAfter?: number;
  rewriteBeganMs?: number;
}

const zeroCounters: Counters = { slots: 0, config: 0, erasures: 0, tick: 0, generation: 0, bucketBits: 0 };

interface Row {
  name: Text;
  value: number;
}

/**
 * Every write and every beat comes through here, so a running process stops as soon as a newer Daybit has migrated, or an
 * older backup has been restored.
 */
function byName<Named>(rows: Row[]): Named {
  const named: Record<string, number> = {};
  let format = 0;
  for (const row of rows) {
    const name = String(row.name);
    if (name === 'format') format = row.value;
    else named[name] = row.value;
  }
  checkFormat(format);
  if (!format || named.config === undefined) throw partlyRestored();
  if (format < FORMAT) throw needsMigration(format);
  return named as Named;
}

export function partlyRestored(): DaybitError {
  const cure = 'If it is being restored, try again when that has ended.';
  return new NothingWritten('unavailable', 'The database lacks its settings or counters.', cure);
}

export async function readCounters(queries: Queries): Promise<Counters> {
  // Every write sends this, and a UNION would cost MariaDB half as much again.
  const rows = await queries.all<Row & { format: number }>(
    sql`SELECT name, value, (SELECT MAX(version) FROM daybit_migrations) AS format FROM daybit_counters`,
  );
  // A copy into this database empties the counters, and the format then says so.
  return rows[0] ? byName([...rows, { name: 'format', value: rows[0].format }]) : readCountersWithBacklog(queries);
}

/** The counters, with the ends of the shared outbox and the number of unfinished tasks, at one moment. */
export async function readCountersWithBacklog(
  queries: Queries,
): Promise<Counters & { oldest: number | null; newest: number | null; tasks: number }> {
  return byName(
    await queries.all<Row>(sql`SELECT name, value FROM daybit_counters
      UNION ALL SELECT 'format', MAX(version) FROM daybit_migrations
      UNION ALL SELECT 'tasks', COUNT(next_slot) FROM daybit_tasks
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
  return rows.map(({ name }) => String(name));
}

/** Gives the new value, and holds the lock. A counter that does not exist yet starts at 1. */
export function raiseCounter(tx: Transaction, name: keyof Counters): Promise<number> {
  tx.insert(tables.counters, [[name, 1]], { add: 'value' });
  return lockCounter(tx, name);
}

/** By a random step, so that after a restore no value stands for two catalogs. The transaction must hold the lock on it. */
export function raiseConfig(tx: Transaction, config: number): void {
  setCounters(tx, { config: config + randomInt(1, 2 ** 24) });
}

export function countErasure(tx: Transaction): void {
  tx.run(sql`UPDATE daybit_counters SET value = value + 1 WHERE name = 'erasures'`);
}

export function setDamaged(tx: Transaction, isDamaged: boolean): void {
  tx.insert(tables.counters, [['damaged', Number(isDamaged)]], ['value']);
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
