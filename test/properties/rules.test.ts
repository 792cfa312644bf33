import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addDays } from '../support/scenario.js';
import { onStorages, open } from '../support/storage.js';
import { dayOf, ModelUser } from './model.js';
import { seeded } from './seed.js';

const HOUR = 3_600_000;
const USERS = ['a', 'b'];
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
const amountsOf = (minKeys) =>
  fc.dictionary(fc.constantFrom('points', 'cards', 'freezes'), between(1, 3), {
    minKeys,
    maxKeys: 2,
    noNullPrototype: true,
  });
const count = fc.constantFrom('streak', 'streak', 'month_streak', 'longest', 'total', 'month', 'week');

const rulesFrom = (start) => {
  const day = (min, max) => between(min, max).map((days) => addDays(start, days));
  const reward = fc.oneof(
    fc.record({
      count,
      steps: fc.array(amountsOf(0), { minLength: 1, maxLength: 4 }),
      after: maybe(fc.constantFrom('restart', 'repeat_last', 'stop')),
    }),
    fc.record({ count, every: between(1, 3), give: amountsOf(1) }),
    fc.record({ count, milestones: fc.dictionary(between(1, 8).map(String), amountsOf(1), { maxKeys: 3 }) }),
    fc.record({ dates: fc.dictionary(day(0, 20), amountsOf(1), { maxKeys: 5 }) }),
  );
  return fc
    .record({
      timeZone: zone,
      dayStart: maybe(fc.constantFrom('02:30', '04:00', '23:00')),
      starts: fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, day(-20, 4)),
      ends: fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, day(10, 40)),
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
      rewards: fc
        .array(reward, { minLength: 1, maxLength: 4 })
        .map((rules) => rules.map((rule, index) => ({ id: `r${9 - index}`, ...rule }))),
    })
    .map((rules) => ({ start, rules: JSON.parse(JSON.stringify(rules)) }));
};

const offset = fc.oneof({ weight: 4, arbitrary: between(-5, 1) }, between(-60, 0));
const step = (weight, name, fields = {}) => ({
  weight,
  arbitrary: fc.record({
    name: fc.constant(name),
    user: fc.constantFrom('a', 'a', 'b'),
    hours: fc.oneof(
      { weight: 12, arbitrary: fc.constantFrom(0, 0, 0.5, 7, 24, 24) },
      { weight: 3, arbitrary: between(1, 96) },
      between(24, 1000),
    ),
    ...fields,
  }),
});
const anyStep = fc.oneof(
  step(8, 'checkIn'),
  step(1, 'checkIn', { timeZone: zone }),
  step(2, 'checkIn', { lateMinutes: between(-10, 50 * 60), timeZone: maybe(zone) }),
  step(3, 'makeUp', { offset }),
  step(2, 'revoke', { offset }),
  step(1, 'refill', { offset }),
  step(2, 'excuse', { offset, days: between(0, 6) }),
  step(1, 'setTimeZone', { timeZone: zone }),
  step(3, 'grant', { amounts: amountsOf(1) }),
  step(1, 'spend', { amounts: amountsOf(1), give: amountsOf(0) }),
  step(2, 'import', { offsets: fc.array(offset, { maxLength: 12 }) }),
);
const story = fc.record({
  program: fc.constantFrom(...STARTS).chain(rulesFrom),
  steps: fc.array(anyStep, { minLength: 1, maxLength: 50, size: 'max' }),
});

function argumentsOf(step, now, today) {
  const day = addDays(today, step.offset ?? 0);
  const at = step.lateMinutes === undefined ? undefined : new Date(now - step.lateMinutes * 60_000);
  return {
    checkIn: [{ at, timeZone: step.timeZone }],
    makeUp: [day],
    revoke: [day],
    excuse: [{ from: day, to: addDays(day, step.days ?? 0) }],
    setTimeZone: [step.timeZone],
    grant: [step.amounts],
    spend: [step.amounts, { give: step.give }],
  }[step.name];
}

async function play(daybit, id, { program, steps }, setClock) {
  let now = Date.parse(`${program.start}T09:00Z`);
  setClock(now);
  await daybit.programs.put(id, program.rules);
  const p = daybit.program(id);
  const models = Object.fromEntries(USERS.map((user) => [user, new ModelUser(program.rules)]));
  const entries = Object.fromEntries(USERS.map((user) => [user, []]));

  async function write(user, name, args) {
    const result = await p[name](user, ...args);
    const { outcome, reason, rewards, status, entry } = result;
    expect({ outcome, reason, rewards }).toEqual(models[user].write(name, now, ...args));
    expectStatus(status, user);
    if (outcome === 'recorded' || entry) entries[user].unshift(entry);
    if (outcome === 'refused') expect(entry).toBeNull();
    return result;
  }

  function expectStatus({ user: _, nextDayAt, cycles: __, makeUp: ___, ...status }, user) {
    expect(status).toEqual(models[user].status(now));
    expect(models[user].today(Date.parse(nextDayAt)) > status.today).toBe(true);
    expect(models[user].today(Date.parse(nextDayAt) - 1) <= status.today).toBe(true);
    for (const amount of Object.values(status.balances)) expect(amount).toBeGreaterThan(0);
  }

  /** Revoking a day and filling it again gains nothing, apart from the freezes that it moves. */
  async function refill(user, day) {
    const before = await p.status(user);
    const wasCounting = models[user].counting([day]).length > 0;
    if (!wasCounting || (await write(user, 'revoke', [day])).outcome !== 'recorded') return;
    const { status } = await (day === before.today ? write(user, 'checkIn', []) : write(user, 'makeUp', [day]));
    for (const asset of ['points', 'cards'])
      expect(status.balances[asset] ?? 0).toBeLessThanOrEqual(before.balances[asset] ?? 0);
  }

  async function expectBoards() {
    await daybit.flush();
    const month = dayOf(now, program.rules.timeZone, program.rules.dayStart).slice(0, 7);
    for (const [board, field] of [
      ['streak', 'streak'],
      ['longest', 'longestStreak'],
      ['total', 'totalDays'],
      ['month'],
    ]) {
      const scoreOf = (user) =>
        field ? models[user].status(now)[field] : models[user].counting().filter((day) => day.startsWith(month)).length;
      const ranks = USERS.map((user) => ({
        user,
        score: scoreOf(user),
        rank: 1 + USERS.filter((other) => scoreOf(other) > scoreOf(user)).length,
      }));
      const listed = ranks.filter(({ score }) => score > 0).sort((x, y) => x.rank - y.rank);
      expect(await p.leaderboard(board), board).toEqual({ total: listed.length, entries: listed });
      expect(await p.rank(board, 'b')).toEqual(ranks[1].score ? { rank: ranks[1].rank, score: ranks[1].score } : null);
    }
  }

  for (const [index, step] of steps.entries()) {
    const { user, name } = step;
    now += step.hours * HOUR;
    setClock(now);
    expectStatus(await p.status(user), user);
    if (index % 8 === 7) await expectBoards();
    const today = models[user].today(now);
    if (name === 'import') {
      const days = step.offsets.map((days) =>
        addDays(dayOf(now, program.rules.timeZone, program.rules.dayStart), days),
      );
      const rows = days.map((day) => ({ user, day }));
      expect(await p.importDays(rows)).toEqual({ rows: days.length, added: models[user].importDays(days) });
    } else if (name === 'refill') await refill(user, addDays(today, step.offset));
    else {
      const args = argumentsOf(step, now, today);
      const dryRun = name === 'makeUp' && (await p.makeUp(user, ...args, { dryRun: true }));
      const result = await write(user, name, args);
      if (dryRun && result.outcome !== 'refused') expect(dryRun).toEqual({ ...result, entry: null });
    }
  }

  for (const hours of [0, 24, 24, 60]) {
    now += hours * HOUR;
    setClock(now);
    await expectBoards();
  }
  for (const [user, model] of Object.entries(models)) {
    expectStatus(await p.status(user, { consistent: true }), user);
    expect(await p.history(user)).toEqual(model.history(now));
    for (const month of [program.start.slice(0, 7), undefined]) {
      const { days } = await p.calendar(user, month);
      expect(days).toEqual(days.map(({ day }) => model.calendarDay(now, day)));
    }
    const ledger = (await p.ledger(user, { limit: 1000 })).entries;
    expect(ledger.filter(({ kind }) => kind !== 'import')).toEqual(entries[user]);
    const sums = {};
    for (const { asset, amount } of ledger.flatMap(({ changes }) => changes)) sums[asset] = (sums[asset] ?? 0) + amount;
    expect(Object.fromEntries(Object.entries(sums).filter(([, sum]) => sum !== 0))).toEqual(model.state.balances);
  }
}

onStorages('all', (storage) => {
  test('random commands, clocks and zones give what a model made of dates gives', async () => {
    let now = 0;
    let programs = 0;
    const daybit = await open({ ...(await storage.fresh()), now: () => new Date(now) });
    // This fixes the order in which ties are listed.
    await daybit.tags.add('everyone', USERS);
    const property = fc.asyncProperty(story, async (drawn) => {
      const id = `p${programs++}`;
      await play(daybit, id, drawn, (instant) => {
        now = instant;
      });
      if (programs % 10 === 1)
        expect((await daybit.verify()).problems.filter(({ source }) => source === id)).toEqual([]);
    });
    await fc.assert(property, seeded(storage.name, storage.name === 'sqlite' ? 120 : 12));
  });
});
