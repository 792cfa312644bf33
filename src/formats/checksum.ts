// A user's row has a checksum beside their account. If the account is damaged, a repair makes it again from the ledger, and
// the checksum tells whether that gave the same. Both functions are part of the stored format.

import { hashOf } from '../plumbing/hash.js';
import type { Member } from '../rules/member/member.js';
import { mayBeForMoney, type Receipt } from './stored-member.js';

/** The same for equal amounts, in whatever order they came. Before format 4, a row's checksum was this of its balances. */
export function checksumOfAmounts(amounts: ReadonlyMap<string | number, number>): number {
  let checksum = 0;
  amounts.forEach((amount, name) => {
    checksum ^= hashOf(`${amount} ${name}`);
  });
  return checksum;
}

function mixed(checksum: number, value: number): number {
  const product = Math.imul(checksum ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Of all that a member has beside their days, which have plain columns, and of whether their row holds keys for money. */
export function checksumOf(member: Member, receipts: readonly Receipt[]): number {
  const { balances, overpaid, debts, makeUps, wins, progress, timeZone, goal, lots } = member;
  let checksum = mixed(receipts.some(mayBeForMoney) ? 2 : 1, checksumOfAmounts(balances));
  // Most members have none of these.
  if (overpaid.size + debts.size + makeUps.size + wins.size + progress.size > 0)
    for (const amounts of [overpaid, debts, makeUps, wins, progress])
      checksum = mixed(checksum, checksumOfAmounts(amounts));
  checksum = mixed(mixed(checksum, timeZone === null ? 0 : hashOf(timeZone)), goal ?? 0);
  for (const { asset, amount, lastDay } of lots)
    checksum = mixed(mixed(mixed(checksum, hashOf(asset)), amount), lastDay);
  return checksum;
}
