// What transactions begin with on Citus, after what they begin with on any PostgreSQL.
//
// Citus commits on one server after another, and has no snapshot that spans them. Daybit makes one with a lock: every
// transaction that can write on several servers shares `WRITES_LOCK`. Whoever needs one moment on all servers takes that
// lock alone, opens a snapshot on each, and lets go. Taking a block of slots shares `SLOTS_LOCK` instead, because a
// transaction that holds the first lock can be waiting for such a block.

import { areTuples, type Statement } from '../database.js';
import { postgresDriver } from '../postgres.js';
import { selectEach, walkIndex } from '../postgres-rows.js';
import { type Driver, IDLE_SECONDS } from '../server.js';

type Preambles = Partial<Driver['begin']>;

/** "dbit-w" and "dbit-s" in ASCII. */
export const WRITES_LOCK = 0x646269742d77;
export const SLOTS_LOCK = 0x646269742d73;

export function share(lock: number): string {
  return `SELECT pg_advisory_xact_lock_shared(${lock})`;
}

/** The limit on lock waits does not cover the wait for a worker, which would go on after Daybit has given up. */
const LIMIT_STATEMENTS = `SET LOCAL statement_timeout = '${IDLE_SECONDS}s'`;

const TO_WORKERS = [
  // One connection to each worker, and so one snapshot there.
  'SET LOCAL citus.max_adaptive_executor_pool_size = 1',
  LIMIT_STATEMENTS,
];

/** Without it, a read opens a transaction on its worker. If that worker froze, no cancel could end the commit's wait. */
const READS_STAND_ALONE = 'SET LOCAL citus.select_opens_transaction_block = off';

/**
 * A write that changes nothing and reaches no worker. Citus does not count writes to the shared tables when it chooses
 * how to commit. With one worker involved, it would commit there and then on the coordinator, and a crash between the two
 * would keep a prize but not its count. It does use two phases once a write on a worker follows a write like this one.
 */
const REQUIRE_TWO_PHASES = 'DELETE FROM daybit_partitions WHERE false';

export const ON_COORDINATOR: Preambles = {
  // Citus treats the statements of one message as a transaction, so a single statement needs these too.
  single: [LIMIT_STATEMENTS, READS_STAND_ALONE],
  transaction: [...TO_WORKERS, READS_STAND_ALONE, share(WRITES_LOCK), REQUIRE_TWO_PHASES],
  snapshot: TO_WORKERS,
  reading: TO_WORKERS,
  long_reading: TO_WORKERS,
  migration: ["SET LOCAL citus.multi_shard_modify_mode = 'sequential'"],
};

/** For the short transactions on shared tables that other transactions wait for. They touch no worker. */
export const ASIDE: Preambles = { transaction: [share(SLOTS_LOCK)] };

/**
 * Citus passes a plain select straight to its worker, but first plans one that looks up its keys one by one, and can do so
 * only within a partition. That pays where the worker would plan each tuple by itself, or read a whole index for a `LIMIT`.
 */
function isWorthPlanning({ keys = [], limit, partitionKey }: Statement): boolean {
  return partitionKey !== undefined && (limit !== undefined || areTuples(keys));
}

export function citusDriver(url: string, preambles: Preambles = {}): Driver {
  const driver = postgresDriver(url);
  for (const kind of Object.keys(preambles) as (keyof Preambles)[])
    driver.begin[kind] = driver.begin[kind].concat(preambles[kind] ?? []);
  return {
    ...driver,
    selectEach: (statement, selectOne) => (isWorthPlanning(statement) ? selectEach(statement, selectOne) : null),
    // Citus takes no subquery in the LIMIT of a select over several partitions.
    walkIndex: (text, { partitionKey }) => (partitionKey === undefined ? text : walkIndex(text)),
  };
}
