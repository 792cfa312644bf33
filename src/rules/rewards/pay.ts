import { type EpochDay, mondayOf, monthOf } from '../../time/days.js';
import type { Draft } from '../member/draft.js';
import type { Earning, Rules } from '../program/compiled.js';
import { counts } from '../streaks/marks.js';
import type { Timeline } from '../streaks/timeline.js';

function earnedByRuns(timeline: Timeline, earnedAt: (counter: number) => number): number {
  let earned = 0;
  timeline.eachRun((_from, _to, length) => {
    earned += earnedAt(length);
  });
  return earned;
}

/**
 * What the counters that a write can have moved have earned. `day` is the one day that began or ceased to count, if
 * there is one; the counters that are left out are the same before and after.
 */
function earnedIn(
  timeline: Timeline,
  count: Earning['count'],
  day: EpochDay | null,
  earnedAt: (counter: number) => number,
): number {
  switch (count) {
    case 'streak':
      return earnedByRuns(timeline, earnedAt);
    case 'month_streak': {
      let earned = 0;
      for (const marks of timeline.months) earned += earnedByRuns(timeline.only(marks.month), earnedAt);
      return earned;
    }
    case 'longest':
      return earnedAt(timeline.longest);
    case 'total':
      return earnedAt(timeline.total);
    case 'month':
      return day === null ? 0 : earnedAt(timeline.countInMonth(monthOf(day)));
    case 'week':
      return day === null ? 0 : earnedAt(countInWeekOf(timeline, day));
    case 'dates':
      return day !== null && counts(timeline.markOn(day)) ? earnedAt(day) : 0;
  }
}

export function countInWeekOf(timeline: Timeline, day: EpochDay): number {
  return timeline.countIn({ from: mondayOf(day), to: mondayOf(day) + 6 });
}

/** Calls `settleUp` with earned(after) − earned(before) for each rule and asset where that is not zero. */
function forEachDifference(
  rules: Rules,
  before: Timeline,
  after: Timeline,
  day: EpochDay | null,
  settleUp: (rule: string, asset: string, difference: number) => void,
): void {
  for (const { id, count, assets } of rules.rewards) {
    for (const { asset, earnedAt } of assets) {
      const difference = earnedIn(after, count, day, earnedAt) - earnedIn(before, count, day, earnedAt);
      if (difference !== 0) settleUp(id, asset, difference);
    }
  }
}

/** Pays what the draft has earned since `before`, less what was overpaid. A difference below zero is overpaid. */
export function pay(draft: Draft, rules: Rules, before: Timeline, day: EpochDay | null): void {
  forEachDifference(rules, before, draft.timeline, day, (rule, asset, difference) => {
    const due = difference - draft.overpaidBy(rule, asset);
    draft.setOverpaid(rule, asset, Math.max(0, -due));
    if (due > 0) draft.credit(asset, due, rule);
  });
}

/** Takes back what the draft no longer earns, as far as the balance goes; the rest is overpaid. It never pays. */
export function takeBack(draft: Draft, rules: Rules, before: Timeline, day: EpochDay): void {
  forEachDifference(rules, before, draft.timeline, day, (rule, asset, difference) => {
    if (difference < 0)
      draft.setOverpaid(rule, asset, draft.overpaidBy(rule, asset) + draft.debit(asset, -difference, rule));
  });
}
