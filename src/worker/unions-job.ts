import { setTimeout as sleep } from 'node:timers/promises';
import { makeUnions } from '../store/make-unions.js';
import type { Store } from '../store/store.js';
import { HOUR_MS, MINUTE_MS } from '../time/days.js';

/** A run lists every stored day, so the job rests this many times as long as the run took, within these bounds. */
const REST_TIMES = 50;
const LEAST_REST_MS = 10_000;
const MOST_REST_MS = 10 * MINUTE_MS;

/** A union can go missing only when a fold changes one of its days or a day ends. So it runs after a fold, or in a new hour. */
export function unionsJob(store: Store): (stopping: AbortSignal) => Promise<void> {
  let ranFor = '';
  let restsUntilMs = -Infinity;
  return async (stopping) => {
    const state = `${store.sync.sqlProgress.tick} ${Math.floor(store.nowMs() / HOUR_MS)}`;
    const startMs = performance.now();
    if (state === ranFor || startMs < restsUntilMs) return;
    // Resting as long as each step took leaves half of the time to calls and folds.
    await makeUnions(store, (tookMs) => sleep(tookMs, undefined, { signal: stopping }));
    const endMs = performance.now();
    ranFor = state;
    restsUntilMs = endMs + Math.min(MOST_REST_MS, Math.max(LEAST_REST_MS, REST_TIMES * (endMs - startMs)));
  };
}
