import { expect, onTestFinished, test } from 'vitest';
import { openDaybit } from '../../src/index.js';
import { connectRedis, redisContents } from '../support/redis.js';
import { daysFrom, rejectsWith, rowsFor, scenariosOn, stage } from '../support/scenario.js';
import { redisCommand, startRedis } from '../support/servers.js';
import { onStorages, open, query, servers, storages, uniqueName } from '../support/storage.js';
import { until } from '../support/until.js';

onStorages(
  storages.filter(({ cache }) => cache).map(({ name }) => name),
  (storage) => {
    const scenario = scenariosOn(storage);

    test('cached reads, repeated taps, repeated events and heartbeats do not touch the tables', async () => {
      const { daybit, p, options } = await stage(storage, { makeUp: { windowDays: 7 } });
      await p.importDays(rowsFor({ u: daysFrom('2024-01-01', '2025-12-31') }));
      const { status } = await p.checkIn('u');
      await daybit.track('login', 'u');
      await daybit.analytics.today('p');
      await daybit.flush();
      const calendar = await p.calendar('u', { consistent: true });

      const other = await open(options);
      for (const table of ['members', 'users', 'months', 'bitmaps'])
        await query(options.database, `DELETE FROM daybit_${table}`);
      expect([await other.program('p').status('u'), await other.program('p').calendar('u')]).toEqual([
        status,
        calendar,
      ]);
      expect(await other.program('p').checkIn('u')).toMatchObject({ outcome: 'duplicate', status });
      expect([await other.track('login', 'u'), (await other.analytics.today('p')).users]).toEqual([
        { first: false },
        1,
      ]);
      await other.presence('hall').heartbeat('u');
      expect(await query(options.database, 'SELECT slot FROM daybit_users')).toEqual([]);
      expect((await other.program('p').status('u', { consistent: true })).totalDays).toBe(0);
    });

    scenario("each check-in sets its bit in the day's bitmap, and no user has a key", {}, async ({ p, options }) => {
      await Promise.all(Array.from({ length: 2000 }, (_, index) => p.checkIn(`900000000000000${index}`)));
      const contents = await redisContents(options);
      expect(contents.filter(({ type }) => type === 'string').map(({ bits }) => bits)).toEqual([2000]);
      expect(contents.length).toBeLessThan(400);

      // After so many first taps, SQL is asked before Redis. A repeat still does not fail with it.
      await query(options.database, 'ALTER TABLE daybit_members RENAME TO daybit_away');
      try {
        expect(await p.checkIn('9000000000000007')).toMatchObject({ outcome: 'duplicate' });
        await expect(p.checkIn('newcomer')).rejects.toThrow();
      } finally {
        await query(options.database, 'ALTER TABLE daybit_away RENAME TO daybit_members');
      }
    });

    scenario('G5: every process sees a write at once', {}, async ({ p, options }) => {
      const other = (await open(options)).program('p');
      for (let points = 1; points <= 30; points++) {
        const [writer, reader] = points % 2 ? [p, other] : [other, p];
        await writer.grant('u', { points: 1 });
        expect((await reader.status('u')).balances).toEqual({ points });
      }
    });

    scenario('a write by a process without Redis reaches those who have it', {}, async ({ p, options }) => {
      await p.checkIn('u');
      const blind = await open({ database: options.database, now: options.now });
      await blind.program('p').revoke('u', '2026-01-01');
      await until(async () => !(await p.status('u')).checkedInToday);
      expect((await p.checkIn('u')).outcome).toBe('recorded');
    });

    scenario('rebuild replaces what Redis has wrong, and verify finds it', {}, async ({ daybit, p, options }) => {
      await Promise.all([p.checkIn('a'), p.grant('b', { points: 5 })]);
      await daybit.flush();
      const [redis, contents] = [await connectRedis(options), await redisContents(options)];
      const keyOf = (user) => contents.find(({ fields }) => fields.includes(user)).key;
      await redis.hset(keyOf('a'), 'a', await redis.hgetBuffer(keyOf('b'), 'b'));
      await redis.setbit(contents.find(({ type }) => type === 'string').key, 99, 1);
      expect((await daybit.verify()).problems).toMatchObject([{ kind: 'cache', user: 'a' }]);

      expect(await daybit.rebuild()).toEqual({ records: 2, bitmaps: 1 });
      const { cacheHits } = daybit.stats();
      expect([(await p.status('a')).streak, (await daybit.analytics.today('p')).users]).toEqual([1, 1]);
      expect(daybit.stats().cacheHits).toBe(cacheHits + 1);
    });

    scenario(
      "another database's Redis is refused, unless it has its own prefix or takes over",
      {},
      async ({ daybit, p, options }) => {
        await p.checkIn('u');
        const foreign = { ...options, database: ':memory:' };
        await rejectsWith(openDaybit(foreign), 'misconfigured', /another Daybit database.*redisPrefix/);
        const neighbour = await open({ ...foreign, redisPrefix: uniqueName(), redis: await connectRedis(options) });
        expect((await neighbour.program('daily').checkIn('u')).outcome).toBe('recorded');

        const successor = await open({ ...foreign, takeOverRedis: true });
        await successor.programs.put('p', {});
        expect((await successor.program('p').status('u')).streak).toBe(0);
        await until(async () => (await daybit.health()).redis.error?.includes('another Daybit database'));
        expect((await p.status('u')).streak).toBe(1);
        await rejectsWith(p.enqueueCheckIn('v'), 'misconfigured', /another Daybit database/);
        expect((await successor.health()).queue.waiting).toBe(0);
      },
    );

    scenario("G3: today's count is whole after a rebuild that follows check-ins at once", {}, async ({ daybit, p }) => {
      await Promise.all(['a', 'b', 'c'].map((user) => p.checkIn(user)));
      await daybit.rebuild();
      expect((await daybit.analytics.today('p')).users).toBe(3);
    });

    scenario(
      'a queued check-in acts as of when it was accepted, however late',
      { lateHours: 1, ends: '2026-01-02' },
      async ({ daybit, p, clock }) => {
        clock('2026-01-01T23:59:59Z');
        expect(await p.enqueueCheckIn('u', { note: 'spike' })).toEqual({ acceptedAt: '2026-01-01T23:59:59.000Z' });
        clock('2026-01-03');
        await p.enqueueCheckIn('after the end');
        await rejectsWith(daybit.program('nope').enqueueCheckIn('u'), 'not_found');
        clock('2026-01-20');
        daybit.startWorker();
        await until(async () => (await daybit.health()).queue.waiting === 0);
        expect((await p.ledger('u')).entries).toMatchObject([
          { day: '2026-01-01', at: '2026-01-01T23:59:59.000Z', note: 'spike' },
        ]);
        expect(await daybit.queue.setAside()).toMatchObject([
          { program: 'p', user: 'after the end', reason: 'not_running' },
        ]);

        await daybit.programs.put('p', {});
        expect(await daybit.queue.retry()).toEqual({ retried: 1 });
        await until(async () => (await p.status('after the end')).lastDay === '2026-01-03');
        expect(await daybit.queue.setAside()).toEqual([]);
      },
    );
  },
);

onStorages(['sqlite+redis'], (storage) => {
  async function stageOnOwnRedis(rules = {}, settings = []) {
    const redis = await startRedis(settings);
    onTestFinished(() => redis.stop());
    return { redis, ...(await stage(storage, rules, { redis: redis.url })) };
  }

  test('the first worker drains a queue that has filled Redis', async () => {
    const { redis, daybit, p, clock } = await stageOnOwnRedis({ starts: '2026-01-02' }, ['--appendonly', 'yes']);
    await p.enqueueCheckIn('too early');
    clock('2026-01-02');
    await p.enqueueCheckIn('u');
    await redisCommand(redis.url, 'config', 'set', 'maxmemory', '1');
    await rejectsWith(p.enqueueCheckIn('v'), 'unavailable', /OOM/);
    daybit.startWorker();
    await until(async () => (await daybit.health()).queue.waiting === 0);
    expect((await p.status('u')).streak).toBe(1);
    expect(await daybit.queue.setAside()).toMatchObject([{ user: 'too early', reason: 'not_running' }]);
  });

  test("G3: a room's history is read from SQL while Redis is down", async () => {
    const { redis, daybit } = await stageOnOwnRedis();
    const [room, day] = [daybit.presence('hall'), { from: '2026-01-01', to: '2026-01-01' }];
    await room.heartbeat('u');
    await room.history(day);
    await redis.kill();
    expect(await room.history(day)).toEqual([{ at: '2026-01-01T12:00:00.000Z', users: 1 }]);
  });

  test("nothing is queued in a Redis that comes up as another database's", async () => {
    const { redis, daybit, options } = await stageOnOwnRedis({}, ['--appendonly', 'yes', '--appendfsync', 'always']);
    await redis.kill();
    const stranger = await open({ ...options, database: ':memory:' });
    await redis.start();
    await until(async () => (await stranger.health()).queue && (await daybit.health()).queue);
    await rejectsWith(stranger.program('daily').enqueueCheckIn('u'), 'misconfigured', /another Daybit database/);
    expect((await daybit.health()).queue.waiting).toBe(0);
  });

  test('verify finds a wrong record of a database in memory too', async () => {
    const { daybit, p, options } = await stage(
      storage,
      {},
      { database: ':memory:', redis: servers.redis, redisPrefix: uniqueName() },
    );
    await Promise.all([p.checkIn('a'), p.grant('b', { points: 5 })]);
    await daybit.flush();
    const [redis, contents] = [await connectRedis(options), await redisContents(options)];
    const keyOf = (user) => contents.find(({ fields }) => fields.includes(user)).key;
    await redis.hset(keyOf('a'), 'a', await redis.hgetBuffer(keyOf('b'), 'b'));
    expect((await daybit.verify()).problems).toMatchObject([{ kind: 'cache', user: 'a' }]);
  });

  test('doctor goes on where Redis forbids INFO', async () => {
    const { redis, daybit } = await stageOnOwnRedis();
    await redisCommand(redis.url, 'acl', 'setuser', 'default', '-info');
    expect((await daybit.doctor()).filter(({ status }) => status !== 'ok')).toMatchObject([
      { check: 'Redis settings', status: 'warning', cure: expect.stringContaining('INFO') },
    ]);
  });
});
