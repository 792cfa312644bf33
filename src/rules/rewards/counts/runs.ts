// Counts with a counter for each run.

import { earlier, monthOf } from '../../../time/days.js';
import { streakOn, weekDaysOn, weekStreakOn } from '../../streaks/streak.js';
import type { Counting } from './counting.js';

export const streak: Counting = {
  movedBy: (timeline) => timeline.runLengths,
  current: streakOn,
};

/** A run that crosses the end of a month is two runs here. */
export const monthStreak: Counting = {
  movedBy: (timeline) => timeline.months.flatMap(({ month }) => timeline.only(month).runLengths),
  current: (timeline, today, ends) => streakOn(timeline.only(monthOf(earlier(today, ends))), today, ends),
};

export const weekStreak: Counting = {
  movedBy: ({ weekRuns }) => weekRuns.map(({ length }) => length),
  current: weekStreakOn,
  hasJustRisen: (timeline, today) => weekDaysOn(timeline, today) >= (timeline.schedule.weekGoalOn(today) ?? Infinity),
};
