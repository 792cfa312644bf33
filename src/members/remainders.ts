// Reads what is left to reverse of some of a user's entries.

import { Memos, undoneMemoName } from '../rules/memos.js';
import { type Remainder, remainderOf } from '../rules/reversals/remainder.js';
import { isReversible } from '../rules/reversals/reversible.js';
import type { EntryRow } from '../sql/ledger.js';
import { readMembers } from '../sql/members.js';
import { readMemos } from '../sql/memos.js';
import { forUser } from '../sql/partitions.js';
import { loaded } from '../store/members.js';
import type { Store } from '../store/store.js';
import { findNamedEntry } from './reversibles.js';

/** In the order given, without the entries that this user cannot reverse in this program. */
export async function readRemainders(
  { reads, catalogs }: Store,
  { program, user, entries }: { program: string; user: string; entries: readonly string[] },
): Promise<Remainder[]> {
  const source = (await catalogs.source(program, 'program')).id;
  return forUser(reads, user).snapshot(async (tx) => {
    const [row] = (await readMembers(tx, source, [user])).map(loaded);
    if (!row) return [];
    const memos = new Memos(await readMemos(tx, source, row.slot, ['guests']));
    const found = new Map<string, EntryRow>();
    for (const id of new Set(entries)) {
      const entry = await findNamedEntry(tx, catalogs.current, row, memos.get('guests') ?? [], { entry: id });
      if (entry && isReversible(entry)) found.set(id, entry);
    }
    memos.add(await readMemos(tx, source, row.slot, [...found.values()].map(undoneMemoName)));
    return [...found].map(([id, entry]) => remainderOf(id, entry, memos));
  });
}
