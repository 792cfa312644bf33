import { expect, test } from 'vitest';
import { amountIn, User } from './user.js';

const small = { id: 'small', weight: 3, give: { points: [1, 10] } };
const blank = { id: 'blank', weight: 2, give: {} };
const phone = { id: 'phone', weight: 1, give: { phones: 1 } };
const limitedTo = (stock) => ({ ...phone, stock });

const userWith = (chest, { roll = 0, inStock = Infinity, rewards = [] } = {}) =>
  new User({ pools: { chest }, rewards }).rolling(roll, inStock);

const prizesIn = ({ details }) => details.draws.map(({ prize }) => prize);

test("a prize's chance is its share of the weights", () => {
  const draw = (roll) => prizesIn(userWith({ prizes: [small, blank, phone] }, { roll }).grant({ chest: 1 }));
  expect([0, 1, 2, 3, 4, 5].flatMap(draw).sort()).toEqual(['blank', 'blank', 'phone', 'small', 'small', 'small']);
});

test('a range gives each whole number in it, both ends included', () => {
  const draw = (_, roll) => amountIn(userWith({ prizes: [small] }, { roll }).grant({ chest: 1 }));
  expect(Array.from({ length: 11 }, draw)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10]);
});

const otherwise = { points: 1 };

test.for([
  ['without a limit, each wins', { prizes: [phone] }, { phones: 3 }],
  [
    'beyond the total, the fallback is paid',
    { prizes: [limitedTo({ total: 2 })], otherwise },
    { phones: 2, points: 1 },
  ],
  ["so it is beyond the day's stock", { prizes: [limitedTo({ perDay: 2 })], otherwise }, { phones: 2, points: 1 }],
  ["and beyond the user's", { prizes: [limitedTo({ perUser: 1 })], otherwise }, { phones: 1, points: 2 }],
  ['without a fallback, nothing is paid or drawn again', { prizes: [limitedTo({ total: 2 }), small] }, { phones: 2 }],
])('of three draws that land on the phone, %s', ([, chest, balances]) => {
  const user = userWith(chest, { inStock: 2 });
  user.grant({ chest: 3 });
  expect(user.status.balances).toEqual(balances);
});

test.for([
  ['a draw that can win', { prizes: [limitedTo({ perUser: 1 })] }, 1, undefined, { phones: 1 }],
  ['two, of which the second cannot', { prizes: [limitedTo({ perUser: 1 })] }, 2, 'sold_out', { tickets: 1 }],
  ['a draw that can only be a blank', { prizes: [limitedTo({ total: 1 }), blank] }, 1, 'sold_out', { tickets: 1 }],
  ['a draw that has a fallback', { prizes: [limitedTo({ total: 1 })], otherwise }, 1, undefined, { points: 1 }],
])('buying %s', ([, chest, draws, reason, balances]) => {
  const user = userWith(chest, { inStock: 0 });
  user.grant({ tickets: 1 });
  expect(user.spend({ tickets: 1 }, { chest: draws }).reason).toBe(reason);
  expect(user.status.balances).toEqual(balances);
});

const rewards = [{ id: 'r', count: 'streak', milestones: { 1: { chest: 1 } } }];

test("a rule's draw shows as the pool beforehand, and as the prize afterwards", () => {
  const user = userWith({ prizes: [phone] }, { rewards });
  expect(user.status.nextRewards).toEqual([{ rule: 'r', asset: 'chest', amount: 1 }]);
  expect(user.checkIn().changes).toEqual([{ rule: 'r', asset: 'phones', amount: 1, pool: 'chest', prize: 'phone' }]);
});

test('when two runs that each opened a chest are joined, the next chest is withheld', () => {
  const user = userWith({ prizes: [phone] }, { rewards });
  user.live('x.x');
  user.excuse(2);
  expect(user.status.overpaid).toEqual([{ rule: 'r', asset: 'chest', amount: 1 }]);
  user.on(5).checkIn();
  expect(user.status).toMatchObject({ balances: { phones: 2 }, overpaid: [] });
});

test('a pool cannot be a cost', () => {
  expect(() => userWith({ prizes: [phone] }).spend({ chest: 1 })).toThrow(/is a pool/);
});
