// Sums that stand for ledger entries which are gone.
import type { Account } from '../formats/account.js';
import { encodeAccount } from '../formats/account-codec.js';
import { checksumOf } from '../formats/checksum.js';
import { addAmounts } from '../plumbing/collections.js';
import type { Change } from '../rules/results.js';
import { LedgerSummary } from '../rules/revokes/ledger-summary.js';
import { type CarriedRow, writeCarried } from '../sql/carried.js';
import type { Transaction } from '../sql/database.js';
import { writeMembers } from '../sql/members.js';
import type { LoadedAccount } from './accounts.js';
import { presentMonthOf } from './changes.js';

export function addChanges(sums: Map<string, number>, changes: readonly Change[]): Map<string, number> {
  return addAmounts(
    sums,
    changes.map(({ asset, amount }) => [asset, amount]),
  );
}

export function carriedRowOf(
  { source, slot }: Pick<LoadedAccount, 'source' | 'slot'>,
  { carried, carriedAtMs, member }: Account,
  summary = LedgerSummary.unknownUntil(carriedAtMs),
): CarriedRow {
  return { source, slot, atMs: carriedAtMs, sums: carried, opened: member.opened, summary };
}

/** The rows must be locked. Nothing that reads show changes, so their version stays, and Redis need not hear of it. */
export function storeCarried(
  tx: Transaction,
  changed: readonly { row: LoadedAccount; account: Account; summary: LedgerSummary }[],
): void {
  writeMembers(
    tx,
    changed.map(({ row, account }) => ({
      ...row,
      state: encodeAccount(account).state,
      present: presentMonthOf(account.member.timeline),
      checksum: checksumOf(account.member, account.receipts),
    })),
  );
  writeCarried(
    tx,
    changed.map(({ row, account, summary }) => carriedRowOf(row, account, summary)),
    'replace',
  );
}
