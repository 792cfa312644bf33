import { expect, test } from 'vitest';
import { amountIn, User, userAfter } from './user.js';

const steps = (...amounts) => amounts.map((points) => (points ? { points } : {}));
const paying = (rule, more = {}) => ({ rewards: [{ id: 'r', ...rule }], ...more });
/** The next day is the 30th of March, a Tuesday. */
const MOST_OF_MARCH = '.'.repeat(29);

test.for([
  ['steps start again', { steps: steps(1, 2, 5) }, [1, 2, 5, 1, 2]],
  ['steps repeat the last', { steps: steps(1, 2, 5), after: 'repeat_last' }, [1, 2, 5, 5, 5]],
  ['steps stop', { steps: steps(1, 2, 5), after: 'stop' }, [1, 2, 5, 0, 0]],
  ['a step can be empty', { steps: steps(1, 0, 20) }, [1, 0, 20, 1, 0]],
  ['every pays at each multiple', { every: 2, give: { points: 7 } }, [0, 7, 0, 7, 0]],
  ['milestones pay on reaching each number', { milestones: { 1: { points: 3 }, 4: { points: 9 } } }, [3, 0, 0, 9, 0]],
  ['dates pay when they count', { count: undefined, dates: { '2027-03-03': { points: 88 } } }, [0, 0, 88, 0, 0]],
  [
    'a window starts its counter at zero',
    { steps: steps(1, 2, 5), from: '2027-03-03', to: '2027-03-04' },
    [0, 0, 1, 2, 0],
  ],
  ['both kinds of window must hold', { steps: steps(1, 2, 5), from: '2027-03-02', firstDays: 3 }, [0, 1, 2, 0, 0]],
])('in five days in a row, %s', ([, rule, paid]) => {
  expect(new User(paying({ count: 'streak', ...rule })).live('xxxxx')).toEqual(paid);
});

// The nth step pays n points, so each payment shows the counter.
test.for([
  ['streak', 'xxx.xx', [1, 2, 3, 1, 2]],
  ['streak', 'xxex', [1, 2, 3]],
  ['streak', `${MOST_OF_MARCH}xx xx`, [1, 2, 3, 4]],
  ['month_streak', 'xx.x', [1, 2, 1]],
  ['month_streak', `${MOST_OF_MARCH}xx xx`, [1, 2, 1, 2]],
  ['month', 'xx.x', [1, 2, 3]],
  ['month', `${MOST_OF_MARCH}xx xx`, [1, 2, 1, 2]],
  ['week', 'x.x...x xx', [1, 2, 3, 1, 2]],
  ['week', 'x.x...x xx', [1, 2, 1, 2, 3], { weekStart: 'sunday' }],
  ['total', `x${MOST_OF_MARCH}x xx`, [1, 2, 3, 4]],
  ['longest', 'xx.xxx.x', [1, 2, 0, 0, 3, 0]],
  ['week_streak', 'xxx.... x.....x ....... xx', [0, 1, 0, 0, 2, 0, 1], { weekGoal: 2 }],
])('the count %s over %s', ([count, days, paid, more]) => {
  expect(new User(paying({ count, steps: steps(1, 2, 3, 4, 5, 6, 7) }, more)).live(days)).toEqual(paid);
});

test('firstDays are calendar days from the first day that counts', () => {
  const user = new User(paying({ count: 'total', firstDays: 3, every: 1, give: { points: 1 } }));
  expect(user.live('..x.xx')).toEqual([1, 1, 0]);
});

test('an excuse that joins two runs tops them up', () => {
  const user = userAfter('xx.xx', paying({ count: 'streak', steps: steps(1, 2, 3, 4) }));
  expect(amountIn(user.excuse(3))).toBe(10 - 6);
});

test('a prize that two joined runs both won is kept, and withheld from the next', () => {
  const user = userAfter('xx.xx', paying({ count: 'streak', milestones: { 2: { coupons: 1 } } }));
  user.excuse(3);
  expect(user.status).toMatchObject({
    balances: { coupons: 2 },
    overpaid: [{ rule: 'r', asset: 'coupons', amount: 1 }],
  });
  user.on(7).live('xx');
  expect(user.status).toMatchObject({ balances: { coupons: 2 }, overpaid: [] });
});

const daily = (points) => ({ count: 'total', every: 1, give: { points } });

test.for([
  ['on its weekdays', 10, [{ times: 2, weekdays: ['sat', 'sun'] }], [10, 20, 20, 10]],
  ['between its dates', 10, [{ times: 1.5, from: '2027-03-06', to: '2027-03-06' }], [10, 15, 10, 10]],
  ['from the same base as another', 10, [{ times: 2, weekdays: ['sat'] }, { times: 1.5 }], [15, 25, 15, 15]],
  ['a share that is rounded down', 7, [{ times: 1.25 }], [8, 8, 8, 8]],
  ['nothing without its tag', 10, [{ times: 2, tag: 'gold' }], [10, 10, 10, 10]],
])('from Friday to Monday, a boost adds %s', ([, points, boosts, paid]) => {
  const rules = paying(daily(points), { boosts: boosts.map((boost, index) => ({ id: `b${index}`, ...boost })) });
  expect(new User(rules).live('....xxxx')).toEqual(paid);
});

test('a make-up is not boosted', () => {
  const user = userAfter('x..', paying(daily(10), { boosts: [{ id: 'b', times: 2 }], makeUp: { windowDays: 7 } }));
  expect(amountIn(user.makeUp(2))).toBe(10);
});

test('a late check-in is boosted for its own day, and not for the top-up', () => {
  const user = userAfter(
    'x.x',
    paying({ count: 'streak', steps: steps(1, 2, 10) }, { boosts: [{ id: 'b', times: 2 }] }),
  );
  expect(user.checkIn({ atMs: user.nowMs - 86_400_000 }).changes).toEqual([
    { rule: 'r', asset: 'points', amount: 13 - 2 },
    { rule: 'b', asset: 'points', amount: 2 },
  ]);
});

test.for([
  ['.', 1],
  ['x', 2],
  ['x.', 2],
  ['x..', 1],
  ['xxx', 1],
])('after %s, the status says that the next check-in pays %i', ([days, amount]) => {
  const { nextRewards } = userAfter(days, paying({ count: 'streak', steps: steps(1, 2, 5) })).status;
  expect(nextRewards).toEqual([{ rule: 'r', asset: 'points', amount }]);
});
