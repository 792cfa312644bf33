import type { DayRange, EpochDay } from '../../time/days.js';

/** Days in a row, or weeks in a row, that hold a streak. Its length is how many of them count. */
export interface Run extends DayRange {
  length: number;
}

export function runAt(runs: readonly Run[], day: EpochDay): Run | undefined {
  return runs.find(({ from, to }) => from <= day && day <= to);
}
