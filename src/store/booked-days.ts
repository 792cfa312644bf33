// Tells on which days the books have an entry. For one from before migration 5, that follows from the clock that its
// program had when it was posted.

import { type BookedPart, partsOfEntry, partsOfOldExpiry } from '../formats/booked-parts.js';
import { getOrAdd } from '../plumbing/collections.js';
import { type Clock, compileRules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import type { Queries } from '../sql/database.js';
import type { EntryRow } from '../sql/ledger.js';
import { readVersionClocks, type VersionClock } from '../sql/names.js';
import type { EpochDay } from '../time/days.js';
import { dayAt } from '../time/zones.js';
import { type Catalog, ownerOf } from './catalog.js';

/** A change of the catalog makes new sources, so these are never out of date. */
const knownVersions = new WeakMap<Source, VersionClock[]>();

/** The clocks that a program had before migration 5. */
export class OldClocks {
  readonly #catalog: Catalog;
  readonly #source: Source;
  readonly #versions: VersionClock[];
  readonly #clocks = new Map<string, Clock>();

  private constructor(catalog: Catalog, source: Source, versions: VersionClock[]) {
    this.#catalog = catalog;
    this.#source = source;
    this.#versions = versions;
  }

  static async of(queries: Queries, catalog: Catalog, source: Source): Promise<OldClocks> {
    const versions = knownVersions.get(source) ?? (await readVersionClocks(queries, source.id));
    knownVersions.set(source, versions);
    return new OldClocks(catalog, source, versions);
  }

  /** By the version that was in force then. */
  dayAt(atMs: number): EpochDay {
    return this.#dayBy((version) => version.savedMs <= atMs, atMs);
  }

  /** By the entry's own version. Format 1 named none: its books were filled in by the last rules that it had saved. */
  dayOf({ atMs, rulesVersion }: EntryRow): EpochDay {
    return this.#dayBy(({ version, isOfFormat1 }) => (rulesVersion ? version === rulesVersion : isOfFormat1), atMs);
  }

  #dayBy(fits: (version: VersionClock) => boolean, atMs: number): EpochDay {
    const index = Math.max(0, this.#versions.findLastIndex(fits));
    const upgrade = this.#catalog.settings.migration5;
    // A change of the clock that no new version made is a change of the database's zone.
    const untilMs = Math.min(this.#versions[index + 1]?.savedMs ?? Infinity, upgrade.atMs);
    const change = this.#source.rules.clockChanges.find((one) => one.atMs > atMs && one.atMs < untilMs);
    const databaseZone = change?.before.timeZone ?? upgrade.timeZone;
    const { timeZone, dayStartMs } = getOrAdd(this.#clocks, `${index} ${databaseZone}`, () =>
      compileRules(this.#versions[index]?.clock ?? {}, databaseZone),
    );
    return dayAt(atMs, timeZone, dayStartMs);
  }
}

/** Gives the function that divides any of these entries of a program among its booked days. */
export async function bookedPartsIn(
  queries: Queries,
  catalog: Catalog,
  source: Source,
  entries: readonly EntryRow[],
): Promise<(entry: EntryRow) => BookedPart[]> {
  const hasOld = entries.some(({ bookedDay }) => bookedDay === null);
  const programs = hasOld ? new Set([source, ownerOf(catalog, source)]) : [];
  const [own, owner] = await Promise.all([...programs].map((program) => OldClocks.of(queries, catalog, program)));
  return (entry) => {
    const { bookedDay, kind, details, atMs } = entry;
    if (bookedDay !== null) return partsOfEntry(entry, { ofWallet: bookedDay, ofFreezes: bookedDay });
    const ownDay = (own as OldClocks).dayOf(entry);
    if (kind === 'expire' && details?.expired) return partsOfOldExpiry(details.expired, ownDay);
    return partsOfEntry(entry, { ofWallet: owner?.dayAt(atMs) ?? ownDay, ofFreezes: ownDay });
  };
}
