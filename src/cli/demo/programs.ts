// The demo's programs, which between them use every kind of rule.
import type { ProgramRules } from '../../index.js';

/** The day that is so many before today. A negative number gives a day to come. */
export type DayOf = (daysAgo: number) => string;

/** What `daily` was before its boosts, so that it has a history of versions. */
export const firstDaily: ProgramRules = {
  makeUp: { windowDays: 7, perMonth: 3, cost: { points: 20 } },
  weekGoal: 5,
  assets: { points: { expires: { days: 30 } }, coupons: { expires: { days: 7 } } },
  pools: {
    chest: {
      prizes: [
        { id: 'coins', weight: 77, give: { points: [10, 60] } },
        { id: 'coupon', weight: 19, give: { coupons: 1 }, stock: { perDay: 20 } },
        { id: 'jackpot', weight: 3, give: { points: 200 }, guaranteedBy: 10 },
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
  tasks: [
    { id: 'share', give: { points: 5 }, per: 'day', limit: 1 },
    { id: 'review', give: { points: 30 }, per: 'week', every: 2, limit: 1 },
    { id: 'invite', give: { points: 100 }, limit: 5 },
    { id: 'profile', give: { points: 20 }, limit: 1 },
    { id: 'order', give: { points: 1, growth: 1 } },
  ],
  items: [
    { id: 'draw', cost: { points: 50 }, give: { chest: 1 } },
    { id: 'coupon', cost: { points: 100 }, give: { coupons: 1 }, stock: { perDay: 30 } },
    { id: 'freeze', cost: { points: 120 }, give: { freezes: 1 } },
    { id: 'tote', cost: { points: 200 }, stock: { total: 200, perUser: 1 } },
    { id: 'mug', cost: { points: 300 }, stock: { total: 100, perUser: 2 } },
    { id: 'speaker', cost: { points: 5000 }, stock: { total: 5 } },
  ],
  levels: { asset: 'growth', at: { silver: 300, gold: 1000, platinum: 3000 } },
  boards: [
    { id: 'earners', asset: 'points', per: 'week' },
    { id: 'shoppers', asset: 'growth', per: 'total' },
  ],
  places: true,
};

export const daily: ProgramRules = {
  ...firstDaily,
  boosts: [
    { id: 'weekend', times: 2, weekdays: ['sat', 'sun'] },
    { id: 'vip', times: 1.5, tag: 'vip' },
    { id: 'gold', times: 1.5, level: 'gold', rules: ['order'] },
  ],
};

export const FESTIVAL_DAYS_AGO = 8;

/** A running campaign that pays into the wallet of `daily`. Today is the visitor's sixth day in it, which has a chest. */
export function festival(dayOf: DayOf): ProgramRules {
  return {
    starts: dayOf(FESTIVAL_DAYS_AGO),
    ends: dayOf(-5),
    wallet: 'daily',
    pools: {
      chest: {
        prizes: [
          { id: 'envelope', weight: 90, give: { points: [8, 88] } },
          { id: 'coupon', weight: 10, give: { coupons: 1 }, stock: { total: 100, perDay: 5 } },
        ],
        otherwise: { points: 8 },
      },
    },
    boosts: [{ id: 'festival', times: 2, from: dayOf(2), to: dayOf(-2) }],
    rewards: [
      {
        id: 'lanterns',
        count: 'total',
        steps: [...[5, 5, 10, 10, 15].map((points) => ({ points })), { points: 20, chest: 1 }, { coupons: 1 }],
      },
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
  boards: [{ id: 'xp', progress: true, per: 'week' }],
};
