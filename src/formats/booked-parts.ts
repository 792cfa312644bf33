// The days on which the books have an entry. An entry stores its day, except one from before migration 5.

import { addAmounts, groupBy } from '../plumbing/collections.js';
import type { EntryDetails } from '../rules/entry-details.js';
import type { EntryKind } from '../rules/entry-kinds.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Change } from '../rules/results.js';
import { type EpochDay, earlier, plus } from '../time/days.js';
import { localDay } from '../time/zones.js';

interface BookedEntry {
  atMs: number;
  kind: EntryKind;
  changes: Change[];
  details: EntryDetails | null;
  bookedDay: EpochDay | null;
}

/** Those of an entry's changes that the books have on one day. */
export interface BookedPart {
  day: EpochDay;
  changes: Change[];
}

/** By the clock that the program had at that instant. */
function dayOfWrite(rules: Rules, atMs: number): EpochDay {
  const { timeZone, dayStartMs } = rules.clockChanges.find((change) => change.atMs > atMs)?.before ?? rules;
  return localDay(atMs, timeZone, dayStartMs).day;
}

/**
 * An entry as it was posted, by rising day. There are several parts only for an `expire` entry from before migration 5,
 * which can hold several last days. `owner` are the rules of the program that owns the wallet.
 */
export function bookedPartsOf({ atMs, kind, changes, details, bookedDay }: BookedEntry, owner: Rules): BookedPart[] {
  if (bookedDay !== null) return [{ day: bookedDay, changes }];
  const writtenOn = dayOfWrite(owner, atMs);
  if (kind !== 'expire' || !details?.expired) return [{ day: writtenOn, changes }];
  return [...groupBy(details.expired, ({ lastDay }) => earlier(plus(lastDay, 1), writtenOn))].map(([day, lots]) => {
    const sums = addAmounts(
      new Map(),
      lots.map(({ asset, amount }) => [asset, -amount]),
    );
    return {
      day,
      changes: changes.flatMap(({ asset }) => (sums.has(asset) ? { asset, amount: sums.get(asset) as number } : [])),
    };
  });
}
