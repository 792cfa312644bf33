// What transactions begin with on Citus, after what they do on any PostgreSQL.
//
// Citus commits on one server after another, and has no snapshot that spans them. So each transaction that can write on
// several shares a lock, and whoever needs such a snapshot takes it alone for a moment, while opening one on each server.
// A block of slots is taken under a second lock, because a transaction that holds the first can be waiting for one.

import type { Preambles } from '../postgres.js';
import { IDLE_SECONDS } from '../server.js';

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

/** Otherwise a read opens a transaction on its worker, and the commit waits for that in a way that no cancel ends. */
const READS_STAND_ALONE = 'SET LOCAL citus.select_opens_transaction_block = off';

/**
 * Changes nothing, and reaches no worker. Citus takes no account of writes to the shared tables. So it would commit on a
 * single worker and then on the coordinator, and a crash between the two would keep a prize but not its count. It commits
 * in two phases once a write on a worker follows one that was not on that worker, such as this.
 */
const REQUIRE_TWO_PHASES = 'DELETE FROM daybit_partitions WHERE false';

export const ON_COORDINATOR: Preambles = {
  // Citus takes statements that come together for a transaction.
  single: [LIMIT_STATEMENTS, READS_STAND_ALONE],
  transaction: [...TO_WORKERS, READS_STAND_ALONE, share(WRITES_LOCK), REQUIRE_TWO_PHASES],
  snapshot: TO_WORKERS,
  reading: TO_WORKERS,
  long_reading: TO_WORKERS,
  migration: ["SET LOCAL citus.multi_shard_modify_mode = 'sequential'"],
};

/** For the short statements that other transactions wait for. They touch no worker. */
export const ASIDE: Preambles = { transaction: [share(SLOTS_LOCK)] };

export const ON_WORKER: Preambles = {};
