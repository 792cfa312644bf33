import { expect, test } from 'vitest';
import { amountIn, User, userAfter } from './user.js';

const userWith = (task, more = {}) => new User({ tasks: [{ id: 'deed', give: { points: 10 }, ...task }], ...more });
const countsOf = (user) => user.status.tasks[0];
const paidFor = (user, ...calls) => calls.map((times) => amountIn(user.completeTask('deed', times)));

test.for([
  ['each time pays', {}, [1, 1, 3], [10, 10, 30], { done: 5, paid: 5, left: null }],
  ['once ever', { limit: 1 }, [1, 1], [10, 0], { done: 2, paid: 1, left: 0 }],
  ['a call that crosses the limit is cut', { limit: 5 }, [3, 4, 1], [30, 20, 0], { done: 8, paid: 5, left: 0 }],
  ['what is short of a payment is kept', { every: 3 }, [2, 2, 1, 1], [0, 10, 0, 10], { done: 6, paid: 2 }],
  ['the limit counts payments, not deeds', { every: 3, limit: 2 }, [5, 100], [10, 10], { done: 105, left: 0 }],
  ['deeds alone use none of the limit', { every: 3, limit: 2 }, [2], [0], { done: 2, paid: 0, left: 2 }],
  ['the largest call is exact', { every: 7 }, [1e9, 1e9], [1_428_571_420, 1_428_571_430], { done: 2e9 }],
])('%s', ([, task, calls, paid, counts]) => {
  const user = userWith(task);
  expect(paidFor(user, ...calls)).toEqual(paid);
  expect(countsOf(user)).toMatchObject(counts);
});

test('a call that pays nothing has an entry all the same', () => {
  expect(userWith({ every: 2 }).completeTask('deed')).toMatchObject({
    outcome: 'recorded',
    entry: 'task',
    changes: [],
  });
});

test('a payment stops at the limit of a balance', () => {
  const user = userWith({ give: { points: 1e9 } });
  expect(paidFor(user, 1e9, 1)).toEqual([1e15, 0]);
});

test.for([
  ['day', {}, 3, '2027-03-03', 4],
  ['week', {}, 7, '2027-03-07', 8],
  ['week', { weekStart: 'sunday' }, 6, '2027-03-06', 7],
  ['month', {}, 31, '2027-03-31', 32],
])('the counts of a %s with %j start again after its last day', ([per, more, lastDay, until, nextDay]) => {
  const user = userWith({ per, every: 2, limit: 1 }, more).on(3);
  expect(paidFor(user, 3)).toEqual([10]);
  expect(countsOf(user.on(lastDay))).toEqual({ id: 'deed', done: 3, paid: 1, left: 0, until });
  expect(countsOf(user.on(nextDay))).toMatchObject({ done: 0, paid: 0, left: 1 });
  expect(paidFor(user, 1, 1)).toEqual([0, 10]);
});

test('without `per` they never do', () => {
  const user = userWith({ limit: 1 });
  user.completeTask('deed');
  expect(countsOf(user.on(4000))).toEqual({ id: 'deed', done: 1, paid: 1, left: 0, until: null });
});

test.for([
  ["the program's zone", { timeZone: 'Pacific/Auckland' }, '2027-03-02'],
  ['its start of day', { dayStart: '13:00' }, '2027-02-28'],
])('a period goes by %s', ([, clock, until]) => {
  expect(countsOf(userWith({ per: 'day' }, clock)).until).toBe(until);
});

test.for([
  ['day', 7, '2027-03-08'],
  ['week', 7, '2027-03-14'],
  ['month', 31, '2027-04-30'],
])('a user whose today moves back stays in the later %s', ([per, today, until]) => {
  const user = userWith({ per, limit: 2 }).on(today);
  user.setTimeZone('Pacific/Auckland');
  user.completeTask('deed');
  user.setTimeZone('UTC');
  expect(paidFor(user, 5)).toEqual([10]);
  expect(countsOf(user)).toMatchObject({ done: 6, until });
  expect(paidFor(user.on(today + 1), 1)).toEqual([0]);
});

test.for([
  ['raised, the next call catches up', 6, 30, { done: 6, paid: 6, left: 0 }],
  ['lowered, nothing is taken back', 1, 0, { done: 6, paid: 3, left: 0 }],
])('when the limit is %s', ([, limit, paid, counts]) => {
  const user = userWith({ limit: 3 });
  user.completeTask('deed', 5);
  user.changeRules({ tasks: [{ id: 'deed', give: { points: 10 }, limit }] });
  expect(paidFor(user, 1)).toEqual([paid]);
  expect(countsOf(user)).toMatchObject(counts);
});

test.for([
  ["the task's", { from: '2027-03-02', to: '2027-03-03' }, {}],
  ["the program's", {}, { starts: '2027-03-02', ends: '2027-03-03' }],
])('outside %s days it is refused, and is not in the status', ([, task, program]) => {
  const user = userWith(task, program);
  const tried = [1, 2, 3, 4].map((today) => [user.on(today).completeTask('deed').reason, user.status.tasks.length]);
  expect(tried).toEqual([
    ['not_running', 0],
    [undefined, 1],
    [undefined, 1],
    ['not_running', 0],
  ]);
});

test('a blocked user is told that first', () => {
  expect(userWith({ from: '2027-04-01' }).block().completeTask('deed').reason).toBe('blocked');
});

test('tasks are counted apart and listed in the order of the rules, whatever their names', () => {
  const user = new User({ tasks: ['zeal', 'constructor', 'ask'].map((id) => ({ id, give: { valueOf: 1 } })) });
  expect(user.completeTask('constructor', 2).changes).toEqual([{ rule: 'constructor', asset: 'valueOf', amount: 2 }]);
  expect(user.status.tasks.map(({ id, done }) => `${id} ${done}`)).toEqual(['zeal 0', 'constructor 2', 'ask 0']);
  expect(() => user.completeTask('toString')).toThrow(expect.objectContaining({ code: 'not_found' }));
});

test('a task marks no day', () => {
  const user = userAfter('x.', { tasks: [{ id: 'deed', give: { points: 1 } }] });
  user.completeTask('deed');
  expect(user.status).toMatchObject({ checkedInToday: false, totalDays: 1 });
});

test.for([
  ['names no rules', {}, 30],
  ['names another task', { rules: ['other'] }, 30],
  ['names it', { rules: ['deed'] }, 45],
  ['names it, and another asset', { rules: ['deed', 'other'], assets: ['gems'] }, 30],
  ['names it, on other days', { rules: ['deed'], weekdays: ['sun'] }, 30],
])('a task cut to 30 points, with a boost that %s', ([, boost, paid]) => {
  const tasks = ['deed', 'other'].map((id) => ({
    id,
    give: { points: 10, ...(id === 'other' && { gems: 1 }) },
    limit: 3,
  }));
  expect(paidFor(new User({ tasks, boosts: [{ id: 'half', times: 1.5, ...boost }] }), 5)).toEqual([paid]);
});

const pools = Object.fromEntries(
  ['box', 'chest'].map((name) => [name, { prizes: [{ id: 'coin', weight: 1, give: { points: 1 } }] }]),
);
const doubled = [{ id: 'twice', times: 2, rules: ['deed'], assets: ['chest'] }];

test.for([
  ['of one pool', { give: { chest: 1 } }, [], 100],
  ['of two pools', { give: { chest: 1, box: 1 } }, [], 50],
  ['with those of a boost', { give: { chest: 1 } }, doubled, 50],
  ['that are earned', { give: { chest: 1 }, every: 10 }, [], 1009],
])('a call makes up to 100 draws %s', ([, task, boosts, mostTimes]) => {
  const user = userWith(task, { pools, boosts }).rolling(0);
  expect(() => user.completeTask('deed', mostTimes + 1)).toThrow(expect.objectContaining({ code: 'invalid_input' }));
  expect(paidFor(user, mostTimes)).toEqual([100]);
});

test('draws that the limit cuts off are not counted against that', () => {
  expect(paidFor(userWith({ give: { chest: 1 }, limit: 3 }, { pools }).rolling(0), 1e9)).toEqual([3]);
});
