// The demo's programs, which between them use every kind of rule.
import type { ProgramRules } from '../../index.js';

/** The day that is so many before today. A negative number gives a day to come. */
export type DayOf = (daysAgo: number) => string;

/** What `daily` was before its boosts, so that it has a history of versions. */
export const firstDaily: ProgramRules = {
  makeUp: { windowDays: 7, perMonth: 3, cost: { points: 20 } },
  weekGoal: 5,
  assets: { points: { expires: { months: 1 } }, coupons: { expires: { days: 7 } } },
  pools: {
    chest: {
      prizes: [
        { id: 'coins', weight: 80, give: { points: [10, 60] } },
        { id: 'coupon', weight: 19, give: { coupons: 1 }, stock: { perDay: 20 } },
        { id: 'headphones', weight: 1, give: { headphones: 1 }, stock: { total: 10, perUser: 1 } },
      ],
      otherwise: { points: 10 },
    },
  },
  rewards: [
    { id: 'week', count: 'streak', steps: [...[5, 5, 10, 10, 15, 20].map((points) => ({ points })), { chest: 1 }] },
    { id: 'shield', count: 'streak', every: 30, give: { freezes: 1 } },
    { id: 'loyal', count: 'month', milestones: { 20: { points: 100 } } },
    { id: 'welcome', firstDays: 7, count: 'total', milestones: { 3: { coupons: 1 } } },
  ],
};

export const daily: ProgramRules = {
  ...firstDaily,
  boosts: [
    { id: 'weekend', times: 2, weekdays: ['sat', 'sun'] },
    { id: 'vip', times: 1.5, tag: 'vip' },
  ],
};

export const FESTIVAL_DAYS_AGO = 8;

/** A running campaign that pays into the wallet of `daily`. */
export function festival(dayOf: DayOf): ProgramRules {
  return {
    starts: dayOf(FESTIVAL_DAYS_AGO),
    ends: dayOf(-5),
    wallet: 'daily',
    rewards: [
      { id: 'lanterns', count: 'total', milestones: { 3: { points: 30 }, 7: { coupons: 1 } } },
      { id: 'finale', dates: { [dayOf(-5)]: { points: 88 } } },
    ],
  };
}

export const STUDY_GOAL = 20;

/** A habit: a day counts by progress, and weekends are free. */
export const study: ProgramRules = {
  goal: { amount: STUDY_GOAL, unit: 'XP' },
  rest: { weekdays: ['sat', 'sun'] },
  weekGoal: 3,
  rewards: [
    { id: 'lesson', count: 'total', every: 1, give: { gems: 2 } },
    { id: 'weeks', count: 'week_streak', every: 2, give: { gems: 25 } },
  ],
};
