import { groupBy, sum } from '../../plumbing/collections.js';
import type { Draw } from '../entry-details.js';
import { type Draft, withAmount } from '../member/draft.js';
import type { Pool, Prize } from './pool-rule.js';

/** What a draw needs from outside the rules. */
export interface Chance {
  /** A dry run asks what is in stock, but opens no pool. */
  isDryRun?: boolean;
  /** A whole number from 0 to `bound` − 1, evenly. */
  roll(bound: number): number;
  /** Whether a prize with a `total` or a `perDay` can be won once more, after so many wins in this very write. */
  isInStock(pool: Pool, prize: Prize, wonInWrite: number): boolean;
}

function pick({ prizes, totalWeight }: Pool, chance: Chance): Prize {
  let ticket = chance.roll(totalWeight);
  return prizes.find(({ weight }) => {
    ticket -= weight;
    return ticket < 0;
  }) as Prize;
}

function isStocked({ stock }: Prize): boolean {
  return stock.total !== undefined || stock.perDay !== undefined;
}

function mayWin(draft: Draft, pool: Pool, prize: Prize, chance: Chance): boolean {
  if ((draft.wins.get(`${pool.name} ${prize.id}`) ?? 0) >= (prize.stock.perUser ?? Infinity)) return false;
  if (!isStocked(prize)) return true;
  const wonInWrite =
    draft.details?.draws?.filter((draw) => draw.pool === pool.name && draw.prize === prize.id).length ?? 0;
  return chance.isInStock(pool, prize, wonInWrite);
}

/** Whether a draw is sure to give this user nothing. */
export function isSoldOut(draft: Draft, pool: Pool, chance: Chance): boolean {
  if (pool.otherwise.gives.length > 0) return false;
  const prizes = pool.prizes.filter(({ gives }) => gives.length > 0);
  // Asking about a prize with a stock takes the program's lock, so the others come first.
  return ![...prizes.filter((prize) => !isStocked(prize)), ...prizes.filter(isStocked)].some((prize) =>
    mayWin(draft, pool, prize, chance),
  );
}

function drawOnce(draft: Draft, pool: Pool, chance: Chance, rule: string | undefined): void {
  const picked = pick(pool, chance);
  // The fallback takes the place of a prize that is gone, so the chances of the others never rise.
  const prize = mayWin(draft, pool, picked, chance) ? picked : pool.otherwise;
  const key = `${pool.name} ${prize.id}`;
  if (prize === picked) draft.wins = withAmount(draft.wins, key, (draft.wins.get(key) ?? 0) + 1);
  const origin = { rule, pool: pool.name, prize: prize.id };
  const gave = prize.gives.map(({ asset, low, high }): Draw['gave'][number] => {
    const amount = low === high ? low : low + chance.roll(high - low + 1);
    const withheld = rule === undefined ? 0 : draft.withhold(rule, asset, amount);
    const credited = draft.credit(asset, amount - withheld, origin);
    return withheld > 0 ? [asset, credited, withheld] : [asset, credited];
  });
  draft.note('draws', { rule, pool: pool.name, prize: prize.id, gave });
}

/** Makes the draws. Without `chance` the pool stays shut, and shows among the changes as if it were an asset. */
export function openPool(draft: Draft, pool: Pool, draws: number, chance: Chance | null, rule?: string): void {
  if (chance && !chance.isDryRun) for (let drawn = 0; drawn < draws; drawn++) drawOnce(draft, pool, chance, rule);
  else if (draws > 0) draft.changes.push({ asset: pool.name, amount: draws, rule });
}

/** What so many draws give of each asset on average, while nothing is out of stock. */
export function expectedFrom({ prizes, totalWeight }: Pool, draws: number): [asset: string, amount: number][] {
  const weighted = prizes.flatMap(({ weight, gives }) =>
    gives.map(({ asset, low, high }) => ({ asset, amount: (weight * (low + high)) / 2 })),
  );
  return [...groupBy(weighted, ({ asset }) => asset)].map(([asset, parts]) => [
    asset,
    (sum(parts.map(({ amount }) => amount)) * draws) / totalWeight,
  ]);
}
