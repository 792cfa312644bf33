import { expect } from 'vitest';
import { tables } from '../../src/sql/tables.js';
import { redisContents } from '../support/redis.js';
import { daysFrom, rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages, query, TWO_PER_ENGINE } from '../support/storage.js';

const rules = { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };

async function live({ daybit, p, tap }, user) {
  await p.importDays(rowsFor({ [user]: daysFrom('2025-10-30', '2025-11-01') }));
  await tap(user, '2026-01-01');
  for (const key of 'abcdef') await p.grant(user, { gems: 1 }, { idempotencyKey: key, note: `for ${user}` });
  await daybit.track('login', user);
  await daybit.tags.add('vip', [user]);
  await daybit.presence('hall').heartbeat(user);
}

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('an export has all that is stored about a user', rules, async (staged) => {
    await live(staged, 'mei');
    const { daybit, p } = staged;
    expect(await daybit.users.export('mei')).toEqual({
      user: 'mei',
      programs: [
        {
          program: 'p',
          status: await p.status('mei'),
          days: ['2025-10-30', '2025-10-31', '2025-11-01', '2026-01-01'].map((day) => ({ day, mark: 'checked' })),
          tasks: [],
          purchases: [],
          prizes: [],
          scores: [],
          ledger: (await p.ledger('mei')).entries.map(({ key: _key, ...own }) => own),
        },
      ],
      events: [{ event: 'login', days: ['2026-01-01'] }],
      tags: ['vip'],
    });
  });

  scenario('an erased user is gone from rows, bitmaps, boards, Redis and undelivered events', rules, async (staged) => {
    const { daybit, p, options } = staged;
    // The event `erase` would hold the id until it is delivered.
    await daybit.webhooks.handle('points', () => {}, { types: ['check_in', 'grant'] });
    await live(staged, 'forget-me');
    await live(staged, 'keep-me');
    for (const user of storage.cache ? ['forget-me', 'keep-me'] : []) await p.enqueueCheckIn(user);
    const everything = async () => {
      const rows = (
        await Promise.all(Object.values(tables).map(({ name }) => query(options.database, `SELECT * FROM ${name}`)))
      ).flat();
      const text = [
        ...rows.flatMap(Object.values),
        ...(storage.cache ? (await redisContents(options)).flatMap(({ fields }) => fields) : []),
      ].join();
      // The entries that an erasure keeps have the slot, which is part of their ids. Only they lack a `previous_day`.
      const ofUsers = rows.filter((row) => !('booked_day' in row) || 'previous_day' in row);
      return {
        named: text.includes('forget-me'),
        slots: [...new Set(ofUsers.flatMap(({ slot }) => slot ?? []))].sort(),
      };
    };
    expect(await everything()).toEqual({ named: true, slots: [0, 1] });

    expect([await daybit.users.erase('forget-me'), await daybit.users.erase('forget-me')]).toEqual([
      { erased: true },
      { erased: false },
    ]);
    expect(await everything()).toEqual({ named: false, slots: [1] });
    expect((await daybit.health()).queue?.waiting).toBe(storage.cache ? 1 : undefined);
    const anywhere = [
      { active: 'p', on: '2025-10' },
      { firstSeen: 'login', on: '2026-01' },
      { tag: 'vip' },
      { not: { tag: 'vip' } },
    ];
    expect(await daybit.analytics.count({ or: anywhere })).toBe(1);
    expect([(await daybit.analytics.today('p')).users, await daybit.presence('hall').count()]).toEqual([1, 1]);
    for (const board of ['month', 'streak', 'longest', 'total']) expect((await p.leaderboard(board)).total).toBe(1);

    expect(await daybit.track('login', 'forget-me')).toEqual({ first: true });
    expect(await p.checkIn('forget-me')).toMatchObject({ outcome: 'recorded' });
    expect(await p.status('forget-me')).toMatchObject({ totalDays: 1, balances: { points: 10 } });
  });
});
