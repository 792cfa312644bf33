// What stays of an erased user's ledger entries.

import type { BookedPart } from '../formats/booked-parts.js';
import { chunksOf } from '../plumbing/collections.js';
import { type EntryDetails, shownDraw, withheldIn } from '../rules/entry-details.js';
import type { Source } from '../rules/program/source.js';
import type { Transaction } from '../sql/database.js';
import { type ErasedEntry, insertErasedEntries } from '../sql/erased-entries.js';
import type { EntryRow } from '../sql/ledger.js';
import { utcDayOf } from '../time/days.js';
import { bookedPartsIn } from './booked-days.js';
import type { Catalog } from './catalog.js';

const ENTRIES_PER_INSERT = 2000;

/** What a `LedgerEntry` shows and the books post. A detail that is not named here does not outlive its user. */
const KEPT_DETAILS: readonly string[] = [
  'range',
  'goal',
  'place',
  'task',
  'undoneTask',
  'sale',
  'charged',
  'reverses',
  'repaid',
  'restored',
  'usedFreezes',
  'brought',
  'mergedOut',
] satisfies (keyof EntryDetails)[];

function keptOf(details: EntryDetails): EntryDetails | null {
  const kept: EntryDetails = Object.fromEntries(
    Object.entries(details).filter(([name]) => KEPT_DETAILS.includes(name)),
  );
  const adjustments = withheldIn(details).map(({ rule, asset, amount }) => ({ rule, asset, withheld: amount }));
  if (adjustments.length > 0) kept.adjustments = adjustments;
  // What the draws withheld is among those adjustments now, so here it counts as given.
  if (details.draws)
    kept.draws = details.draws.map(shownDraw).map(({ won, ...drawn }) => ({ ...drawn, gave: Object.entries(won) }));
  return Object.keys(kept).length > 0 ? kept : null;
}

/** An entry that cannot be read stays without changes, as after a repair. Of those in a damaged pack nothing is known. */
function withoutUser(entry: EntryRow, parts: readonly BookedPart[]): ErasedEntry[] {
  if (entry.isLost) return [];
  const details = entry.details && keptOf(entry.details);
  // Once an entry has a booked day, its id names any filed day but that of its time. An older id must stay as it was.
  const link = entry.bookedDay === null ? { ...entry.link, day: utcDayOf(entry.writtenMs ?? 0) } : entry.link;
  return parts.map(({ day, changes }) => ({
    ...entry,
    link,
    bookedDay: day,
    changes,
    details,
  }));
}

/** Stores entries of a program among the erased ones. The caller takes them out of the ledger. */
export async function keepWithoutUser(
  tx: Transaction,
  catalog: Catalog,
  source: Source,
  entries: readonly EntryRow[],
): Promise<void> {
  const partsOf = await bookedPartsIn(tx, catalog, source, entries);
  for (const some of chunksOf(entries, ENTRIES_PER_INSERT)) {
    insertErasedEntries(
      tx,
      some.flatMap((entry) => withoutUser(entry, partsOf(entry))),
    );
    await tx.sendAhead?.();
  }
}
