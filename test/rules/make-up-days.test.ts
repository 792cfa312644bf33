import { expect, test } from 'vitest';
import { amountIn, day, userAfter } from './user.js';

const rewards = [{ id: 'week', count: 'streak', steps: [1, 2, 3, 4, 5, 6, 20].map((points) => ({ points })) }];
const rulesWith = (makeUp, more) => ({ makeUp: { windowDays: 5, cost: { cards: 1 }, ...makeUp }, rewards, ...more });
const entriesOf = ({ earlier, ...last }) => [...earlier, last];

test('each day is paid as if it were made up alone, oldest first', () => {
  const [together, apart] = [0, 1].map(() => userAfter('x..x.xx', rulesWith(), { cards: 3 }));
  const entries = entriesOf(together.makeUpDays([2, 3, 5]));
  expect(entries.map((entry) => [entry.day, amountIn(entry)])).toEqual([
    [day(2), 2],
    [day(3), 6],
    [day(5), 28],
  ]);
  expect(entries.map(({ changes }) => changes)).toEqual([2, 3, 5].map((n) => apart.makeUp(n).changes));
  expect(together.status).toEqual(apart.status);
});

test.for([
  ['days that count already are free', [1, 2, 4], 'recorded', { cards: 1 }, 'xm.x'],
  ['if all do, it is a duplicate', [1, 4], 'duplicate', {}, 'x..x'],
])('%s', ([, days, outcome, cost, marks]) => {
  const user = userAfter('x..x.', rulesWith({ perMonth: 1 }), { cards: 1 });
  expect(user.makeUpDays(days, cost)).toMatchObject({ outcome, cost });
  expect(user.marks).toBe(`${marks}?`);
});

test.for([
  ['make_up_off', 4, { makeUp: undefined }, [4, 5]],
  ['not_past', 8, rulesWith(), [4, 8, 9]],
  ['not_running', 6, rulesWith({}, { ends: '2027-03-05' }), [4, 6, 8]],
  ['too_old', 2, rulesWith(), [2, 4, 8]],
  ['before_first_day', 1, rulesWith({ windowDays: 9 }), [1, 4]],
  ['monthly_limit', 6, rulesWith({ perMonth: 2 }), [3, 4, 5, 6, 7]],
  ['price_changed', 4, rulesWith(), [3, 4, 5], { cards: 1 }],
  ['insufficient_balance', 4, rulesWith(), [3, 4, 5, 6, 7]],
])('%s on day %i leaves every day as it was', ([reason, n, rules, days, maxCost]) => {
  const user = userAfter('..x.....', rules, { cards: 3 });
  const before = user.status;
  expect(user.makeUpDays(days, maxCost)).toMatchObject({ reason, day: day(n) });
  expect(user.status).toEqual(before);
});

test('a blocked user is refused, even if all the days count', () => {
  expect(userAfter('xx', rulesWith()).block().makeUpDays([1]).reason).toBe('blocked');
});

test('what the first day pays does not buy the second', () => {
  const user = userAfter('x..x', rulesWith({ cost: { points: 2 } }));
  expect(user.makeUpDays([2, 3])).toMatchObject({ reason: 'insufficient_balance', cost: { points: 4 } });
  expect([2, 3].map((n) => user.makeUp(n).outcome)).toEqual(['recorded', 'recorded']);
});

test('frozen days give their freezes back', () => {
  const user = userAfter('x..x', rulesWith(), { cards: 2, freezes: 2 });
  user.makeUpDays([2, 3]);
  expect([user.marks, user.status.balances]).toEqual(['xmmx', { freezes: 2, points: 10 }]);
});

test.for([
  ['the stock', { total: 1 }],
  ['the allowance', { perUser: 1 }],
])('the days share %s of a prize', ([, stock]) => {
  const pools = { chest: { prizes: [{ id: 'phone', weight: 1, give: { phones: 1 }, stock }], otherwise: { gems: 1 } } };
  const dates = Object.fromEntries(['02', '03', '04'].map((n) => [`2027-03-${n}`, { chest: 1 }]));
  const user = userAfter('x...x', rulesWith({ cost: {} }, { pools, rewards: [{ id: 'gift', dates }] }));
  user.rolling(0, 1).makeUpDays([2, 3, 4]);
  expect(user.status.balances).toEqual({ phones: 1, gems: 2 });
});
