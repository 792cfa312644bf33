// Packs the entries of closed months. The rows that are left say what remains to be done, so no progress is stored.
import { setTimeout as sleep } from 'node:timers/promises';
import { FIRST_SLOT, LAST_SLOT, type Slot, slotAfter } from '../formats/slots.js';
import { readCounters } from '../sql/counters.js';
import type { Database } from '../sql/database.js';
import { nextUnpackedSlot, packRows, unpackedRanges } from '../sql/ledger-packing.js';
import { lastSlotOfBlock } from '../sql/ledger-packs.js';
import { nextUnpackedDay } from '../sql/ledger-scan.js';
import { type DayRange, type EpochMonth, FIRST_DAY, lastDayOf, monthOf, plus } from '../time/days.js';

/** The pause between transactions. On SQLite, other calls and other processes can write only then. */
const PAUSE_MS = 3;

/** Finds each block of slots that has unpacked rows. It yields the days from the first such row to the month's end, and a slot of the block. */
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

/** Packs the entries filed up to the end of a month. After each transaction it yields how many that packed. */
export async function* packLedger(db: Database, source: number, through: EpochMonth): AsyncGenerator<number> {
  for await (const [days, slot] of unpackedBlocks(db, source, through)) {
    for (const slots of await unpackedRanges(db, source, days, slot)) {
      for (let hasMore = true; hasMore; await sleep(PAUSE_MS)) {
        // Reading the counters throws if a newer Daybit has migrated the database.
        const [, step] = await db.transaction((tx) =>
          Promise.all([readCounters(tx), packRows(tx, source, days, slots)]),
        );
        yield step.packed;
        hasMore = step.hasMore;
      }
    }
  }
}
