// The few numbers by which processes keep in step. Each is a row, so that each is also a lock.
import { type Queries, sql, type Text, type Transaction } from './database.js';
import { tables } from './tables.js';

export interface Counters {
  /** Slots given out. Locked to register or erase users. */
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
}

const zeroCounters: Counters = { slots: 0, config: 0, erasures: 0, tick: 0, generation: 0, bucketBits: 0 };

/** The counters and the ids in the outbox, at one moment. */
export interface Pulse extends Counters {
  oldest: number | null;
  newest: number | null;
}

interface Row {
  name: Text;
  value: number;
}

function byName<Named>(rows: Row[]): Named {
  return Object.fromEntries(rows.map(({ name, value }) => [String(name), value])) as Named;
}

export async function readCounters(queries: Queries): Promise<Counters> {
  return byName(await queries.all<Row>(sql`SELECT name, value FROM daybit_counters`));
}

export async function readPulse(queries: Queries): Promise<Pulse> {
  return byName(
    await queries.all<Row>(sql`SELECT name, value FROM daybit_counters
      UNION ALL SELECT 'oldest', MIN(id) FROM daybit_outbox UNION ALL SELECT 'newest', MAX(id) FROM daybit_outbox`),
  );
}

export async function lockCounter(tx: Transaction, name: keyof Counters): Promise<number> {
  const [row] = await tx.lock<Row>(sql`SELECT value FROM daybit_counters WHERE name = ${name}`);
  return row?.value ?? 0;
}

export function setCounters(tx: Transaction, values: Partial<Counters>): void {
  for (const [name, value] of Object.entries(values))
    tx.run(sql`UPDATE daybit_counters SET value = ${value} WHERE name = ${name}`);
}

export function createCounters(tx: Transaction): void {
  tx.insert(tables.counters, Object.entries(zeroCounters), 'keep');
}
