// What raises a score on a board of amounts. Lowering needs a ledger, so test/contract/scores.test.ts has that.
import { expect, test } from 'vitest';
import { checksumOf } from '../../src/formats/checksum.js';
import { FOREVER } from '../../src/rules/boards/board-rule.js';
import { newMember } from '../../src/rules/member/member.js';
import { day, User } from './user.js';

const board = (per, asset = 'points') => ({ id: `${asset}-${per}`, asset, per });
const ofProgress = (per) => ({ id: `xp-${per}`, progress: true, per });
const daily = { id: 'daily', count: 'total', every: 1, give: { points: 10 } };
const third = { id: 'third', count: 'streak', milestones: { 3: { points: 100 } } };
const pools = { chest: { prizes: [{ id: 'coins', weight: 1, give: { points: 7 } }] } };
const makeUp = { windowDays: 7, cost: { points: 1 } };
const progress = (user, amount, more) => user.write({ kind: 'progress', amount, ...more });

/** As `board last-day score`, with days as `day` numbers them. */
const scoresOf = ({ member }) =>
  member.scores
    .map(({ board, period, score }) => `${board} ${period === FOREVER ? 'total' : period - day(0)} ${score}`)
    .sort();

test.each([
  ['check-ins', { rewards: [daily, third] }, (user) => user.live('xxx'), 130],
  ['a repeated check-in', { rewards: [daily] }, (user) => [user.checkIn(), user.checkIn()], 10],
  ['a boost', { rewards: [daily], boosts: [{ id: 'b', times: 1.5 }] }, (user) => user.checkIn(), 15],
  ['a make-up, whatever it costs', { rewards: [daily], makeUp }, (user) => [user.live('x.x'), user.makeUp(2)], 30],
  ['several make-ups', { rewards: [daily], makeUp }, (user) => [user.live('x..x'), user.makeUpDays([2, 3])], 40],
  ['an excuse that joins two runs', { rewards: [third] }, (user) => [user.live('xx.x'), user.excuse(3)], 100],
  ['a task', { tasks: [{ id: 't', give: { points: 3 } }] }, (user) => user.completeTask('t', 4), 12],
  ['a grant, with its prizes', { pools }, (user) => user.rolling(0).grant({ points: 5, gems: 1, chest: 2 }), 19],
  [
    'the prize of a rule',
    { pools, rewards: [{ ...daily, give: { chest: 1 } }] },
    (user) => user.rolling(0).checkIn(),
    7,
  ],
  [
    'a lowered goal',
    { rewards: [daily], goal: { amount: 5 } },
    (user) => [progress(user, 2), user.write({ kind: 'set_goal', amount: 2 })],
    10,
  ],
  [
    'not a spend, nor what it gives',
    { pools },
    (user) => [user.rolling(0).grant({ points: 5 }), user.spend({ points: 5 }, { points: 2, chest: 1 })],
    5,
  ],
  [
    'not a purchase',
    { pools, items: [{ id: 'i', cost: {}, give: { points: 2, chest: 1 } }] },
    (user) => user.rolling(0).buy('i'),
    0,
  ],
  ['not an opening balance', {}, (user) => user.write({ kind: 'opening', amounts: { points: 5 } }), 0],
  [
    'not what a repair restores',
    {},
    (user) => user.write({ kind: 'restore', lots: [{ asset: 'points', amount: 5, lastDay: day(9) }] }),
    0,
  ],
  ['not expiry', {}, (user) => [user.grant({ points: 5 }, '2027-03-01'), user.on(3).grant({ points: 1 })], 6],
  [
    'not a refused make-up',
    { rewards: [daily], makeUp: { ...makeUp, cost: { gems: 1 } } },
    (user) => [user.live('x.x'), user.makeUp(2)],
    20,
  ],
])('a score counts %s', (_, rules, act, score) => {
  const user = new User({ ...rules, boards: [board('week'), board('month'), board('total')] });
  act(user);
  user.reload();
  expect(scoresOf(user)).toEqual(score ? [`1 7 ${score}`, `2 31 ${score}`, `3 total ${score}`] : []);
});

test.each([
  ['in full what repays a debt', { debts: new Map([['points', 4]]) }, 10],
  ['what is withheld too', { overpaid: new Map([['daily points', 4]]) }, 10],
  ['not what the balance has no room for', { balances: new Map([['points', 1e15 - 3]]) }, 3],
  ['up to 10^15', { scores: [{ board: 1, period: FOREVER, score: 1e15 - 3 }] }, 1e15],
])('a score counts %s', (_, held, score) => {
  const user = new User({ rewards: [daily], boards: [board('total')] });
  user.member = { ...newMember, ...held };
  user.checkIn();
  expect(scoresOf(user)).toEqual([`1 total ${score}`]);
});

test('a freeze that is released is not earned again', () => {
  const user = new User({ makeUp: { windowDays: 7 }, boards: [board('total', 'freezes')] });
  user.grant({ freezes: 3 });
  user.live('x.x');
  expect(user.makeUp(2).changes).toEqual([{ asset: 'freezes', amount: 1 }]);
  expect(scoresOf(user)).toEqual(['1 total 2']);
});

test("a score goes by the program's day of the write, in weeks from its weekStart", () => {
  const user = new User({ rewards: [daily], weekStart: 'saturday', boards: [board('week')] });
  user.on(5).checkIn({ timeZone: 'Pacific/Kiritimati' });
  expect(scoresOf(user)).toEqual(['1 5 10']);
  user.on(6).checkIn({ atMs: user.nowMs - 2 * 86_400_000, timeZone: 'UTC' });
  expect(scoresOf(user)).toEqual(['1 12 10', '1 5 10']);
});

test('a member keeps the present period and the one before, of the boards that are left', () => {
  const user = new User({ rewards: [daily], boards: [board('week'), board('month')] });
  for (const today of [1, 8, 15]) user.on(today).checkIn();
  expect(scoresOf(user)).toEqual(['1 14 10', '1 21 10', '2 31 30']);
  user.on(61).grant({ gems: 1 });
  expect(scoresOf(user)).toEqual(['2 31 30']);
  user.changeRules({});
  user.checkIn();
  expect(scoresOf(user)).toEqual([]);
});

test('all progress counts, short of the goal and beyond it, on the day on which it is sent', () => {
  const user = new User({ goal: { amount: 5 }, boards: [ofProgress('week')] });
  expect([2, 4, 8].map((amount) => progress(user.on(7), amount).entry)).toEqual([null, 'check_in', null]);
  progress(user, 16, { atMs: user.on(8).nowMs - 86_400_000 });
  expect(progress(user.block(), 32).outcome).toBe('refused');
  expect(scoresOf(user)).toEqual(['1 14 16', '1 7 14']);
});

test.each([
  ['week', 57],
  ['month', 32],
  ['total', 8],
])('for revokes, a board per %s keeps the progress of day 70 back to day %i', (per, oldest) => {
  const user = new User({ goal: { amount: 5 }, boards: [ofProgress(per)] });
  for (let today = 1; today <= 70; today++) for (const amount of [1, 2]) progress(user.on(today), amount);
  user.reload();
  const days = Array.from({ length: 71 - oldest }, (_, index) => day(oldest + index));
  expect(user.member.sentProgress).toEqual(days.flatMap((sent) => [sent, sent, 1, 3]));
});

test('the checksum covers every part of a score, in any order', () => {
  const [one, other] = [1, 2].map((number) => ({ board: number, period: day(7), score: 5 }));
  const sumOf = (...scores) => checksumOf({ ...newMember, scores }, []);
  expect(sumOf(one, other)).toBe(sumOf(other, one));
  const changed = [{}, { board: 2 }, { period: day(14) }, { score: 6 }, { score: 5 + 2 ** 32 }];
  expect(new Set([sumOf(), ...changed.map((part) => sumOf({ ...one, ...part }))]).size).toBe(6);
});
