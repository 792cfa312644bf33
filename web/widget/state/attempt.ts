// A check-in or make-up, from the tap until its outcome is known.
import type { Amounts, Reward, WriteResult } from '../../../src/index.js';
import { counts, type Snapshot } from './snapshot.js';

export interface Write {
  action: 'check-in' | 'make-up';
  day: string;
  /** The price that the user agreed to. */
  cost: Amounts;
  /** The rewards that the user was promised. A prize draw is still its pool's name here. */
  promised: Reward[];
}

export interface Attempt {
  write: Write;
  /**
   * - `sending`: the reply is not late yet.
   * - `retrying`: it is late or lost, and is being asked for.
   * - `unsure`: every try went unanswered.
   * - `seen`: no reply came, but a read shows that the day counts.
   * - `answered`: see `result`.
   */
  stage: 'sending' | 'retrying' | 'unsure' | 'seen' | 'answered';
  result?: WriteResult;
}

export function isUnderWay(attempt: Attempt | undefined): boolean {
  return attempt?.stage === 'sending' || attempt?.stage === 'retrying';
}

export function isInDoubt(attempt: Attempt | undefined): boolean {
  return attempt?.stage === 'retrying' || attempt?.stage === 'unsure';
}

/** An attempt whose outcome is open stays on screen, whatever else happens. */
export function unlessSettled(attempt: Attempt | undefined): Attempt | undefined {
  return isUnderWay(attempt) || isInDoubt(attempt) ? attempt : undefined;
}

export function showsDone({ status, calendar }: Snapshot, { day }: Write): boolean {
  return status.lastDay === day || calendar.days.some((other) => other.day === day && counts(other));
}

/** Writes with the same intent share an idempotency key. Tomorrow's tap, or one at another price, is a new intent. */
export function intentOf({ action, day, cost }: Write): string {
  return JSON.stringify([action, day, cost]);
}
