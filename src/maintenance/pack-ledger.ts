// Packs each day's entries, and merges the packs of single days. The rows that are left say what remains to be packed.
// Merging goes by the days since the last run that came to its end, so a run that is killed is simply repeated.
import { setTimeout as sleep } from 'node:timers/promises';
import { FIRST_SLOT, LAST_SLOT, type Slot, slotAfter } from '../formats/slots.js';
import { RefusedRow } from '../plumbing/errors.js';
import { readCounters } from '../sql/counters.js';
import type { Database, Transaction } from '../sql/database.js';
import { listNeighbors, mergePacks } from '../sql/ledger-merging.js';
import { endOfStep, nextUnpackedSlot, packRows, unpackedRanges } from '../sql/ledger-packing.js';
import {
  BLOCK_SLOTS,
  blockEndAfter,
  lastSlotOfBlock,
  packedMonthBefore,
  packedMonthFrom,
} from '../sql/ledger-packs.js';
import { nextUnpackedDay } from '../sql/ledger-scan.js';
import { readPackedThrough, writePackedThrough } from '../sql/packing-progress.js';
import { readPacksEnd, writeFirstPacksEnd } from '../sql/packs-end.js';
import { everyPartition } from '../sql/partitions.js';
import type { Store } from '../store/store.js';
import {
  type DayRange,
  type EpochDay,
  type EpochMonth,
  earlier,
  FIRST_DAY,
  LAST_DAY,
  lastDayOf,
  later,
  monthOf,
  NO_END,
  plus,
  readMonth,
  utcDayOf,
} from '../time/days.js';

/** The pause between transactions. On SQLite, other calls and other processes can write only then. */
const PAUSE_MS = 3;
/**
 * A block is merged once in this many days, so a reader opens at most this many packs for a user's month. Each merge
 * writes the block's month anew. The blocks take turns, which evens out the load and the space that waits for reuse.
 */
const MERGE_DAYS = 4;

/** The last day that is due to be packed. Yesterday stays in rows, for retries and for the books that are read each morning. */
export function lastDayToPack(nowMs: number): EpochDay {
  return plus(utcDayOf(nowMs), -2);
}

async function step<Result>(db: Database, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  // Reading the counters throws if a newer Daybit has migrated the database.
  const attempt = () => db.transaction((tx) => Promise.all([readCounters(tx), work(tx)]));
  // Another packer can give a new pack the same key at the same moment. A second attempt sees that key.
  const [, result] = await attempt().catch((error) =>
    error instanceof RefusedRow ? attempt() : Promise.reject(error),
  );
  await sleep(PAUSE_MS);
  return result;
}

/** The ranges of slots that have rows under the first of some days, each small enough for a transaction over all those days. */
async function* rangesToPack(db: Database, source: number, days: DayRange): AsyncGenerator<[Slot, Slot]> {
  let slot = await nextUnpackedSlot(db, source, days.from, [FIRST_SLOT, LAST_SLOT]);
  while (slot !== undefined) {
    // One day is the usual case, and there a step can take many blocks without counting each user's rows.
    const isOneDay = days.from === days.to;
    const end: Slot = isOneDay ? await endOfStep(db, source, days.from, slot) : lastSlotOfBlock(slot);
    yield* isOneDay ? [[slot, end] as [Slot, Slot]] : await unpackedRanges(db, source, days, slot);
    slot = end < LAST_SLOT ? await nextUnpackedSlot(db, source, days.from, [slotAfter(end), LAST_SLOT]) : undefined;
  }
}

/** Packs the entries filed up to a day. After each transaction it yields how many that packed. */
async function* packDays(db: Database, source: number, through: EpochDay): AsyncGenerator<number> {
  let day = await nextUnpackedDay(db, source, FIRST_DAY);
  while (day !== undefined && day <= through) {
    const days = { from: day, to: earlier(through, lastDayOf(monthOf(day))) };
    for await (const slots of rangesToPack(db, source, days)) {
      for (let hasMore = true; hasMore; ) {
        const done = await step(db, (tx) => packRows(tx, source, days, slots));
        yield done.packed;
        hasMore = done.hasMore;
      }
    }
    day = await nextUnpackedDay(db, source, plus(day, 1));
  }
}

/** The first slot, from `slot` on, of a block whose turn came on one of the days. When a month ends, it is every block's turn. */
function nextDueSlot(slot: number, month: EpochMonth, { from, to }: DayRange): number {
  if (lastDayOf(month) <= to) return slot;
  const block = Math.floor(slot / BLOCK_SLOTS);
  const daysSinceTurn = (to + block) % MERGE_DAYS;
  return daysSinceTurn <= to - from ? slot : (block + MERGE_DAYS - daysSinceTurn) * BLOCK_SLOTS;
}

/**
 * Merges what is due after some days have been packed. It yields 0 after each transaction, since that packs no new entry,
 * and after each block that needs none, so that a worker can stop or renew its claim among many of those.
 */
async function* mergeBlocks(db: Database, source: number, days: DayRange): AsyncGenerator<number> {
  let month = await packedMonthFrom(db, source, monthOf(days.from));
  while (month !== undefined && month <= monthOf(days.to)) {
    for (let slot = nextDueSlot(FIRST_SLOT, month, days); slot <= LAST_SLOT; ) {
      const end = await blockEndAfter(db, source, month, [slot as Slot, LAST_SLOT], 0);
      if (end === undefined) break;
      const isDue = nextDueSlot(end, month, days) === end;
      const lists = isDue ? await listNeighbors(db, source, month, end) : [];
      for (const packs of lists) {
        await step(db, (tx) => mergePacks(tx, packs));
        yield 0;
      }
      if (lists.length === 0) yield 0;
      slot = nextDueSlot(end + 1, month, days);
    }
    month = await packedMonthFrom(db, source, plus(month, 1));
  }
}

/** The first packer notes where the packs from before migration 7 end. */
async function notePacksEnd(db: Database, sources: Iterable<number>): Promise<void> {
  if ((await readPacksEnd(db)) !== NO_END) return;
  let end = FIRST_DAY;
  for (const source of sources) {
    const month = await packedMonthBefore(db, source, plus(monthOf(LAST_DAY), 1));
    if (month !== undefined) end = later(end, lastDayOf(month));
  }
  await step(db, async (tx) => writeFirstPacksEnd(tx, end));
}

/** Packs and merges what is due in every program, and gives the number of entries packed. `afterStep` may rest, or throw to stop it. */
export async function packLedgers(
  { db, catalogs, nowMs }: Store,
  afterStep: (packed: number) => Promise<void> | void,
): Promise<number> {
  const { settings, written } = await catalogs.latest();
  const to = lastDayToPack(nowMs());
  const noted = await readPackedThrough(db);
  // Before migration 7, months were packed whole as they were archived.
  const archived = readMonth(settings.archivedThrough ?? '');
  const from = plus(noted ?? (archived === null ? FIRST_DAY : lastDayOf(archived)), 1);
  await notePacksEnd(db, written.keys());
  let total = 0;
  for (const source of written.keys()) {
    for (const own of everyPartition(db)) {
      for await (const packed of packDays(own, source, to)) {
        total += packed;
        await afterStep(packed);
      }
      if (from <= to) for await (const packed of mergeBlocks(own, source, { from, to })) await afterStep(packed);
    }
  }
  // This also takes back a day that was noted under a clock that was ahead.
  if (noted !== to) await step(db, async (tx) => writePackedThrough(tx, to));
  return total;
}
