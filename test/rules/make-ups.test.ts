import { expect, test } from 'vitest';
import { amountIn, userAfter } from './user.js';

const allowing = (makeUp = {}, more = {}) => ({ makeUp: { windowDays: 3, ...makeUp }, ...more });

// Today is day 7, and the user holds 5 cards.
test.for([
  ['a missed day', 6, allowing(), 'recorded'],
  ['the oldest day in the window', 4, allowing(), 'recorded'],
  ['the day before that', 3, allowing(), 'too_old'],
  ['a day that counts', 5, allowing(), 'duplicate'],
  ['today', 7, allowing(), 'not_past'],
  ['tomorrow', 8, allowing(), 'not_past'],
  ['a day in a program without make-ups', 6, {}, 'make_up_off'],
  ['a day after the campaign', 6, allowing({}, { ends: '2027-03-05' }), 'not_running'],
  ['a rest day', 6, allowing({}, { rest: { weekdays: ['sat'] } }), 'recorded'],
  ["a day before the user's first", 1, allowing({ windowDays: 7 }), 'before_first_day'],
  ['that day, where the rules allow it', 1, allowing({ windowDays: 7, beforeFirstDay: true }), 'recorded'],
  ['a day beyond the monthly limit', 6, allowing({ perMonth: 0 }), 'monthly_limit'],
  ['a day that costs all the cards', 6, allowing({ cost: { cards: 5 } }), 'recorded'],
  ['a day that costs more', 6, allowing({ cost: { cards: 6 } }), 'insufficient_balance'],
])('making up %s', ([, n, rules, expected]) => {
  const user = userAfter('.x..x..', rules, { cards: 5 });
  expect(user.calendar[n - 1].canMakeUp).toBe(expected === 'recorded');
  const { reason, outcome } = user.makeUp(n);
  expect(reason ?? outcome).toBe(expected);
});

test.for([
  [{ cards: 2 }, undefined, 3],
  [{ cards: 4 }, undefined, 3],
  [{ cards: 1 }, 'price_changed', 5],
  [{ points: 9 }, 'price_changed', 5],
])('a make-up that costs 2 cards, with the maxCost %o', ([maxCost, reason, cards]) => {
  const user = userAfter('x..', allowing({ cost: { cards: 2 } }), { cards: 5 });
  expect(user.makeUp(2, maxCost).reason).toBe(reason);
  expect(user.status.balances).toEqual({ cards });
});

const week = { id: 'r', count: 'streak', steps: [1, 2, 3, 4, 5, 6, 20].map((points) => ({ points })) };

test.for([
  ['tops up the streak that it mends', 'xxx.xxx', 4, week, 29],
  ['pays the date that it marks', 'x..', 2, { id: 'r', dates: { '2027-03-02': { points: 88 } } }, 88],
  ['pays in a window that has closed', 'x...', 2, { ...week, to: '2027-03-02' }, 2],
  ['counts for the week of its day', 'x...... x', 7, { ...week, count: 'week' }, 2],
])('a make-up %s', ([, days, n, rule, points]) => {
  expect(amountIn(userAfter(days, allowing({}, { rewards: [rule] })).makeUp(n))).toBe(points);
});

test('one that the user cannot afford shows its rewards, and changes nothing', () => {
  const user = userAfter('xxx.xxx', allowing({ cost: { cards: 1 } }, { rewards: [week] }));
  expect(amountIn(user.makeUp(4))).toBe(29);
  expect([user.marks, user.status.balances]).toEqual(['xxx.xxx', { points: 12 }]);
});

test('the monthly limit goes by the month in which a make-up is used', () => {
  const user = userAfter('x', allowing({ windowDays: 7, perMonth: 1 })).on(31);
  expect([user.makeUp(29).reason, user.makeUp(30).reason]).toEqual([undefined, 'monthly_limit']);
  expect(user.on(32).makeUp(30).outcome).toBe('recorded');
  expect(user.status.makeUp.left).toBe(0);
});
