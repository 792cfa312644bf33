// A fold carries outbox rows into the stored bitmaps, the boards and Redis, and deletes them, in one transaction. The
// lock on the tick lets one process fold at a time.
import { Effects } from '../core/effects.js';
import { lockCounter, readCounters, setCounters } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { deleteFromOutbox, readOutbox } from '../sql/outbox.js';
import type { Catalogs } from './catalog.js';
import { foldBitmaps } from './fold-bitmaps.js';
import { foldBoards } from './fold-boards.js';
import { foldIntoRedis } from './fold-redis.js';
import type { HotIndex } from './hot-index.js';

export interface FoldParts {
  catalogs: Catalogs;
  hot: HotIndex | null;
  nowMs(): number;
}

/**
 * Folds a page of the outbox, and gives the id up to which it is empty: Infinity after its last page. With `mendRedis`,
 * Redis is checked, and started anew if need be, even when there is nothing to fold.
 */
export async function foldPage(
  tx: Transaction,
  { catalogs, hot, nowMs }: FoldParts,
  mendRedis = false,
): Promise<number> {
  const [, { rows, isLast }] = await Promise.all([lockCounter(tx, 'tick'), readOutbox(tx)]);
  if (rows.length === 0 && !mendRedis) return Infinity;
  const counters = await readCounters(tx);
  const catalog = await catalogs.at(counters.config, tx);
  const effects = new Effects();
  const tokens = rows.map((row) => effects.append(row.effects));

  await foldBitmaps(tx, counters.tick + 1, effects.bits.values());
  await foldBoards(tx, catalog, nowMs(), effects.moves.values());
  setCounters(tx, await foldIntoRedis(hot, tx, catalog, counters, { effects, tokens }));
  deleteFromOutbox(tx, rows);
  return isLast ? Infinity : (rows.at(-1)?.id ?? 0);
}
