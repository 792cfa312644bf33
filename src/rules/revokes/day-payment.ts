// What one day's entry says that each rule and boost paid.
import { sum } from '../../plumbing/collections.js';
import type { InheritedEntry } from '../entry-details.js';
import type { Adjustment, Draw } from '../payment-details.js';
import type { Difference } from '../rewards/differences.js';
import type { DayPayment, FiledEntry } from './paid-days.js';

/** Tasks are paid as days are, so these functions serve their entries too. */
export type PaidEntry = Pick<DayPayment, 'entry' | 'drawsUndone'>;

export function adjustmentIn({ entry }: PaidEntry, rule: string, asset: string): Partial<Adjustment> {
  return entry?.details?.adjustments?.find((one) => one.rule === rule && one.asset === asset) ?? {};
}

export function drawsIn(payment: PaidEntry, rule: string, pool: string): Draw[] {
  const draws = payment.entry?.details?.draws?.filter((draw) => draw.rule === rule && draw.pool === pool) ?? [];
  return draws.length === 0 ? draws : draws.slice(0, draws.length - payment.drawsUndone(rule, pool));
}

/** What a rule or a boost paid in the day's own entry. A draw counts as one of its pool. */
export function paidIn(payment: PaidEntry, rule: string, asset: string): number {
  const changes = payment.entry?.changes.filter((one) => one.rule === rule && one.asset === asset && !one.pool) ?? [];
  return sum(changes.map(({ amount }) => amount)) + drawsIn(payment, rule, asset).length;
}

/** All that a boost earned in the day's entry, by asset. */
export function earnedIn(payment: PaidEntry, boost: string): [asset: string, amount: number][] {
  const { changes = [], details } = payment.entry ?? {};
  const named = [
    ...changes.filter(({ pool }) => pool === undefined),
    ...(details?.adjustments ?? []),
    ...(details?.draws ?? []).map(({ rule, pool }) => ({ rule, asset: pool })),
  ];
  return [...new Set(named.filter(({ rule }) => rule === boost).map(({ asset }) => asset))].sort().map((asset) => {
    const { withheld = 0, cut = 0 } = adjustmentIn(payment, boost, asset);
    return [asset, paidIn(payment, boost, asset) + withheld + cut];
  });
}

/** An amount that was earned, split into what did not fit, what was withheld, and what the user received. */
export function partsOf(
  payment: PaidEntry,
  { rule, asset, amount }: Difference,
): { cut: number; withheld: number; received: number } {
  const adjustment = adjustmentIn(payment, rule, asset);
  const cut = Math.min(amount, adjustment.cut ?? 0);
  const withheld = Math.min(amount - cut, adjustment.withheld ?? 0);
  return { cut, withheld, received: amount - cut - withheld };
}

/** The day's entry as if it had never earned what has been undone. The caller's note, key and actor are left out. */
export function whatIsLeftOf(payment: DayPayment, entry: FiledEntry, undone: readonly Difference[]): InheritedEntry {
  const gone = (rule = '', asset = ''): ReturnType<typeof partsOf> => {
    const amount = undone.find((one) => one.rule === rule && one.asset === asset)?.amount ?? 0;
    return partsOf(payment, { rule, asset, amount });
  };
  const { adjustments, draws, lastDays, repaid } = entry.details ?? {};
  const changes = entry.changes
    .filter(({ rule, pool }) => rule !== undefined && pool === undefined)
    .map((change) => ({ ...change, amount: change.amount - gone(change.rule, change.asset).received }))
    .filter(({ amount }) => amount > 0);
  const details = {
    adjustments: adjustments?.map(({ cut = 0, withheld = 0, ...adjustment }) => {
      const parts = gone(adjustment.rule, adjustment.asset);
      return { ...adjustment, cut: cut - parts.cut, withheld: withheld - parts.withheld };
    }),
    draws: draws?.filter((draw) => {
      const alike = drawsIn(payment, draw.rule ?? '', draw.pool);
      return alike.indexOf(draw) < alike.length - gone(draw.rule, draw.pool).received;
    }),
    lastDays,
    repaid,
  };
  const { atMs, rulesVersion, bookedDay } = entry;
  return { day: payment.day, atMs, rulesVersion, bookedDay, changes, details };
}
