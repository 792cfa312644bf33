import { appended } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import type { EpochDay } from '../../time/days.js';
import type { Draft } from '../member/draft.js';
import { type Chance, openPool } from '../pools/draw.js';
import type { Rules } from '../program/compiled.js';
import { boostsOf } from './boosts.js';
import { type Difference, differencesOf, type Step } from './differences.js';

/** Gives as much of an amount as fits, and says how much that was. `drawsLeft` bounds a pool's draws. */
function hand(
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

/** Pays the differences, less what was overpaid, and gives what was paid. A difference below zero is overpaid. */
export function settleUp(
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
    const paid = hand(draft, rules, { rule, asset, amount: amount - withheld }, drawsLeft, chance);
    const cut = amount - withheld - paid;
    if (paid < amount)
      draft.note('adjustments', { rule, asset, withheld: withheld || undefined, cut: cut || undefined });
    payments = appended(payments, { rule, asset, amount: paid });
  }
  return payments;
}

/** Pays what the step has earned. Without `chance`, pools are shown unopened. */
export function pay(draft: Draft, rules: Rules, step: Step, chance: Chance | null): void {
  settleUp(draft, rules, differencesOf(rules, step), chance);
}

/** The same for a check-in, which boosts add to. */
export function payCheckIn(draft: Draft, rules: Rules, step: Step & { day: EpochDay }, chance: Chance | null): void {
  const { overpaid } = draft;
  const payments = settleUp(draft, rules, differencesOf(rules, step), chance);
  if (rules.boosts.length > 0)
    settleUp(draft, rules, boostsOf(rules, draft.surroundings.tags, step, payments, overpaid), chance);
}
