// Merges the packs of a block, so that a user's month is mostly in one. It locks those packs, and no row or member.
import type { Slot } from '../formats/slots.js';
import { chunksOf } from '../plumbing/collections.js';
import type { EpochMonth } from '../time/days.js';
import type { Queries, Transaction } from './database.js';
import {
  firstSlotOfBlock,
  insertPacks,
  lastSlotOfBlock,
  listPacks,
  openPacks,
  PACK_ENTRIES,
  type Pack,
  rewritePack,
} from './ledger-packs.js';
import { byPlace, onceEach } from './ledger-rows.js';

/** The most packs that one transaction merges. It covers the month of a block whose users all come daily. */
const STEP_PACKS = 128;
/** Packs that do not overlap stay as they are if they have this many entries on average. */
const FULL_ENOUGH = 0.9 * PACK_ENTRIES;

/** The packs of a slot's block, in lists of neighbors for `mergePacks`. */
export async function listNeighbors(
  queries: Queries,
  source: number,
  month: EpochMonth,
  slot: Slot,
): Promise<Pack[][]> {
  const packs = await listPacks(queries, source, [month], [firstSlotOfBlock(slot), lastSlotOfBlock(slot)]);
  packs.sort((a, b) => byPlace(a.first, b.first));
  return chunksOf(packs, STEP_PACKS).filter((some) => some.length > 1);
}

/** A damaged pack stays as it is, where it can be restored. Those that have gone since they were listed are left out. */
export async function mergePacks(tx: Transaction, listed: readonly Pack[]): Promise<void> {
  const sound = (await openPacks(listed, (select) => tx.lock(select))).filter(({ rows }) => rows !== null);
  const packs = sound.map(({ pack }) => pack);
  const rows = sound.flatMap((opened) => opened.rows ?? []);
  const overlap = packs.slice(1).some(({ first }, index) => byPlace(first, (packs[index] as Pack).last) < 0);
  if (packs.length < 2 || (!overlap && rows.length >= FULL_ENOUGH * packs.length)) return;
  // Inserting first gives the new packs other keys than the old ones, so those can be restored from a backup beside them.
  await insertPacks(tx, (packs[0] as Pack).source, onceEach(rows));
  for (const pack of packs) rewritePack(tx, pack, null);
}
