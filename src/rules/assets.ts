import type { Amounts } from '../input/fields.js';

/** The one asset that the rules themselves use: it covers a missed day. It never expires, and no wallet shares it. */
export const FREEZES = 'freezes';

/** 0 if the asset is not named. An asset can be called `constructor`, so what every object inherits must not count. */
export function amountOf(amounts: Amounts, asset: string): number {
  return Object.hasOwn(amounts, asset) ? (amounts[asset] ?? 0) : 0;
}
