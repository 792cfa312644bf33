// Moves rows of the ledger into packs. It locks those rows and no member, so it holds up no check-in.
import { canPack, type PackedRow } from '../formats/ledger-pack.js';
import type { Slot } from '../formats/slots.js';
import { chunksByWeight, chunksOf, groupBy } from '../plumbing/collections.js';
import { type DayRange, daysIn, type EpochDay } from '../time/days.js';
import { IN_PARTITION, LIST_SIZE, type Queries, type Transaction, userSql } from './database.js';
import { BLOCK_SLOTS, insertPacks, lastSlotOfBlock } from './ledger-packs.js';
import { byPlace, contentsOf } from './ledger-rows.js';
import { tables } from './tables.js';

/** The most rows that one transaction packs. */
const STEP_ROWS = 2000;

/** The first user from `from` on who has rows under a day. */
export async function nextUnpackedSlot(
  queries: Queries,
  source: number,
  day: EpochDay,
  from: Slot,
): Promise<Slot | undefined> {
  const [row] = await queries.all<Pick<PackedRow, 'slot'>>(userSql`SELECT slot FROM ${tables.ledger}
    WHERE ${IN_PARTITION} AND source = ${source} AND filed_day = ${day} AND slot >= ${from} ORDER BY slot LIMIT 1`);
  return row?.slot;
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
    AND slot BETWEEN ${last + 1 - BLOCK_SLOTS} AND ${last} GROUP BY slot ORDER BY slot`);
  return chunksByWeight(counts, STEP_ROWS - 1, ({ entries }) => Number(entries)).map((users) => {
    const slots = users.map((user) => user.slot);
    return [slots[0], slots.at(-1)] as [Slot, Slot];
  });
}

/** Deletes exactly these rows of one block, and none that has been filed beside them since they were read. */
function deleteRows(tx: Transaction, source: number, rows: readonly PackedRow[]): void {
  for (const [day, filed] of groupBy(rows, ({ filed_day }) => filed_day)) {
    for (const some of chunksOf(filed, LIST_SIZE)) {
      // A list holds plain numbers, so each pair of a version and a slot is made into one.
      const pairs = some.map(({ slot, version }) => version * BLOCK_SLOTS + (slot % BLOCK_SLOTS));
      tx.run(userSql`DELETE FROM ${tables.ledger} WHERE ${IN_PARTITION} AND source = ${source} AND filed_day = ${day}
        AND slot IN ${[...new Set(some.map(({ slot }) => slot))]}
        AND version * ${BLOCK_SLOTS} + slot % ${BLOCK_SLOTS} IN ${pairs}`);
    }
  }
}

/** For days of one month and slots of one block. A damaged row stays as it is, where it can be mended. */
export async function packRows(
  tx: Transaction,
  source: number,
  days: DayRange,
  [first, last]: [Slot, Slot],
): Promise<{ packed: number; hasMore: boolean }> {
  const found = await tx.lock<PackedRow>(userSql`SELECT * FROM ${tables.ledger}
    WHERE ${IN_PARTITION} AND source = ${source} AND filed_day IN ${daysIn(days)} AND slot BETWEEN ${first} AND ${last}
    ORDER BY filed_day, slot, version LIMIT ${STEP_ROWS}`);
  const rows = found.filter(contentsOf).filter(canPack).sort(byPlace);
  await insertPacks(tx, source, rows);
  deleteRows(tx, source, rows);
  return { packed: rows.length, hasMore: found.length === STEP_ROWS && rows.length > 0 };
}
