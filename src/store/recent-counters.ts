// Every batch reads the counters before its rows. With partitions they are on another server, which every batch would
// overload, so there batches share a reading for a moment. To make that safe, a change of the catalog waits that long
// before it answers. Any call that is made after the answer then gets the new rules, in every process.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Counters, readCounters } from '../sql/counters.js';
import type { Database, Queries } from '../sql/database.js';

const REUSED_MS = 100;

export class RecentCounters {
  #latest: { startedAtMs: number; counters: Promise<Counters> } | undefined;

  /**
   * Call this before a transaction on `db`, and call the function that it gives at the start of that transaction. Without
   * partitions, the counters are then read in the same round trip as the rows.
   */
  async readerFor(db: Database): Promise<(tx: Queries) => Counters | Promise<Counters>> {
    if (db.partition === undefined) return readCounters;
    const nowMs = performance.now();
    if (!this.#latest || nowMs - this.#latest.startedAtMs >= REUSED_MS)
      this.#latest = { startedAtMs: nowMs, counters: readCounters(db) };
    const counters = await this.#latest.counters;
    return () => counters;
  }
}

/** Resolves once no process begins a batch with counters from before this call. */
export async function outlastRecentCounters(db: Database): Promise<void> {
  // A timer can fire a little early.
  if (db.serverOf) await sleep(REUSED_MS + 5);
}
