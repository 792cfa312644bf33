// A month, a year or an open period whose days are bits, where the user says which bit is day 1. Impossible dates test what they said.

import { invalid } from '../../plumbing/errors.js';
import { dayFrom, type EpochDay, LAST_DAY, NO_END, plus } from '../../time/days.js';
import { idProblem } from '../files/id-cells.js';
import { type Reading, tooLate } from '../run-import.js';

/** Adds one key's or row's days, unless its user or any of its days is bad. */
export async function addDays({ days, bad }: Reading, where: string, user: string, found: EpochDay[]): Promise<void> {
  const late = found.find((day) => days.isTooLate(day));
  const problem = user.includes('\uFFFD') ? 'the user id is not UTF-8 text.' : idProblem(user, true);
  if (problem) return bad.add(where, problem);
  if (late !== undefined) return bad.add(where, tooLate(days, late));
  for (const day of found) {
    const spilling = days.add(user, day);
    if (spilling) await spilling;
  }
}

export interface Period {
  /** As it follows "day 3 of". */
  name: string;
  /** Null if the period has no such day. The first is 1. */
  dateOf(day: number): EpochDay | null;
}

export function monthOfBits(year: number, month: number): Period {
  return { name: `${year}-${String(month).padStart(2, '0')}`, dateOf: (day) => dayFrom(year, month, day) };
}

export function periodOfBits(name: string, first: EpochDay | null, last: EpochDay | null = LAST_DAY): Period {
  const has = (day: number): boolean => first !== null && last !== null && day >= 1 && first + day - 1 <= last;
  return { name, dateOf: (day) => (has(day) ? plus(first as EpochDay, day - 1) : null) };
}

export interface PeriodRow {
  where: string;
  user: string;
  period: Period;
  /** The days of the period under the user's choice, and under the other. */
  chosen: number[];
  other: number[];
}

export class PeriodBits {
  readonly #reading: Reading;
  /** Rows that only the other choice can read, less those that only this one can. */
  #against = 0;
  #example = '';

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  async add({ where, user, period: { name, dateOf }, chosen, other }: PeriodRow): Promise<void> {
    const isReal = (day: number): boolean => !this.#reading.days.isTooLate(dateOf(day) ?? NO_END);
    const unreal = chosen.find((day) => !isReal(day));
    this.#against += Number(other.every(isReal)) - Number(unreal === undefined);
    if (unreal === undefined) return addDays(this.#reading, where, user, chosen.map(dateOf) as EpochDay[]);
    const problem = `a bit stands for day ${unreal} of ${name}, which ${dateOf(unreal) === null ? 'does not exist' : 'has not come yet'}.`;
    if (other.every(isReal)) this.#example ||= `At ${where}: ${problem}`;
    this.#reading.bad.add(where, problem);
  }

  /** Skipping bad rows is no cure for a wrong choice, since every other day would be wrong too. */
  refuseWrongChoice(chosen: string, other: string): void {
    if (this.#against > 0)
      throw invalid(`Nothing was imported, because ${chosen} gives impossible dates. ${this.#example} Try ${other}.`);
  }
}
