import { amountsField, dayField, tableOf } from '../../../input/fields.js';
import { limits } from '../../../plumbing/limits.js';
import { readDay } from '../../../time/days.js';
import { counts } from '../../streaks/marks.js';
import type { Way } from './way.js';

/** Each of some dates pays when it counts. */
export const dates: Way = {
  fields: {
    dates: tableOf(dayField, amountsField, limits.rewardEntries, '{ "2027-01-01": { "points": 88 } }').optional(),
  },
  // Each day that counts is a counter, whose value is the day itself.
  counting: {
    movedBy: (timeline, day) => (day !== null && counts(timeline.markOn(day)) ? [day] : []),
    all: (timeline) => timeline.countingDays,
    current: () => 0,
  },
  amountsOf: (rule) => Object.values(rule.dates ?? {}),
  earnedBy(rule, amountIn) {
    const byDay = new Map<number | null, number>(
      Object.entries(rule.dates ?? {}).map(([date, amounts]) => [readDay(date), amountIn(amounts)]),
    );
    return (day) => byDay.get(day) ?? 0;
  },
};
