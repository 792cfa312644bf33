// What many draws are expected to give, where prizes can run out or be guaranteed.

import { groupBy, sum } from '../../plumbing/collections.js';
import type { Pool, Prize } from './pool-rule.js';

/** Two sums that differ by a smaller share are the same, but for the order in which floats were added. */
const ROUNDING_ERROR = 1e-10;

/** All the draws from one pool, counted by day for `stock.perDay` and by user for `stock.perUser` and a guarantee. */
interface DrawCounts {
  /** The draws on each day. */
  daily: readonly number[];
  /** By a number of draws, how many users made that many. */
  usersByDraws: ReadonlyMap<number, number>;
}

/** By a number of draws, how many of one user's first so many a guarantee is expected to decide. */
function guaranteedDraws(chance: number, guaranteedBy: number, mostDraws: number): Float64Array {
  const decided = new Float64Array(mostDraws + 1);
  // The chance that each draw wins. The count begins as it does after a win, so draw 0 stands for one.
  const wins = new Float64Array(mostDraws + 1).fill(1, 0, 1);
  const allMiss = (1 - chance) ** (guaranteedBy - 1);
  for (let draw = 1; draw <= mostDraws; draw++) {
    const isDue = (wins[draw - guaranteedBy] ?? 0) * allMiss;
    wins[draw] = isDue + (1 - isDue) * chance;
    decided[draw] = (decided[draw - 1] ?? 0) + isDue;
  }
  return decided;
}

function overUsers({ usersByDraws }: DrawCounts, ofOne: (draws: number) => number): number {
  return sum([...usersByDraws].map(([draws, users]) => users * ofOne(draws)));
}

/** How often a prize is expected to be won, within the tightest of its limits. `wouldWin` is for one user without them. */
function winsWithin({ stock }: Prize, wouldWin: (draws: number) => number, counts: DrawCounts): number {
  const { total = Infinity, perDay = Infinity, perUser = Infinity } = stock;
  const perDraw = overUsers(counts, wouldWin) / sum(counts.daily);
  return Math.min(
    total,
    sum(counts.daily.map((draws) => Math.min(draws * perDraw, perDay))),
    overUsers(counts, (draws) => Math.min(wouldWin(draws), perUser)),
  );
}

/** How often a pool's guaranteed prize is expected to be won, and how many of those wins the guarantee decides. */
function guaranteedWins({ guarantee, totalWeight }: Pool, counts: DrawCounts): { wins: number; decided: number } {
  if (!guarantee) return { wins: 0, decided: 0 };
  const chance = guarantee.prize.weight / totalWeight;
  const mostDraws = [...counts.usersByDraws.keys()].reduce((most, draws) => Math.max(most, draws), 0);
  const byDraws = guaranteedDraws(chance, guarantee.draws, mostDraws);
  const decidedOf = (draws: number): number => byDraws[draws] ?? 0;
  const wouldWin = (draws: number): number => decidedOf(draws) + (draws - decidedOf(draws)) * chance;
  const wins = winsWithin(guarantee.prize, wouldWin, counts);
  // A guarantee decides nothing while its prize is gone.
  return { wins, decided: (overUsers(counts, decidedOf) * wins) / overUsers(counts, wouldWin) };
}

/** A pool without limits or a guarantee that gives the same on average. Draws that find their prize gone go to `otherwise`. */
export function withinStock(pool: Pool, counts: DrawCounts): Pool {
  const draws = sum(counts.daily);
  if (draws === 0) return pool;
  const guaranteed = guaranteedWins(pool, counts);
  const leftToChance = 1 - guaranteed.decided / draws;
  const prizes = pool.prizes.flatMap((prize) => {
    const chance = (leftToChance * prize.weight) / pool.totalWeight;
    const isGuaranteed = prize.id === pool.guarantee?.prize.id;
    const hits = draws * chance + (isGuaranteed ? guaranteed.decided : 0);
    const wins = isGuaranteed ? guaranteed.wins : winsWithin(prize, (some) => some * chance, counts);
    return [
      { ...prize, weight: wins },
      { ...pool.otherwise, weight: hits - wins > hits * ROUNDING_ERROR ? hits - wins : 0 },
    ];
  });
  const likely = prizes.filter(({ weight }) => weight > 0);
  return { ...pool, prizes: likely, totalWeight: draws, guarantee: null };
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
