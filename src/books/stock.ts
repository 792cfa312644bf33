// How often each prize of a program has been won and each item sold, and how many are left.

import type { z } from 'zod';
import { object, text, whole } from '../input/shapes.js';
import { ITEMS } from '../rules/items/item-rule.js';
import type { StockRule } from '../rules/pools/pool-rule.js';
import { type Source, todayIn } from '../rules/program/source.js';
import { ALL_DAYS, countWins, readWins, winKey } from '../sql/stock.js';
import type { Store } from '../store/store.js';
import type { EpochDay } from '../time/days.js';

const leftFields = {
  left: whole.nullable().describe('Null without `stock.total`.'),
  leftToday: whole.nullable().describe('Never more than `left`. Null without `stock.perDay`.'),
  stock: object({ total: whole.optional(), perDay: whole.optional(), perUser: whole.optional() }).describe(
    'Its limits, as the rules have them.',
  ),
};

export const prizeStockShape = object({
  pool: text,
  prize: text,
  won: whole,
  /** On the program's present day. */
  wonToday: whole,
  ...leftFields,
});
export interface PrizeStock extends z.infer<typeof prizeStockShape> {}

export const itemSalesShape = object({
  item: text,
  sold: whole.describe('Less those that were returned.'),
  /** On the program's present day. */
  soldToday: whole,
  ...leftFields,
});
export interface ItemSales extends z.infer<typeof itemSalesShape> {}

type Counter = (pool: string, prize: string, stock: StockRule) => Omit<PrizeStock, 'pool' | 'prize'>;

async function readCounts(store: Store, program: string): Promise<{ rules: Source['rules']; countOf: Counter }> {
  await store.catalogs.latest();
  const source = await store.catalogs.source(program, 'program');
  const today = todayIn(source, store.nowMs());
  const wins = countWins(new Map(), await readWins(store.reads, source.id, [today]));
  const countOf: Counter = (pool, prize, stock) => {
    const wonOn = (day: EpochDay): number => wins.get(winKey({ source: source.id, day, pool, prize }))?.won ?? 0;
    const [won, wonToday] = [wonOn(ALL_DAYS), wonOn(today)];
    const left = stock.total === undefined ? null : Math.max(0, stock.total - won);
    const leftToday =
      stock.perDay === undefined ? null : Math.max(0, Math.min(stock.perDay - wonToday, left ?? Infinity));
    return { won, wonToday, left, leftToday, stock: { ...stock } };
  };
  return { rules: source.rules, countOf };
}

export async function stockOf(store: Store, program: string): Promise<PrizeStock[]> {
  const { rules, countOf } = await readCounts(store, program);
  return [...rules.pools.values()].flatMap(({ name: pool, prizes }) =>
    prizes.map(({ id: prize, stock }) => ({ pool, prize, ...countOf(pool, prize, stock) })),
  );
}

export async function salesOf(store: Store, program: string): Promise<ItemSales[]> {
  const { rules, countOf } = await readCounts(store, program);
  return [...rules.items.values()].map(({ id: item, stock }) => {
    const { won, wonToday, ...left } = countOf(ITEMS, item, stock);
    return { item, sold: won, soldToday: wonToday, ...left };
  });
}
