import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long work goes on before it lets other calls run. */
const SLICE_MS = 8;

/** Keeps long work from stalling the event loop. Waiting for SQLite does not, since it answers in the same turn. */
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

  /** Branches of the work share a slice. They wake one by one, and those who find it spent wait for the next. */
  async #nextSlice(): Promise<void> {
    do {
      if (!this.#isRenewing) setImmediate(() => this.#renew());
      this.#isRenewing = true;
      await nextTurn();
    } while (this.#isSpent);
  }

  #renew(): void {
    this.#sliceStartMs = performance.now();
    this.#isRenewing = false;
  }
}
