import { expect, test } from 'vitest';
import { amountIn, userAfter } from './user.js';

const stateOf = ({ marks, status }) => [marks, status.streak, status.balances.freezes ?? 0];

// The user starts with two freezes. Each case gives the calendar, the streak and the freezes that are left.
test.for([
  ['today uses none', 'x.', ['x?', 1, 2]],
  ['a missed day uses one, and adds nothing', 'x.x', ['xfx', 2, 1]],
  ['a read shows that before any write', 'x..', ['xf?', 1, 1]],
  ['two missed days use both', 'x..x', ['xffx', 2, 0]],
  ['three use both, and the streak still ends', 'x...x', ['xff.x', 1, 0]],
  ['without a streak none is used', '...x', ['...x', 1, 2]],
  ['an excused day uses none', 'xex', ['xex', 2, 2]],
  ['nor does a rest day', 'x..x', ['xrfx', 2, 1], { rest: { weekdays: ['tue'] } }],
  ['nor a day after the campaign', 'xx...', ['xx---', 2, 2], { ends: '2027-03-02' }],
])('%s', ([, days, expected, rules]) => {
  expect(stateOf(userAfter(days, rules, { freezes: 2 }))).toEqual(expected);
});

test('a freeze that is got afterwards mends nothing', () => {
  const user = userAfter('x..');
  user.grant({ freezes: 1 });
  expect(stateOf(user)).toEqual(['x.?', 0, 1]);
});

test('the next write shows the used freezes in its entry', () => {
  expect(amountIn(userAfter('x...', {}, { freezes: 2 }).checkIn(), 'freezes')).toBe(-2);
});

test.for([
  ['a make-up returns the freeze', 'x.x', (user) => user.makeUp(2), ['xmx', 3, 1]],
  ['so does an excuse', 'x.x', (user) => user.excuse(2), ['xex', 2, 1]],
  ['and a late check-in', 'x.x', (user) => user.checkIn({ atMs: user.nowMs - 86_400_000 }), ['xxx', 3, 1]],
  ['it covers the day that ended the run, if there is one', 'x..x', (user) => user.makeUp(2), ['xmfx', 3, 0]],
])('on a frozen day, %s', ([, days, write, expected]) => {
  const user = userAfter(days, { makeUp: { windowDays: 7 } }, { freezes: 1 });
  write(user);
  expect(stateOf(user)).toEqual(expected);
});

test.for([
  ['a grant is cut to fit', (user) => user.grant({ freezes: 5 }), undefined, { points: 9, freezes: 3 }],
  ['so is a reward', (user) => user.checkIn(), undefined, { points: 9, freezes: 3 }],
  [
    'a purchase that fits is made',
    (user) => user.spend({ points: 4 }, { freezes: 2 }),
    undefined,
    { points: 5, freezes: 3 },
  ],
  [
    'one that does not is refused',
    (user) => user.spend({ points: 4 }, { freezes: 3 }),
    'at_limit',
    { points: 9, freezes: 1 },
  ],
])('at maxFreezes, %s', ([, write, reason, balances]) => {
  const rules = { maxFreezes: 3, rewards: [{ id: 'r', count: 'total', every: 1, give: { freezes: 4 } }] };
  const user = userAfter('.', rules, { points: 9, freezes: 1 });
  expect(write(user).reason).toBe(reason);
  expect(user.status.balances).toEqual(balances);
});
