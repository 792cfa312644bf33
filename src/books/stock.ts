// How often each prize of a program has been won.

import type { z } from 'zod';
import { object, text, whole } from '../input/shapes.js';
import { todayIn } from '../rules/program/source.js';
import { ALL_DAYS, readWins } from '../sql/stock.js';
import type { Store } from '../store/store.js';
import type { EpochDay } from '../time/days.js';

export const prizeStockShape = object({
  pool: text,
  prize: text,
  won: whole,
  /** On the program's present day. */
  wonToday: whole,
  left: whole.nullable().describe('Null for a prize without `stock.total`.'),
  leftToday: whole.nullable().describe('Never more than `left`. Null for a prize without `stock.perDay`.'),
  stock: object({ total: whole.optional(), perDay: whole.optional(), perUser: whole.optional() }).describe(
    'Its limits, as the rules have them.',
  ),
});
export interface PrizeStock extends z.infer<typeof prizeStockShape> {}

export async function stockOf(store: Store, program: string): Promise<PrizeStock[]> {
  await store.catalogs.latest();
  const source = await store.catalogs.source(program, 'program');
  const today = todayIn(source, store.nowMs());
  const counts = await readWins(store.reads, source.id, [today]);
  return [...source.rules.pools.values()].flatMap(({ name: pool, prizes }) =>
    prizes.map(({ id: prize, stock }) => {
      const wonOn = (day: EpochDay): number =>
        counts.find((count) => count.day === day && count.pool === pool && count.prize === prize)?.won ?? 0;
      const [won, wonToday] = [wonOn(ALL_DAYS), wonOn(today)];
      const left = stock.total === undefined ? null : Math.max(0, stock.total - won);
      const leftToday =
        stock.perDay === undefined ? null : Math.max(0, Math.min(stock.perDay - wonToday, left ?? Infinity));
      return { pool, prize, won, wonToday, left, leftToday, stock: { ...stock } };
    }),
  );
}
