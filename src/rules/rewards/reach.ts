// At which counts a reward rule pays, and how high its counter can get. Together they show which payments are out of reach.

import type { Amounts } from '../../input/fields.js';
import { type DayRange, type EpochDay, plus, readDay } from '../../time/days.js';
import type { Schedule } from '../streaks/schedule.js';
import type { Count } from './counts.js';
import type { RewardRule } from './reward-rule.js';

export interface Payment {
  /** The lowest value of the counter at which it is made. */
  count: number;
  /** Set if it is made for one date. */
  day?: EpochDay;
  amounts: Amounts;
}

/** Lowest count first, without those that give nothing. */
export function paymentsOf({ steps = [], every, give = {}, milestones = {}, dates = {} }: RewardRule): Payment[] {
  const payments: Payment[] = [
    ...steps.map((amounts, index) => ({ count: index + 1, amounts })),
    ...(every ? [{ count: every, amounts: give }] : []),
    ...Object.entries(milestones).map(([count, amounts]) => ({ count: +count, amounts })),
    ...Object.entries(dates).map(([date, amounts]) => ({ count: 0, day: readDay(date) as EpochDay, amounts })),
  ];
  return payments.filter(({ amounts }) => Object.keys(amounts).length > 0);
}

const LONGEST_PERIOD: Partial<Record<Count, number>> = { month: 31, month_streak: 31, week: 7 };

/** An upper bound on the rule's counter within a range of days. The range can be open at either end. */
export function mostCounted(
  { count, firstDays = Infinity }: RewardRule,
  { from, to }: DayRange,
  schedule: Schedule,
): number {
  const days = Math.max(0, Math.min(to - from + 1, firstDays));
  if (count !== 'week_streak') return Math.min(days, (count && LONGEST_PERIOD[count]) ?? Infinity);
  const goal = schedule.weekGoalOn(to) ?? 1;
  // The first and the last week need only the days of the goal. A user's own first days can begin on any weekday.
  const inAnyWeeks = days < goal ? 0 : Math.max(1, Math.floor((days - 2 * goal) / 7) + 2);
  if (!Number.isFinite(to - from)) return inAnyWeeks;
  const [first, last] = [schedule.weekAround(plus(from, goal - 1)), schedule.weekAround(plus(to, 1 - goal))];
  return Math.min(inAnyWeeks, (last.from - first.from) / 7 + 1);
}
