// Packs the entries of closed months. The rows that are left say what remains to be done, so no progress is stored.
import { setTimeout as sleep } from 'node:timers/promises';
import { FIRST_SLOT, LAST_SLOT, type Slot, slotAfter } from '../formats/slots.js';
import { readCounters } from '../sql/counters.js';
import type { Database } from '../sql/database.js';
import { nextUnpackedSlot, packRows, unpackedRanges } from '../sql/ledger-packing.js';
import { lastSlotOfBlock } from '../sql/ledger-packs.js';
import { nextUnpackedDay } from '../sql/ledger-scan.js';
import { everyPartition } from '../sql/partitions.js';
import type { Store } from '../store/store.js';
import { type DayRange, type EpochMonth, FIRST_DAY, lastDayOf, monthOf, plus } from '../time/days.js';

/** Between transactions. On SQLite, this is when other calls and other processes get their turn. */
const PAUSE_MS = 3;

/** Each block that has rows under a day, with the days from that one to the end of its month. */
async function* unpackedBlocks(db: Database, source: number, through: EpochMonth): AsyncGenerator<[DayRange, Slot]> {
  let day = await nextUnpackedDay(db, source, FIRST_DAY);
  while (day !== undefined && day <= lastDayOf(through)) {
    let slot = await nextUnpackedSlot(db, source, day, FIRST_SLOT);
    while (slot !== undefined) {
      yield [{ from: day, to: lastDayOf(monthOf(day)) }, slot];
      const end = lastSlotOfBlock(slot);
      slot = end < LAST_SLOT ? await nextUnpackedSlot(db, source, day, slotAfter(end)) : undefined;
    }
    day = await nextUnpackedDay(db, source, plus(day, 1));
  }
}

/** Gives the number of entries after each transaction. */
async function* packLedger(db: Database, source: number, through: EpochMonth): AsyncGenerator<number> {
  for await (const [days, slot] of unpackedBlocks(db, source, through)) {
    for (const slots of await unpackedRanges(db, source, days, slot)) {
      for (let hasMore = true; hasMore; await sleep(PAUSE_MS)) {
        // Reading the counters checks the format.
        const [, step] = await db.transaction((tx) =>
          Promise.all([readCounters(tx), packRows(tx, source, days, slots)]),
        );
        yield step.packed;
        hasMore = step.hasMore;
      }
    }
  }
}

/** Packs the entries filed up to the end of a month, and gives how many. */
export async function packLedgers(
  store: Store,
  through: EpochMonth,
  onEntries: (entries: number) => void,
): Promise<number> {
  let packed = 0;
  for (const source of store.catalogs.current.written.keys()) {
    for (const db of everyPartition(store.db)) {
      for await (const entries of packLedger(db, source, through)) {
        packed += entries;
        onEntries(entries);
      }
    }
  }
  return packed;
}
