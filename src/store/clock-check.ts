// The process's clock decides which day it is, what has expired and what is old enough to drop, for every user. So a process
// whose clock is far from the SQL server's writes nothing. The server's time is read once a second and carried forward by the
// monotonic clock, which shows a jump at once and costs a write no query.
import { NothingWritten } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { coalesced } from '../plumbing/waiting.js';
import type { Database } from '../sql/database.js';
import { readClockMs } from '../sql/server-facts.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../time/days.js';

function describeSpan(ms: number): string {
  if (ms >= 2 * DAY_MS) return `${Math.round(ms / DAY_MS)} days`;
  return ms >= 2 * HOUR_MS ? `${Math.round(ms / HOUR_MS)} hours` : `${Math.round(ms / MINUTE_MS)} minutes`;
}

export class WrongClock extends NothingWritten {
  constructor(aheadMs: number) {
    const gap = `${describeSpan(Math.abs(aheadMs))} ${aheadMs > 0 ? 'ahead of' : 'behind'}`;
    const effect = 'so it writes nothing and runs no job.';
    const cure = 'Set the clock that is wrong, or run NTP on both machines.';
    super('unavailable', `This process's clock is ${gap} the SQL server's, ${effect}`, cure);
  }
}

export class ClockCheck {
  /** Reads the server's time again. `onError` is told once each time that the clock turns out wrong. */
  readonly compare = coalesced(() => this.#compare());
  readonly #db: Database | null;
  readonly #onError: (error: unknown) => void;
  /** The server's time at the monotonic clock's zero. Null while there is nothing to compare with. */
  #serverOriginMs: number | null = null;
  #wasWrong = false;

  /** Without a database, as when the caller gives the time, the clock is never wrong. */
  constructor(db: Database | null, onError: (error: unknown) => void) {
    this.#db = db;
    this.#onError = onError;
  }

  /** By the latest reading of the server's time. */
  get isWrong(): boolean {
    return Math.abs(this.#aheadMs) > limits.clockSkewMs;
  }

  /**
   * Unlike `requireRight` it asks SQL nothing, so it is safe inside a transaction, which must not wait for a second
   * connection.
   */
  throwIfWrong(): void {
    if (this.isWrong) throw new WrongClock(this.#aheadMs);
  }

  /**
   * Call it before a write. The monotonic clock stands still while a machine sleeps, so a clock that seems wrong is compared
   * again before anything is refused.
   */
  async requireRight(): Promise<void> {
    if (!this.isWrong) return;
    // While SQL is down, the latest reading is all that can be known.
    await this.compare().catch(() => {});
    this.throwIfWrong();
  }

  get #aheadMs(): number {
    return this.#serverOriginMs === null ? 0 : Date.now() - (this.#serverOriginMs + performance.now());
  }

  async #compare(): Promise<void> {
    const serverMs = this.#db && (await readClockMs(this.#db));
    if (serverMs === null) return;
    this.#serverOriginMs = serverMs - performance.now();
    const { isWrong } = this;
    if (isWrong && !this.#wasWrong) this.#onError(new WrongClock(this.#aheadMs));
    this.#wasWrong = isWrong;
  }
}

/** For a database that is not open as a store. */
export async function requireRightClock(db: Database): Promise<void> {
  const clock = new ClockCheck(db, () => {});
  await clock.compare();
  clock.throwIfWrong();
}
