// What a status says of a cycle's boxes, against what check-ins then really pay.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COUNTS } from '../../src/rules/rewards/counts.js';
import { formatDay } from '../../src/time/days.js';
import { amountIn, day, User } from '../rules/user.js';
import { between, maybe, rarely, weekdays } from './random-rules.js';
import { seeded } from './seed.js';

const date = (from, to) => between(from, to).map((n) => formatDay(day(n)));

/** Each box pays an asset of its own, so that a payment names its box. */
const stepsOf = (length) => Array.from({ length }, (_, box) => ({ [`box${box}`]: 10 }));
const paidBoxes = (decision) => (decision.changes ?? []).filter(({ rule }) => rule === 'round');

const programs = fc.record({
  starts: rarely(date(1, 9)),
  ends: maybe(date(10, 50)),
  weekGoal: between(1, 4),
  weekStart: maybe(fc.constant('thursday')),
  rest: rarely(fc.record({ weekdays: weekdays({ minLength: 1, maxLength: 2 }) })),
  makeUp: fc.constant({ windowDays: 7, beforeFirstDay: true }),
  rewards: fc.tuple(
    fc.record({
      id: fc.constant('round'),
      steps: between(1, 5).map(stepsOf),
      from: rarely(date(1, 12)),
      to: rarely(date(12, 45)),
      firstDays: rarely(between(1, 20)),
    }),
  ),
});
const deeds = fc.array(fc.constantFrom(...'xxxxxxx....eimf'), { minLength: 10, maxLength: 45, size: 'max' });

function twinOf(user) {
  return Object.assign(new User(), { rules: user.rules, member: user.member, today: user.today });
}

/** `x` checks in, `e` is an excuse, `i` imports the day, `m` makes up the day before last, and `f` grants a freeze. */
function act(user, deed) {
  if (deed === 'x') user.checkIn();
  if (deed === 'e') user.excuse(user.today, user.today + 1);
  if (deed === 'm') user.makeUp(user.today - 2);
  if (deed === 'f') user.grant({ freezes: 1 });
  if (deed === 'i' && day(user.today) >= user.rules.starts)
    user.member = { ...user.member, timeline: user.member.timeline.with(day(user.today), 'checked') };
}

/** Gives whether today's check-in reached a box. */
function checkToday(user, cycle) {
  const twin = twinOf(user);
  const decision = twin.checkIn();
  const paid = paidBoxes(decision);
  expect(Object.fromEntries(paid.map(({ asset, amount }) => [asset, amount]))).toEqual(cycle?.due ?? {});
  if (!cycle) return false;
  const [after] = twin.status.cycles;
  if (!cycle.due) {
    expect([after.before, after.done, after.current]).toEqual([cycle.before, cycle.done, cycle.current]);
    return false;
  }
  const box = `box${cycle.current}`;
  const owed = user.status.overpaid.find(({ asset }) => asset === box)?.amount ?? 0;
  expect(amountIn(decision, box)).toBe(Math.max(0, 10 - owed));
  expect(after).toMatchObject({ done: cycle.current + 1, current: cycle.current, due: null });
  return true;
}

/** The boxes that are done when the user has come every day, until the round is full or over. */
function boxesReached(user, { before, done, steps }) {
  const twin = twinOf(user);
  let most = done;
  for (let days = 0; days < 60 && most < steps.length; days++) {
    twin.on(user.today + days);
    const [morning] = twin.status.cycles;
    const startsAgain = /^(month|week$)/.test(morning?.count) && days > 0 && morning.before + morning.done === 0;
    const isRunning = twin.checkIn().reason !== 'not_running';
    if (!morning || morning.before + morning.done < before + most || (startsAgain && most > 0)) break;
    const [evening] = twin.status.cycles;
    if (isRunning) most = evening.before + evening.done - before;
  }
  return most;
}

for (const count of Object.keys(COUNTS)) {
  test.each(['restart', 'repeat_last', 'stop'])(`boxes of ${count}, then %s, promise what is paid`, (after) => {
    let reached = 0;
    fc.assert(
      fc.property(programs, deeds, (drawn, story) => {
        const rules = JSON.parse(JSON.stringify({ ...drawn, rewards: [{ ...drawn.rewards[0], count, after }] }));
        const user = new User(rules);
        story.forEach((deed, index) => {
          const [cycle] = user.on(index + 1).status.cycles;
          if (checkToday(user, cycle)) reached++;
          if (cycle && index % 3 === 0) expect(cycle.reachable, `Day ${user.today}`).toBe(boxesReached(user, cycle));
          act(user, deed);
          checkToday(user, user.status.cycles[0]);
        });
      }),
      seeded(`cycles ${count} ${after}`, 18),
    );
    expect(reached).toBeGreaterThan(0);
  });
}
