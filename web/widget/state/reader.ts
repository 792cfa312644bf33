// Keeps the snapshot up to date: when asked, when the user picks another month, at midnight and after a failure.
import { addMonths, monthOf } from '../../shared/days.js';
import type { ApiError } from '../../shared/http.js';
import { isInDoubt, showsDone, unlessSettled } from './attempt.js';
import type { Client } from './client.js';
import { counts, readSnapshot, type Snapshot } from './snapshot.js';
import { asApiError, type Store } from './store.js';

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;

function mayPass({ code, status }: ApiError): boolean {
  return code === 'network' || status === 429 || status >= 500;
}

export class Reader {
  readonly #client: Client;
  readonly #store: Store;
  #latestRead = 0;
  #pauseMs = FIRST_PAUSE_MS;
  #retriedAtMs = 0;

  constructor(client: Client, store: Store) {
    this.#client = client;
    this.#store = store;
  }

  /** By the server's clock. */
  get msToNextDay(): number {
    const { snapshot } = this.#store.state;
    return snapshot ? Date.parse(snapshot.status.nextDayAt) - this.#client.serverNowMs : Infinity;
  }

  /** Only the latest read counts. One `inBackground` does not push the answer to a tap off the screen. */
  async read({ inBackground = false } = {}): Promise<void> {
    const read = ++this.#latestRead;
    this.#store.set({ readingSinceMs: this.#store.state.readingSinceMs ?? performance.now() });
    try {
      const { turningTo, snapshot: earlier } = this.#store.state;
      const snapshot = await readSnapshot(this.#client, turningTo ?? this.#pastMonthShown, earlier);
      if (read === this.#latestRead) this.#show(snapshot, inBackground);
    } catch (error) {
      if (read === this.#latestRead) this.#fail(asApiError(error), inBackground);
    }
  }

  /** Counts from the month last asked for, so that quick taps add up. */
  turnMonth(by: number): void {
    const { snapshot, turningTo } = this.#store.state;
    if (!snapshot) return;
    const month = addMonths(turningTo ?? snapshot.calendar.month, by);
    if (month > monthOf(snapshot.status.today)) return;
    this.#store.set({ turningTo: month, pricing: undefined, tapError: undefined });
    void this.read();
  }

  /** Called every second. While the card may be behind the server, it reads again, ever less often. */
  tick(): void {
    const { readError, readingSinceMs, attempt } = this.#store.state;
    const isBehind = readError ? mayPass(readError) : this.msToNextDay <= 0 || isInDoubt(attempt);
    if (!isBehind) this.#pauseMs = FIRST_PAUSE_MS;
    else if (readingSinceMs === undefined && performance.now() - this.#retriedAtMs >= this.#pauseMs) {
      this.#retriedAtMs = performance.now();
      this.#pauseMs = Math.min(this.#pauseMs * 2, LONGEST_PAUSE_MS);
      void this.read({ inBackground: true });
    }
  }

  /** Undefined while the calendar follows today. */
  get #pastMonthShown(): string | undefined {
    const { snapshot } = this.#store.state;
    const isPast = snapshot && snapshot.calendar.month !== monthOf(snapshot.status.today);
    return isPast ? snapshot.calendar.month : undefined;
  }

  #show(snapshot: Snapshot, inBackground: boolean): void {
    let { snapshot: earlier, attempt, offer } = this.#store.state;
    // The reason for a refusal may have gone since, and a day that was recorded may have been revoked.
    const isDayOpen = snapshot.calendar.days.some((day) => day.day === attempt?.write.day && !counts(day));
    if (isDayOpen && !inBackground) attempt = unlessSettled(attempt);
    if (earlier && earlier.status.today !== snapshot.status.today) {
      attempt = unlessSettled(attempt);
      offer = undefined;
    }
    if (attempt && isInDoubt(attempt) && showsDone(snapshot, attempt.write)) attempt = { ...attempt, stage: 'seen' };
    this.#store.set({
      snapshot,
      attempt,
      offer,
      readingSinceMs: undefined,
      turningTo: undefined,
      readError: undefined,
    });
    this.#store.emit('status', snapshot.status);
  }

  #fail(error: ApiError, inBackground: boolean): void {
    const { turningTo, readError, attempt } = this.#store.state;
    const keepsAnswer = inBackground && this.msToNextDay > 0;
    this.#store.set({
      readingSinceMs: undefined,
      turningTo: undefined,
      attempt: keepsAnswer ? attempt : unlessSettled(attempt),
    });
    this.#store.fail(turningTo ? 'tapError' : 'readError', error, inBackground && readError?.code === error.code);
  }
}
