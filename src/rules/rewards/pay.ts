// A write pays what the user's history earns after it, less what it earned before. So no rule needs to know which
// write it was, and mending a streak tops it up by itself.
import type { EpochDay } from '../../time/days.js';
import type { Draft } from '../member/draft.js';
import type { Rules } from '../program/compiled.js';
import type { Timeline } from '../streaks/timeline.js';

/** Calls `settleUp` with earned(after) − earned(before) for each rule and asset where that is not zero. */
function forEachDifference(
  rules: Rules,
  before: Timeline,
  after: Timeline,
  day: EpochDay | null,
  settleUp: (rule: string, asset: string, difference: number) => void,
): void {
  for (const { id, counting, assets } of rules.rewards) {
    const [countersBefore, countersAfter] = [counting.around(before, day), counting.around(after, day)];
    for (const { asset, earnedAt } of assets) {
      let difference = 0;
      for (const counter of countersAfter) difference += earnedAt(counter);
      for (const counter of countersBefore) difference -= earnedAt(counter);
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
