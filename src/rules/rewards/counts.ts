// Every `count` that a reward rule can have.

import { groupBy } from '../../plumbing/collections.js';
import { type DayRange, daysIn, type EpochDay, earlier, later, monthAround, monthOf, plus } from '../../time/days.js';
import { counts } from '../streaks/marks.js';
import type { Schedule } from '../streaks/schedule.js';
import { streakOn, weekDaysOn, weekStreakOn } from '../streaks/streak.js';
import type { Timeline } from '../streaks/timeline.js';

/**
 * A way to count a user's days for a reward rule. A user has many counters of one kind: under `month`, for example, one
 * for each month. What their history has earned is what all those counters have earned together.
 */
export interface Counting {
  /** The first day that a check-in on `day` reads, if that can lie in an earlier month. The user's row keeps those months. */
  firstDayRead?(day: EpochDay, schedule: Schedule): EpochDay;
  /**
   * The values of the counters that a write can have moved; the others may be left out. `day` is the day that began or
   * ceased to count. It is null after an excuse, which adds no day but can join two runs.
   */
  movedBy(timeline: Timeline, day: EpochDay | null): readonly number[];
  /** The values of all counters, for when a rule's window has moved. Only needed where `movedBy` leaves some out. */
  all?(timeline: Timeline): number[];
  /** The value of the counter that a status shows. After a campaign that `ends`, it stays as it was on the last day. */
  current(timeline: Timeline, today: EpochDay, ends: EpochDay): number;
  /** Whether that counter has just risen, so that a round of steps which it finished shows full. Default: if today counts. */
  hasJustRisen?(timeline: Timeline, today: EpochDay): boolean;
  /** How much that counter still rises, before it starts again, if the user comes on every day up to `last`. `day` counts. */
  mostAdded(timeline: Timeline, day: EpochDay, last: EpochDay): number;
  /**
   * All that a history which ends with `day` carries into later days. Of two histories that carry the same, the same later
   * marks must move the counters from and to the same values. An estimate relies on that to work out such a move only once.
   */
  carried(timeline: Timeline, day: EpochDay): number[];
}

function runLengthOn(timeline: Timeline, day: EpochDay): number {
  return timeline.runHolding(day)?.length ?? 0;
}

/** The days that are left after `day`, which counts. A traveller can have checked in on the next one already. */
function daysLeft(timeline: Timeline, day: EpochDay, last: EpochDay): number {
  return Math.max(0, last - later(day, timeline.lastDay ?? day));
}

function weeksLeft(timeline: Timeline, day: EpochDay, last: EpochDay): number {
  const { schedule } = timeline;
  const week = schedule.weekAround(day);
  const goal = schedule.weekGoalOn(day) ?? Infinity;
  const done = weekDaysOn(timeline, day);
  const open = daysLeft(timeline, day, earlier(last, week.to));
  const isOpen = (one: EpochDay): boolean => one > day && one <= last;
  const isLost = done + open < goal && daysIn(week).filter((one) => isOpen(one) || timeline.markOn(one)).length < goal;
  if (isLost && weekStreakOn(timeline, day, last) > 0) return 0;
  const thisWeek = done < goal && done + open >= goal ? 1 : 0;
  // The last week needs only the days of its goal.
  const laterGoal = schedule.weekGoalOn(plus(week.to, 1)) ?? 7;
  return thisWeek + Math.max(0, Math.floor((last - week.to + 7 - laterGoal) / 7));
}

/** A counter for each period of the calendar. `periodOf` gives the period that holds a day. */
function daysPer(periodOf: (day: EpochDay, schedule: Schedule) => DayRange): Counting {
  return {
    firstDayRead: (day, schedule) => periodOf(day, schedule).from,
    movedBy: (timeline, day) => (day === null ? [] : [timeline.countIn(periodOf(day, timeline.schedule))]),
    all: ({ countingDays, schedule }) =>
      [...groupBy(countingDays, (day) => periodOf(day, schedule).from).values()].map(({ length }) => length),
    current: (timeline, today, ends) => timeline.countIn(periodOf(earlier(today, ends), timeline.schedule)),
    mostAdded: (timeline, day, last) => daysLeft(timeline, day, earlier(last, periodOf(day, timeline.schedule).to)),
    carried: (timeline, day) => [timeline.countIn(periodOf(day, timeline.schedule))],
  };
}

/** What a reward rule counts. */
export type Count = 'streak' | 'month_streak' | 'week_streak' | 'longest' | 'total' | 'month' | 'week';

export const COUNTS: Record<Count, Counting> = {
  streak: {
    movedBy: (timeline) => timeline.runLengths,
    current: streakOn,
    mostAdded: daysLeft,
    carried: (timeline, day) => [runLengthOn(timeline, day)],
  },
  // A run that crosses the end of a month is two runs here.
  month_streak: {
    movedBy: (timeline) => timeline.months.flatMap(({ month }) => timeline.only(month).runLengths),
    current: (timeline, today, ends) => streakOn(timeline.only(monthOf(earlier(today, ends))), today, ends),
    mostAdded: (timeline, day, last) => daysLeft(timeline, day, earlier(last, monthAround(day).to)),
    carried: (timeline, day) => [runLengthOn(timeline.only(monthOf(day)), day)],
  },
  week_streak: {
    movedBy: ({ weekRuns }) => weekRuns.map(({ length }) => length),
    current: weekStreakOn,
    mostAdded: weeksLeft,
    hasJustRisen: (timeline, today) => weekDaysOn(timeline, today) >= (timeline.schedule.weekGoalOn(today) ?? Infinity),
    carried: (timeline, day) => [
      timeline.weekRunHolding(plus(day, -7))?.length ?? 0,
      weekDaysOn(timeline, day),
      daysIn(timeline.schedule.weekAround(day)).filter((one) => timeline.markOn(one)).length,
    ],
  },
  longest: {
    movedBy: ({ longest }) => [longest],
    current: ({ longest }) => longest,
    // A run that only equals the longest has not raised it.
    hasJustRisen: (timeline, today) =>
      counts(timeline.markOn(today)) && timeline.with(today, null).longest < timeline.longest,
    mostAdded: (timeline, day, last) =>
      Math.max(0, runLengthOn(timeline, day) + daysLeft(timeline, day, last) - timeline.longest),
    carried: (timeline, day) => [timeline.longest, runLengthOn(timeline, day)],
  },
  total: {
    movedBy: ({ total }) => [total],
    current: ({ total }) => total,
    mostAdded: daysLeft,
    carried: ({ total }) => [total],
  },
  month: daysPer(monthAround),
  week: daysPer((day, schedule) => schedule.weekAround(day)),
};

/** For a rule with `dates`, which has no `count`. Each day that counts is a counter, whose value is the day itself. */
export const EACH_DAY: Counting = {
  movedBy: (timeline, day) => (day !== null && counts(timeline.markOn(day)) ? [day] : []),
  all: (timeline) => timeline.countingDays,
  current: () => 0,
  mostAdded: () => 0,
  carried: () => [],
};
