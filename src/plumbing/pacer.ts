import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long work goes on before it lets other calls run. */
const SLICE_MS = 8;

/** Keeps long work from stalling the event loop. Waiting for SQLite does not, since it answers in the same turn. */
export class Pacer {
  #pausedAtMs = performance.now();
  /** Branches of the work share a pause, and so the slice after it. */
  #paused: Promise<void> | undefined;

  /** Lets other calls run, if the work has gone on for a while. */
  pause(): Promise<void> | undefined {
    if (performance.now() - this.#pausedAtMs < SLICE_MS) return undefined;
    this.#paused ??= nextTurn().then(() => {
      this.#pausedAtMs = performance.now();
      this.#paused = undefined;
    });
    return this.#paused;
  }
}
