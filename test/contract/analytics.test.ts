import { expect } from 'vitest';
import { collect, rejectsWith, rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages, query, TWO_PER_ENGINE } from '../support/storage.js';

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('weeks are ISO weeks, and a report stops at the present one', {}, async ({ daybit, clock }) => {
    clock('2027-01-05');
    await daybit.importEvents(
      'login',
      rowsFor({ a: ['2026-12-28', '2027-01-03'], b: ['2027-01-01'], c: ['2027-01-04'] }),
    );
    expect(
      await daybit.analytics.active({ source: 'login', by: 'week', from: '2027-01-02', to: '2030-01-01' }),
    ).toEqual([
      { period: '2026-W53', users: 2, complete: true },
      { period: '2027-W01', users: 1, complete: false },
    ]);
    await rejectsWith(daybit.analytics.count({ active: 'login', on: '2027-W53' }), 'invalid_input', /segment\.on/);
  });

  scenario('retention gives null for a period that has not begun', {}, async ({ daybit, clock }) => {
    clock('2026-03-15');
    await daybit.importEvents(
      'order',
      rowsFor({ a: ['2026-01-31', '2026-03-01'], b: ['2026-01-01', '2026-02-01'], c: ['2026-02-28'] }),
    );
    expect(
      await daybit.analytics.retention({
        source: 'order',
        by: 'month',
        from: '2026-01-15',
        to: '2026-02-15',
        periods: 2,
      }),
    ).toEqual({
      cohorts: [
        { period: '2026-01', size: 2, returned: [2, 1, 1], completePeriods: 2 },
        { period: '2026-02', size: 1, returned: [1, 0, null], completePeriods: 1 },
      ],
      mean: [1, 0.5, null],
    });
  });

  scenario(
    'a make-up is not activity, and a revoke moves the first day',
    { makeUp: { windowDays: 9, beforeFirstDay: true } },
    async ({ daybit, p, tap }) => {
      await tap('u', '2026-03-03', '2026-03-05');
      await p.makeUp('u', '2026-03-02');
      await p.revoke('u', '2026-03-03');
      await daybit.flush();
      const days = await daybit.analytics.lifecycle({ source: 'p', from: '2026-03-02', to: '2026-03-05' });
      expect(days.map((day) => [day.new, day.resurrected])).toEqual([
        [0, 0],
        [0, 0],
        [0, 0],
        [1, 0],
      ]);
    },
  );

  scenario(
    'track is first once a day, and keeps a row for each user and month',
    {},
    async ({ daybit, clock, options }) => {
      const firsts = async (at) =>
        (await Promise.all(Array.from({ length: 30 }, () => daybit.track('login', 'u', { at })))).filter(
          ({ first }) => first,
        ).length;
      clock('2026-02-10');
      expect([
        await firsts(),
        await firsts(),
        await firsts('2026-02-09T00:00Z'),
        await firsts('2019-01-01T00:00Z'),
      ]).toEqual([1, 0, 1, 1]);
      await rejectsWith(daybit.track('login', 'u', { at: '2026-02-11T00:00Z' }), 'invalid_input', /future/);
      expect(await query(options.database, 'SELECT month FROM daybit_calendar')).toHaveLength(2);
      expect(await query(options.database, 'SELECT slot FROM daybit_ledger')).toEqual([]);
    },
  );

  scenario("today's count follows check-ins and revokes", {}, async ({ daybit, p }) => {
    const today = async () => (await daybit.flush().then(() => daybit.analytics.today('p'))).users;
    await Promise.all(['a', 'b', 'c'].map((user) => p.checkIn(user)));
    expect(await today()).toBe(3);
    await Promise.all([p.revoke('a', '2026-01-01'), p.revoke('b', '2026-01-01'), p.checkIn('d')]);
    expect(await today()).toBe(2);
    await p.checkIn('a');
    expect(await today()).toBe(3);
  });

  scenario(
    'tags are added, listed and removed, and a segment comes in pages',
    {},
    async ({ daybit: { tags, analytics } }) => {
      const users = Array.from({ length: 1203 }, (_, index) => `u${index}`);
      expect(await tags.add('vip', [...users, 'u0'])).toEqual({ added: 1203 });
      await tags.add('beta', ['u1', 7]);
      expect(await tags.remove('vip', ['u0', 'unknown'])).toEqual({ removed: 1 });
      expect([await tags.of('u1'), await tags.of('u0'), await tags.list()]).toEqual([
        ['beta', 'vip'],
        [],
        ['beta', 'vip'],
      ]);
      expect(await collect(analytics.users({ not: { tag: 'vip' } }))).toEqual(['u0', '7']);

      const first = await analytics.usersPage({ tag: 'vip' }, { limit: 1000 });
      const second = await analytics.usersPage({ tag: 'vip' }, { limit: 1000, cursor: first.nextCursor });
      expect([[...first.users, ...second.users], second.nextCursor]).toEqual([users.slice(1), null]);
      await rejectsWith(analytics.count({ tag: 'VIP' }), 'not_found', /beta, vip/);
    },
  );

  scenario('a long stream of users lets other calls run', {}, async ({ daybit: { tags, analytics } }) => {
    await tags.add(
      'vip',
      Array.from({ length: 1001 }, (_, index) => index),
    );
    let hasYielded = false;
    const yielded = [];
    for await (const user of analytics.users({ tag: 'vip' })) {
      if (user === '0') setImmediate(() => (hasYielded = true));
      yielded.push(hasYielded);
    }
    expect([yielded.length, yielded.at(-1)]).toEqual([1001, true]);
  });
});
