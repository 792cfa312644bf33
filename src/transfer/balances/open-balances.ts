// Opens balances, whether they come from a file or over HTTP.
import { partlyWritten } from '../../plumbing/errors.js';
import type { WriteResult } from '../../rules/results.js';
import type { OpeningPart } from '../../rules/wallets/balance-commands.js';

export interface Balance {
  user: string;
  asset: string;
  /** Soonest first. A balance of 0 has none, and needs no entry. */
  parts: OpeningPart[];
}

/** Makes the write that opens one balance. */
export type OpenBalance = (balance: Balance) => Promise<WriteResult>;

export interface OpenedPage {
  added: number;
  erased: number;
  /** The balances that would pass a user's limits, by their index in the page. */
  refused: { index: number; reason: string }[];
  /** Those that are 0, or had been opened. */
  unchanged: Balance[];
}

export async function openPage(open: OpenBalance, page: Balance[]): Promise<OpenedPage> {
  const writes = page.map((balance) => (balance.parts.length > 0 ? open(balance) : null));
  const results = await Promise.all(writes).catch((error) => Promise.reject(partlyWritten(error)));
  const opened: OpenedPage = { added: 0, erased: 0, refused: [], unchanged: [] };
  for (const [index, result] of results.entries()) {
    if (result?.outcome === 'recorded') opened.added++;
    else if (result?.reason === 'erased') opened.erased++;
    else if (result?.outcome === 'refused') opened.refused.push({ index, reason: String(result.reason) });
    else opened.unchanged.push(page[index] as Balance);
  }
  return opened;
}
