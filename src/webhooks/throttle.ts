import { limits } from '../plumbing/limits.js';

const FIRST_PAUSE_MS = 1000;
/** A pause is stored in SQL, where other workers see it and `retry` can end it. So a worker reads it again this often. */
const RECHECK_MS = 1000;

/**
 * Slows down one worker's sends to an overloaded endpoint. After a pause it allows one send at a time, and one more for each
 * event that the endpoint accepts. The pause doubles while the endpoint stays overloaded.
 */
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
    // Sends that began before the latest pause report the same overload, and do not lengthen it.
    if (startedAtMs > this.#slowedAtMs)
      this.#pauseMs = Math.min(this.#pauseMs * 2 || FIRST_PAUSE_MS, limits.webhookPauseMs);
    const untilMs = Date.now() + Math.max(this.#pauseMs, retryAfterMs);
    this.pause(untilMs);
    return untilMs;
  }

  noteAccepted(startedAtMs: number): void {
    // A send from before the pause shows that the endpoint is up, so the next pause is short. It does not show that it has room.
    this.#pauseMs = Math.min(this.#pauseMs, startedAtMs > this.#slowedAtMs ? 0 : FIRST_PAUSE_MS);
    if (startedAtMs > this.#slowedAtMs) this.limit++;
  }

  pause(untilMs: number): void {
    this.limit = 1;
    this.#slowedAtMs = performance.now();
    this.#pausedUntilMs = Math.min(untilMs, Date.now() + RECHECK_MS);
  }
}
