// Every `count` that a reward rule can have. docs/architecture.md says what else to do when you add one.
import { monthAround } from '../../../time/days.js';
import type { Counting } from './counting.js';
import { daysPer } from './periods.js';
import { monthStreak, streak, weekStreak } from './runs.js';
import { longest, total } from './whole-history.js';

/** What a reward rule counts. */
export type Count = 'streak' | 'month_streak' | 'week_streak' | 'longest' | 'total' | 'month' | 'week';

export const COUNTS: Record<Count, Counting> = {
  streak,
  month_streak: monthStreak,
  week_streak: weekStreak,
  longest,
  total,
  month: daysPer(monthAround),
  week: daysPer((day, schedule) => schedule.weekAround(day)),
};
