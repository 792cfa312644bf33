import { expect, test } from 'vitest';
import { amountIn, User } from './user.js';

const levels = { asset: 'growth', at: { gold: 1000, constructor: 500, silver: 100 } };
const rewards = [{ id: 'daily', count: 'total', every: 1, give: { points: 10, growth: 10 } }];

function userAt(growth, more = {}) {
  const user = new User({ levels, ...more });
  if (growth > 0) user.grant({ growth });
  return user;
}

test.for([
  [0, null, { id: 'silver', missing: 100 }],
  [99, null, { id: 'silver', missing: 1 }],
  [100, 'silver', { id: 'constructor', missing: 400 }],
  [999, 'constructor', { id: 'gold', missing: 1 }],
  [1000, 'gold', null],
  [1e9, 'gold', null],
])('a balance of %i is the level %s', ([growth, id, next]) => {
  expect(userAt(growth).status.level).toEqual({ id, next });
});

test('a program without levels has none', () => {
  expect(new User().status).toMatchObject({ level: null, tasks: [], guarantees: [] });
});

test('a level falls when its asset expires, and its boost ends with it', () => {
  const boosts = [{ id: 'member', times: 2, level: 'silver' }];
  const user = userAt(80, { rewards, boosts, assets: { growth: { expires: { days: 2 } } } });
  user.on(2).grant({ growth: 30 });
  expect([user.on(3).status.level.id, amountIn(user.checkIn())]).toEqual(['silver', 20]);
  expect([user.on(4).status.level, amountIn(user.checkIn())]).toEqual([
    { id: null, next: { id: 'silver', missing: 60 } },
    10,
  ]);
});

test('its asset cannot be spent', () => {
  expect(() => userAt(100).spend({ growth: 1 })).toThrow(expect.objectContaining({ code: 'invalid_input' }));
});

test.for([
  ['names no assets', undefined, { points: 20, growth: 10 }],
  ['names it', ['growth'], { points: 10, growth: 20 }],
])('its asset, with a boost that %s', ([, assets, balances]) => {
  const user = userAt(0, { rewards, boosts: [{ id: 'twice', times: 2, assets }] });
  user.checkIn();
  expect(user.status.balances).toEqual(balances);
});

test.for([
  ['below it', 50, 10],
  ['who reaches it by this very write', 99, 10],
  ['at it', 100, 20],
  ['above it', 1000, 20],
])('the boost of a level, for a user %s', ([, growth, points]) => {
  const tasks = [{ id: 'order', give: { points: 10, growth: 10 } }];
  const boosts = [{ id: 'member', times: 2, level: 'silver', rules: ['daily', 'order'] }];
  const [checking, ordering] = [0, 1].map(() => userAt(growth, { rewards, tasks, boosts }));
  const foreseen = amountIn({ changes: checking.status.nextRewards });
  const paid = [checking.checkIn(), ordering.completeTask('order')].map((write) => amountIn(write));
  expect([foreseen, ...paid]).toEqual([points, points, points]);
});
