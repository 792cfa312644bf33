// What a merge must read so that the guest's tasks count for the account, and their entries can be reversed through it.

import { entriesAmong, inLedgerOf, ownEntries } from '../members/reversibles.js';
import { isDamage } from '../plumbing/errors.js';
import type { BroughtEntries } from '../rules/memos.js';
import type { Source } from '../rules/program/source.js';
import { isReversible, type MergedMemos } from '../rules/reversals/reversible.js';
import type { EntryRow } from '../sql/ledger.js';
import { readAllMemos } from '../sql/memos.js';
import { earlier } from '../time/days.js';
import type { Party } from './party.js';

function reversibleAmong({ context, slot }: Party, source: Source, held: BroughtEntries): Promise<EntryRow[]> {
  return inLedgerOf(context.tx, held.slot !== slot, async (queries) => {
    const found: EntryRow[] = [];
    for await (const entry of entriesAmong(queries, source.id, held)) if (isReversible(entry)) found.push(entry);
    return found;
  });
}

/** Whether the guest could still reverse anything. A merge that drops their balances must end that too. */
export async function canReverseAny(guest: Party, source: Source): Promise<boolean> {
  const { tx } = guest.context;
  if (!(await readAllMemos(tx, source.id, guest.slot)).isEmpty) return true;
  try {
    for await (const entry of entriesAmong(tx, source.id, ownEntries(guest.rowIn(source))))
      if (isReversible(entry)) return true;
    return false;
  } catch (error) {
    // Dropping needs nothing from the ledger, so a damaged entry must not stop it.
    if (isDamage(error)) return true;
    throw error;
  }
}

export async function readMergedMemos(guest: Party, account: Party, source: Source): Promise<MergedMemos> {
  const [theirs, own] = [
    await readAllMemos(guest.context.tx, source.id, guest.slot),
    await readAllMemos(account.context.tx, source.id, account.slot),
  ];
  const written = ownEntries(guest.rowIn(source));
  const entries = await reversibleAmong(guest, source, written);
  const oldest = entries.at(-1);
  const ofGuests: EntryRow[][] = [];
  for (const held of (theirs.get('guests') ?? []).toReversed())
    ofGuests.push(await reversibleAmong(guest, source, held));
  const displaced = [own, theirs].flatMap((memos) => memos.get('displaced') ?? []);
  return {
    own,
    guest: theirs,
    guestEntries: [...entries, ...ofGuests.flat()],
    brought: oldest ? { ...written, after: oldest.link.version - 1 } : null,
    displaced: displaced.length > 0 ? displaced.reduce(earlier) : undefined,
  };
}
