// Every batch reads the counters before its rows. That is a seventh of what a lone check-in costs SQL, and with partitions
// the counters are on another server, which every batch would overload. So batches share a reading for a moment. To make that
// safe, a change of the catalog or a migration waits that long before it answers. Any call that is made after the answer then
// gets the new rules, in every process.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Counters, readCounters } from '../sql/counters.js';
import type { Database, Queries } from '../sql/database.js';

const REUSED_MS = { withPartitions: 100, onOneServer: 10 };
/** On one server, only a busy process gains by it: one that has begun so many batches, each within that time of the last. */
const BUSY_BATCHES = 100;

type CountersReader = (tx: Queries) => Counters | Promise<Counters>;

export class RecentCounters {
  #latest: { startedAtMs: number; counters: Counters | Promise<Counters> } | undefined;
  #lastBatchAtMs = -Infinity;
  #batchesInARow = 0;

  /**
   * Call this before a transaction on `db`, and call the function that it gives at the start of that transaction. Without
   * partitions, any new reading shares a round trip with the rows.
   */
  async readerFor(db: Database): Promise<CountersReader> {
    if (db.partition === undefined) return db.engine === 'sqlite' || db.serverOf ? readCounters : this.#readOnServer;
    const counters = await (this.#within(REUSED_MS.withPartitions) ?? this.#readApart(db));
    return () => counters;
  }

  #within(ms: number): Counters | Promise<Counters> | undefined {
    return this.#latest && performance.now() - this.#latest.startedAtMs < ms ? this.#latest.counters : undefined;
  }

  #readApart(db: Database): Counters | Promise<Counters> {
    this.#latest = { startedAtMs: performance.now(), counters: readCounters(db) };
    return this.#latest.counters;
  }

  /** It shares only a reading that has arrived, so that no transaction waits for another's locks, or fails with it. */
  readonly #readOnServer: CountersReader = (tx) => {
    const startedAtMs = performance.now();
    this.#batchesInARow = startedAtMs - this.#lastBatchAtMs < REUSED_MS.onOneServer ? this.#batchesInARow + 1 : 0;
    this.#lastBatchAtMs = startedAtMs;
    if (this.#batchesInARow < BUSY_BATCHES) return readCounters(tx);
    const share = (counters: Counters): Counters => {
      this.#latest = { startedAtMs, counters };
      return counters;
    };
    return this.#within(REUSED_MS.onOneServer) ?? readCounters(tx).then(share);
  };
}

/** Resolves once no process begins a batch with counters from before this call. */
export async function outlastRecentCounters(db: Database): Promise<void> {
  // A timer can fire a little early.
  if (db.engine !== 'sqlite') await sleep(1.05 * REUSED_MS[db.serverOf ? 'withPartitions' : 'onOneServer'] + 1);
}
