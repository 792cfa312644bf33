// Random programs, and random things that happen to their users.
import fc from 'fast-check';
import { addDays } from '../support/scenario.js';
import { TOKENS } from './model/program.js';

/** Just before a leap day, a new year, changes of daylight saving, and the date that Samoa skipped. */
const STARTS = ['2024-02-20', '2026-12-22', '2026-03-01', '2026-10-20', '2018-10-28', '2011-12-22'];

const zone = fc.constantFrom(
  'UTC',
  'Asia/Shanghai',
  'America/New_York',
  'Europe/Berlin',
  'America/Sao_Paulo',
  'Australia/Lord_Howe',
  'Pacific/Apia',
  'Pacific/Kiritimati',
  'Pacific/Pago_Pago',
);
const between = (min, max) => fc.integer({ min, max });
const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
const rarely = (value) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, value);
const amountsAmong = (assets) => (minKeys) =>
  fc.dictionary(fc.constantFrom(...assets), between(1, 3), { minKeys, maxKeys: 2, noNullPrototype: true });
const amountsOf = amountsAmong(['points', 'points', 'cards', 'freezes']);
const giftsOf = amountsAmong(['points', 'points', 'cards', 'freezes', 'chest']);
const count = fc.constantFrom(
  'streak',
  'streak',
  'month_streak',
  'week_streak',
  'week_streak',
  'longest',
  'total',
  'month',
  'week',
);
const weekdays = (lengths) => fc.subarray(['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'], lengths);

const prizeGift = fc
  .tuple(amountsOf(0), fc.constantFrom(1, [1, 3]))
  .map(([amounts, tokens]) => ({ ...amounts, [TOKENS]: tokens }));
const stock = fc.oneof(
  fc.record({ total: between(1, 6), perDay: maybe(between(1, 2)) }),
  fc.record({ perUser: between(1, 3), total: rarely(between(3, 6)) }),
  fc.record({ perDay: between(1, 2) }),
);
const numbered = (prefix) => (items) => items.map((item, index) => ({ id: `${prefix}${9 - index}`, ...item }));
const pools = fc.record({
  chest: fc.record({
    prizes: fc
      .array(fc.record({ weight: between(1, 3), give: prizeGift, stock: maybe(stock) }), { minLength: 1, maxLength: 3 })
      .map(numbered('prize')),
    otherwise: prizeGift,
  }),
});

/** The parts of the rules that change in the course of a story. */
function changingParts(day) {
  const dates = { from: rarely(day(-10, 5)), to: rarely(day(5, 30)) };
  const counted = { count, ...dates, firstDays: rarely(between(1, 12)) };
  const reward = fc.oneof(
    fc.record({
      ...counted,
      steps: fc.array(giftsOf(0), { minLength: 1, maxLength: 4 }),
      after: maybe(fc.constantFrom('restart', 'repeat_last', 'stop')),
    }),
    fc.record({ ...counted, every: between(1, 3), give: giftsOf(1) }),
    fc.record({ ...counted, milestones: fc.dictionary(between(1, 8).map(String), giftsOf(1), { maxKeys: 3 }) }),
    fc.record({ dates: fc.dictionary(day(0, 20), giftsOf(1), { maxKeys: 5 }), firstDays: counted.firstDays }),
  );
  const boost = fc.record({
    times: fc.constantFrom(1.1, 1.5, 2, 2.35, 3),
    ...dates,
    weekdays: rarely(weekdays({ minLength: 1 })),
    tag: rarely(fc.constant('vip')),
    rules: rarely(fc.subarray(['r9', 'r8', 'r7'], { minLength: 1 })),
    assets: maybe(fc.subarray(['points', 'cards', 'freezes', 'chest'], { minLength: 1 })),
  });
  const expires = fc.oneof(
    { weight: 3, arbitrary: fc.record({ days: between(0, 6) }) },
    fc.record({ months: between(0, 1) }),
    fc.record({ years: between(0, 1) }),
    fc.record({ on: day(0, 20) }),
  );
  const someDays = maybe(fc.array(day(-20, 40), { maxLength: 10 }));
  return {
    goal: rarely(fc.record({ amount: between(1, 5), unit: maybe(fc.constant('XP')) })),
    rest: maybe(fc.record({ weekdays: maybe(weekdays({ maxLength: 6 })), dates: someDays, except: someDays })),
    weekGoal: fc.constantFrom(undefined, undefined, undefined, 1, 1, 2, 2, 3, 4, 7),
    rewards: fc.array(reward, { minLength: 1, maxLength: 4 }).map(numbered('r')),
    boosts: fc.array(boost, { maxLength: 3 }).map(numbered('b')),
    pools,
    assets: fc.record({ points: maybe(fc.record({ expires })), cards: maybe(fc.record({ expires })) }),
  };
}

const rulesWith = (day) =>
  fc.record({
    timeZone: zone,
    dayStart: maybe(fc.constantFrom('02:30', '04:00', '23:00')),
    starts: fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, day(-20, 4)),
    ends: rarely(day(10, 40)),
    weekStart: maybe(fc.constant('sunday')),
    maxFreezes: maybe(between(0, 4)),
    makeUp: fc.option(
      fc.record({
        windowDays: between(3, 60),
        perMonth: maybe(between(1, 4)),
        cost: maybe(amountsOf(0)),
        beforeFirstDay: fc.boolean(),
      }),
      { nil: undefined },
    ),
    ...changingParts(day),
  });

/** Drawn rules as they can be saved: no part names what the others lack, and only a wallet's owner has `assets`. */
export function savable(drawn, { wallet, tag }) {
  const rewards = drawn.rewards.map((rule) =>
    rule.count === 'week_streak' && !drawn.weekGoal ? { ...rule, count: 'week' } : rule,
  );
  const boosts = drawn.boosts.map((boost) => {
    const covered = drawn.rewards.filter(({ id }) => boost.rules?.includes(id) ?? true);
    const isPaid = (asset) => JSON.stringify(covered).includes(`"${asset}"`);
    return {
      ...boost,
      tag: boost.tag && tag,
      rules: boost.rules && covered.length > 0 ? covered.map(({ id }) => id) : undefined,
      assets: boost.assets?.some(isPaid) ? boost.assets : undefined,
    };
  });
  return JSON.parse(JSON.stringify({ ...drawn, rewards, boosts, wallet, assets: wallet ? undefined : drawn.assets }));
}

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

function anyStep(day) {
  const change = fc.record(changingParts(day), { requiredKeys: [] });
  const amount = between(1, 6);
  return fc.oneof(
    step(10, 'come', { amount }),
    step(1, 'come', { amount, timeZone: zone }),
    step(3, 'come', { amount, lateMinutes: between(-10, 50 * 60), timeZone: maybe(zone) }),
    step(1, 'comeOften', { gaps: fc.array(between(1, 3), { minLength: 2, maxLength: 6 }) }),
    step(1, 'checkIn', { timeZone: rarely(zone) }),
    step(1, 'setGoal', { amount: fc.option(amount, { freq: 3 }) }),
    step(3, 'makeUp', { offset, maxCost: rarely(amountsOf(0)) }),
    step(1, 'revoke', { offset }),
    step(3, 'revoke', { nthLatest: between(0, 5) }),
    step(1, 'refill', { offset }),
    step(3, 'cancel', { lateMinutes: maybe(between(0, 48 * 60)), change }),
    step(2, 'excuse', { offset, days: between(0, 6) }),
    step(1, 'endExcuse'),
    step(1, 'setTimeZone', { timeZone: zone }),
    step(3, 'grant', { amounts: giftsOf(1), lastsDays: maybe(between(0, 5)) }),
    step(2, 'spend', { amounts: amountsOf(1), give: giftsOf(0) }),
    step(1, 'spendAll'),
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
      after: between(1, USERS - 1),
      balances: fc.constantFrom('add', 'add', 'add', 'drop'),
      visits: fc.array(fc.constantFrom('guest', 'account', 'both', 'both'), { minLength: 1, maxLength: 5 }),
      spends: fc.boolean(),
    }),
    step(2, 'revokeLater', {
      days: between(2, 5),
      waitsDays: between(0, 8),
      nthLatest: between(0, 4),
      drops: fc.boolean(),
    }),
    step(2, 'archive', { ledgerDays: maybe(between(3, 8)) }),
  );
}

/** The second program uses the wallet of the first. */
export const story = fc.oneof(
  ...STARTS.map((start) => {
    const day = (min, max) => between(min, max).map((days) => addDays(start, days));
    return fc.record({
      start: fc.constant(start),
      programs: fc.tuple(rulesWith(day), rulesWith(day)),
      steps: fc.array(anyStep(day), { minLength: 1, maxLength: 60, size: 'max' }),
    });
  }),
);
