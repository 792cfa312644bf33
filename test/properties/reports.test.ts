import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addDays, collect, daysFrom, stage } from '../support/scenario.js';
import { onStorages, query, TWO_PER_ENGINE } from '../support/storage.js';
import { WEEK_STARTS, weekOf } from './model/dates.js';
import { seeded } from './seed.js';

const TODAY = '2027-01-20';
const USERS = Array.from({ length: 18 }, (_, index) => `u${index}`);
const SHARD = 2 ** 20;

const user = fc.constantFrom(...USERS);
const source = fc.constantFrom('p', 'login');
const day = fc.integer({ min: -110, max: 0 }).map((days) => addDays(TODAY, days));
const range = fc
  .tuple(day, fc.integer({ min: 0, max: 120 }))
  .map(([from, days]) => ({ from, to: addDays(from, days) }));
const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
const spread = (...parts) => fc.tuple(...parts).map((objects) => Object.assign({}, ...objects));

const { segment } = fc.letrec((tie) => {
  const parts = fc.array(tie('segment'), { minLength: 1, maxLength: 3 });
  return {
    segment: fc.oneof(
      { maxDepth: 3 },
      spread(fc.record({ active: source, atLeast: maybe(fc.integer({ min: 1, max: 9 })) }), range),
      spread(fc.record({ firstSeen: source }), range),
      fc.record({ active: source, on: fc.constantFrom('2026-12', '2026-W53', '2027-01-04') }),
      fc.constantFrom({ tag: 'vip' }, { online: 'hall' }),
      fc.record({ and: parts }),
      fc.record({ or: parts }),
      fc.record({ xor: parts }),
      fc.record({ not: tie('segment') }),
    ),
  };
});
const report = spread(
  fc.record({
    source,
    by: fc.constantFrom('day', 'week', 'month'),
    weekStart: maybe(fc.constantFrom(...WEEK_STARTS)),
    within: maybe(segment),
  }),
  range,
);
const round = fc.record({
  added: fc.array(fc.record({ source, user, day }), { maxLength: 40, size: 'max' }),
  revoked: fc.array(fc.tuple(user, fc.nat())),
  erased: fc.option(user, { freq: 2 }),
  tagged: fc.array(user, { maxLength: 3 }),
  untagged: fc.array(user, { maxLength: 3 }),
  online: fc.array(user, { maxLength: 2 }),
  archives: fc.constantFrom(true, true, false),
  segment,
  report,
  rolling: fc.integer({ min: 1, max: 90 }),
  retention: fc.record({
    periods: fc.integer({ min: 0, max: 12 }),
    returnSource: maybe(source),
    cohort: maybe(fc.constantFrom('first', 'any')),
    mode: maybe(fc.constantFrom('on', 'on_or_after')),
  }),
});

/** The period that holds a day, moved by a number of periods. */
function periodOf({ by, weekStart = 'monday' }, day, moved = 0) {
  if (by === 'day') return { from: addDays(day, moved), to: addDays(day, moved) };
  const first = weekOf(day, weekStart);
  if (by === 'week') return { from: addDays(first, 7 * moved), to: addDays(first, 7 * moved + 6) };
  const start = (months) =>
    new Date(Date.UTC(+day.slice(0, 4), +day.slice(5, 7) - 1 + months)).toISOString().slice(0, 10);
  return { from: start(moved), to: addDays(start(moved + 1), -1) };
}

/** Plain sets of users and days. */
class World {
  days = { p: new Map(), login: new Map() };
  known = new Set();
  vip = new Set();
  hall = new Set();

  daysOf(source, user) {
    return [...(this.days[source].get(user) ?? [])].sort();
  }

  countIn(source, user, { from, to }) {
    return this.daysOf(source, user).filter((day) => day >= from && day <= to).length;
  }

  isNew(source, user, { from, to }) {
    const [first] = this.daysOf(source, user);
    return first >= from && first <= to;
  }

  has(node, user) {
    const span = {
      '2026-12': periodOf({ by: 'month' }, '2026-12-01'),
      '2026-W53': periodOf({ by: 'week' }, '2026-12-31'),
    }[node.on] ?? { from: node.on, to: node.on, ...node };
    if (node.active) return this.countIn(node.active, user, span) >= (node.atLeast ?? 1);
    if (node.firstSeen) return this.isNew(node.firstSeen, user, span);
    if (node.tag || node.online) return this[node.tag ?? node.online].has(user);
    if (node.not) return this.known.has(user) && !this.has(node.not, user);
    const hits = (node.and ?? node.or ?? node.xor).filter((part) => this.has(part, user)).length;
    return node.and ? hits === node.and.length : (node.or ? Math.min(hits, 1) : hits) % 2 === 1;
  }
}

async function change(daybit, p, world, { added, revoked, erased, tagged, untagged, online }) {
  for (const name of ['p', 'login']) {
    const rows = added.filter(({ source }) => source === name).map(({ user, day }) => ({ user, day }));
    await (name === 'p'
      ? p.importDays(rows)
      : Promise.all(rows.map(({ user, day }) => daybit.track(name, user, { at: `${day}T01:00Z` }))));
    for (const { user, day } of rows) world.days[name].set(user, new Set([...world.daysOf(name, user), day]));
  }
  for (const [user, index] of revoked) {
    const days = world.daysOf('p', user);
    if (world.days.p.get(user)?.delete(days[index % days.length])) await p.revoke(user, days[index % days.length]);
  }
  await daybit.tags.add('vip', tagged);
  await daybit.tags.remove('vip', untagged);
  for (const user of online) await daybit.presence('hall').heartbeat(user);
  for (const user of tagged) world.vip.add(user);
  for (const user of untagged) world.vip.delete(user);
  for (const user of online) world.hall.add(user);
  for (const user of [...added.map((row) => row.user), ...tagged, ...online]) world.known.add(user);
  if (erased) {
    expect(await daybit.users.erase(erased)).toEqual({ erased: world.known.has(erased) });
    for (const set of [world.known, world.vip, world.hall, world.days.p, world.days.login]) set.delete(erased);
  }
  await daybit.flush();
}

async function compareReports(analytics, world, { report, rolling, retention }) {
  const { source, from, to, within } = report;
  const users = USERS.filter((user) => !within || world.has(within, user));
  const active = (period, name = source) => users.filter((user) => world.countIn(name, user, period) > 0);
  const periods = [...new Set(daysFrom(from, to).map((day) => periodOf(report, day).from))]
    .filter((start) => start <= TODAY)
    .map((start) => periodOf(report, start));
  const complete = (period) => period.to < TODAY;

  expect(await analytics.active(report)).toMatchObject(
    periods.map((period) => ({ users: active(period).length, complete: complete(period) })),
  );
  expect(await analytics.active({ ...report, by: 'day', rolling })).toMatchObject(
    daysFrom(from, [to, TODAY].sort()[0]).map((day) => ({
      period: day,
      users: active({ from: addDays(day, 1 - rolling), to: day }).length,
    })),
  );
  expect(await analytics.lifecycle(report)).toMatchObject(
    periods.map((period) => {
      const [now, before] = [active(period), active(periodOf(report, period.from, -1))];
      const fresh = now.filter((user) => world.isNew(source, user, period));
      return {
        new: fresh.length,
        returning: now.filter((user) => before.includes(user)).length,
        resurrected: now.filter((user) => !before.includes(user) && !fresh.includes(user)).length,
        dormant: before.filter((user) => !now.includes(user)).length,
      };
    }),
  );

  const dayCounts = users.map((user) => world.countIn(source, user, report)).filter(Boolean);
  expect(await analytics.frequency({ source, from, to, within })).toEqual(
    [...new Set(dayCounts)]
      .sort((a, b) => a - b)
      .map((days) => ({ days, users: dayCounts.filter((count) => count === days).length })),
  );

  const steps = Array.from({ length: retention.periods + 1 }, (_, step) => step);
  const cohorts = periods.map((period) => {
    const members = active(period).filter((user) => retention.cohort === 'any' || world.isNew(source, user, period));
    const later = steps.map((step) => periodOf(report, period.from, step));
    const back = (when) =>
      active(retention.mode === 'on_or_after' ? { ...when, to: TODAY } : when, retention.returnSource);
    const returned = later.map((when) =>
      when.from > TODAY ? null : back(when).filter((user) => members.includes(user)).length,
    );
    return { size: members.length, returned, completePeriods: later.filter(complete).length };
  });
  const mean = steps.map((step) => {
    const over = cohorts.filter(({ completePeriods }) => completePeriods > step);
    const size = over.reduce((total, cohort) => total + cohort.size, 0);
    return size ? over.reduce((total, cohort) => total + cohort.returned[step], 0) / size : null;
  });
  expect(await analytics.retention({ ...report, ...retention })).toMatchObject({ cohorts, mean });
}

onStorages(TWO_PER_ENGINE, (storage) => {
  test('every report and segment equals plain sets, over three shards and as cached days and stored unions change', async () => {
    // A cache of a few bitmaps is emptied all the time; the default one keeps what later changes.
    const { daybit, p, clock, options } = await stage(
      storage,
      {},
      storage.cache === 'redis' ? { reportCacheBytes: 4096 } : {},
    );
    clock(TODAY);
    const world = new World();
    let unusedSlots = 0;
    for (const [index, user] of USERS.entries()) {
      if (index === 6 || index === 12) {
        // The next users straddle the edge of a shard, as if the slots between had gone to users without activity.
        await query(
          options.database,
          `UPDATE daybit_counters SET value = ${(index / 6) * SHARD - 2} WHERE name = 'slots'`,
        );
        unusedSlots = (index / 6) * SHARD - 2 - index;
      }
      await daybit.track('login', user, { at: '2026-06-01T00:00Z' });
      await daybit.tags.add('vip', [user]);
      world.days.login.set(user, new Set(['2026-06-01']));
      world.known.add(user);
      world.vip.add(user);
    }

    let mostUnions = 0;
    const property = fc.asyncProperty(round, async (drawn) => {
      // The round's changes then meet unions, of which they delete some and leave others behind their days.
      if (drawn.archives) await daybit.archive();
      await change(daybit, p, world, drawn);
      // Otherwise imports would soon skip every user, and leave the reports nothing to count.
      await query(options.database, 'DELETE FROM daybit_erasures');
      mostUnions = Math.max(mostUnions, (await query(options.database, 'SELECT shard FROM daybit_unions')).length);
      const members = USERS.filter((user) => world.has(drawn.segment, user));
      const holdsUnused = world.has(drawn.segment, 'unused');
      expect(await daybit.analytics.count(drawn.segment)).toBe(members.length + (holdsUnused ? unusedSlots : 0));
      if (!holdsUnused)
        expect((await collect(daybit.analytics.users(drawn.segment))).sort()).toEqual(members.toSorted());
      for (const user of ['u0', 'u8', 'u17'])
        expect(await daybit.analytics.has(drawn.segment, user)).toBe(members.includes(user));
      await compareReports(daybit.analytics, world, drawn);
    });
    world.known.add('unused');
    // Each round builds on the one before, so a failure is not shrunk.
    await fc.assert(property, { ...seeded(storage.name, storage.name === 'sqlite' ? 60 : 12), endOnFailure: true });
    expect(mostUnions).toBeGreaterThan(0);
    expect(daybit.stats().bitmapHits).toBeGreaterThan(0);
  });
});
