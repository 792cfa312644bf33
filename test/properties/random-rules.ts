// Random programs.
import fc from 'fast-check';
import { WEEK_STARTS } from './model/dates.js';
import { TOKENS } from './model/program.js';

export const zone = fc.constantFrom(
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
export const between = (min, max) => fc.integer({ min, max });
export const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
export const rarely = (value) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, value);
const amountsAmong = (assets) => (minKeys) =>
  fc.dictionary(fc.constantFrom(...assets), between(1, 3), { minKeys, maxKeys: 2, noNullPrototype: true });
export const amountsOf = amountsAmong(['points', 'points', 'cards', 'freezes']);
export const giftsOf = amountsAmong(['points', 'points', 'cards', 'freezes', 'chest', 'growth']);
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
export const weekdays = (lengths) => fc.subarray(['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'], lengths);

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
  chest: fc
    .record({
      prizes: fc
        .array(fc.record({ weight: between(1, 3), give: prizeGift, stock: maybe(stock) }), {
          minLength: 1,
          maxLength: 3,
        })
        .map(numbered('prize')),
      otherwise: prizeGift,
      guarantee: maybe(fc.record({ index: between(0, 2), draws: between(2, 4) })),
    })
    .map(({ prizes, otherwise, guarantee }) => ({
      prizes: prizes.map((prize, index) =>
        index === guarantee?.index % prizes.length ? { ...prize, guaranteedBy: guarantee.draws } : prize,
      ),
      otherwise,
    })),
});

/** A task that draws has a limit, so that no call comes to more draws than one write may make. */
const taskWith = (dates) =>
  fc
    .record({
      give: giftsOf(1),
      per: fc.constantFrom(undefined, 'day', 'week', 'month', 'total'),
      every: fc.constantFrom(undefined, 2, 3, 4),
      limit: maybe(between(1, 3)),
      ...dates,
    })
    .map((task) => (task.give.chest ? { ...task, limit: task.limit ?? 2 } : task));

const itemWith = (dates) => fc.record({ cost: amountsOf(0), give: maybe(giftsOf(0)), stock: maybe(stock), ...dates });

const levels = fc.record({
  asset: fc.constant('growth'),
  at: fc.record({ gold: between(4, 9), silver: between(1, 3) }),
});

const per = fc.constantFrom('week', 'month', 'total');
const mostly = (usual, other) => fc.oneof({ weight: 4, arbitrary: fc.constant(usual) }, maybe(other));
/** Most boards are the same in every draw, so that they outlast a change of the rules. */
const boards = fc
  .tuple(
    mostly({ asset: 'points', per: 'week' }, fc.record({ asset: fc.constant('points'), per })),
    mostly({ asset: 'points', per: 'total' }, fc.record({ asset: fc.constant('cards'), per })),
    mostly({ asset: TOKENS, per: 'month' }, fc.record({ asset: fc.constant('growth'), per })),
    fc.record({ asset: fc.constantFrom('cards', 'freezes'), per }),
    mostly({ progress: true, per: 'week' }, fc.record({ progress: fc.constant(true), per })),
  )
  .map((drawn) => drawn.flatMap((board, index) => (board ? { id: `board${index}`, ...board } : [])));

/** The parts of the rules that change in the course of a story. */
export function changingParts(day) {
  const dates = { from: rarely(day(-10, 5)), to: rarely(day(5, 30)) };
  const season = { from: dates.from, to: rarely(day(20, 90)) };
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
    level: maybe(fc.constantFrom('silver', 'silver', 'gold')),
    rules: maybe(fc.subarray(['r9', 'r8', 'r7', 't9', 't8'], { minLength: 1 })),
    assets: maybe(fc.subarray(['points', 'cards', 'freezes', 'chest', 'growth'], { minLength: 1 })),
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
    tasks: fc.array(taskWith(season), { minLength: 1, maxLength: 2 }).map(numbered('t')),
    items: fc.array(itemWith(season), { minLength: 1, maxLength: 2 }).map(numbered('i')),
    levels: maybe(levels),
    boards,
    places: fc.constantFrom(true, true, true, undefined),
    pools,
    assets: fc.record({
      points: maybe(fc.record({ expires })),
      cards: maybe(fc.record({ expires })),
      growth: rarely(fc.record({ expires })),
    }),
  };
}

export const rulesWith = (day) =>
  fc.record({
    timeZone: zone,
    dayStart: maybe(fc.constantFrom('02:30', '04:00', '23:00')),
    starts: fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, day(-20, 4)),
    ends: rarely(day(10, 40)),
    weekStart: maybe(fc.constantFrom(...WEEK_STARTS)),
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
    const named = [...drawn.rewards, ...drawn.tasks].filter(({ id }) => boost.rules?.includes(id));
    const covered = named.length > 0 ? named : drawn.rewards;
    const isPaid = (asset) => JSON.stringify(covered).includes(`"${asset}"`);
    return {
      ...boost,
      tag: boost.tag && tag,
      level: drawn.levels && boost.level,
      rules: named.length > 0 ? named.map(({ id }) => id) : undefined,
      assets: boost.assets?.some(isPaid) ? boost.assets : undefined,
    };
  });
  const boards = drawn.boards.filter(({ progress }) => !progress || drawn.goal);
  const assets = wallet ? undefined : drawn.assets;
  return JSON.parse(JSON.stringify({ ...drawn, rewards, boosts, boards, wallet, assets }));
}
