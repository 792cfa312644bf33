// After a merge, the joined days can earn less than the two users were paid: for a day that both had, or a welcome gift.
// This finds the guest's days that earn less beside the account's than they did alone, and takes the difference back.

import { addAmounts, getOrAdd, groupBy, sum } from '../../plumbing/collections.js';
import type { EpochDay } from '../../time/days.js';
import type { InheritedEntry } from '../entry-details.js';
import type { Rules } from '../program/compiled.js';
import { shareOf } from '../rewards/boosts.js';
import { type Difference, differencesOf, gainOfJoining, type Joining } from '../rewards/differences.js';
import { counts, daysOfMask } from '../streaks/marks.js';
import type { Timeline } from '../streaks/timeline.js';
import { earnedIn, paidIn, whatIsLeftOf } from './day-payment.js';
import type { DayPayment, PaidDays } from './paid-days.js';
import type { TakeBack } from './take-back.js';

/** An account's entry holds the guest's entries of so many days, the latest. Older ones are as if dropped by age. */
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
function excessesOf(writes: readonly PaidWrite[], joining: Joining): Sums[] {
  let { guest, joined } = joining;
  return writes.map(({ payment: { rules, day }, days }) => {
    const [guestAfter, joinedAfter] = [guest, joined];
    for (const one of days) [guest, joined] = [guest.with(one, null), joined.with(one, joining.own.markOn(one))];
    const added = earnedBy(rules, joined, joinedAfter, day);
    return addAmounts(sumsOf(earnedBy(rules, guest, guestAfter, day)), sumsOf(added, -1));
  });
}

/** Each boost keeps what it would have added to the rest of the day's rewards. */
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
export function takeBackPaidTwice(taking: TakeBack, paid: PaidDays, joining: Joining): InheritedEntry[] {
  const writes = paidWritesOf(joining.guest, paid);
  const excesses = excessesOf(writes, joining);
  // Two bounds. A write that adds more than it earned makes up for another. And no version of the rules gives back more
  // than the whole histories lose by it, since a milestone can move to a day that an older version paid.
  const leftInAll = excesses.reduce((sums, excess) => addAmounts(sums, excess), new Map());
  const leftByRules = new Map<Rules, Sums>();

  const inherited: InheritedEntry[] = [];
  for (const [index, { payment }] of writes.entries()) {
    const { rules, day, entry } = payment;
    const bounds = [leftInAll, getOrAdd(leftByRules, rules, () => sumsOf(gainOfJoining(rules, joining), -1))];
    const ofRules = [...(excesses[index] ?? [])].flatMap(([key, excess]): Difference[] => {
      const amount = Math.min(excess, ...bounds.map((left) => left.get(key) ?? 0));
      if (amount <= 0) return [];
      for (const left of bounds) addAmounts(left, [[key, -amount]]);
      const [rule = '', asset = ''] = key.split(' ');
      return [{ rule, asset, amount }];
    });
    const undone = ofRules.length > 0 ? [...ofRules, ...boostsOn(payment, ofRules)] : [];
    for (const difference of undone) taking.undo(payment, difference);
    const isBrought = counts(joining.guest.markOn(day)) && !counts(joining.own.markOn(day));
    if (entry && isBrought && inherited.length < INHERITED_ENTRIES)
      inherited.push(whatIsLeftOf(payment, entry, undone));
  }
  return inherited.reverse();
}
