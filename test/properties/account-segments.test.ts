import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collect, crowd, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, query } from '../support/storage.js';
import { between, maybe, weekdays, zone } from './random-rules.js';
import { seeded } from './seed.js';

const USERS = crowd(9);
const SHARD = 2 ** 20;
const [HOUR_MS, DAY_MS] = [3_600_000, 86_400_000];
const REWARDS = [
  { id: 'daily', count: 'total', every: 1, give: { points: 1 } },
  { id: 'shield', count: 'streak', every: 3, give: { freezes: 1 } },
];

const user = fc.constantFrom(...USERS);
const program = fc.constantFrom('p', 'side');
const bounds = fc
  .record({ atLeast: maybe(between(1, 5)), more: maybe(between(0, 4)) })
  .map(({ atLeast, more }) => ({ atLeast, atMost: more === undefined ? undefined : (atLeast ?? 1) + more }));
const figure = fc
  .tuple(
    fc.oneof(
      fc.record({ streak: program }),
      fc.record({ balance: program, asset: fc.constantFrom('points', 'freezes') }),
    ),
    bounds,
  )
  .map(([kind, range]) => ({ ...kind, ...range }));
const { segment } = fc.letrec((tie) => {
  const parts = fc.array(tie('segment'), { minLength: 1, maxLength: 3 });
  return {
    segment: fc.oneof(
      { maxDepth: 2 },
      figure,
      fc.record({ active: program, on: fc.constantFrom('today', 'yesterday', '-2d') }),
      ...['and', 'or', 'xor'].map((operator) => fc.record({ [operator]: parts })),
      // The slots between the shards belong to nobody, so `not` is held to the users.
      tie('segment').map((inner) => ({ and: [{ tag: 'all' }, { not: inner }] })),
    ),
  };
});
const round = fc.record({
  hours: fc.oneof({ weight: 8, arbitrary: between(0, 30) }, between(31, 100)),
  checkIns: fc.array(
    fc.record({ program, user, timeZone: fc.oneof({ weight: 9, arbitrary: fc.constant(undefined) }, zone) }),
    { maxLength: 25, size: 'max' },
  ),
  others: fc.array(fc.record({ program, user, kind: fc.constantFrom('freeze', 'spend', 'excuse', 'revoke') }), {
    maxLength: 3,
  }),
  rules: fc.option(
    fc.record({
      program,
      timeZone: zone,
      rest: maybe(fc.record({ weekdays: weekdays({ maxLength: 3 }) })),
      endedDaysAgo: fc.option(between(0, 45), { freq: 2 }),
    }),
    { freq: 2 },
  ),
  segment,
});

function rulesOf(name, more = {}) {
  const own = name === 'p' ? { assets: { points: { expires: { days: 4 } } } } : { wallet: 'p' };
  return { rewards: REWARDS, ...own, ...more };
}

const dayBefore = (day, days) => new Date(Date.parse(day) - days * DAY_MS).toISOString().slice(0, 10);

async function play(daybit, { checkIns, others, rules }, today) {
  if (rules) {
    const { program, endedDaysAgo, ...more } = rules;
    const ends = endedDaysAgo === null || endedDaysAgo % 3 ? undefined : dayBefore(today, endedDaysAgo);
    await daybit.programs.put(program, rulesOf(program, { ...more, ends }));
  }
  await Promise.all(checkIns.map(({ program, user, timeZone }) => daybit.program(program).checkIn(user, { timeZone })));
  for (const { program, user, kind } of others) {
    const p = daybit.program(program);
    if (kind === 'freeze') await p.grant(user, { freezes: 1 });
    if (kind === 'spend') await p.spend(user, { points: 2 });
    if (kind === 'excuse') await p.excuse(user, { from: today, to: dayBefore(today, -2) });
    if (kind === 'revoke') await p.revoke(user, dayBefore(today, 2));
  }
  await daybit.flush();
}

/** The segment as a plain list, from each user's status and calendar. */
async function expected(daybit, node) {
  if (node.tag) return USERS;
  if (node.not) return expected(daybit, node.not).then((inner) => USERS.filter((user) => !inner.includes(user)));
  if (node.active) {
    const { today } = (await daybit.sources()).find(({ name }) => name === node.active);
    const day = dayBefore(today, { today: 0, yesterday: 1, '-2d': 2 }[node.on]);
    const months = await Promise.all(USERS.map((user) => daybit.program(node.active).calendar(user, day.slice(0, 7))));
    return USERS.filter((_, index) => months[index].days.some((one) => one.day === day && one.mark === 'checked'));
  }
  if (node.streak || node.balance) {
    const statuses = await daybit.program(node.streak ?? node.balance).statuses(USERS);
    const isIn = (value = 0) => value >= (node.atLeast ?? 1) && value <= (node.atMost ?? Infinity);
    return statuses.filter((one) => isIn(node.streak ? one.streak : one.balances[node.asset])).map(({ user }) => user);
  }
  const parts = await Promise.all((node.and ?? node.or ?? node.xor).map((part) => expected(daybit, part)));
  return USERS.filter((user) => {
    const hits = parts.filter((part) => part.includes(user)).length;
    return node.and ? hits === parts.length : node.or ? hits > 0 : hits % 2 === 1;
  });
}

onStorages(ONE_PER_ENGINE, (storage) => {
  test("segments by streak and balance equal every user's status, over three shards", async () => {
    const { daybit, clock, options } = await stage(storage, rulesOf('p'));
    const { analytics } = daybit;
    await daybit.programs.put('side', rulesOf('side'));
    for (const [index, user] of USERS.entries()) {
      if (index === 2 || index === 6) {
        const slots = Math.ceil(index / 4) * SHARD - 2;
        await query(options.database, `UPDATE daybit_counters SET value = ${slots} WHERE name = 'slots'`);
      }
      await daybit.tags.add('all', [user]);
    }

    let nowMs = Date.parse('2027-01-20T12:00Z');
    const sizes = new Set();
    const property = fc.asyncProperty(round, figure, async (drawn, leaf) => {
      const today = new Date(nowMs).toISOString().slice(0, 10);
      clock(new Date(nowMs).toISOString());
      await play(daybit, drawn, today);
      // This leaves a reading behind, and the hours that pass leave freezes to settle and lots to expire.
      await analytics.count(leaf);
      nowMs += drawn.hours * HOUR_MS;
      clock(new Date(nowMs).toISOString());

      for (const asked of [leaf, drawn.segment]) {
        const users = await expected(daybit, asked);
        sizes.add(users.length);
        expect(await analytics.count(asked)).toBe(users.length);
        expect((await collect(analytics.users(asked))).sort()).toEqual(users);
        expect(await analytics.has(asked, 'u4')).toBe(users.includes('u4'));
        const { today: day } = (await daybit.sources()).find(({ name }) => name === 'p');
        const [{ users: active }] = await analytics.active({ source: 'p', from: day, to: day, within: asked });
        expect(active).toBe((await expected(daybit, { and: [asked, { active: 'p', on: 'today' }] })).length);
      }
    });
    // Each round builds on the one before, so a failure is not shrunk.
    await fc.assert(property, { ...seeded(storage.name, storage.name === 'sqlite' ? 120 : 15), endOnFailure: true });
    expect(sizes.size).toBeGreaterThan(2);
  });
});
