// A program's schedule says which days are for rest, and how many days make a week. Changing the rules must not rewrite
// a streak, so the schedule also remembers the earlier settings, and until when each applied.

import { isDeepStrictEqual } from 'node:util';
import {
  type DayRange,
  type EpochDay,
  firstDayOfWeek,
  formatDay,
  plus,
  readDay,
  WEEKDAYS,
  type WeekStart,
  weekAround,
  weekdayOf,
} from '../../time/days.js';
import type { RestRule } from './rest-rule.js';

/** The parts of a program's rules that make its schedule. */
interface Written {
  rest?: RestRule;
  weekGoal?: number;
  weekStart?: WeekStart;
}

/** An earlier setting. It applied from the end of the previous item until the day before `before`. */
interface Earlier<Value> {
  before: EpochDay;
  held: Value;
}

/** The earlier settings, oldest first. Each version of the rules stores this as JSON. */
export interface ScheduleHistory {
  rest: Earlier<RestRule>[];
  weekGoals: Earlier<number | null>[];
}

export const NO_HISTORY: ScheduleHistory = { rest: [], weekGoals: [] };

function heldOn<Value>(day: EpochDay, earlier: readonly Earlier<Value>[], present: Value): Value {
  // Nearly every question is about the present, so the search starts from there.
  let held = present;
  for (let index = earlier.length - 1; index >= 0 && day < (earlier[index] as Earlier<Value>).before; index--)
    held = (earlier[index] as Earlier<Value>).held;
  return held;
}

/** The rule sorted and without repeats, so that two can be compared. With `before`, it keeps only the dates before that day. */
export function normalizedRest({ weekdays = [], dates = [], except = [] }: RestRule = {}, before?: EpochDay): RestRule {
  const sorted = (days: string[]): string[] =>
    [...new Set(days)].filter((day) => before === undefined || day < formatDay(before)).sort();
  return { weekdays: WEEKDAYS.filter((day) => weekdays.includes(day)), dates: sorted(dates), except: sorted(except) };
}

/** Adds that `was` applied until `before`. Nothing is added for a setting that is replaced before it has begun to apply. */
function withEnded<Value>(earlier: Earlier<Value>[], was: Value, before: EpochDay): Earlier<Value>[] {
  if (earlier.some((item) => item.before >= before)) return earlier;
  return [...earlier.slice(0, isDeepStrictEqual(earlier.at(-1)?.held, was) ? -1 : undefined), { before, held: was }];
}

/** The history after the rules `was` are replaced by `is`, on the program's day `today`. */
export function historyAfter(
  { rest, weekGoals }: ScheduleHistory,
  was: Written,
  is: Written,
  today: EpochDay,
): ScheduleHistory {
  const keepsRest = isDeepStrictEqual(normalizedRest(was.rest), normalizedRest(is.rest));
  // A program's first goal holds for all earlier time.
  const keepsGoal = was.weekGoal === is.weekGoal || (was.weekGoal === undefined && weekGoals.length === 0);
  const nextWeek = plus(weekAround(today, is.weekStart ?? 'monday').to, 1);
  return {
    rest: keepsRest ? rest : withEnded(rest, normalizedRest(was.rest, today), today),
    weekGoals: keepsGoal ? weekGoals : withEnded(weekGoals, was.weekGoal ?? null, nextWeek),
  };
}

type RestTest = (day: EpochDay) => boolean;

function compileRest({ weekdays = [], dates = [], except = [] }: RestRule = {}): RestTest {
  const [resting, working] = [new Set(dates.map(readDay)), new Set(except.map(readDay))];
  return (day) => (weekdays.includes(weekdayOf(day)) || resting.has(day)) && !working.has(day);
}

export class Schedule {
  /** The schedule of a program that has never had rest days, a `weekGoal` or another `weekStart`. */
  static readonly plain = new Schedule({}, NO_HISTORY);

  readonly weekStart: WeekStart;
  /** Whether the program has ever had a `weekGoal`. */
  readonly hasWeeks: boolean;
  readonly #written: unknown;
  readonly #hasRest: boolean;
  readonly #rest: RestTest;
  readonly #earlierRest: Earlier<RestTest>[];
  readonly #weekGoal: number | null;
  readonly #earlierGoals: Earlier<number | null>[];

  private constructor({ rest, weekGoal, weekStart = 'monday' }: Written, history: ScheduleHistory) {
    this.weekStart = weekStart;
    this.hasWeeks = weekGoal !== undefined || history.weekGoals.length > 0;
    this.#written = [normalizedRest(rest), weekGoal, weekStart];
    this.#hasRest = rest !== undefined || history.rest.length > 0;
    this.#rest = compileRest(rest);
    this.#earlierRest = history.rest.map(({ before, held }) => ({ before, held: compileRest(held) }));
    this.#weekGoal = weekGoal ?? null;
    this.#earlierGoals = history.weekGoals;
  }

  static of(written: Written, history = NO_HISTORY): Schedule {
    const schedule = new Schedule(written, history);
    return schedule.hasWeeks || schedule.#hasRest || schedule.weekStart !== 'monday' ? schedule : Schedule.plain;
  }

  /** Compares the present settings only. */
  equals(other: Schedule): boolean {
    return isDeepStrictEqual(this.#written, other.#written);
  }

  isRest(day: EpochDay): boolean {
    return this.#hasRest && heldOn(day, this.#earlierRest, this.#rest)(day);
  }

  /** Goes on from a day while the next is a rest day, and gives the day that it reaches. With `step` −1, it goes back. */
  throughRest(day: EpochDay, step: 1 | -1 = 1): EpochDay {
    let reached = day;
    while (this.isRest(plus(reached, step))) reached = plus(reached, step);
    return reached;
  }

  weekAround(day: EpochDay): DayRange {
    return weekAround(day, this.weekStart);
  }

  /** The goal of the week that holds a day. */
  weekGoalOn(day: EpochDay): number | null {
    return heldOn(firstDayOfWeek(day, this.weekStart), this.#earlierGoals, this.#weekGoal);
  }
}
