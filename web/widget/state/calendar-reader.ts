// The calendar's reads: the month that the user picks, and what a read tells of a write.
import { addMonths, monthOf } from '../../shared/days.js';
import type { ApiError } from '../../shared/http.js';
import { isInDoubt, type Order, unlessSettled } from './attempt.js';
import { Reader } from './reader.js';
import { counts, readSnapshot, type Snapshot } from './snapshot.js';
import type { State } from './store.js';

function showsDone({ status, calendar }: Snapshot, { days }: Order): boolean {
  return days.every(
    (day) => status.lastDay === day || calendar.days.some((other) => other.day === day && counts(other)),
  );
}

export class CalendarReader extends Reader<State> {
  /** Counts from the month last asked for, so that quick taps add up. */
  turnMonth(by: number): void {
    const { snapshot, turningTo } = this.store.state;
    if (!snapshot) return;
    const month = addMonths(turningTo ?? snapshot.calendar.month, by);
    if (month > monthOf(snapshot.status.today)) return;
    this.store.set({ turningTo: month, pricing: undefined, tapError: undefined });
    void this.read();
  }

  protected load(): Promise<Snapshot> {
    const { turningTo, snapshot: earlier } = this.store.state;
    return readSnapshot(this.client, turningTo ?? this.#pastMonthShown, earlier);
  }

  protected override get isInDoubt(): boolean {
    return isInDoubt(this.store.state.attempt);
  }

  protected override show(snapshot: Snapshot, inBackground: boolean): void {
    let { snapshot: earlier, attempt, offer, prizes } = this.store.state;
    // The reason for a refusal may have gone since, and a day that was recorded may have been revoked.
    const isDayOpen = snapshot.calendar.days.some((day) => attempt?.write.days.includes(day.day) && !counts(day));
    if (isDayOpen && !inBackground) attempt = unlessSettled(attempt);
    if (earlier && earlier.status.today !== snapshot.status.today) {
      attempt = unlessSettled(attempt);
      offer = undefined;
      prizes = undefined;
    }
    if (attempt && isInDoubt(attempt) && showsDone(snapshot, attempt.write)) {
      attempt = { ...attempt, stage: 'seen' };
      this.store.announceWrite();
    }
    super.show(snapshot, inBackground, { attempt, offer, prizes, turningTo: undefined });
  }

  protected override fail(error: ApiError, inBackground: boolean): void {
    const { turningTo, attempt } = this.store.state;
    const keepsAnswer = inBackground && this.msToNextDay > 0;
    this.store.set({ turningTo: undefined, attempt: keepsAnswer ? attempt : unlessSettled(attempt) });
    super.fail(error, inBackground, turningTo ? 'tapError' : 'readError');
  }

  /** Undefined while the calendar follows today. */
  get #pastMonthShown(): string | undefined {
    const { snapshot } = this.store.state;
    const isPast = snapshot && snapshot.calendar.month !== monthOf(snapshot.status.today);
    return isPast ? snapshot.calendar.month : undefined;
  }
}
