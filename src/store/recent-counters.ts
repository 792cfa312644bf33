// Every batch needs the counters, from before its rows. On Citus they are on the coordinator, which must not be asked for
// each batch. So there a reading serves for a moment, and a change of the catalog is answered only after that moment: a
// call that is made after the answer still gets the new rules, in every process.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Counters, readCounters } from '../sql/counters.js';
import type { Database, Queries } from '../sql/database.js';

const SERVES_MS = 100;

export class RecentCounters {
  #latest: { startedAtMs: number; counters: Promise<Counters> } | undefined;

  /**
   * Call it before a transaction on `db`, and what it gives at that transaction's start. Without partitions the counters
   * then share the round trip of the rows.
   */
  async readerFor(db: Database): Promise<(tx: Queries) => Counters | Promise<Counters>> {
    if (db.partition === undefined) return readCounters;
    const nowMs = performance.now();
    if (!this.#latest || nowMs - this.#latest.startedAtMs >= SERVES_MS)
      this.#latest = { startedAtMs: nowMs, counters: readCounters(db) };
    const counters = await this.#latest.counters;
    return () => counters;
  }
}

/** Resolves once no process begins a batch with counters from before this call. */
export async function outlastRecentCounters(db: Database): Promise<void> {
  // A timer can fire a little early.
  if (db.serverOf) await sleep(SERVES_MS + 5);
}
