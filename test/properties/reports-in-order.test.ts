// The reports that go by the order of a user's days: funnels, drop-off and `inARow`. They need users who come on most days,
// which reports.test.ts does not have.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addDays, collect, daysFrom, stage } from '../support/scenario.js';
import { onStorages, query, TWO_PER_ENGINE } from '../support/storage.js';
import { seeded } from './seed.js';

const TODAY = '2027-01-20';
/** In the zone of `p` it is 01:00 on the next day. */
const NOW = `${TODAY}T11:00:00Z`;
const TODAY_IN = { p: addDays(TODAY, 1), login: TODAY, order: TODAY };
const USERS = Array.from({ length: 12 }, (_, index) => `u${index}`);
/** Merged into an account in every round. */
const GUEST = 'guest';
const SHARD = 2 ** 20;
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];

/** The rest days of `p`, with the day on which each rule is saved. The first also holds for all earlier time. */
const RESTS = [
  ['2026-10-01', { weekdays: ['sat', 'sun'], dates: ['2026-11-26', '2026-11-27'], except: ['2026-12-05'] }],
  ['2026-12-13', undefined],
  ['2027-01-02', { weekdays: ['mon'], dates: ['2027-01-05', '2027-01-06', '2027-01-20', '2027-01-22'] }],
];

const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
const user = fc.constantFrom(...USERS);
const source = fc.constantFrom('p', 'login', 'order');
const daysAgo = fc.oneof(fc.integer({ min: 0, max: 12 }), fc.integer({ min: 0, max: 90 }));
const inRange = (fields) =>
  fc
    .tuple(daysAgo, fc.oneof(fc.nat(6), fc.nat(100)), fc.record(fields))
    .map(([ago, days, rest]) => ({ ...rest, from: addDays(TODAY, 2 - ago), to: addDays(TODAY, 2 - ago + days) }));
const often = (min, usual, max) => fc.oneof(fc.integer({ min, max: usual }), fc.integer({ min, max }));
const inARow = inRange({ active: source, inARow: often(1, 4, 12) });
const within = maybe(fc.oneof(inARow, fc.constantFrom({ tag: 'vip' }, { not: { tag: 'vip' } })));
const some = (value) => fc.array(value, { minLength: 4, maxLength: 4 });
const round = fc.record({
  runs: fc.array(fc.record({ source, user: fc.constantFrom(GUEST, ...USERS), ago: daysAgo, days: often(1, 3, 24) }), {
    minLength: 6,
    maxLength: 16,
  }),
  // An erased user comes back in the last shard, so most are spared.
  erased: fc.subarray(['u0', 'u5', 'u11'], { maxLength: 1 }),
  account: fc.constantFrom('u1', 'u6', 'u10'),
  segments: some(inARow),
  funnels: some(
    inRange({
      steps: often(2, 3, 10).chain((length) => fc.array(source, { minLength: length, maxLength: length })),
      withinDays: maybe(often(0, 3, 90)),
      within,
    }),
  ),
  dropOffs: some(inRange({ source, length: maybe(often(2, 4, 40)), within })),
});

function isWorking(source, day) {
  const [, { weekdays = [], dates = [], except = [] } = {}] = RESTS.findLast(([from]) => from <= day) ?? RESTS[0];
  const rests =
    (weekdays.includes(WEEKDAYS[new Date(day).getUTCDay()]) || dates.includes(day)) && !except.includes(day);
  return source !== 'p' || !rests;
}

function workingDayBeside(source, day, step) {
  const beside = addDays(day, step);
  return isWorking(source, beside) ? beside : workingDayBeside(source, beside, step);
}

/** Plain sets of days. */
class World {
  users = new Map();
  vip = new Set();

  daysOf(source, user) {
    if (!this.users.has(user)) this.users.set(user, { p: new Set(), login: new Set(), order: new Set() });
    return this.users.get(user)[source];
  }

  usersIn(segment) {
    if (!segment) return USERS;
    if (!segment.active) return USERS.filter((user) => this.vip.has(user) === Boolean(segment.tag));
    const calendar = daysFrom(segment.from, segment.to).filter((day) => isWorking(segment.active, day));
    return USERS.filter((user) => {
      const marks = calendar.map((day) => Number(this.daysOf(segment.active, user).has(day)));
      return marks.join('').includes('1'.repeat(segment.inARow));
    });
  }

  funnel({ steps, from, to, withinDays = 7, within }) {
    const rows = steps.map((source) => ({ source, users: 0, open: 0 }));
    for (const user of this.usersIn(within)) {
      const firstOf = (source, min, max) =>
        [...this.daysOf(source, user)].sort().find((day) => day >= min && day <= max);
      let day = firstOf(steps[0], from, to);
      const lastAllowed = day && addDays(day, withinDays);
      for (let index = 0; day; index++) {
        const next = steps[index + 1];
        rows[index].users++;
        day = next && firstOf(next, next === steps[index] ? addDays(day, 1) : day, lastAllowed);
        if (next && !day && lastAllowed >= TODAY_IN[next]) rows[index].open++;
      }
    }
    return { steps: rows };
  }

  dropOff({ source, from, to, length = 7, within }) {
    const rows = Array.from({ length }, (_, index) => ({ day: index + 1, reached: 0, open: 0 }));
    for (const user of this.usersIn(within)) {
      const days = this.daysOf(source, user);
      for (let day of days) {
        if (day < from || day > to || !isWorking(source, day) || days.has(workingDayBeside(source, day, -1))) continue;
        for (const row of rows) {
          row.reached++;
          day = workingDayBeside(source, day, 1);
          if (days.has(day)) continue;
          if (row.day < length && day >= TODAY_IN[source]) row.open++;
          break;
        }
      }
    }
    return rows;
  }
}

async function change(daybit, world, { runs, erased, account }) {
  for (const name of Object.keys(TODAY_IN)) {
    const rows = runs
      .filter(({ source }) => source === name)
      .flatMap(({ user, ago, days }) => {
        const last = addDays(TODAY_IN[name], -ago);
        return daysFrom(addDays(last, 1 - days), last).map((day) => ({ user, day }));
      });
    await (name === 'p' ? daybit.program('p').importDays(rows) : daybit.importEvents(name, rows));
    for (const { user, day } of rows) world.daysOf(name, user).add(day);
  }
  await daybit.users.merge(GUEST, account, { balances: 'drop' });
  for (const name of Object.keys(TODAY_IN))
    for (const day of world.daysOf(name, GUEST)) world.daysOf(name, account).add(day);
  world.users.delete(GUEST);
  for (const user of erased) {
    await daybit.users.erase(user);
    world.users.delete(user);
    world.vip.delete(user);
  }
  await daybit.flush();
}

onStorages(TWO_PER_ENGINE, (storage) => {
  test('funnels, drop-off and days in a row equal plain sets, over shards and as rest days change', async () => {
    const timeZone = 'Pacific/Kiritimati';
    const cache = storage.cache === 'redis' ? { reportCacheBytes: 4096 } : {};
    const { daybit, clock, options } = await stage(storage, { timeZone, rest: RESTS[0][1] }, cache);
    for (const [day, rest] of RESTS) {
      clock(`${day}T00:00:00Z`);
      await daybit.programs.put('p', { timeZone, rest });
    }
    clock(NOW);
    const world = new World();
    for (const [index, user] of USERS.entries()) {
      // The next users straddle the edge of a shard, as if the slots between had gone to users without activity.
      if (index === 4 || index === 8)
        await query(
          options.database,
          `UPDATE daybit_counters SET value = ${(index / 4) * SHARD - 2} WHERE name = 'slots'`,
        );
      await daybit.tags.add('known', [user]);
    }

    const seen = { inARow: 0, laterSteps: 0, openUsers: 0, laterDays: 0, openRuns: 0 };
    const property = fc.asyncProperty(round, fc.array(user, { maxLength: 4 }), async (drawn, tagged) => {
      await daybit.tags.add('vip', tagged);
      for (const user of tagged) world.vip.add(user);
      await change(daybit, world, drawn);
      // Otherwise imports would soon skip every user, and leave the reports nothing to count.
      await query(options.database, 'DELETE FROM daybit_erasures');
      for (const segment of drawn.segments) {
        const users = world.usersIn(segment);
        expect((await collect(daybit.analytics.users(segment))).sort()).toEqual(users.toSorted());
        seen.inARow += users.length;
      }
      for (const asked of drawn.funnels) {
        const { steps } = world.funnel(asked);
        expect(await daybit.analytics.funnel(asked)).toEqual({ steps });
        seen.laterSteps += steps.at(-1).users;
        seen.openUsers += steps[0].open;
      }
      for (const asked of drawn.dropOffs) {
        const rows = world.dropOff(asked);
        expect(await daybit.analytics.dropOff(asked)).toEqual(rows);
        seen.laterDays += rows.at(-1).reached;
        seen.openRuns += rows.filter(({ open }) => open > 0).length;
      }
    });
    // Each round builds on the one before, so a failure is not shrunk.
    await fc.assert(property, { ...seeded(storage.name, storage.name === 'sqlite' ? 30 : 4), endOnFailure: true });
    if (storage.name === 'sqlite') expect(Object.values(seen)).not.toContain(0);
  });
});
