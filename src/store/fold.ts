// A write does not update bitmaps, boards and books itself. It leaves its effects on them in the outbox. A fold applies
// many of those rows and deletes them, in one transaction. It also raises the tick, whose lock lets one process fold at a time.

import { Effects } from '../formats/effects.js';
import { addPostings } from '../sql/books.js';
import { readCounters, setCounters, setDamaged } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { type OutboxRow, takeOutboxPage } from '../sql/outbox.js';
import { dropOldRestoreMarkers, leaveRestoreMarker } from '../sql/restore-markers.js';
import { readSweeps } from '../sql/sweeps.js';
import type { Catalog } from './catalog.js';
import { foldBitmaps } from './fold-bitmaps.js';
import { foldBoards, movesForRecounts } from './fold-boards.js';
import { foldIntoRedis, type Page } from './fold-redis.js';
import { foldTrees } from './fold-trees.js';
import type { StoreParts } from './parts.js';
import type { RedisIndex } from './redis-index.js';
import { dropUnusedTrees } from './stored-trees.js';

/** Old restore markers, and trees that are no longer used, are deleted once in so many folds. */
const FOLDS_PER_TIDYING = 256;

export type FoldParts = StoreParts & { redis: RedisIndex | null };

interface FoldOptions {
  /** Folds even if the outbox is empty, so that a Redis that does not match SQL gets a new generation. */
  mendRedis?: boolean;
  /** The partitions whose outboxes to fold. Default all. */
  partitions?: readonly number[];
}

export function isReadable({ effects }: OutboxRow): boolean {
  try {
    new Effects().append(effects);
    return true;
  } catch {
    return false;
  }
}

/** Rows that cannot be read are left out, and `isWhole` is then false. */
function pageOf(rows: readonly OutboxRow[]): Page & { isWhole: boolean } {
  try {
    const effects = new Effects();
    return { effects, transactions: rows.map((row) => ({ ...effects.append(row.effects), row })), isWhole: true };
  } catch {
    return { ...pageOf(rows.filter(isReadable)), isWhole: false };
  }
}

/**
 * A write can commit just before its program is deleted. Its effects are dropped, except that what it paid into another
 * program's wallet is booked under that program.
 */
export function dropDeleted(effects: Effects, { deleted }: Catalog): void {
  if (deleted.size === 0) return;
  for (const changes of [effects.bits, effects.moves, effects.treeMoves] as Map<unknown, { source: number }>[])
    for (const [key, { source }] of changes) if (deleted.has(source)) changes.delete(key);
  for (const source of effects.members.keys()) if (deleted.has(source)) effects.members.delete(source);
  const { postings } = effects;
  for (const posting of postings.takeAll()) {
    const { source, day, asset, movement, rule, amount } = posting;
    const wallet = deleted.get(source)?.wallet;
    if (wallet === undefined) postings.add(source, day, asset, movement, rule, amount);
    else if (!deleted.has(wallet)) postings.addOfDeleted(wallet, posting);
  }
}

/**
 * Folds a page of the outbox. Gives the id up to which the outbox is now empty, or Infinity after its last page. The
 * transaction must hold the lock on the tick.
 */
export async function foldPage(
  tx: Transaction,
  { catalogs, clock, redis, nowMs }: FoldParts,
  { mendRedis = false, partitions }: FoldOptions = {},
): Promise<number> {
  const { rows, emptyUpTo } = await takeOutboxPage(tx, partitions);
  if (rows.length === 0 && !mendRedis) return Infinity;
  // The counters are read after the rows, so that the catalog has every source that the rows name.
  const [counters, sweeps] = await Promise.all([readCounters(tx), readSweeps(tx)]);
  const catalog = await catalogs.at(counters.config, tx);
  const page = pageOf(rows);
  const { effects, isWhole } = page;
  if (!isWhole) setDamaged(tx, true);
  dropDeleted(effects, catalog);

  await foldBitmaps(tx, counters.tick + 1, effects.bits.values());
  const recounted = movesForRecounts(tx, sweeps, effects);
  await foldBoards(tx, catalog, nowMs(), [...effects.moves.values(), ...recounted.moves]);
  await foldTrees(tx, catalog, nowMs(), [...effects.treeMoves.values(), ...recounted.treeMoves]);
  addPostings(tx, effects.postings.all);
  leaveRestoreMarker(tx, counters.slots);
  if (counters.tick % FOLDS_PER_TIDYING === 0) {
    await dropOldRestoreMarkers(tx);
    await dropUnusedTrees(tx, catalog, nowMs());
  }
  // A wrong clock would fail the commit. Check it now, since what Redis is told next cannot be rolled back.
  clock.throwIfWrong();
  // Redis may lack the changes of an unreadable row, and generation 0 makes it start anew.
  setCounters(tx, await foldIntoRedis(redis, tx, catalog, isWhole ? counters : { ...counters, generation: 0 }, page));
  return emptyUpTo;
}
