// How many places each program has given on each of its days. The counters are rows of the stock that have no prize.
import type { EpochDay } from '../time/days.js';
import { type Queries, sql, type Transaction } from './database.js';
import { LOCK_WAIT_SECONDS } from './server.js';
import { tables } from './tables.js';

/** A batch holds up all its calls while it waits for a counter, so it gives up early. MySQL allows no less. */
export const COUNTER_WAIT_SECONDS = 1;

/** A program can have a pool of this name too, but each of that pool's rows has a prize. */
const POOL = 'places';

export interface PlaceCounter {
  source: number;
  day: EpochDay;
}

/**
 * Adds to a counter, which stays locked until the transaction ends, and gives the last place that it has now given.
 * Counters are locked after members, slots and stock, by program and then by day.
 */
export async function takePlaces(tx: Transaction, { source, day }: PlaceCounter, count: number): Promise<number> {
  tx.setLockWait?.(COUNTER_WAIT_SECONDS);
  tx.insert(tables.stock, [[source, day, POOL, '', count]], { add: 'won' });
  tx.setLockWait?.(LOCK_WAIT_SECONDS);
  const [row] = await tx.lock<{ won: number }>(
    sql`SELECT won FROM daybit_stock WHERE source = ${source} AND day = ${day} AND pool = ${POOL} AND prize = ''`,
  );
  return (row as { won: number }).won;
}

/** The last place that each of the days has given. A day that has given none may be left out. */
export async function readLastPlaces(
  queries: Queries,
  source: number,
  days: readonly EpochDay[],
): Promise<Map<EpochDay, number>> {
  const rows = await queries.all<{ day: EpochDay; won: number }>(
    sql`SELECT day, won FROM daybit_stock WHERE source = ${source} AND day IN ${days} AND pool = ${POOL} AND prize = ''`,
  );
  return new Map(rows.map(({ day, won }) => [day, won]));
}
