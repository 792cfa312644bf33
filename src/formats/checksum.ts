// A member's row has a checksum beside their encoded state. If that state is damaged, a repair rebuilds it from the ledger,
// and the checksum tells whether the result is what was lost. How it is computed is part of the stored format.

import { hashOf, hashOfAmounts } from '../plumbing/hash.js';
import type { HeldScore, Member } from '../rules/member/member.js';
import { mayBeForMoney } from './older-formats.js';
import type { Receipt } from './stored-member.js';

function mixed(checksum: number, value: number): number {
  const product = Math.imul(checksum ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** The same in any order. `mixed` reads 32 bits of a number, and a score can have more. */
function hashOfScores(scores: readonly HeldScore[]): number {
  let hash = 0;
  for (const { board, period, score } of scores)
    hash ^= mixed(mixed(mixed(mixed(1, board), period), score), Math.floor(score / 2 ** 32));
  return hash;
}

/**
 * It leaves out the member's days, which are also stored in plain columns. It covers whether the row holds old keys for
 * money, because a repair cannot bring those back.
 */
export function checksumOf(member: Member, receipts: readonly Receipt[]): number {
  const { balances, overpaid, debts, makeUps, wins, progress, timeZone, goal, lots, sinceWin, tasks } = member;
  const { scores, sentProgress } = member;
  let checksum = mixed(receipts.some(mayBeForMoney) ? 2 : 1, hashOfAmounts(balances));
  // Most members have none of these.
  if (overpaid.size + debts.size + makeUps.size + wins.size + progress.size > 0)
    for (const amounts of [overpaid, debts, makeUps, wins, progress])
      checksum = mixed(checksum, hashOfAmounts(amounts));
  checksum = mixed(mixed(checksum, timeZone === null ? 0 : hashOf(timeZone)), goal ?? 0);
  for (const { asset, amount, lastDay } of lots)
    checksum = mixed(mixed(mixed(checksum, hashOf(asset)), amount), lastDay);
  if (sinceWin.size > 0) checksum = mixed(checksum, hashOfAmounts(sinceWin));
  if (tasks.size > 0)
    for (const [id, { round, until, done, paid }] of tasks)
      checksum ^= hashOf(`${id} ${round} ${until} ${done} ${paid}`);
  if (scores.length > 0) checksum = mixed(checksum, hashOfScores(scores));
  if (sentProgress.length > 0) checksum = sentProgress.reduce(mixed, checksum);
  return checksum;
}
