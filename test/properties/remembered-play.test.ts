import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newMember } from '../../src/rules/member/member.js';
import { compileRules, isRunning } from '../../src/rules/program/compiled.js';
import { parseProgramRules } from '../../src/rules/program/written.js';
import { playRemembering } from '../../src/rules/remembered-play.js';
import { playDay, replay } from '../../src/rules/replay.js';
import { Timeline } from '../../src/rules/streaks/timeline.js';
import { withTags } from '../../src/rules/wallets/shared.js';
import { daysIn, formatDay, NO_START, readDay } from '../../src/time/days.js';
import { between, rulesWith, savable } from './random-rules.js';
import { seeded } from './seed.js';

const USERS = 60;
/** The ranges cross the end of a month. */
const ORIGIN = readDay('2027-03-20');
const VIP = new Set(['vip']);

const day = (min, max) => between(min, max).map((offset) => formatDay(ORIGIN + offset));
const compiled = (written, context) => compileRules(parseProgramRules(written), 'UTC', context);

/** Users with habits of their own and every kind of mark. Some are new in the range, and some began months before. */
function usersFrom(seed, range) {
  let dice = seed;
  const roll = () => {
    dice = (dice * 48_271) % 2_147_483_647;
    return dice / 2_147_483_647;
  };
  const anyOf = (...items) => items[Math.floor(roll() * items.length)];
  return Array.from({ length: USERS }, () => {
    const density = anyOf(0.2, 0.6, 0.8, 0.95);
    const from = range.from - Math.floor(roll() * anyOf(-10, 4, 15, 100));
    let history = Timeline.empty;
    for (const one of daysIn({ from, to: range.to + 3 })) {
      if (roll() < density) history = history.with(one, 'checked');
      else if (roll() < 0.3) history = history.with(one, anyOf('made_up', 'frozen', 'excused'));
    }
    return { history, tags: anyOf(VIP, undefined) };
  });
}

/** On the whole history, with nothing remembered or summed up. */
function plainly({ history, tags }, rules, range) {
  const timeline = history.within({ from: NO_START, to: range.from - 1 });
  let member = withTags({ ...newMember, timeline, settled: range.from - 1 }, tags);
  return daysIn(range)
    .filter((one) => history.markOn(one) === 'checked' && isRunning(rules, one))
    .map((one) => {
      member = playDay(member, rules, one);
      return { day: one, changes: member.changes };
    });
}

const paidIn = (days) =>
  days.map(({ day, changes }) => `${formatDay(day)} ${JSON.stringify(changes.filter(({ rule }) => rule))}`).join('\n');

function expectSameAsPlainly(users, rules, range, room) {
  const play = playRemembering(rules, room);
  for (const user of users)
    expect(paidIn(replay(user.history, rules, range, user.tags, play))).toBe(paidIn(plainly(user, rules, range)));
}

test('remembering pays each user what playing each of their days does, however little room it has', () => {
  const drawn = fc.record({
    written: rulesWith(day),
    // Its clock and its expiry rules hold for the levels.
    owner: fc.option(rulesWith(day), { freq: 2 }),
    growthDays: fc.option(between(0, 6), { freq: 2 }),
    range: fc.record({ from: between(ORIGIN - 10, ORIGIN + 10), to: between(ORIGIN + 15, ORIGIN + 45) }),
    seed: between(1, 2 ** 30),
    room: fc.constantFrom(undefined, undefined, undefined, 300, 0),
  });
  const property = fc.property(drawn, ({ written, owner, growthDays, range, seed, room }) => {
    const expiring = growthDays === null ? {} : { assets: { growth: { expires: { days: growthDays } } } };
    const rulesOf = (some, context) => compiled(savable({ ...some, ...expiring }, { tag: 'vip' }), context);
    expectSameAsPlainly(usersFrom(seed, range), rulesOf(written, { owner: owner && rulesOf(owner) }), range, room);
  });
  fc.assert(property, seeded('remembered play', 240));
});

test('a payment is cut where a balance is full, and only for the user whose balance it is', () => {
  const rules = compiled({
    rewards: Array.from({ length: 50 }, (_, n) => ({ id: `r${n}`, count: 'total', every: 1, give: { points: 1e9 } })),
    boosts: Array.from({ length: 20 }, (_, n) => ({ id: `b${n}`, times: 100 })),
  });
  const range = { from: ORIGIN, to: ORIGIN + 13 };
  const userWith = (days) => ({ history: days.reduce((marks, one) => marks.with(one, 'checked'), Timeline.empty) });
  const users = [userWith(daysIn(range)), userWith(daysIn(range).slice(8))];
  expect(plainly(users[0], rules, range).at(-1).changes).toEqual([]);
  expectSameAsPlainly(users, rules, range);
});

test('an excused day before the range holds a weekly streak only for the user who has it', () => {
  const rules = compiled({
    weekGoal: 3,
    rewards: [{ id: 'r', count: 'week_streak', steps: [{ points: 1 }, { points: 10 }] }],
  });
  // March 2027 begins on a Monday. The second week has two check-ins, one of them in the range.
  const march = (date) => readDay('2027-02-28') + date;
  const history = [1, 2, 3, 8, 14, 15, 16, 17].reduce((marks, n) => marks.with(march(n), 'checked'), Timeline.empty);
  const users = [{ history }, { history: history.with(march(9), 'excused') }];
  const range = { from: march(14), to: march(21) };
  expect(users.map((user) => plainly(user, rules, range).at(-1).changes[0].amount)).toEqual([1, 10]);
  expectSameAsPlainly(users, rules, range);
});
