// The estimate of a pool with a guarantee, against real draws with seeded dice.
import { expect, test } from 'vitest';
import { expectedFrom, withinStock } from '../../src/rules/pools/expected-wins.js';
import { User } from './user.js';

const USERS_OF_EACH_KIND = 500;
/** What each kind of user draws: too few for the guarantee, just enough, and enough for several. */
const DRAWS = [5, 10, 45];

function dice(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

test.each([
  ['no stock', {}],
  ['a stock for all', { total: 1000 }],
  ['a stock for each user', { perUser: 2 }],
])('a guaranteed prize with %s is estimated as it is won', (_, stock) => {
  const prizes = [
    { id: 'small', weight: 19, give: { points: [1, 3] } },
    { id: 'big', weight: 1, give: { gems: 1 }, guaranteedBy: 10, stock },
  ];
  const user = new User({ pools: { chest: { prizes, otherwise: { points: 2 } } } });
  const won = { gems: 0, points: 0 };
  const { member: newcomer } = user;
  user.chance = {
    newName: () => 'tally',
    roll: dice(24),
    isInStock: (_pool, _prize, wonInWrite) => won.gems + wonInWrite < stock.total,
  };
  for (let round = 0; round < USERS_OF_EACH_KIND; round++) {
    for (const chest of DRAWS) {
      user.member = newcomer;
      for (const [asset, amount] of user.grant({ chest }).next.balances) won[asset] += amount;
    }
  }

  const draws = USERS_OF_EACH_KIND * DRAWS.reduce((sum, some) => sum + some);
  const usersByDraws = new Map(DRAWS.map((some) => [some, USERS_OF_EACH_KIND]));
  const expected = expectedFrom(withinStock(user.rules.pools.get('chest'), { daily: [draws], usersByDraws }), draws);
  expect(expected).toHaveLength(2);
  for (const [asset, amount] of expected) expect(Math.abs(amount / won[asset] - 1), asset).toBeLessThan(0.03);
});
