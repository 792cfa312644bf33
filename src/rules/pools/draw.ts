import type { Draw } from '../entry-details.js';
import { type Draft, withAmount } from '../member/draft.js';
import type { Pool, Prize } from './pool-rule.js';

/** What a draw needs from outside the rules. */
export interface Chance {
  /** A dry run asks what is in stock, but opens no pool. */
  isDryRun?: boolean;
  /** A whole number from 0 to `bound` − 1, each equally likely. */
  roll(bound: number): number;
  /** Whether a prize with a `total` or a `perDay` can be won once more, given that this write has won it `wonInWrite` times. */
  isInStock(pool: Pool, prize: Prize, wonInWrite: number): boolean;
}

function pick({ prizes, totalWeight }: Pool, chance: Chance): Prize {
  let ticket = chance.roll(totalWeight);
  return prizes.find(({ weight }) => {
    ticket -= weight;
    return ticket < 0;
  }) as Prize;
}

function isLimited({ stock }: Prize): boolean {
  return stock.total !== undefined || stock.perDay !== undefined;
}

function mayWin(draft: Draft, pool: Pool, prize: Prize, chance: Chance): boolean {
  if ((draft.wins.get(`${pool.name} ${prize.id}`) ?? 0) >= (prize.stock.perUser ?? Infinity)) return false;
  if (!isLimited(prize)) return true;
  const wonInWrite =
    draft.details?.draws?.filter((draw) => draw.pool === pool.name && draw.prize === prize.id).length ?? 0;
  return chance.isInStock(pool, prize, wonInWrite);
}

/** Whether a draw is sure to give this user nothing. */
export function isSoldOut(draft: Draft, pool: Pool, chance: Chance): boolean {
  if (pool.otherwise.gives.length > 0) return false;
  const prizes = pool.prizes.filter(({ gives }) => gives.length > 0);
  // Asking whether a prize is in stock makes the write lock the program's stock, so unlimited prizes are tried first.
  return ![...prizes.filter((prize) => !isLimited(prize)), ...prizes.filter(isLimited)].some((prize) =>
    mayWin(draft, pool, prize, chance),
  );
}

export function countWin(draft: Draft, pool: string, prize: string): void {
  const key = `${pool} ${prize}`;
  draft.wins = withAmount(draft.wins, key, (draft.wins.get(key) ?? 0) + 1);
}

function drawOnce(draft: Draft, pool: Pool, chance: Chance, rule: string | undefined): void {
  const picked = pick(pool, chance);
  // The fallback takes the place of a prize that is gone, so the chances of the others never rise.
  const prize = mayWin(draft, pool, picked, chance) ? picked : pool.otherwise;
  if (prize === picked) countWin(draft, pool.name, prize.id);
  const origin = { rule, pool: pool.name, prize: prize.id };
  const gave = prize.gives.map(({ asset, low, high }): Draw['gave'][number] => {
    const amount = low === high ? low : low + chance.roll(high - low + 1);
    const withheld = rule === undefined ? 0 : draft.withhold(rule, asset, amount);
    const credited = draft.credit(asset, amount - withheld, origin);
    return withheld > 0 ? [asset, credited, withheld] : [asset, credited];
  });
  draft.note('draws', { rule, pool: pool.name, prize: prize.id, gave });
}

/** Makes the draws. Without `chance`, or in a dry run, none is made, and the pool shows among the changes as if it were an asset. */
export function openPool(draft: Draft, pool: Pool, draws: number, chance: Chance | null, rule?: string): void {
  if (chance && !chance.isDryRun) for (let drawn = 0; drawn < draws; drawn++) drawOnce(draft, pool, chance, rule);
  else if (draws > 0) draft.changes.push({ asset: pool.name, amount: draws, rule });
}
