// A pool of prizes as people write it, and in the form that draws use.
import { z } from 'zod';
import { expecting, failingWith, listOf, nameField, strict, tableOf, wholeNumber } from '../../input/fields.js';
import { sum } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';

/** Each is an amount, or `[low, high]` for a whole number that is drawn evenly, both ends included. */
export type PrizeAmounts = Record<string, number | [low: number, high: number]>;

/** The most wins of a prize in the program: in all, on one of the program's days, and by one user. */
export interface StockRule {
  total?: number;
  perDay?: number;
  perUser?: number;
}

export interface PrizeRule {
  id: string;
  /** Its chance is this, over the sum of the pool's weights. */
  weight: number;
  /** `{}` is a blank. */
  give: PrizeAmounts;
  stock?: StockRule;
}

export interface PoolRule {
  prizes: PrizeRule[];
  /** Given in place of a prize that is out of stock. Default: nothing. */
  otherwise?: PrizeAmounts;
}

export interface Prize {
  id: string;
  weight: number;
  /** In the order of asset names. */
  gives: { asset: string; low: number; high: number }[];
  stock: StockRule;
}

export interface Pool {
  name: string;
  prizes: Prize[];
  totalWeight: number;
  otherwise: Prize;
}

/** The id under which a pool's `otherwise` is given. */
export const OTHERWISE = 'otherwise';

const anAmount = expecting(`a whole number from 1 to ${limits.amount}, or [low, high] with the lower first`, {
  code: 'whole_number',
  min: 1,
  max: limits.amount,
});
const amountOrRange = z
  .union(
    [wholeNumber(1, limits.amount), z.tuple([wholeNumber(0, limits.amount), wholeNumber(1, limits.amount)])],
    anAmount,
  )
  .refine((amount) => typeof amount === 'number' || amount[0] <= amount[1], anAmount);
const prizeAmountsField = tableOf(nameField, amountOrRange, limits.assetsPerAmounts, '{ "points": [1, 10] }');
const stockCount = wholeNumber(0, limits.amount).optional();

export const poolRuleField = strict({
  prizes: listOf(
    strict({
      id: nameField.refine(
        (id) => id !== OTHERWISE,
        failingWith(() => [
          `cannot be "${OTHERWISE}", which names the fallback. Choose another.`,
          { code: 'reserved_id', id: OTHERWISE },
        ]),
      ),
      weight: wholeNumber(1, limits.amount),
      give: prizeAmountsField,
      stock: strict({ total: stockCount, perDay: stockCount, perUser: stockCount }).optional(),
    }),
    1,
    limits.prizesPerPool,
  ),
  otherwise: prizeAmountsField.optional(),
});

function compilePrize({ id, weight, give, stock = {} }: PrizeRule): Prize {
  const gives = Object.keys(give)
    .sort()
    .map((asset) => {
      const amount = give[asset] as PrizeAmounts[string];
      const [low, high] = typeof amount === 'number' ? [amount, amount] : amount;
      return { asset, low, high };
    });
  return { id, weight, gives, stock };
}

export function compilePool(name: string, { prizes, otherwise = {} }: PoolRule): Pool {
  return {
    name,
    prizes: prizes.map(compilePrize),
    totalWeight: sum(prizes.map(({ weight }) => weight)),
    otherwise: compilePrize({ id: OTHERWISE, weight: 0, give: otherwise }),
  };
}
