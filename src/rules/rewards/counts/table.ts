// Every `count` that a reward rule can have. docs/architecture.md says what else to do when you add one.
import { monthAround, weekAround } from '../../../time/days.js';
import type { Counting } from './counting.js';
import { daysPer } from './periods.js';
import { monthStreak, streak } from './runs.js';
import { once } from './whole-history.js';

/** What a reward rule counts. */
export type Count = 'streak' | 'month_streak' | 'longest' | 'total' | 'month' | 'week';

export const COUNTS: Record<Count, Counting> = {
  streak,
  month_streak: monthStreak,
  longest: once((timeline) => timeline.longest),
  total: once((timeline) => timeline.total),
  month: daysPer(monthAround),
  week: daysPer(weekAround),
};
