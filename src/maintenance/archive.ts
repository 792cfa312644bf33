// Every step can be run again, and the month is noted as archived only after the last.

import { decodeCachedPart } from '../formats/member-codec.js';
import type { Writer } from '../members/writer.js';
import type { Member } from '../rules/member/member.js';
import { listUnmerged, type ShardName } from '../sql/bitmaps.js';
import { lockCounter } from '../sql/counters.js';
import { deleteMinutesBefore } from '../sql/presence.js';
import { writeSettings } from '../sql/settings.js';
import { mergeShards } from '../store/fold-bitmaps.js';
import { makeUnions } from '../store/make-unions.js';
import type { Store } from '../store/store.js';
import type { Tasks } from '../store/tasks.js';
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
import type { ArchiveOptions, ArchiveResult } from './api.js';
import { dropLeftovers } from './drop-leftovers.js';
import { writeExpiries } from './expire.js';
import { packLedgers } from './pack-ledger.js';
import { trimLedgers } from './trim-ledger.js';

const DEFAULT_ARCHIVE_DAY = 8;
const MERGED_AT_ONCE = 64;

export interface ArchiveParts {
  store: Store;
  writer: Writer;
  tasks: Tasks;
}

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

/** Leaves each shard of each day up to `through` as one roaring bitmap. */
async function mergeBitmaps(
  { db, catalogs }: Store,
  through: EpochDay,
  onShards: (shards: number) => void,
): Promise<void> {
  for (const source of catalogs.current.sourcesById.keys()) {
    for (const kind of ['active', 'first'] as const) {
      let previous: ShardName | undefined;
      for (let from: EpochDay | undefined = FIRST_DAY; from !== undefined; ) {
        const shards = await listUnmerged(db, { source, kind }, { from, to: through }, MERGED_AT_ONCE);
        const unchanged = shards.map((shard) => ({ ...shard, slots: [] }));
        if (shards.length > 0)
          await db.transaction(async (tx) => mergeShards(tx, await lockCounter(tx, 'tick'), unchanged));
        onShards(shards.length);
        // A damaged shard stays unmerged, so a page that ends where the last one did moves on.
        const last = shards.at(-1);
        const isStuck: boolean = last !== undefined && last.day === previous?.day && last.shard === previous.shard;
        from = last && plus(last.day, Number(isStuck));
        previous = last;
      }
    }
  }
}

/** Between steps it stops, by throwing, if `stopping` is aborted. */
export async function archive(
  parts: ArchiveParts,
  options: ArchiveOptions,
  stopping?: AbortSignal,
): Promise<ArchiveResult> {
  const { store, writer } = parts;
  const { catalogs, redis, sync } = store;
  await catalogs.latest();
  const month = closedMonth(store, options.archiveDay);
  let done = 0;
  const advance = (steps: number): void => {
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
  // Dropping comes first, so that nothing is packed only to be dropped.
  const droppedEntries = await dropOld(parts, options, advance);
  const packedEntries = await packLedgers(store, month, advance);
  if (month > (archivedMonth(store) ?? -1))
    await catalogs.change((tx) => writeSettings(tx, { archivedThrough: formatMonth(month) }));
  return { through: formatMonth(month), freedKeys, expiries, droppedEntries, packedEntries };
}

/** Drops the ledger entries and minutes of presence that are older than is wanted, and gives the number of entries. */
export async function dropOld(
  { store, tasks }: ArchiveParts,
  { ledgerDays, presenceDays }: ArchiveOptions,
  advance: (steps: number) => void,
): Promise<number> {
  if (presenceDays !== undefined) {
    const end = Math.floor((store.nowMs() - presenceDays * DAY_MS) / MINUTE_MS);
    await deleteMinutesBefore(store.db, end, () => advance(1));
  }
  if (ledgerDays === undefined) return 0;
  // The books of a format 1 database are filled in from the very entries that are about to go.
  await tasks.finish('fill_books', () => advance(0));
  // An entry is filed under the UTC day of its write, so a whole day must be older than the limit.
  return trimLedgers(store, plus(utcDayOf(store.nowMs()), -ledgerDays - 1), advance);
}
