import { limits } from '../plumbing/limits.js';
import type { Throttle } from './throttle.js';

/** A send that has had no answer for this long is slow. */
const SLOW_MS = 1000;

interface Send {
  readonly startedAtMs: number;
}

/**
 * Says how many more events one subscriber may be sent now. If every unanswered send counted, the few that hang until the
 * timeout would soon fill the window. So slow sends are not counted, as long as the subscriber accepts other events
 * promptly. One that is slow or silent for all events would gain nothing from getting more.
 */
export class SendWindow {
  readonly #fullSize: number;
  readonly #throttle: Throttle;
  readonly #mostOpen: number;
  readonly #timeoutMs: number;
  readonly #unanswered = new Set<Send>();
  /** Sends whose outcome is not stored yet, answered or not. */
  #unrecorded = 0;
  /** When the subscriber last accepted an event promptly. */
  #promptAtMs = -Infinity;

  /** Each SQL server's events have a window, with an even share of the subscriber's limits. */
  constructor(timeoutMs: number, servers: number, throttle: Throttle) {
    this.#throttle = throttle;
    this.#fullSize = Math.floor(limits.webhookSends / servers);
    this.#mostOpen = Math.floor(limits.webhookOpenSends / servers);
    this.#timeoutMs = timeoutMs;
  }

  /** The room when nothing is in flight. */
  get size(): number {
    return Math.min(this.#fullSize, this.#throttle.limit);
  }

  get isEmpty(): boolean {
    return this.#unrecorded === 0;
  }

  get room(): number {
    const nowMs = performance.now();
    let counted = this.#unanswered.size;
    if (nowMs - this.#promptAtMs < this.#timeoutMs) {
      // Oldest first, so the slow ones are at the front.
      for (const { startedAtMs } of this.#unanswered) {
        if (nowMs - startedAtMs < SLOW_MS) break;
        counted--;
      }
    }
    return Math.max(0, Math.min(this.size - counted, this.#mostOpen - this.#unrecorded));
  }

  start(): Send {
    const send = { startedAtMs: performance.now() };
    this.#unanswered.add(send);
    this.#unrecorded++;
    return send;
  }

  end(send: Send, wasAccepted: boolean): void {
    const nowMs = performance.now();
    this.#unanswered.delete(send);
    if (wasAccepted) this.#throttle.noteAccepted(send.startedAtMs);
    if (wasAccepted && nowMs - send.startedAtMs < SLOW_MS) this.#promptAtMs = nowMs;
  }

  recorded(sends: number): void {
    this.#unrecorded -= sends;
  }
}
