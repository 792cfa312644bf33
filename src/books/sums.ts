// Entries of the kind `carried_forward` that belong to no user. They stand for what the books have and the ledger has lost.

import { type Posting, signedAmount } from '../formats/postings.js';
import { addAmounts, groupBy } from '../plumbing/collections.js';
import type { Source } from '../rules/program/source.js';
import type { Change, LedgerEntry } from '../rules/results.js';
import { sumPostingsBefore } from '../sql/books.js';
import type { Queries } from '../sql/database.js';
import { readNames } from '../sql/names.js';
import type { Catalog } from '../store/catalog.js';
import { type EpochDay, formatDay, plus } from '../time/days.js';
import { endOfDayMs } from '../time/zones.js';
import { isInBooksOf } from './wallet-books.js';

interface Sum {
  user: null;
  program: string;
  bookedOn: string;
  entry: LedgerEntry;
}

function sumOn(
  { settings }: Catalog,
  { id, name, rules }: Pick<Source, 'id' | 'name' | 'rules'>,
  day: EpochDay,
  changes: Change[],
): Sum {
  const at = new Date(endOfDayMs(day, rules.timeZone, rules.dayStartMs) - 1).toISOString();
  const entry: LedgerEntry = { id: `${settings.installation}_${id}_${day}`, at, kind: 'carried_forward', changes };
  return { user: null, program: name, bookedOn: formatDay(day), entry };
}

/** What a program's books have up to a day, beyond the amounts that are `listed`. `sources` are those that it lists. */
export async function sumOfUnlisted(
  queries: Queries,
  { catalog, program, sources }: { catalog: Catalog; program: Source; sources: readonly Source[] },
  day: EpochDay,
  listed: ReadonlyMap<string, number>,
): Promise<Sum | null> {
  const ids = sources.map(({ id }) => id);
  const rest = new Map([...listed].map(([asset, amount]) => [asset, -amount]));
  for (const posting of await sumPostingsBefore(queries, ids, plus(day, 1)))
    if (isInBooksOf(program, posting)) addAmounts(rest, [[posting.asset, signedAmount(posting)]]);
  const changes = [...rest].flatMap(([asset, amount]) => (amount === 0 ? [] : { asset, amount }));
  changes.sort((a, b) => (a.asset < b.asset ? -1 : 1));
  return changes.length > 0 ? sumOn(catalog, program, day, changes) : null;
}

/**
 * What deleted programs moved in a wallet on a day stays in its owner's books. `notes` are the owner's of that day. Gives
 * each sum with its program's number, lowest first.
 */
export async function sumsOfDeleted(
  queries: Queries,
  catalog: Catalog,
  { rules }: Source,
  day: EpochDay,
  notes: readonly Posting[],
): Promise<[number, Sum][]> {
  const moved = notes.filter(({ movement }) => movement === 'deletedCredit' || movement === 'deletedDebit');
  if (moved.length === 0) return [];
  const names = await readNames(queries);
  return [...groupBy(moved, ({ rule }) => Number(rule))]
    .sort(([a], [b]) => a - b)
    .map(([id, some]) => {
      const changes = some.map(({ asset, movement, amount }) => ({
        asset,
        amount: movement === 'deletedCredit' ? amount : -amount,
      }));
      const name = names.find((one) => one.id === id)?.deletion?.name ?? '';
      return [id, sumOn(catalog, { id, name, rules }, day, changes)];
    });
}
