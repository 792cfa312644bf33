// A write pays what the user's history earns after it, less what it earned before. So no rule needs to know which
// write it was, and mending a streak tops it up by itself.
import { appended, sum } from '../../plumbing/collections.js';
import type { EpochDay } from '../../time/days.js';
import type { Rules } from '../program/compiled.js';
import type { Timeline } from '../streaks/timeline.js';
import type { CompiledReward } from './compiled-reward.js';
import type { Counting } from './counts.js';
import { rangeOf, type Window } from './window.js';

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
type Counters = [before: readonly number[], after: readonly number[]];

function countersWithin(window: Window, counting: Counting, { before, after, day }: HistoryChange): Counters {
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
  for (const { id, counting, window, assets } of rules.rewards) {
    const within = window && countersWithin(window, counting, change);
    const before = within ? within[0] : counting.movedBy(change.before, change.day);
    const after = within ? within[1] : counting.movedBy(change.after, change.day);
    // Counters come oldest first, so mostly all but the last are the same.
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    for (const { asset, earnedAt } of assets) {
      let amount = 0;
      for (let index = same; index < after.length; index++) amount += earnedAt(after[index] as number);
      for (let index = same; index < before.length; index++) amount -= earnedAt(before[index] as number);
      if (amount !== 0) differences = appended(differences, { rule: id, asset, amount });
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
