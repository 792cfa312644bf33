// A pool of prizes as people write it, and in the form that draws use.
import { z } from 'zod';
import { expecting, failingWith, listOf, nameField, strict, tableOf, wholeNumber } from '../../input/fields.js';
import { sum } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';

export interface Prize {
  id: string;
  weight: number;
  /** In the order of asset names. */
  gives: { asset: string; low: number; high: number }[];
  stock: StockRule;
}

export interface Guarantee {
  prize: Prize;
  draws: number;
}

export interface Pool {
  name: string;
  prizes: Prize[];
  totalWeight: number;
  otherwise: Prize;
  guarantee: Guarantee | null;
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
/** Each is an amount, or `[low, high]` for a whole number that is drawn evenly, both ends included. */
export type PrizeAmounts = z.infer<typeof prizeAmountsField>;

const stockCount = wholeNumber(0, limits.amount).optional();
export const stockRuleField = strict({ total: stockCount, perDay: stockCount, perUser: stockCount });
/** The most wins of a prize, or sales of an item: in all, on one of the program's days, and by one user. */
export interface StockRule extends z.infer<typeof stockRuleField> {}

const prizeRuleField = strict({
  id: nameField.refine(
    (id) => id !== OTHERWISE,
    failingWith(() => [
      `cannot be "${OTHERWISE}", which names the fallback. Choose another.`,
      { code: 'reserved_id', id: OTHERWISE },
    ]),
  ),
  /** The prize's chance is this, divided by the sum of the pool's weights. */
  weight: wholeNumber(1, limits.amount),
  /** `{}` is a blank. */
  give: prizeAmountsField,
  stock: stockRuleField.optional(),
  /** A user's nth draw since they last won it is this prize. A pool has at most one such. */
  guaranteedBy: wholeNumber(1, limits.guaranteedBy).optional(),
});
export interface PrizeRule extends z.infer<typeof prizeRuleField> {}

export const poolRuleField = strict({
  prizes: listOf(prizeRuleField, 1, limits.prizesPerPool),
  /** Given in place of a prize that is out of stock. Default: nothing. */
  otherwise: prizeAmountsField.optional(),
});
export interface PoolRule extends z.infer<typeof poolRuleField> {}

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
  const guaranteed = prizes.find(({ guaranteedBy }) => guaranteedBy !== undefined);
  return {
    name,
    guarantee: guaranteed?.guaranteedBy ? { prize: compilePrize(guaranteed), draws: guaranteed.guaranteedBy } : null,
    prizes: prizes.map(compilePrize),
    totalWeight: sum(prizes.map(({ weight }) => weight)),
    otherwise: compilePrize({ id: OTHERWISE, weight: 0, give: otherwise }),
  };
}
