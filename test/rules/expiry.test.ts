import { expect, test } from 'vitest';
import { User, userAfter } from './user.js';

const expiring = (expires, more = {}) => ({ assets: { points: { expires } }, ...more });
const lotsOf = (user) => user.status.expiring.map(({ amount, lastDay }) => [amount, lastDay]);

test.for([
  [{ days: 30 }, '2027-04-09'],
  [{ days: 0 }, '2027-03-10'],
  [{ months: 1 }, '2027-04-30'],
  [{ months: 0 }, '2027-03-31'],
  [{ years: 1 }, '2028-12-31'],
  [{ years: 0 }, '2027-12-31'],
  [{ on: '2027-06-30' }, '2027-06-30'],
  [{ on: '2027-03-01' }, '2027-03-10'],
])('with %o, what is paid on 2027-03-10 lasts through %s', ([expires, lastDay]) => {
  const user = new User(expiring(expires)).on(10);
  user.grant({ points: 5, gems: 1 });
  expect(user.status.expiring).toEqual([{ asset: 'points', amount: 5, lastDay }]);
});

test.for([
  ['on its last day', 3, { points: 5 }, undefined],
  ['on the day after', 4, {}, 'insufficient_balance'],
])('reading and spending a credit %s', ([, today, balances, reason]) => {
  const user = userAfter('.', expiring({ days: 2 }), { points: 5 }).on(today);
  expect(user.status.balances).toEqual(balances);
  expect(user.spend({ points: 5 }).reason).toBe(reason);
});

test.for([
  [
    3,
    [
      [2, '2027-03-05'],
      [5, '2027-03-20'],
    ],
  ],
  [7, [[3, '2027-03-20']]],
  [12, []],
])('spending %i uses up what would lapse first', ([points, left]) => {
  const user = new User();
  for (const lastDay of [undefined, '2027-03-20', '2027-03-05']) user.grant({ points: 5 }, lastDay);
  user.spend({ points });
  expect([user.status.balances.points, lotsOf(user)]).toEqual([15 - points, left]);
});

test('a credit keeps its last day when the rules change, and one that had none never gets one', () => {
  const user = new User();
  for (const rules of [{}, expiring({ days: 1 }), expiring({ days: 9 })]) {
    user.changeRules(rules);
    user.grant({ points: 1 });
  }
  expect(lotsOf(user)).toEqual([
    [1, '2027-03-02'],
    [1, '2027-03-10'],
  ]);
  expect(user.on(99).status.balances).toEqual({ points: 1 });
});

test("a make-up's reward lasts from today, and not from the day that it marks", () => {
  const rewards = [{ id: 'r', dates: { '2027-03-02': { points: 5 } } }];
  const user = userAfter('x....', expiring({ days: 1 }, { rewards, makeUp: { windowDays: 7 } }));
  user.makeUp(2);
  expect(lotsOf(user)).toEqual([[5, '2027-03-06']]);
});

test.for([
  ['in the past', { points: 1 }, '2027-03-01', /is past/],
  ['for freezes', { freezes: 1 }, '2027-03-09', /never expire/],
])('a grant cannot have a last day %s', ([, amounts, lastDay, message]) => {
  expect(() => new User().on(2).grant(amounts, lastDay)).toThrow(message);
});
