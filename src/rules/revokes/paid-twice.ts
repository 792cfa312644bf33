// After a merge, the joined days can earn less than the two users were paid: for a day that both had, or a welcome gift.
// This finds the guest's days that earn less in the joined history than they did alone, and takes the difference back.

import { addAmounts, getOrAdd, groupBy, sum } from '../../plumbing/collections.js';
import type { EpochDay } from '../../time/days.js';
import type { InheritedEntry } from '../entry-details.js';
import type { Rules } from '../program/compiled.js';
import { shareOf } from '../rewards/boosts.js';
import { type Difference, differencesOf, gainOfMerging, type MergedHistories } from '../rewards/differences.js';
import { counts, daysOfMask } from '../streaks/marks.js';
import type { Timeline } from '../streaks/timeline.js';
import { earnedIn, paidIn, whatIsLeftOf } from './day-payment.js';
import type { DayPayment, PaidDays } from './paid-days.js';
import type { TakeBack } from './take-back.js';

/** The account's entry of a merge keeps at most so many of the guest's latest entries. Older ones count as dropped by age. */
const INHERITED_ENTRIES = 1000;

/** One write that paid the guest. Only an excuse has several days. */
interface PaidWrite {
  payment: DayPayment;
  days: EpochDay[];
}

/** By rule and asset, joined with a space. */
type Sums = Map<string, number>;

/** Newest first. Days without an entry are older than any that has one. */
function paidWritesOf(guest: Timeline, paid: PaidDays): PaidWrite[] {
  const payments = guest.months
    .flatMap(({ month, checked, made_up, excused }) => daysOfMask(month, checked | made_up | excused))
    .flatMap((day) => paid.paymentOf(day, guest.markOn(day) === 'excused') ?? []);
  const versionOf = ({ entry }: DayPayment): number => entry?.link.version ?? 0;
  return [...groupBy(payments, ({ entry, day }) => entry ?? day).values()]
    .map((ofWrite) => ({ payment: ofWrite[0] as DayPayment, days: ofWrite.map(({ day }) => day) }))
    .sort((a, b) => versionOf(b.payment) - versionOf(a.payment) || b.payment.day - a.payment.day);
}

function sumsOf(differences: readonly Difference[], sign = 1): Sums {
  return new Map(differences.map(({ rule, asset, amount }) => [`${rule} ${asset}`, sign * amount]));
}

/** What a history earns by one write. */
function earnedBy(rules: Rules, before: Timeline, after: Timeline, day: EpochDay): Difference[] {
  const beganToCount = counts(after.markOn(day)) && !counts(before.markOn(day));
  return differencesOf(rules, { before, after, day: beganToCount ? day : null });
}

/** For each write: what it earned the guest, less what it adds to the joined history. */
function excessesOf(writes: readonly PaidWrite[], histories: MergedHistories): Sums[] {
  let { guest, joined } = histories;
  return writes.map(({ payment: { rules, day }, days }) => {
    const [guestAfter, joinedAfter] = [guest, joined];
    for (const one of days) [guest, joined] = [guest.with(one, null), joined.with(one, histories.own.markOn(one))];
    const added = earnedBy(rules, joined, joinedAfter, day);
    return addAmounts(sumsOf(earnedBy(rules, guest, guestAfter, day)), sumsOf(added, -1));
  });
}

/** What the boosts lose when some of a day's rewards are undone. Each keeps its share of the rewards that are left. */
function boostsOn(payment: DayPayment, undone: readonly Difference[]): Difference[] {
  const { boosts, rewards } = payment.rules;
  return boosts.flatMap(({ id, covers, hundredths }) =>
    earnedIn(payment, id).flatMap(([asset, earned]) => {
      const covered = rewards.map((rule) => rule.id).filter((rule) => covers(rule, asset));
      const lost = sum(undone.map((one) => (one.asset === asset && covered.includes(one.rule) ? one.amount : 0)));
      const base = sum(covered.map((rule) => paidIn(payment, rule, asset)));
      const amount = earned - shareOf(Math.max(0, base - lost), hundredths);
      return lost > 0 && amount > 0 ? [{ rule: id, asset, amount }] : [];
    }),
  );
}

/**
 * `paid` is the guest's. Gives what is left of the entries of the days that the account lacked, oldest first, so that a
 * later revoke or merge can take back just that.
 */
export function takeBackPaidTwice(taking: TakeBack, paid: PaidDays, histories: MergedHistories): InheritedEntry[] {
  const writes = paidWritesOf(histories.guest, paid);
  const excesses = excessesOf(writes, histories);
  // What is taken back has two bounds. One is the sum over all writes, since a write can also earn more in the joined
  // history, which offsets another. The other is what the whole histories lose under each version of the rules, since
  // the merge can move a milestone to a day that another version paid.
  const leftInAll = excesses.reduce((sums, excess) => addAmounts(sums, excess), new Map());
  const leftByRules = new Map<Rules, Sums>();

  const inherited: InheritedEntry[] = [];
  for (const [index, { payment }] of writes.entries()) {
    const { rules, day, entry } = payment;
    const bounds = [leftInAll, getOrAdd(leftByRules, rules, () => sumsOf(gainOfMerging(rules, histories), -1))];
    const ofRules = [...(excesses[index] ?? [])].flatMap(([key, excess]): Difference[] => {
      const amount = Math.min(excess, ...bounds.map((left) => left.get(key) ?? 0));
      if (amount <= 0) return [];
      for (const left of bounds) addAmounts(left, [[key, -amount]]);
      const [rule = '', asset = ''] = key.split(' ');
      return [{ rule, asset, amount }];
    });
    const undone = ofRules.length > 0 ? [...ofRules, ...boostsOn(payment, ofRules)] : [];
    for (const difference of undone) taking.undo(payment, difference);
    const isBrought = counts(histories.guest.markOn(day)) && !counts(histories.own.markOn(day));
    if (entry && isBrought && inherited.length < INHERITED_ENTRIES)
      inherited.push(whatIsLeftOf(payment, entry, undone));
  }
  return inherited.reverse();
}
