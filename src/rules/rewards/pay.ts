import { appended } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import type { EpochDay } from '../../time/days.js';
import type { Draft } from '../member/draft.js';
import { type Chance, openPool } from '../pools/draw.js';
import type { Rules } from '../program/compiled.js';
import { boostedOf, boostsOf } from './boosts.js';
import { type Difference, differencesOf, type HistoryChange } from './differences.js';

/** Credits as much of an amount as fits, or makes up to `drawsLeft` draws if it names a pool. Gives how much that was. */
function creditOrDraw(
  draft: Draft,
  rules: Rules,
  { rule, asset, amount }: Difference,
  drawsLeft: number,
  chance: Chance | null,
): number {
  const pool = rules.pools.size > 0 && rules.pools.get(asset);
  if (!pool) return draft.credit(asset, amount, { rule });
  const draws = Math.min(amount, drawsLeft);
  openPool(draft, pool, draws, chance, rule);
  return draws;
}

/** Pays the differences, less what was overpaid, and gives what was paid. A difference below zero is noted as overpaid. */
export function payDifferences(
  draft: Draft,
  rules: Rules,
  differences: readonly Difference[],
  chance: Chance | null,
): Difference[] {
  let payments: Difference[] = [];
  for (const { rule, asset, amount } of differences) {
    if (amount < 0) {
      draft.addOverpaid(rule, asset, -amount);
      draft.note('adjustments', { rule, asset, overpaid: -amount });
      continue;
    }
    let drawsLeft: number = limits.drawsPerWrite;
    for (const earlier of payments)
      if (earlier.rule === rule && rules.pools.has(earlier.asset)) drawsLeft -= earlier.amount;
    const withheld = draft.withhold(rule, asset, amount);
    const paid = creditOrDraw(draft, rules, { rule, asset, amount: amount - withheld }, drawsLeft, chance);
    const cut = amount - withheld - paid;
    if (paid < amount)
      draft.note('adjustments', { rule, asset, withheld: withheld || undefined, cut: cut || undefined });
    payments = appended(payments, { rule, asset, amount: paid });
  }
  return payments;
}

/** Pays what a change of the history has earned. Without `chance`, pools are shown unopened. */
export function pay(draft: Draft, rules: Rules, change: HistoryChange, chance: Chance | null): void {
  payDifferences(draft, rules, differencesOf(rules, change), chance);
}

/** The same for a check-in, which boosts add to. */
export function payCheckIn(
  draft: Draft,
  rules: Rules,
  change: HistoryChange & { day: EpochDay },
  chance: Chance | null,
): void {
  const { overpaid } = draft;
  const user = rules.boosts.length > 0 && boostedOf(draft, rules);
  const payments = payDifferences(draft, rules, differencesOf(rules, change), chance);
  if (user) payDifferences(draft, rules, boostsOf(rules, user, change, payments, overpaid), chance);
}
