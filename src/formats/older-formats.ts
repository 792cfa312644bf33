// What is needed only to read data that formats 1 to 3 wrote. A migration rewrites no user's row and no ledger entry, so
// such data can be met at any time.
//
// A few cases are a single branch of a decoder or a rule, and stay there. Each has a comment that names the format:
// - effects.ts: an outbox row of format 1 ends before the catalog's version and the postings.
// - receipt-codec.ts: a receipt lacks the bit `sinceFormat4`.
// - member-codec.ts: an instant stands for "has receipt rows".
// - rules/revokes/paid-days.ts: an entry of format 1 names no version of the rules, and its excuse names no days.
// - rules/revokes/ledger-summary.ts: of dropped entries, format 1 kept only the sum, and format 3 kept no credits.

import { hashOfAmounts } from '../plumbing/hash.js';
import type { Receipt } from './stored-member.js';

/** The checksum of a row that was last written before format 4. It covers the balances alone. */
export function checksumBeforeFormat4(balances: ReadonlyMap<string, number>): number {
  return hashOfAmounts(balances);
}

/**
 * Since format 4, the key of a grant or a spend is kept for good. Earlier formats let every key expire, and did not note
 * which were for money. This picks those that can be: a grant and a spend have an entry, and name no day.
 */
export function mayBeForMoney({ predatesFormat4, day, entry }: Receipt): boolean {
  return predatesFormat4 && day === null && entry !== null;
}
