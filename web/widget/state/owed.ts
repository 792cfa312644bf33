// A user's debts, and what a write does to them.
import type { Amounts, Status } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';

type Debts = Map<string, number>;

/** The debts that any credit repays. */
export function owedIn({ overpaid }: Status): Debts {
  return new Map(Object.entries(sumByAsset(overpaid.filter(({ rule }) => rule === null))));
}

/** What rules will withhold from their own next payments. */
export function overpaidIn({ overpaid }: Status): Debts {
  return new Map(Object.entries(sumByAsset(overpaid.filter(({ rule }) => rule !== null))));
}

export function excessOf(more: Debts, less: Debts): Amounts {
  const parts = [...more].map(([asset, amount]) => [asset, amount - (less.get(asset) ?? 0)] as const);
  return Object.fromEntries(parts.filter(([, amount]) => amount > 0));
}
