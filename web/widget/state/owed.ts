import type { Amounts, Status } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';

/** The debts that any credit repays. What a rule has overpaid is withheld only from that rule. */
export function owedIn({ overpaid }: Status): Map<string, number> {
  return new Map(Object.entries(sumByAsset(overpaid.filter(({ rule }) => rule === null))));
}

export function repaidBetween(before: Status, after: Status): Amounts {
  const left = owedIn(after);
  const parts = [...owedIn(before)].map(([asset, amount]) => [asset, amount - (left.get(asset) ?? 0)] as const);
  return Object.fromEntries(parts.filter(([, amount]) => amount > 0));
}
