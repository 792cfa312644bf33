import { setImmediate as nextIteration } from 'node:timers/promises';

/** How long work goes on before it lets other calls run. */
const SLICE_MS = 8;

/** Keeps long work from stalling the event loop. Awaiting SQLite lets nothing else run, because its driver is synchronous. */
export class Pacer {
  #sliceStartMs = performance.now();
  #isRenewing = false;

  /** Lets other calls run, if the work has gone on for a while. */
  pause(): Promise<void> | undefined {
    return this.#isSpent ? this.#nextSlice() : undefined;
  }

  get #isSpent(): boolean {
    return performance.now() - this.#sliceStartMs >= SLICE_MS;
  }

  /** Parallel branches of the work share one slice of time. They wake one by one, and wait again if it is already used up. */
  async #nextSlice(): Promise<void> {
    do {
      if (!this.#isRenewing) setImmediate(() => this.#renew());
      this.#isRenewing = true;
      await nextIteration();
    } while (this.#isSpent);
  }

  #renew(): void {
    this.#sliceStartMs = performance.now();
    this.#isRenewing = false;
  }
}
