// Bitmaps in which each bit is a day of a month, a year or an open period. The person who imports them says which bit is
// day 1. A wrong choice would move every day, so it is tested: it shows in dates such as 31 April, which the other avoids.

import { invalid } from '../../plumbing/errors.js';
import { dayFrom, type EpochDay, NO_END } from '../../time/days.js';
import type { DayImport } from '../day-import.js';
import { idProblem } from '../id-cells.js';

export function userProblemOf(user: string): string | null {
  return user.includes('\uFFFD') ? 'the user id is not UTF-8 text.' : idProblem(user, true);
}

export interface Period {
  /** It follows "day 3 of" in messages. */
  name: string;
  /** The first day is 1. Null if the period has no such day. */
  dateOf(day: number): EpochDay | null;
}

export function monthOfBits(year: number, month: number): Period {
  return { name: `${year}-${String(month).padStart(2, '0')}`, dateOf: (day) => dayFrom(year, month, day) };
}

export class PeriodBits {
  readonly #days: DayImport;
  /** The rows that only the other choice can read, less those that only the given choice can. */
  #evidenceAgainst = 0;
  #example = '';

  constructor(days: DayImport) {
    this.#days = days;
  }

  /** `chosen` has the row's days of the period under the given choice, and `other` those under the other. A text says why it is bad. */
  read(where: string, { name, dateOf }: Period, chosen: number[], other: number[]): EpochDay[] | string {
    const isReal = (day: number): boolean => !this.#days.isTooLate(dateOf(day) ?? NO_END);
    const unreal = chosen.find((day) => !isReal(day));
    this.#evidenceAgainst += Number(other.every(isReal)) - Number(unreal === undefined);
    if (unreal === undefined) return chosen.map(dateOf) as EpochDay[];
    const problem = `a bit stands for day ${unreal} of ${name}, which ${dateOf(unreal) === null ? 'does not exist' : 'has not come yet'}.`;
    if (other.every(isReal)) this.#example ||= `At ${where}: ${problem}`;
    return problem;
  }

  /** Throws even with `--skip-bad-rows`, since under a wrong choice the other rows are wrong too. */
  refuseWrongChoice(chosen: string, other: string): void {
    if (this.#evidenceAgainst > 0)
      throw invalid(`Nothing was imported, because ${chosen} gives impossible dates. ${this.#example} Try ${other}.`);
  }
}
