// When ledger entries are deleted, their sums are carried forward, so that the ledger still adds up to the balances. The
// sums are stored twice, in the member's row and in a table of their own, so that a repair can restore either.

import { checksumOf } from '../formats/checksum.js';
import { encodeMember } from '../formats/member-codec.js';
import type { Slot } from '../formats/slots.js';
import type { StoredMember } from '../formats/stored-member.js';
import { addAmounts } from '../plumbing/collections.js';
import type { Change } from '../rules/results.js';
import { LedgerSummary } from '../rules/revokes/ledger-summary.js';
import { type CarriedRow, readCarried, writeCarried } from '../sql/carried.js';
import type { Transaction } from '../sql/database.js';
import { scanLedgers } from '../sql/ledger.js';
import { writeMembers } from '../sql/members.js';
import { presentMonthOf } from './changes.js';
import type { LoadedMember } from './members.js';

export function addChanges(sums: Map<string, number>, changes: readonly Change[]): Map<string, number> {
  return addAmounts(
    sums,
    changes.map(({ asset, amount }) => [asset, amount]),
  );
}

/** What one user's entries in a program add up to, with those that were dropped by age. */
export async function sumOfLedger(tx: Transaction, source: number, slot: Slot): Promise<Map<string, number>> {
  const sums = new Map((await readCarried(tx, source, [slot])).get(slot)?.sums);
  for await (const page of scanLedgers(tx, source, { slots: [slot, slot] }))
    for (const { changes } of page) addChanges(sums, changes);
  return sums;
}

export function carriedRowOf(
  { source, slot }: Pick<LoadedMember, 'source' | 'slot'>,
  { carried, carriedAtMs, member }: StoredMember,
  summary = LedgerSummary.unknownUntil(carriedAtMs),
): CarriedRow {
  return { source, slot, atMs: carriedAtMs, sums: carried, opened: member.opened, summary };
}

/** The rows must be locked. No read shows the carried sums, so the rows keep their version and Redis is not told. */
export function storeCarried(
  tx: Transaction,
  changed: readonly { row: LoadedMember; stored: StoredMember; summary: LedgerSummary }[],
): void {
  writeMembers(
    tx,
    changed.map(({ row, stored }) => ({
      ...row,
      state: encodeMember(stored).state,
      present: presentMonthOf(stored.member.timeline),
      checksum: checksumOf(stored.member, stored.receipts),
    })),
  );
  writeCarried(
    tx,
    changed.map(({ row, stored, summary }) => carriedRowOf(row, stored, summary)),
    'replace',
  );
}
