// Moves rows of the ledger into packs. It locks those rows and no member, so it holds up no check-in.
import { canPack, type PackedRow } from '../formats/ledger-pack.js';
import { LAST_SLOT, type Slot } from '../formats/slots.js';
import { chunksByWeight, chunksOf, groupBy } from '../plumbing/collections.js';
import { type DayRange, daysIn, type EpochDay } from '../time/days.js';
import { alongIndex, IN_PARTITION, LIST_SIZE, type Queries, type Transaction, userSql } from './database.js';
import { BLOCK_SLOTS, firstSlotOfBlock, insertPacks, lastSlotOfBlock } from './ledger-packs.js';
import { byPlace, contentsOf } from './ledger-rows.js';
import { raisePacksEnd } from './packs-end.js';
import { tables } from './tables.js';

/** About how many rows one transaction packs. It goes on to the end of a block, up to twice as many. */
const STEP_ROWS = 2000;
const MOST_ROWS = 2 * STEP_ROWS;
/** The most blocks that one transaction covers. It bounds the packs whose keys `insertPacks` reads. */
const STEP_BLOCKS = 64;

/** The user of a day's first row in a range of slots, after skipping some rows. */
export async function nextUnpackedSlot(
  queries: Queries,
  source: number,
  day: EpochDay,
  [first, last]: [Slot, Slot],
  skipped = 0,
): Promise<Slot | undefined> {
  const [row] = await queries.all<Pick<PackedRow, 'slot'>>(
    alongIndex(userSql`SELECT slot FROM ${tables.ledger}
    WHERE ${IN_PARTITION} AND source = ${source} AND filed_day = ${day} AND slot BETWEEN ${first} AND ${last}
    ORDER BY slot LIMIT 1 OFFSET ${skipped}`),
  );
  return row?.slot;
}

/** The end of the blocks, from a slot's on, that have about `STEP_ROWS` rows under a day. */
export async function endOfStep(queries: Queries, source: number, day: EpochDay, slot: Slot): Promise<Slot> {
  const farthest = Math.min(firstSlotOfBlock(slot) + STEP_BLOCKS * BLOCK_SLOTS - 1, LAST_SLOT) as Slot;
  return lastSlotOfBlock((await nextUnpackedSlot(queries, source, day, [slot, farthest], STEP_ROWS)) ?? farthest);
}

/** Cuts a slot's block into ranges of slots with under `STEP_ROWS` rows each, unless one user alone has more. */
export async function unpackedRanges(
  queries: Queries,
  source: number,
  days: DayRange,
  slot: Slot,
): Promise<[Slot, Slot][]> {
  const last = lastSlotOfBlock(slot);
  const counts: { slot: Slot; entries: number }[] = await queries.all(userSql`SELECT slot, COUNT(*) AS entries
    FROM ${tables.ledger} WHERE ${IN_PARTITION} AND source = ${source} AND filed_day IN ${daysIn(days)}
    AND slot BETWEEN ${firstSlotOfBlock(slot)} AND ${last} GROUP BY slot ORDER BY slot`);
  return chunksByWeight(counts, STEP_ROWS - 1, ({ entries }) => Number(entries)).map((users) => {
    const slots = users.map((user) => user.slot);
    return [slots[0], slots.at(-1)] as [Slot, Slot];
  });
}

/** Deletes exactly these rows, and none that has been filed beside them since they were read. They must be in order. */
function deleteRows(tx: Transaction, source: number, rows: readonly PackedRow[]): void {
  for (const [day, filed] of groupBy(rows, ({ filed_day }) => filed_day)) {
    const blocks = groupBy(filed, ({ slot }) => lastSlotOfBlock(slot));
    for (const some of [...blocks.values()].flatMap((block) => chunksOf(block, LIST_SIZE))) {
      const [first, last] = [some[0], some.at(-1)] as [PackedRow, PackedRow];
      // The server walks the range and tests each row. A list holds plain numbers, so a version and a slot are made into one.
      const pairs = some.map(({ slot, version }) => version * BLOCK_SLOTS + (slot % BLOCK_SLOTS));
      tx.run(userSql`DELETE FROM ${tables.ledger} WHERE ${IN_PARTITION} AND source = ${source} AND filed_day = ${day}
        AND slot BETWEEN ${first.slot} AND ${last.slot}
        AND version * ${BLOCK_SLOTS} + slot % ${BLOCK_SLOTS} IN ${pairs}`);
    }
  }
}

/** For days of one month. A damaged row stays as it is, where it can be mended. */
export async function packRows(
  tx: Transaction,
  source: number,
  days: DayRange,
  [first, last]: [Slot, Slot],
): Promise<{ packed: number; hasMore: boolean }> {
  await raisePacksEnd(tx, days.to);
  const found = await tx.lock<PackedRow>(userSql`SELECT * FROM ${tables.ledger}
    WHERE ${IN_PARTITION} AND source = ${source} AND filed_day IN ${daysIn(days)} AND slot BETWEEN ${first} AND ${last}
    ORDER BY filed_day, slot, version LIMIT ${MOST_ROWS}`);
  const rows = found.filter(contentsOf).filter(canPack).sort(byPlace);
  await insertPacks(tx, source, rows);
  deleteRows(tx, source, rows);
  return { packed: rows.length, hasMore: found.length === MOST_ROWS && rows.length > 0 };
}
