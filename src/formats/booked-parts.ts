// The days on which the books have an entry. That is one day, which the entry stores, except in a repair that gives back
// lots and in entries from before migration 5.

import { addAmounts, groupBy } from '../plumbing/collections.js';
import type { EntryDetails } from '../rules/entry-details.js';
import type { Clock } from '../rules/program/compiled.js';
import type { Change } from '../rules/results.js';
import { isShared } from '../rules/wallets/shared.js';
import { type DayRange, type EpochDay, earlier, later, plus, utcDayOf } from '../time/days.js';
import { endOfDayMs } from '../time/zones.js';
import { without } from './postings.js';

interface BookedEntry {
  changes: readonly Change[];
  details: EntryDetails | null;
}

/** The days on which an entry's write was booked. Before migration 5, a program booked its freezes by its own clock. */
export interface WriteDays {
  ofWallet: EpochDay;
  ofFreezes: EpochDay;
}

/** Those of an entry's changes that the books have on one day. */
export interface BookedPart {
  day: EpochDay;
  changes: Change[];
}

function partsOf(dated: readonly [EpochDay, Change][]): BookedPart[] {
  return [...groupBy(dated, ([day]) => day)].map(([day, some]) => ({ day, changes: some.map(([, change]) => change) }));
}

/** An `expire` entry from before migration 5 can hold several last days. */
export function partsOfOldExpiry(expired: NonNullable<EntryDetails['expired']>, writtenOn: EpochDay): BookedPart[] {
  return [...groupBy(expired, ({ lastDay }) => earlier(plus(lastDay, 1), writtenOn))].map(([day, lots]) => {
    const sums = addAmounts(
      new Map<string, number>(),
      lots.map(({ asset, amount }) => [asset, -amount]),
    );
    return { day, changes: [...sums].map(([asset, amount]) => ({ asset, amount })) };
  });
}

/** Any other entry, as it was posted. No two parts have the same day. */
export function partsOfEntry({ changes, details }: BookedEntry, { ofWallet, ofFreezes }: WriteDays): BookedPart[] {
  const restored = details?.restored ?? [];
  if (changes.length === 0 || (restored.length === 0 && ofWallet === ofFreezes))
    return [{ day: ofWallet, changes: [...changes] }];
  const rest = without(
    changes,
    restored.map(({ asset, amount }) => [asset, amount]),
  );
  return partsOf([
    ...restored.map(({ asset, amount, lastDay }): [EpochDay, Change] => [plus(lastDay, 1), { asset, amount }]),
    ...rest.map((change): [EpochDay, Change] => [isShared(change.asset) ? ofWallet : ofFreezes, change]),
  ]);
}

/**
 * The days under which the entries of a booked day are filed, unless a note in the books says otherwise: the UTC days that
 * it overlaps by this clock or, with null, by any clock. An expiry is filed under the booked day itself.
 */
export function filedDaysOf(day: EpochDay, clock: Clock | null): DayRange {
  if (!clock) return { from: plus(day, -1), to: plus(day, 2) };
  const endOf = (one: EpochDay): number => endOfDayMs(one, clock.timeZone, clock.dayStartMs);
  return { from: earlier(day, utcDayOf(endOf(plus(day, -1)))), to: later(day, utcDayOf(endOf(day) - 1)) };
}
