// Compacts the months that have closed, and packs the ledger. It can be killed anywhere: every step can be run again, and
// a month is recorded as archived only after the last step.

import type { z } from 'zod';
import { decodeCachedPart } from '../formats/member-codec.js';
import { wholeNumber } from '../input/fields.js';
import { writeExpiries } from '../members/expire.js';
import type { Writer } from '../members/writer.js';
import { limits } from '../plumbing/limits.js';
import type { OnProgress } from '../plumbing/progress.js';
import type { Member } from '../rules/member/member.js';
import { listUnmerged, type ShardName } from '../sql/bitmaps.js';
import { lockCounter, readCounters } from '../sql/counters.js';
import type { Database } from '../sql/database.js';
import { everyPartition } from '../sql/partitions.js';
import { deleteMinutesBefore } from '../sql/presence.js';
import { writeSettings } from '../sql/settings.js';
import { mergeShards } from '../store/fold-bitmaps.js';
import { makeUnions } from '../store/make-unions.js';
import type { Store } from '../store/store.js';
import { dropUnusedTrees } from '../store/stored-trees.js';
import type { Sweeps } from '../store/sweeps.js';
import {
  DAY_MS,
  type EpochDay,
  type EpochMonth,
  FIRST_DAY,
  firstDayOf,
  formatMonth,
  lastDayOf,
  MINUTE_MS,
  monthOf,
  plus,
  readMonth,
  utcDayOf,
} from '../time/days.js';
import { dayAt } from '../time/zones.js';
import { dropLeftovers } from './drop-leftovers.js';
import { packLedgers } from './pack-ledger.js';
import type { ArchiveResult } from './results.js';
import { trimErasedEntries, trimLedger } from './trim-ledger.js';

const DEFAULT_ARCHIVE_DAY = 8;
const MERGED_AT_ONCE = 64;

export const archiveSettings = {
  /** The day of the month on which the month before closes. Default 8. */
  archiveDay: wholeNumber(2, 28).optional(),
  /** Drops ledger entries older than this many days (at least 3), and carries their sum forward. Default: keep all. */
  ledgerDays: wholeNumber(limits.fewestLedgerDays, limits.counter).optional(),
  /** Drops rooms' history that is older than this many days. Default: keep all. */
  presenceDays: wholeNumber(1, limits.counter).optional(),
};
export interface ArchiveSettings extends z.input<z.ZodObject<typeof archiveSettings>> {}

/** Is told of each piece of work that is done, and throws if the work must stop. */
type Advance = (steps: number) => void;

export interface ArchiveParts {
  store: Store;
  writer: Writer;
  sweeps: Sweeps;
}

/** The latest month that has closed. */
export function closedMonth({ catalogs, nowMs }: Store, archiveDay = DEFAULT_ARCHIVE_DAY): EpochMonth {
  const today = dayAt(nowMs(), catalogs.current.settings.timeZone, 0);
  return plus(monthOf(today), today - firstDayOf(monthOf(today)) + 1 >= archiveDay ? -1 : -2);
}

export function archivedMonth({ catalogs }: Store): EpochMonth | null {
  return readMonth(catalogs.current.settings.archivedThrough ?? '');
}

/** Whether a member has written, or has a marked month, since a day. Redis keeps the records of those only. */
export function isActiveSince({ settled, timeline }: Member, day: EpochDay): boolean {
  return settled + 1 >= day || (timeline.months.at(-1)?.month ?? -1) >= monthOf(day);
}

/** Merges `recent` into `bits` in each shard of each day up to `through`. */
async function mergeBitmaps({ db, catalogs }: Store, through: EpochDay, advance: Advance): Promise<void> {
  for (const source of catalogs.current.sourcesById.keys()) {
    for (const kind of ['active', 'first'] as const) {
      let previous: ShardName | undefined;
      for (let from: EpochDay | undefined = FIRST_DAY; from !== undefined; ) {
        const shards = await listUnmerged(db, { source, kind }, { from, to: through }, MERGED_AT_ONCE);
        const unchanged = shards.map((shard) => ({ ...shard, slots: [] }));
        if (shards.length > 0)
          await db.transaction(async (tx) => mergeShards(tx, await lockCounter(tx, 'tick'), unchanged));
        advance(shards.length);
        // A damaged shard stays unmerged and is listed again. So if this page ends where the last did, go on to the next day.
        const last = shards.at(-1);
        const isStuck: boolean = last !== undefined && last.day === previous?.day && last.shard === previous.shard;
        from = last && plus(last.day, Number(isStuck));
        previous = last;
      }
    }
  }
}

async function dropTrees({ db, catalogs, nowMs }: Store, advance: Advance): Promise<void> {
  for (;;) {
    const { hasMore } = await db.transaction(async (tx) => {
      const [, { config }] = await Promise.all([lockCounter(tx, 'tick'), readCounters(tx)]);
      return dropUnusedTrees(tx, await catalogs.at(config, tx), nowMs());
    });
    if (!hasMore) return;
    advance(1);
  }
}

/** Does some work on each program's ledger in each of `parts`. The work yields counts of entries, which are added up. */
async function inEveryLedger(
  { db, catalogs }: Store,
  advance: Advance,
  work: (db: Database, source: number) => AsyncIterable<number>,
  parts = everyPartition(db),
): Promise<number> {
  let total = 0;
  for (const source of catalogs.current.written.keys()) {
    for (const part of parts) {
      for await (const entries of work(part, source)) {
        total += entries;
        advance(entries);
      }
    }
  }
  return total;
}

/** If `stopping` is aborted, it throws after the step that is under way. */
export async function archive(
  parts: ArchiveParts,
  options: ArchiveSettings & { onProgress?: OnProgress },
  stopping?: AbortSignal,
): Promise<ArchiveResult> {
  const { store, writer } = parts;
  const { catalogs, redis, sync } = store;
  await catalogs.latest();
  const month = closedMonth(store, options.archiveDay);
  let done = 0;
  const advance: Advance = (steps) => {
    stopping?.throwIfAborted();
    done += steps;
    options.onProgress?.(done, null);
  };

  const expiries = await writeExpiries(store, writer, true, advance);
  await sync.flush();
  await mergeBitmaps(store, lastDayOf(month), advance);
  await makeUnions(store, () => advance(1));
  const keptFrom = firstDayOf(plus(month, 1));
  const isKept = (source: number, record: Buffer): boolean =>
    catalogs.current.written.has(source) && isActiveSince(decodeCachedPart(record), keptFrom);
  const freedKeys = (await redis?.cache.prune(keptFrom, isKept, advance)) ?? 0;
  await dropLeftovers(store);
  await dropTrees(store, advance);
  // Dropping comes first, so that nothing is packed only to be dropped.
  const droppedEntries = await dropOld(parts, options, advance);
  const packedEntries = await packLedgers(store, advance);
  if (month > (archivedMonth(store) ?? -1))
    await catalogs.change((tx) => writeSettings(tx, { archivedThrough: formatMonth(month) }));
  return { through: formatMonth(month), freedKeys, expiries, droppedEntries, packedEntries };
}

/** Drops the ledger entries and minutes of presence that are older than is wanted, and gives the number of entries. */
export async function dropOld(
  { store, sweeps }: ArchiveParts,
  { ledgerDays, presenceDays }: ArchiveSettings,
  advance: Advance,
): Promise<number> {
  if (presenceDays !== undefined) {
    const end = Math.floor((store.nowMs() - presenceDays * DAY_MS) / MINUTE_MS);
    await deleteMinutesBefore(store.db, end, () => advance(1));
  }
  if (ledgerDays === undefined) return 0;
  // After an upgrade from format 1 the books are filled in from the ledger, which must be done before entries are dropped.
  await sweeps.finish('fill_books', () => advance(0));
  // An entry is filed under the UTC day of its write, so a whole day must be older than the limit.
  const through = plus(utcDayOf(store.nowMs()), -ledgerDays - 1);
  const ofUsers = await inEveryLedger(store, advance, (db, source) =>
    trimLedger(db, source, through, store.nowMs, store.catalogs.current.sourcesById.get(source)?.rules.boards ?? []),
  );
  const ofErased = await inEveryLedger(store, advance, (db, source) => trimErasedEntries(db, source, through), [
    store.db,
  ]);
  return ofUsers + ofErased;
}
