// Amounts as operators type them: "10 points, 1 freezes", and in a prize also "1-10 points".
import type { PrizeAmounts } from '../../../src/index.js';

export function amountsText(amounts: PrizeAmounts = {}): string {
  return Object.entries(amounts)
    .map(([asset, amount]) => `${[amount].flat().join('-')} ${asset}`)
    .join(', ');
}

/** Null unless every part is an amount with an asset, and no asset is named twice. */
export function parseAmounts(text: string, takesRanges: boolean): PrizeAmounts | null {
  const amounts = new Map<string, PrizeAmounts[string]>();
  for (const part of text.split(/[,，、]/).filter((item) => item.trim())) {
    const [, low, high, asset] = /^(?:(\d+)\s*[-–~]\s*)?([1-9]\d*)\s+(\S+)$/.exec(part.trim()) ?? [];
    if (!high || !asset || amounts.has(asset) || (low && (!takesRanges || +low > +high))) return null;
    amounts.set(asset, low ? [+low, +high] : +high);
  }
  return Object.fromEntries(amounts);
}
