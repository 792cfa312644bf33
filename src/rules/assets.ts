import type { Amounts } from '../input/fields.js';

/** The one asset that the rules themselves use: it covers a missed day. It never expires, and no wallet shares it. */
export const FREEZES = 'freezes';

/** 0 if the asset is not named. An asset can be called `constructor`, so what every object inherits must not count. */
export function amountOf(amounts: Amounts, asset: string): number {
  return Object.hasOwn(amounts, asset) ? (amounts[asset] ?? 0) : 0;
}

/** In the order of the assets' names. */
export function sortedAmounts(amounts: Amounts): [string, number][] {
  return Object.entries(amounts).sort(([a], [b]) => (a < b ? -1 : 1));
}

export function multiplied(amounts: Amounts, factor: number): Amounts {
  return factor === 0
    ? {}
    : Object.fromEntries(Object.entries(amounts).map(([asset, amount]) => [asset, amount * factor]));
}

/** Whether a cost needs more of any asset than the user has agreed to. */
export function isAbove(cost: Amounts, maxCost: Amounts): boolean {
  return Object.entries(cost).some(([asset, amount]) => amount > amountOf(maxCost, asset));
}
