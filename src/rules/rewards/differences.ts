// A write pays what the user's history earns after it, less what it earned before. So no rule needs to know which
// write it was, and mending a streak tops it up by itself.
import { appended, sum } from '../../plumbing/collections.js';
import type { EpochDay } from '../../time/days.js';
import type { Rules } from '../program/compiled.js';
import type { Timeline } from '../streaks/timeline.js';
import type { CompiledReward } from './compiled-reward.js';
import { rangeOf } from './window.js';

export interface Difference {
  rule: string;
  asset: string;
  /** Below zero where the history earns less than before. */
  amount: number;
}

/** A history before and after a write. `day` is the one day that began or ceased to count, if there is one. */
export interface HistoryChange {
  before: Timeline;
  after: Timeline;
  day: EpochDay | null;
}

/** The values, before and after, of the counters of a rule that a write can have moved. */
function countersOf(
  { counting, window }: CompiledReward,
  { before, after, day }: HistoryChange,
): [before: readonly number[], after: readonly number[]] {
  if (!window) return [counting.movedBy(before, day), counting.movedBy(after, day)];
  const [was, is] = [before, after].map(({ firstDay }) => (firstDay === null ? null : rangeOf(window, firstDay)));
  const hasMoved = was?.from !== is?.from || was?.to !== is?.to;
  // A write changes no day before its own, so a window that had closed by then need not even be loaded.
  if (!hasMoved && day !== null && day > (is?.to ?? day)) return [[], []];
  const countersIn = (timeline: Timeline): readonly number[] =>
    hasMoved && counting.all ? counting.all(timeline.whole) : counting.movedBy(timeline, day);
  return [was ? countersIn(before.within(was)) : [], is ? countersIn(after.within(is)) : []];
}

/** For each rule and asset whose earnings the write changed: in the order of the rules, then by asset name. */
export function differencesOf(rules: Rules, change: HistoryChange): Difference[] {
  let differences: Difference[] = [];
  for (const reward of rules.rewards) {
    const [countersBefore, countersAfter] = countersOf(reward, change);
    for (const { asset, earnedAt } of reward.assets) {
      let amount = 0;
      for (const counter of countersAfter) amount += earnedAt(counter);
      for (const counter of countersBefore) amount -= earnedAt(counter);
      if (amount !== 0) differences = appended(differences, { rule: reward.id, asset, amount });
    }
  }
  return differences;
}

/** Two users' whole histories, and the one that a merge makes of them. */
export interface MergedHistories {
  own: Timeline;
  guest: Timeline;
  joined: Timeline;
}

function allCounters({ counting, window }: CompiledReward, history: Timeline): readonly number[] {
  if (history.firstDay === null) return [];
  const seen = window ? history.within(rangeOf(window, history.firstDay)) : history;
  return counting.all?.(seen) ?? counting.movedBy(seen, null);
}

/** What the joined history earns, less what each of the two earned. In the order of `differencesOf`. */
export function gainOfMerging(rules: Rules, { own, guest, joined }: MergedHistories): Difference[] {
  return rules.rewards.flatMap((reward) => {
    const together = allCounters(reward, joined);
    const apart = [...allCounters(reward, own), ...allCounters(reward, guest)];
    return reward.assets
      .map(({ asset, earnedAt }) => ({
        rule: reward.id,
        asset,
        amount: sum(together.map(earnedAt)) - sum(apart.map(earnedAt)),
      }))
      .filter(({ amount }) => amount !== 0);
  });
}
