// Each boost adds a share of what the rules paid. Boosts add up, and never compound.

import { groupBy } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import { type EpochDay, NO_START } from '../../time/days.js';
import { levelBalanceOf } from '../levels.js';
import type { Member } from '../member/member.js';
import type { Rules } from '../program/compiled.js';
import { type Boost, holdsOn } from './boost-rule.js';
import { type Difference, differencesOf, type HistoryChange } from './differences.js';

/** What the conditions of boosts ask of a user, as they were before the write. */
interface Boosted {
  tags: ReadonlySet<string>;
  levelBalance: number;
}

export function boostedOf(member: Member, rules: Rules): Boosted {
  return { tags: member.external.tags, levelBalance: levelBalanceOf(member, rules) };
}

export function applies(boost: Boost, day: EpochDay, user: Boosted): boolean {
  const { tag, levelBalance } = boost;
  return holdsOn(boost, day) && (tag === null || user.tags.has(tag)) && user.levelBalance >= levelBalance;
}

/** `floor(base × hundredths / 100)`, in two parts so that no product is too large to be exact. */
export function shareOf(base: number, hundredths: number): number {
  return Math.floor(base / 100) * hundredths + Math.floor(((base % 100) * hundredths) / 100);
}

function coveredSum(boost: Boost, payments: readonly Difference[] = []): number {
  let sum = 0;
  for (const { rule, asset, amount } of payments) if (boost.covers(rule, asset)) sum += amount;
  return sum;
}

function byAsset(payments: readonly Difference[]): Map<string, Difference[]> {
  return groupBy(payments, ({ asset }) => asset);
}

/** What the rules would have paid if the user had come on the day itself, before any later day was marked. */
function paymentsOnTime(
  rules: Rules,
  { before, after, day }: HistoryChange & { day: EpochDay },
  overpaid: ReadonlyMap<string, number>,
): Difference[] {
  const soFar = { from: NO_START, to: day };
  return differencesOf(rules, { before: before.within(soFar), after: after.within(soFar), day }).map(
    ({ rule, asset, amount }) => ({
      rule,
      asset,
      amount: Math.max(0, amount - (overpaid.get(`${rule} ${asset}`) ?? 0)),
    }),
  );
}

/** What the boosts add to a check-in whose rules made `payments`. `overpaid` is what the user owed before it. */
export function boostsOf(
  rules: Rules,
  user: Boosted,
  change: HistoryChange & { day: EpochDay },
  payments: readonly Difference[],
  overpaid: ReadonlyMap<string, number>,
): Difference[] {
  const boosts = rules.boosts.filter((boost) => applies(boost, change.day, user));
  if (boosts.length === 0) return [];
  const paid = byAsset(payments);
  // A late check-in that joins two runs is also paid a top-up for the days after it. That is not boosted, or it would pay
  // to come late.
  const onTime =
    (change.after.lastDay ?? change.day) > change.day ? byAsset(paymentsOnTime(rules, change, overpaid)) : paid;
  const assets = [...paid.keys()].sort();
  const shares: Difference[] = [];
  for (const boost of boosts) {
    for (const asset of assets) {
      const base = Math.min(coveredSum(boost, paid.get(asset)), coveredSum(boost, onTime.get(asset)));
      const amount = shareOf(base, boost.hundredths);
      if (amount > 0) shares.push({ rule: boost.id, asset, amount });
    }
  }
  return shares;
}

/** What the boosts add to the payments of one task. */
export function boostsOfTask(
  rules: Rules,
  user: Boosted,
  today: EpochDay,
  payments: readonly Difference[],
): Difference[] {
  const shares: Difference[] = [];
  for (const boost of rules.boosts) {
    for (const { rule, asset, amount } of applies(boost, today, user) ? payments : []) {
      const share = boost.names(rule) && boost.covers(rule, asset) ? shareOf(amount, boost.hundredths) : 0;
      if (share > 0) shares.push({ rule: boost.id, asset, amount: Math.min(share, limits.balance) });
    }
  }
  return shares;
}
