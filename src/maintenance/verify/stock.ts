// Checks that the stock counts at least what users have bought and won, or too many would be sold. It may count more,
// because what an erased user had does not return to stock.

import { ITEMS } from '../../rules/items/item-rule.js';
import type { Source } from '../../rules/program/source.js';
import type { Database, Queries } from '../../sql/database.js';
import { ALL_DAYS, addWins, countWins, createStockLock, lockStock, readWins, type WinCount } from '../../sql/stock.js';
import type { Problem } from '../results.js';

export interface StockError {
  source: number;
  /** By how much each count is too low. */
  lacking: WinCount[];
  /** How often the program's stock had been repaired when this was found. */
  repairs: number;
}

/** The row that is the lock on a program's stock has no wins, so it counts the repairs. */
const LOCK_ROW = { day: ALL_DAYS, pool: '', prize: '' };

/** With the keys of a member's `wins`. */
async function readTotals(queries: Queries, source: number): Promise<Map<string, number>> {
  return new Map((await readWins(queries, source, [])).map(({ pool, prize, won }) => [`${pool} ${prize}`, won]));
}

function repairsIn(totals: ReadonlyMap<string, number>): number {
  return totals.get(`${LOCK_ROW.pool} ${LOCK_ROW.prize}`) ?? 0;
}

/** `held` is the sum of the `wins` of the program's members. */
export async function stockErrorOf(
  queries: Queries,
  source: number,
  held: ReadonlyMap<string, number>,
): Promise<StockError | null> {
  if (held.size === 0) return null;
  const totals = await readTotals(queries, source);
  const lacking = [...held].sort().flatMap(([key, amount]) => {
    const [pool = '', prize = ''] = key.split(' ');
    const won = amount - (totals.get(key) ?? 0);
    return won > 0 ? { source, day: ALL_DAYS, pool, prize, won } : [];
  });
  return lacking.length > 0 ? { source, lacking, repairs: repairsIn(totals) } : null;
}

export function stockProblem({ name }: Source, { pool, prize, won }: WinCount): Problem {
  const what = pool === ITEMS ? `the item ${prize}` : `the prize ${prize} of ${pool}`;
  const detail = `The stock has counted ${won} fewer of ${what} than the users have had. A repair raises the count.`;
  return { kind: 'stock', source: name, detail };
}

/** Sales since the snapshot have raised both sides alike, so it adds the difference, unless another repair has done so. */
export function repairStock(db: Database, { source, lacking, repairs }: StockError): Promise<void> {
  return db.transaction(async (tx) => {
    createStockLock(tx, source);
    await lockStock(tx, source, true);
    if (repairsIn(await readTotals(tx, source)) !== repairs) return;
    addWins(tx, countWins(new Map(), [...lacking, { source, ...LOCK_ROW, won: 1 }]));
  });
}
