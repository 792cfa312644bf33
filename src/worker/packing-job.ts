import { setTimeout as sleep } from 'node:timers/promises';
import { lastDayToPack, packLedgers } from '../maintenance/pack-ledger.js';
import { readCounters } from '../sql/counters.js';
import type { Database } from '../sql/database.js';
import { lockPackingClaim, writePackingClaim } from '../sql/packing-progress.js';
import type { Store } from '../store/store.js';
import type { EpochDay } from '../time/days.js';

/** Workers that packed at once would wait for the same rows, so one claims the work. If it dies, another takes over after this. */
const CLAIM_MS = 10_000;
/** The job rests this many times as long as each step took, which leaves most of the time to check-ins. */
const REST_TIMES = 2;
const MOST_REST_MS = 1000;

function claim(db: Database): Promise<boolean> {
  return db.transaction(async (tx) => {
    // Reading the counters throws if a newer Daybit has migrated the database.
    const [, untilMs] = await Promise.all([readCounters(tx), lockPackingClaim(tx)]);
    const leftMs = untilMs - Date.now();
    // A claim that lasts much longer was made under a clock that was ahead.
    if (leftMs > 0 && leftMs < 2 * CLAIM_MS) return false;
    writePackingClaim(tx, Date.now() + CLAIM_MS);
    return true;
  });
}

/** Packs the ledger once a day. The job gives false while another worker is at it. */
export function packingJob(store: Store): (stopping: AbortSignal) => Promise<boolean> {
  const { db } = store;
  const claimUntil = (ms: number): Promise<void> => db.transaction(async (tx) => writePackingClaim(tx, ms));
  let ranFor: EpochDay | undefined;
  return async (stopping) => {
    const day = lastDayToPack(store.nowMs());
    if (day === ranFor) return true;
    if (!(await claim(db))) return false;
    let claimedMs = performance.now();
    let restedMs = claimedMs;
    try {
      await packLedgers(store, async () => {
        const restMs = Math.min(REST_TIMES * (performance.now() - restedMs), MOST_REST_MS);
        await sleep(restMs, undefined, { signal: stopping });
        restedMs = performance.now();
        if (restedMs - claimedMs < CLAIM_MS / 3) return;
        claimedMs = restedMs;
        await claimUntil(Date.now() + CLAIM_MS);
      });
    } finally {
      // If this fails, the claim runs out by itself.
      await claimUntil(0).catch(() => {});
    }
    ranFor = day;
    return true;
  };
}
