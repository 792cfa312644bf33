import { expect, onTestFinished, test } from 'vitest';
import { chunksOf } from '../../src/plumbing/collections.js';
import { openDatabase } from '../../src/sql/open.js';
import { tables } from '../../src/sql/tables.js';
import { lockUsers } from '../../src/sql/users.js';
import { addDays, crowd, daysFrom, rejectsWith, stage } from '../support/scenario.js';
import { redisCommand } from '../support/servers.js';
import { ONE_PER_ENGINE, onStorages, open, query } from '../support/storage.js';

const TODAY = '2026-01-01';
const MARKS = ['checked', 'checked', 'made_up', 'frozen', 'excused'];
const rewards = [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }];

/** Some users share their days and others do not. The days span three months, and one can come with two marks. */
const rowsOf = (user, n) => [
  { user, day: addDays(TODAY, -(n % 3)) },
  { user, day: addDays(TODAY, -(n % 7 ? 1 : n % 61)), mark: MARKS[n % 5] },
  ...(n % 11 ? [] : [{ user, day: addDays(TODAY, -2), mark: 'frozen' }]),
];

async function storedIn({ daybit, options }) {
  await daybit.flush();
  const stored = {};
  for (const { name, columns, key } of [tables.users, tables.members, tables.months, tables.streakEnds]) {
    const rows = await query(options.database, `SELECT ${Object.keys(columns)} FROM ${name} ORDER BY ${key}`);
    stored[name] = rows.map((row) => JSON.stringify(row));
  }
  for (const board of ['streak', 'total', 'month', 'week'])
    stored[board] = await daybit.program('spring').leaderboard(board, { limit: 100 });
  expect((await daybit.verify()).problems).toEqual([]);
  return stored;
}

onStorages(ONE_PER_ENGINE, (storage) => {
  test('an import in bulk stores exactly what small imports store', { timeout: 60_000 }, async () => {
    const users = [...crowd(1100, 'a'), ...crowd(100), 'known', 'hidden', 'erased', 'blocked', '😀', 'ｚ', "it's"];
    const outcomes = [];
    for (const usersPerCall of [users.length, 650]) {
      const staged = await stage(storage, { rewards });
      const { daybit, p, tap, clock } = staged;
      await daybit.programs.put('spring', { wallet: 'p', rewards });
      await daybit.webhooks.handle('lost', () => {}, { types: ['streak_lost'] });
      const spring = daybit.program('spring');
      for (const user of ['known', 'ｚ', 'erased', 'blocked']) await tap(user, '2025-12-31');
      await daybit.users.hide('hidden');
      await daybit.users.block('blocked');
      await daybit.users.erase('erased');
      await daybit.users.erase('blocked');
      clock(TODAY);

      const sums = { rows: 0, added: 0, erased: 0 };
      for (const some of chunksOf(users, usersPerCall)) {
        const rows = some.flatMap((user) => rowsOf(user, users.indexOf(user)));
        for (const [name, count] of Object.entries(await spring.importDays(rows))) sums[name] += count;
      }
      for (const some of chunksOf(crowd(1000, 'a1'), usersPerCall))
        await daybit.importEvents(
          'visit',
          some.map((user) => ({ user, day: '2025-12-30' })),
        );
      expect(sums.erased).toBeGreaterThan(0);
      expect(await spring.checkIn('a1')).toMatchObject({ outcome: 'recorded', status: { streak: 2 } });
      expect(await p.checkIn('blocked')).toMatchObject({ outcome: 'refused' });
      expect(await daybit.track('visit', 'a15', { at: '2025-12-30T12:00:00Z' })).toEqual({ first: false });
      outcomes.push({ sums, stored: await storedIn(staged) });
    }
    expect(outcomes[0]).toEqual(outcomes[1]);
  });

  test('a known or an erased user is found also after batches of new users', { timeout: 60_000 }, async () => {
    const { daybit, p, tap, clock } = await stage(storage);
    for (const user of ['known', 'erased']) await tap(user, '2025-12-31');
    await daybit.users.erase('erased');
    clock(TODAY);
    // With so many days a batch is small, and the third is the first that takes its users for new.
    const days = daysFrom('2025-10-01', '2025-12-31');
    for (const [user, result] of [
      ['known', { added: 1001 * days.length - 1 }],
      ['erased', { added: 1000 * days.length, erased: days.length }],
    ]) {
      const rows = [...crowd(1000, user), user].flatMap((one) => days.map((day) => ({ user: one, day })));
      expect(await p.importDays(rows)).toEqual({ rows: rows.length, ...result });
    }
    expect(await p.status('erased')).toMatchObject({ totalDays: 0 });
    expect(await p.rank('total', 'erased999')).toMatchObject({ rank: 1, score: days.length });
    expect(await daybit.verify()).toMatchObject({ problems: [], users: 2001 });
  });

  test('an import in bulk that races with check-ins and with itself loses and doubles nothing', async () => {
    const { daybit, p, options } = await stage(storage, { rewards });
    const other = (await open(options)).program('p');
    const users = crowd(2100);
    const rows = users.flatMap((user) => ['2025-12-30', '2025-12-31'].map((day) => ({ user, day })));
    const live = users.filter((_, n) => n % 100 === 0).reverse();
    // A read before the import must not leave an answer that outlasts it.
    expect(await other.status('u1')).toMatchObject({ totalDays: 0 });
    const checkIns = async () => {
      for (const user of live) expect((await other.checkIn(user)).outcome).toBe('recorded');
    };
    const [first, second] = await Promise.all([p.importDays(rows), other.importDays(rows.toReversed()), checkIns()]);

    expect(first.added + second.added).toBe(rows.length);
    expect(await other.status('u1')).toMatchObject({ totalDays: 2, streak: 2 });
    for (const user of live) expect(await p.status(user)).toMatchObject({ streak: 3, balances: { points: 10 } });
    expect(await p.importDays(rows)).toEqual({ rows: rows.length, added: 0 });
    expect(await daybit.verify()).toMatchObject({ problems: [], users: users.length });
  }, 60_000);
});

onStorages(['mysql', 'postgres'], (storage) => {
  test('an import in bulk goes on although another connection has locked the row of a known user', async () => {
    const { daybit, p, tap, options } = await stage(storage);
    await tap('known', TODAY);
    const days = daysFrom('2025-10-01', '2025-12-31');
    const rows = [...crowd(1000), 'known'].flatMap((user) => days.map((day) => ({ user, day })));
    const other = await openDatabase(options.database);
    onTestFinished(() => other.close());
    const result = await other.transaction(async (tx) => {
      await lockUsers(tx, ['known']);
      // A server ends a transaction that stays silent.
      const speaking = setInterval(() => lockUsers(tx, ['known']), 1000);
      return p.importDays(rows).finally(() => clearInterval(speaking));
    });
    expect(result).toEqual({ rows: rows.length, added: rows.length });
    expect(await daybit.verify()).toMatchObject({ problems: [], users: 1001 });
  });
});

onStorages(['sqlite+redis', 'sqlite+cluster'], (storage) => {
  test("an import in bulk adds exactly its users to a day's bitmap in Redis, which keeps its expiry", async () => {
    const { daybit, options } = await stage(storage);
    for (const user of crowd(11, 'early')) await daybit.track('visit', user);
    expect((await daybit.analytics.today('visit')).users).toBe(11);
    await daybit.importEvents(
      'visit',
      crowd(1500).map((user, n) => ({ user, day: n % 3 ? TODAY : '2025-12-31' })),
    );
    expect((await daybit.analytics.today('visit')).users).toBe(1011);
    const tracked = await Promise.all(crowd(1500).map((user) => daybit.track('visit', user)));
    expect(tracked).toEqual(crowd(1500).map((_, n) => ({ first: n % 3 === 0 })));
    if (storage.cache === 'cluster') return;
    const keys = await redisCommand(options.redis, 'keys', `${options.redisPrefix}:*:d:*`);
    expect(keys).toHaveLength(2);
    for (const key of keys) expect(await redisCommand(options.redis, 'ttl', key)).toBeGreaterThan(86_400);
  });
});

onStorages(['sqlite'], (storage) => {
  test('an import in bulk stops when its program is deleted', async () => {
    const { daybit, p } = await stage(storage);
    async function* rows() {
      for (const user of crowd(1000)) yield { user, day: TODAY };
      await daybit.programs.delete('p', { confirm: 'p' });
    }
    await rejectsWith(p.importDays(rows()), 'not_found');
  });
});
