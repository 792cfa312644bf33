// Format 1 kept no books. After a migration, they are filled in from the entries that it wrote.

import type { Postings } from '../formats/postings.js';
import type { StoredMember } from '../formats/stored-member.js';
import { bookedDayAt, type Source } from '../rules/program/source.js';
import type { Transaction } from '../sql/database.js';
import { type EntryRow, scanLedgers } from '../sql/ledger.js';
import { readMembers } from '../sql/members.js';
import { isRunningFor, lockSweep, readSweeps, writeSweep } from '../sql/sweeps.js';
import { Changes } from './changes.js';
import { type LoadedMember, readableMembers } from './members.js';
import type { SweepType } from './sweeps.js';

/** Of entries that were dropped, only the sum is known. It counts as issued on the day of the last of them. */
function postFormat1(
  postings: Postings,
  source: Source,
  members: readonly StoredMember[],
  entries: readonly EntryRow[],
): void {
  for (const { carried, carriedAtMs } of members)
    if (carriedAtMs) postings.addBalances(source.id, bookedDayAt(source, carriedAtMs), 'issued', carried);
  for (const entry of entries) if (entry.writtenMs === null) postings.addEntry(entry, bookedDayAt(source, entry.atMs));
}

/** No entry may be dropped while this runs, so all that has been carried forward is format 1's. */
export const fillBooks: SweepType = {
  async step(store, tx, { source, users, slots }) {
    const changes = new Changes(store.catalogs.current, store.nowMs());
    const { postings } = changes.effects;
    const members = readableMembers(await readMembers(tx, source.id, users)).map(({ stored }) => stored);
    postFormat1(postings, source, members, []);
    for await (const page of scanLedgers(tx, source.id, { slots })) postFormat1(postings, source, [], page);
    await changes.writeTo(tx);
    store.sync.noteWrite();
  },
};

/** Call it before a member is erased. It posts their entries now if the sweep has not reached them yet. */
export async function fillBooksFor(
  tx: Transaction,
  postings: Postings,
  source: Source,
  { slot, stored }: LoadedMember,
  entries: readonly EntryRow[],
): Promise<void> {
  const isOpen = isRunningFor(await readSweeps(tx), 'fill_books', source.id);
  const sweep = isOpen ? await lockSweep(tx, 'fill_books', source.id) : undefined;
  if (!sweep || sweep.nextSlot === null || slot < sweep.nextSlot) return;
  postFormat1(postings, source, [stored], entries);
  // Writing the sweep's row, unchanged, makes a step fail and run again if its snapshot still has this member.
  writeSweep(tx, sweep);
}
