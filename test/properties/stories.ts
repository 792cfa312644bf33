// Random things that happen to the users of random programs.
import fc from 'fast-check';
import { addDays } from '../support/scenario.js';
import {
  amountsOf,
  between,
  changingParts,
  giftsOf,
  maybe,
  rarely,
  rulesWith,
  weekdays,
  zone,
} from './random-rules.js';

/** Just before a leap day, a new year, changes of daylight saving, and the date that Samoa skipped. */
const STARTS = ['2024-02-20', '2026-12-22', '2026-03-01', '2026-10-20', '2018-10-28', '2011-12-22'];

/** Steps name users by their number. The first has the most to do. */
export const USERS = 4;
const anyUser = between(0, USERS - 1);
const offset = fc.oneof({ weight: 4, arbitrary: between(-5, 1) }, between(-60, 0));
const step = (weight, name, fields = {}) => ({
  weight,
  arbitrary: fc.record({
    name: fc.constant(name),
    user: fc.oneof({ weight: 2, arbitrary: fc.constant(0) }, anyUser),
    program: fc.constantFrom(0, 0, 0, 1),
    hours: fc.oneof(
      { weight: 12, arbitrary: fc.constantFrom(0, 0, 0.5, 7, 24, 24) },
      { weight: 3, arbitrary: between(1, 96) },
      between(24, 1000),
    ),
    ...fields,
  }),
});

const isKeyed = fc.constantFrom(true, true, false);
const times = fc.constantFrom(1, 1, 2, 3, 5);
/** The writes that can be reversed, and their reversal. Each is also a step. */
const CALLS = {
  grant: { amounts: giftsOf(1), lastsDays: maybe(between(0, 5)), isKeyed },
  spend: { amounts: amountsOf(1), give: fc.oneof(fc.constant({}), giftsOf(0)), isKeyed },
  completeTask: { nth: fc.constantFrom(0, 0, 1), times, isKeyed },
  buy: { nth: between(0, 1), quantity: fc.constantFrom(1, 1, 2, 3), maxCost: rarely(amountsOf(0)), isKeyed },
  reverse: {
    nthLatest: fc.oneof(between(0, 2), between(0, 12)),
    isByKey: fc.boolean(),
    part: rarely(fc.record({ times: between(1, 3), nth: between(0, 3), other: rarely(giftsOf(1)) })),
    isKeyed,
  },
};
const call = (name) => fc.record({ name: fc.constant(name), ...CALLS[name] });
const anyCall = fc.oneof(...[...Object.keys(CALLS), 'reverse'].map(call));
const merging = { after: between(1, USERS - 1), balances: fc.constantFrom('add', 'add', 'add', 'drop') };
const working = { nth: between(0, 1), waitsDays: fc.constantFrom(0, 2, 8) };

function stepOfPoints(change) {
  return fc.oneof(
    step(3, 'grant', CALLS.grant),
    step(3, 'spend', CALLS.spend),
    step(4, 'completeTask', CALLS.completeTask),
    step(3, 'buy', CALLS.buy),
    step(7, 'reverse', CALLS.reverse),
    step(1, 'reverseWrong', { nth: between(0, 30), isByKey: fc.boolean() }),
    step(1, 'sendAgain', { nth: between(0, 30) }),
    step(3, 'atOnce', { calls: fc.array(anyCall, { minLength: 2, maxLength: 6 }) }),
    step(1, 'grant', { amounts: fc.record({ chest: between(3, 8) }) }),
    step(4, 'unwind', {
      lastsDays: fc.tuple(between(0, 2), maybe(between(0, 6))),
      order: fc.oneof(fc.constant([0, 1, 2]), fc.shuffledSubarray([0, 1, 2], { minLength: 2 })),
      waitsDays: between(0, 4),
    }),
    step(3, 'workAndUndo', {
      ...working,
      times: fc.array(times, { minLength: 2, maxLength: 4 }),
      drops: fc.constantFrom(false, false, true),
    }),
    step(4, 'mergeWorkers', {
      ...merging,
      ...working,
      times: fc.array(fc.tuple(times, times), { minLength: 1, maxLength: 2 }),
      reversals: fc.array(call('reverse'), { minLength: 1, maxLength: 3 }),
    }),
    step(2, 'buyAndReturn', { ...CALLS.buy, maxCost: fc.constant(undefined), reversal: call('reverse') }),
    step(1, 'buyGoods'),
    step(1, 'spendAll'),
    step(1, 'change', { change }),
    step(1, 'changeTask', { nth: between(0, 1), give: maybe(amountsOf(1)), limit: between(1, 3) }),
  );
}

function stepOfDays(change) {
  const amount = between(1, 6);
  return fc.oneof(
    step(10, 'come', { amount }),
    step(1, 'come', { amount, timeZone: zone }),
    step(3, 'come', { amount, lateMinutes: between(-10, 50 * 60), timeZone: maybe(zone) }),
    step(1, 'comeOften', { gaps: fc.array(between(1, 3), { minLength: 2, maxLength: 6 }) }),
    step(1, 'checkIn', { timeZone: rarely(zone) }),
    step(1, 'setGoal', { amount: fc.option(amount, { freq: 3 }) }),
    step(3, 'makeUp', { offset, maxCost: rarely(amountsOf(0)) }),
    step(3, 'makeUpDays', {
      offsets: fc.array(between(-5, -1), { minLength: 1, maxLength: 4 }),
      maxCost: rarely(amountsOf(0)),
    }),
    step(1, 'revoke', { offset }),
    step(3, 'revoke', { nthLatest: between(0, 5) }),
    step(1, 'refill', { offset }),
    step(3, 'cancel', { lateMinutes: maybe(between(0, 48 * 60)), change }),
    step(2, 'excuse', { offset, days: between(0, 6) }),
    step(1, 'endExcuse'),
    step(1, 'setTimeZone', { timeZone: zone }),
    step(2, 'import', { offsets: fc.array(offset, { maxLength: 12 }) }),
    step(2, 'importHabit', {
      user: anyUser,
      days: between(10, 130),
      weekdays: weekdays({ minLength: 1 }),
      gaps: fc.array(offset, { maxLength: 6 }),
    }),
    step(2, 'change', { change }),
    step(1, 'tag'),
    step(2, 'flag', { user: anyUser, action: fc.constantFrom('hide', 'show', 'block', 'unblock', 'unblock') }),
    step(2, 'merge', { user: anyUser, after: between(1, USERS - 1), balances: fc.constantFrom('add', 'add', 'drop') }),
    step(2, 'mergeTwins', {
      ...merging,
      visits: fc.array(fc.constantFrom('guest', 'account', 'both', 'both'), { minLength: 1, maxLength: 5 }),
      spends: fc.boolean(),
    }),
    step(2, 'revokeLater', {
      days: between(2, 5),
      waitsDays: between(0, 8),
      nthLatest: between(0, 4),
      drops: fc.boolean(),
    }),
    step(2, 'queueUp', {
      order: fc.shuffledSubarray([0, 1, 2, 3], { minLength: 2 }),
      loser: anyUser,
      comesAgain: fc.boolean(),
      amount,
    }),
    step(1, 'undoBeforeBoards'),
    step(1, 'recount', { weekdays: weekdays({ minLength: 1, maxLength: 2 }) }),
    step(1, 'erase', { user: anyUser }),
    step(2, 'archive', { ledgerDays: maybe(between(3, 8)) }),
  );
}

/** The second program uses the wallet of the first. Half of the stories are mostly about days, and half about points. */
export const story = fc.oneof(
  ...STARTS.map((start) => {
    const day = (min, max) => between(min, max).map((days) => addDays(start, days));
    const change = fc.record(changingParts(day), { requiredKeys: [] });
    const stepsWith = (days, points) => {
      const steps = [
        { weight: days, arbitrary: stepOfDays(change) },
        { weight: points, arbitrary: stepOfPoints(change) },
      ];
      return fc.array(fc.oneof(...steps), { minLength: 1, maxLength: 60, size: 'max' });
    };
    return fc.record({
      start: fc.constant(start),
      programs: fc.tuple(rulesWith(day), rulesWith(day)),
      steps: fc.oneof(stepsWith(4, 1), stepsWith(1, 2)),
    });
  }),
);
