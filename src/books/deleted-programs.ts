// A deleted program's entries go with it, but what it moved in another program's wallet stays in that one's books. So that
// the owner's entries still add up to its report, they have one `carried_forward` for each such day.

import type { Posting } from '../formats/postings.js';
import { groupBy } from '../plumbing/collections.js';
import type { Source } from '../rules/program/source.js';
import type { LedgerEntry } from '../rules/results.js';
import type { Queries } from '../sql/database.js';
import { readNames } from '../sql/names.js';
import type { Catalog } from '../store/catalog.js';
import { type EpochDay, formatDay } from '../time/days.js';
import { endOfDayMs } from '../time/zones.js';

interface Sum {
  user: null;
  program: string;
  bookedOn: string;
  entry: LedgerEntry;
}

/** `notes` are the owner's of that day. Gives each sum with its program's number, lowest first. */
export async function sumsOfDeleted(
  queries: Queries,
  { settings }: Catalog,
  { rules }: Source,
  day: EpochDay,
  notes: readonly Posting[],
): Promise<[number, Sum][]> {
  const moved = notes.filter(({ movement }) => movement === 'deletedCredit' || movement === 'deletedDebit');
  if (moved.length === 0) return [];
  const names = await readNames(queries);
  const at = new Date(endOfDayMs(day, rules.timeZone, rules.dayStartMs) - 1).toISOString();
  return [...groupBy(moved, ({ rule }) => Number(rule))]
    .sort(([a], [b]) => a - b)
    .map(([id, some]) => {
      const changes = some.map(({ asset, movement, amount }) => ({
        asset,
        amount: movement === 'deletedCredit' ? amount : -amount,
      }));
      const entry: LedgerEntry = { id: `${settings.installation}_${id}_${day}`, at, kind: 'carried_forward', changes };
      const program = names.find((name) => name.id === id)?.deletion?.name ?? '';
      return [id, { user: null, program, bookedOn: formatDay(day), entry }];
    });
}
