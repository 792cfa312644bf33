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

export const ON_COORDINATOR: Preambles = {
  // Citus takes statements that come together for a transaction, and would open one on the worker too.
  single: [LIMIT_STATEMENTS, 'SET LOCAL citus.select_opens_transaction_block = off'],
  transaction: [...TO_WORKERS, share(WRITES_LOCK)],
  snapshot: TO_WORKERS,
  reading: TO_WORKERS,
  long_reading: TO_WORKERS,
  migration: ["SET LOCAL citus.multi_shard_modify_mode = 'sequential'"],
};

/** For the short statements that other transactions wait for. They touch no worker. */
export const ASIDE: Preambles = { transaction: [share(SLOTS_LOCK)] };

export const ON_WORKER: Preambles = {};
