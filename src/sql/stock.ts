// How often each prize has been won: in all, and on each of the program's days.
import type { EpochDay } from '../time/days.js';
import { type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

/** The day under which the wins of all days are counted. */
export const ALL_DAYS = -1000 as EpochDay;

export interface WinCount {
  source: number;
  day: EpochDay;
  pool: string;
  prize: string;
  won: number;
}

export function winKey({ source, day, pool, prize }: Omit<WinCount, 'won'>): string {
  return `${source} ${day} ${pool} ${prize}`;
}

/** By `winKey`. */
export type Wins = Map<string, WinCount>;

export function countWins(wins: Wins, more: Iterable<WinCount>): Wins {
  for (const count of more) {
    const key = winKey(count);
    const before = wins.get(key);
    wins.set(key, before ? { ...count, won: count.won + before.won } : count);
  }
  return wins;
}

/** A row without a pool is the lock on a program's limited prizes. */
export function createStockLock(tx: Transaction, source: number): void {
  tx.insert(tables.stock, [[source, ALL_DAYS, '', '', 0]], 'keep');
}

/** False if another transaction holds it and `waits` is false. */
export async function lockStock(tx: Transaction, source: number, waits: boolean): Promise<boolean> {
  const select = sql`SELECT won FROM daybit_stock WHERE source = ${source} AND day = ${ALL_DAYS} AND pool = '' AND prize = ''`;
  return (await (waits ? tx.lock(select) : tx.lockFree(select))).length > 0;
}

/** The totals over all days, and the counts of the given days. */
export function readWins(queries: Queries, source: number, days: readonly EpochDay[]): Promise<WinCount[]> {
  return queries.all(sql`SELECT * FROM daybit_stock WHERE source = ${source} AND day IN ${[ALL_DAYS, ...days]}`);
}

/** It writes them in one fixed order, so that two transactions cannot deadlock. */
export function addWins(tx: Transaction, wins: ReadonlyMap<string, WinCount>): void {
  const sorted = [...wins.keys()].sort().map((key) => wins.get(key) as WinCount);
  const rows = sorted.map(({ source, day, pool, prize, won }) => [source, day, pool, prize, won]);
  tx.insert(tables.stock, rows, { add: 'won' });
}
