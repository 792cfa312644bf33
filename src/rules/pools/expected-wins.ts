// What many draws are expected to give, where prizes can run out.

import { groupBy, sum } from '../../plumbing/collections.js';
import type { Pool, Prize } from './pool-rule.js';

/** All the draws from one pool, counted by day for `stock.perDay` and by user for `stock.perUser`. */
interface DrawCounts {
  /** The draws on each day. */
  daily: readonly number[];
  /** By a number of draws, how many users made that many. */
  usersByDraws: ReadonlyMap<number, number>;
}

/** How many of the draws that are expected to land on a prize find it gone, by the tightest of its limits. */
function soldOutDraws({ stock }: Prize, chance: number, { daily, usersByDraws }: DrawCounts): number {
  const beyond = (draws: number, most = Infinity): number => Math.max(0, draws * chance - most);
  return Math.max(
    beyond(sum(daily), stock.total),
    sum(daily.map((draws) => beyond(draws, stock.perDay))),
    sum([...usersByDraws].map(([draws, users]) => users * beyond(draws, stock.perUser))),
  );
}

/** A pool without limits that gives the same on average. The share of a prize's draws that find it gone goes to `otherwise`. */
export function withinStock(pool: Pool, counts: DrawCounts): Pool {
  const draws = sum(counts.daily);
  const prizes = pool.prizes.flatMap((prize) => {
    const soldOut = draws && (soldOutDraws(prize, prize.weight / pool.totalWeight, counts) / draws) * pool.totalWeight;
    return [
      { ...prize, weight: Object.values(prize.stock).includes(0) ? 0 : prize.weight - soldOut },
      { ...pool.otherwise, weight: soldOut },
    ];
  });
  return { ...pool, prizes: prizes.filter(({ weight }) => weight > 0) };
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
