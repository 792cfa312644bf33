// Weekly streaks. A week is met when enough of its days count, and held when enough are marked at all. Met and held
// weeks in a row form a run, whose length is how many are met.
import { type EpochDay, type EpochMonth, firstDayOf, lastDayOf, plus } from '../../time/days.js';
import { countBits, countingMask, type MonthMarks, markedMask, maskOfRange } from './marks.js';
import type { Run } from './run.js';
import type { Schedule } from './schedule.js';

/** The summary of the weeks in a user's older months. */
export interface PastWeeks {
  longest: number;
  /** The length so far of the run that holds the last of their whole weeks. */
  run: number;
  /** One week can lie partly in the older months. These are how many of its days there count, and how many are marked. */
  counting: number;
  marked: number;
}

interface Week {
  from: EpochDay;
  counting: number;
  marked: number;
}

/** What weekly streaks are worked out from. */
export interface Weeks {
  months: readonly MonthMarks[];
  /** What came before the month `start`, if anything did. */
  past: { start: EpochMonth; weeks: PastWeeks } | null;
  schedule: Schedule;
}

/** The weeks that have a mark, oldest first. */
function markedWeeks({ months, past, schedule }: Weeks): Week[] {
  const weeks: Week[] = [];
  if (past) {
    const { counting, marked } = past.weeks;
    weeks.push({ from: schedule.weekAround(firstDayOf(past.start)).from, counting, marked });
  }
  for (const marks of months) {
    const last = lastDayOf(marks.month);
    for (let { from } = schedule.weekAround(firstDayOf(marks.month)); from <= last; from = plus(from, 7)) {
      const days = maskOfRange(marks.month, { from, to: plus(from, 6) }) & markedMask(marks);
      if (days === 0) continue;
      if (weeks.at(-1)?.from !== from) weeks.push({ from, counting: 0, marked: 0 });
      const week = weeks.at(-1) as Week;
      week.counting += countBits(days & countingMask(marks));
      week.marked += countBits(days);
    }
  }
  return weeks;
}

function runsOf(weeks: readonly Week[], { past, schedule }: Weeks): Run[] {
  const runs: Run[] = [];
  if (past?.weeks.run) {
    const to = plus(schedule.weekAround(firstDayOf(past.start)).from, -1);
    runs.push({ from: plus(to, -6), to, length: past.weeks.run });
  }
  for (const { from, counting, marked } of weeks) {
    const goal = schedule.weekGoalOn(from) ?? Infinity;
    if (marked < goal) continue;
    if (runs.at(-1)?.to !== from - 1) runs.push({ from, to: from, length: 0 });
    const run = runs.at(-1) as Run;
    run.to = plus(from, 6);
    if (counting >= goal) run.length++;
  }
  return runs;
}

/** Oldest first, each from a week's first day to a week's last. One that began in the past lacks its true `from`. */
export function weekRunsOf(history: Weeks): Run[] {
  return runsOf(markedWeeks(history), history);
}

export function longestOf(runs: readonly Run[], past: PastWeeks | null | undefined): number {
  return runs.reduce((longest, { length }) => Math.max(longest, length), past?.longest ?? 0);
}

/** Sums up the weeks of a history whose months all lie before `start`. */
export function summedUpWeeks(history: Weeks, start: EpochMonth): PastWeeks {
  const { from } = history.schedule.weekAround(firstDayOf(start));
  const weeks = markedWeeks(history);
  const { counting = 0, marked = 0 } = (weeks.at(-1)?.from === from && weeks.pop()) || {};
  const runs = runsOf(weeks, history);
  const last = runs.at(-1);
  return {
    longest: longestOf(runs, history.past?.weeks),
    run: last?.to === from - 1 ? last.length : 0,
    counting,
    marked,
  };
}
