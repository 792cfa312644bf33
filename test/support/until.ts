import { setTimeout as sleep } from 'node:timers/promises';

/** Waits until `condition` gives something truthy, and gives that. A throw counts as "not yet". */
export async function until(condition, timeoutMs = 10_000) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    let failure = new Error(`Still false after ${timeoutMs} ms: ${condition}`);
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      failure = error;
    }
    if (performance.now() > deadline) throw failure;
    await sleep(25);
  }
}
