// After a merge, the joined days can earn less than the two users were paid: for a day that both had, or a welcome gift.
// This finds the guest's days that earn less beside the account's than they did alone, and takes the difference back.

import { addAmounts, groupBy, sum } from '../../plumbing/collections.js';
import type { EpochDay } from '../../time/days.js';
import type { Rules } from '../program/compiled.js';
import { shareOf } from '../rewards/boosts.js';
import { type Difference, differencesOf, gainOfJoining, type Joining } from '../rewards/differences.js';
import { counts, daysOfMask } from '../streaks/marks.js';
import type { Timeline } from '../streaks/timeline.js';
import type { DayPayment, PaidDays } from './paid-days.js';
import { earnedIn, paidIn, type TakeBack } from './take-back.js';

/** One write that paid the guest. Only an excuse has several days. */
interface PaidWrite {
  payment: DayPayment;
  days: EpochDay[];
}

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

function byKey(differences: readonly Difference[], sign = 1): [string, number][] {
  return differences.map(({ rule, asset, amount }) => [`${rule} ${asset}`, sign * amount]);
}

/** What a history earns by one write. */
function earnedBy(rules: Rules, before: Timeline, after: Timeline, day: EpochDay): Difference[] {
  const beganToCount = counts(after.markOn(day)) && !counts(before.markOn(day));
  return differencesOf(rules, { before, after, day: beganToCount ? day : null });
}

/**
 * For each write, by rule and asset: what it earned the guest, less what it adds to the joined history. `inAll` is their
 * sum, so a write that adds more than it earned makes up for another.
 */
function excessesOf(
  writes: readonly PaidWrite[],
  joining: Joining,
): { each: Map<string, number>[]; inAll: Map<string, number> } {
  let { guest, joined } = joining;
  const each = writes.map(({ payment: { rules, day }, days }) => {
    const [guestAfter, joinedAfter] = [guest, joined];
    for (const one of days) [guest, joined] = [guest.with(one, null), joined.with(one, joining.own.markOn(one))];
    return addAmounts(
      new Map(byKey(earnedBy(rules, guest, guestAfter, day))),
      byKey(earnedBy(rules, joined, joinedAfter, day), -1),
    );
  });
  const inAll = each.reduce((sums, excesses) => addAmounts(sums, excesses), new Map<string, number>());
  // What is left of the guest's history was never paid, so it has no excess. It can still add to what the whole earns.
  const oldest = writes.at(-1)?.payment.rules;
  const gains = oldest ? gainOfJoining(oldest, { own: joining.own, guest, joined }) : [];
  return {
    each,
    inAll: addAmounts(
      inAll,
      byKey(
        gains.filter(({ amount }) => amount > 0),
        -1,
      ),
    ),
  };
}

/** Each boost keeps what it would have added to the rest of the day's rewards. */
function undoBoosts(taking: TakeBack, payment: DayPayment, undone: readonly Difference[]): void {
  for (const { id, covers, hundredths } of payment.rules.boosts) {
    for (const [asset, earned] of earnedIn(payment, id)) {
      const covered = payment.rules.rewards.map((rule) => rule.id).filter((rule) => covers(rule, asset));
      const lost = sum(undone.map((one) => (one.asset === asset && covered.includes(one.rule) ? one.amount : 0)));
      const base = sum(covered.map((rule) => paidIn(payment, rule, asset)));
      const amount = earned - shareOf(Math.max(0, base - lost), hundredths);
      if (lost > 0 && amount > 0) taking.undo(payment, { rule: id, asset, amount });
    }
  }
}

/** `paid` is the guest's. */
export function takeBackPaidTwice(taking: TakeBack, paid: PaidDays, joining: Joining): void {
  const writes = paidWritesOf(joining.guest, paid);
  const { each, inAll } = excessesOf(writes, joining);
  for (const [index, { payment }] of writes.entries()) {
    const undone = [...(each[index] ?? [])].flatMap(([key, excess]): Difference[] => {
      const amount = Math.min(excess, inAll.get(key) ?? 0);
      if (amount <= 0) return [];
      addAmounts(inAll, [[key, -amount]]);
      const [rule = '', asset = ''] = key.split(' ');
      return [{ rule, asset, amount }];
    });
    for (const difference of undone) taking.undo(payment, difference);
    if (undone.length > 0) undoBoosts(taking, payment, undone);
  }
}
