import { limits } from '../plumbing/limits.js';

const FIRST_PAUSE_MS = 1000;
/** A pause is stored in SQL, where other workers see it and `retry` can end it. A worker believes it for this long. */
const BELIEVED_MS = 1000;

/** Slows one worker's sends to an endpoint that is overloaded: a pause, then one event, and one more for each that it accepts. */
export class Throttle {
  /** The most sends at once. */
  limit = Infinity;
  #pauseMs = 0;
  #slowedAtMs = -Infinity;
  #pausedUntilMs = 0;

  get isPaused(): boolean {
    return Date.now() < this.#pausedUntilMs;
  }

  /** Gives the instant until which every worker should pause. `startedAtMs` is the send's, by the monotonic clock. */
  noteOverload(startedAtMs: number, retryAfterMs: number): number {
    // The sends that were open together tell of one overload.
    if (startedAtMs > this.#slowedAtMs)
      this.#pauseMs = Math.min(this.#pauseMs * 2 || FIRST_PAUSE_MS, limits.webhookPauseMs);
    const untilMs = Date.now() + Math.max(this.#pauseMs, retryAfterMs);
    this.pause(untilMs);
    return untilMs;
  }

  noteAccepted(startedAtMs: number): void {
    // Even a send from before the pause shows that the endpoint is up, but not that it has room.
    this.#pauseMs = Math.min(this.#pauseMs, startedAtMs > this.#slowedAtMs ? 0 : FIRST_PAUSE_MS);
    if (startedAtMs > this.#slowedAtMs) this.limit++;
  }

  pause(untilMs: number): void {
    this.limit = 1;
    this.#slowedAtMs = performance.now();
    this.#pausedUntilMs = Math.min(untilMs, Date.now() + BELIEVED_MS);
  }
}
