// G8: one fault stays one fault.
import { describe, expect, test } from 'vitest';
import { crowd, rejectsWith, stage } from '../support/scenario.js';
import { createDatabase, onStorages, open, query, servers, uniqueName } from '../support/storage.js';
import { until } from '../support/until.js';
import { holdLock } from './hold-lock.js';
import { serve } from './processes.js';
import { startProxy } from './proxy.js';
import { has } from './rig.js';

const codesOf = async (daybit) => (await daybit.health()).problems.map(({ code }) => code);
const faultsOf = async (daybit) =>
  (await daybit.doctor()).filter(({ status }) => status !== 'ok').map(({ check }) => check);
const LOCKS_END_MS = 15_000;

for (const engine of ['mysql', 'postgres']) {
  describe.skipIf(!has(engine, 'redis'))(`locks on ${engine}`, () => {
    test('servers that freeze with the slots and the tick lose them, and only what needs those waits', async () => {
      const storage = {
        database: await createDatabase(servers[engine]),
        redis: servers.redis,
        redisPrefix: uniqueName(),
      };
      const [daybit, first, second] = [
        await open(storage),
        await startProxy(storage.database),
        await startProxy(storage.database),
      ];
      const daily = daybit.program('daily');
      await daybit.programs.put('other', {});
      await daybit.tags.add('old', ['tagged']);
      await Promise.all(crowd(20).map((user) => daily.checkIn(user)));
      await daybit.flush();

      const frozen = [];
      const freezeAt = (proxy, server, pattern) => {
        proxy.onRequest = (text) => {
          if (pattern.test(text) && !frozen.includes(server)) frozen.push(server) && server.freeze();
        };
      };
      const pair = await Promise.all([first, second].map(({ url }) => serve({ ...storage, database: url })));
      freezeAt(first, pair[0], /name = E?'slots' FOR UPDATE/);
      freezeAt(second, pair[1], /SELECT id, effects FROM daybit_outbox/);
      await until(async () => {
        pair[1]
          .send('POST', '/v1/tags/vip/add', { users: ['tagged'] })
          .then(() => pair[1].send('POST', '/v1/tags/vip/remove', { users: ['tagged'] }));
        return frozen.length === 1;
      });
      pair[0].send('POST', '/v1/programs/daily/users/cold/check-ins');
      await until(() => frozen.length === 2);
      const frozeAtMs = performance.now();

      let hasJoined = false;
      const joining = until(() => daily.checkIn('newcomer'), LOCKS_END_MS).then(() => {
        hasJoined = true;
      });
      const meanwhile = await Promise.all([
        ...crowd(20).flatMap((user) => [daily.grant(user, { gems: 1 }), daybit.program('other').checkIn(user)]),
      ]);
      expect(new Set(meanwhile.map(({ outcome }) => outcome))).toEqual(new Set(['recorded']));
      const [board, count, { problems }] = await Promise.all([
        daily.leaderboard('total'),
        daybit.analytics.count({ active: 'daily', on: meanwhile[0].status.today }),
        daybit.health(),
      ]);
      expect([board.total, count, hasJoined]).toEqual([20, 20, false]);
      expect(problems.map(({ detail }) => detail).join()).toMatch(/lock on slots/);

      await joining;
      await daybit.flush();
      expect(performance.now() - frozeAtMs).toBeLessThan(LOCKS_END_MS);
      expect((await daily.leaderboard('total')).total).toBe(21);
      for (const server of pair) server.thaw();
      await until(async () => (await pair[0].send('POST', '/v1/programs/daily/users/cold/check-ins')).status < 300);
      expect((await daily.status('cold', { consistent: true })).balances).toEqual({ points: 10 });
      expect((await daybit.verify()).problems).toEqual([]);
    });
  });
}

onStorages(['mysql+redis', 'postgres'], (storage) => {
  test("a row that another connection holds fails its own user's calls alone, in their order", async () => {
    const { daybit, p, options } = await stage(storage);
    await Promise.all(crowd(300).map((user) => p.checkIn(user)));
    const release = await holdLock(
      options.database,
      "SELECT slot FROM daybit_members WHERE source = 2 AND user_id = 'u7'",
    );

    let hasFailed = false;
    const held = rejectsWith(p.grant('u7', { gems: 1 }), 'unavailable', /lock on user "u7"/).then(() => {
      hasFailed = true;
    });
    const others = await Promise.all(crowd(600).flatMap((user) => (user === 'u7' ? [] : p.grant(user, { gems: 1 }))));
    expect([others.filter(({ outcome }) => outcome === 'recorded').length, hasFailed]).toEqual([599, false]);
    await until(async () => (await codesOf(daybit)).includes('user_locked'));
    await held;

    const waiting = [p.grant('u7', { gems: 2 }), p.spend('u7', { gems: 2 })];
    await p.grant('u8', { gems: 1 });
    waiting.push(p.spend('u7', { gems: 1 }));
    await release();
    expect((await Promise.all(waiting)).map(({ outcome }) => outcome)).toEqual(['recorded', 'recorded', 'refused']);
  });

  test('a change of rules and an erasure that cannot reach the boards still say that they were written', async () => {
    const { daybit, p, tap, clock, options } = await stage(storage);
    await tap('u', '2026-01-01', '2026-01-02');
    await tap('gone', '2026-01-02');
    await daybit.flush();
    clock('2026-02-01');
    const release = await holdLock(options.database, "SELECT value FROM daybit_counters WHERE name = 'tick'");
    expect((await daybit.programs.put('p', { ends: '2026-01-02' })).version).toBe(2);
    expect(await daybit.users.erase('gone')).toEqual({ erased: true });
    expect(await codesOf(daybit)).toEqual(expect.arrayContaining(['lock_held', 'outbox_stuck', 'recounting']));
    expect(await faultsOf(daybit)).toContain('Shared locks');
    await release();
    await until(async () => (await codesOf(daybit)).length === 0);
    expect((await p.leaderboard('streak')).entries).toEqual([{ rank: 1, user: 'u', score: 2 }]);
  });
});

onStorages(['sqlite+redis', 'mysql', 'postgres+cluster'], (storage) => {
  test("an unreadable state fails its own user's calls alone, and the fold goes on", async () => {
    const { daybit, p, options } = await stage(storage);
    // Without Redis, so that the fold must deliver this user's record.
    const direct = await open({ database: options.database, now: options.now });
    await Promise.all(crowd(5).map((user) => direct.program('p').checkIn(user)));
    await query(options.database, "UPDATE daybit_members SET state = SUBSTR(state, 1, 3) WHERE user_id = 'u2'");
    await daybit.flush();

    for (const call of [(user) => p.status(user, { consistent: true }), (user) => p.grant(user, { gems: 1 })]) {
      const settled = await Promise.allSettled(crowd(5).map(call));
      expect(settled.map(({ reason }) => reason?.code)).toEqual([
        undefined,
        undefined,
        'damaged',
        undefined,
        undefined,
      ]);
    }
    await p.checkIn('later');
    await daybit.flush();
    expect((await p.leaderboard('total')).total).toBe(6);
    await until(async () => (await faultsOf(direct)).includes('Damage'));

    expect(await daybit.users.erase('u2')).toEqual({ erased: true });
    await daybit.flush();
    expect([(await daybit.verify()).problems, await codesOf(daybit)]).toEqual([[], []]);
  });

  test('an entry that takes the place of the next fails its own user alone', async () => {
    const { p, options } = await stage(storage);
    await Promise.all(crowd(5).map((user) => p.checkIn(user)));
    await query(options.database, 'UPDATE daybit_ledger SET version = 2 WHERE slot = 3');
    const settled = await Promise.allSettled(crowd(5).map((user) => p.grant(user, { gems: 1 })));
    expect(settled.map(({ reason }) => reason?.code)).toEqual([undefined, undefined, undefined, 'damaged', undefined]);
  });

  test.each([
    "UPDATE daybit_bitmaps SET recent = SUBSTR(recent, 1, 3) WHERE kind = 'active'",
    "UPDATE daybit_boards SET counts = SUBSTR(counts, 1, 2) WHERE board = 'total'",
  ])('the fold goes on, and a repair mends it, after: %s', async (statement) => {
    const { daybit, p, options } = await stage(storage);
    await p.checkIn('a');
    await daybit.flush();
    await query(options.database, statement);
    await p.checkIn('b');
    await daybit.flush();
    expect([(await p.leaderboard('month')).total, await codesOf(daybit)]).toEqual([2, ['damaged']]);
    expect((await daybit.verify({ repair: true })).repaired).toBe(true);
    expect([(await daybit.verify()).problems, await codesOf(daybit)]).toEqual([[], []]);
  });

  test('a long recount goes on in the background, beside writes, and another process finishes it', async () => {
    const { daybit, p, clock, options } = await stage(storage);
    const users = crowd(14_000);
    await p.importDays(users.map((user) => ({ user, day: '2026-01-01' })));
    clock('2026-01-02');
    await daybit.programs.put('p', { timeZone: 'Pacific/Kiritimati', ends: '2026-01-04' });
    expect((await p.leaderboard('streak')).total).toBe(14_000);
    expect(await codesOf(daybit)).toEqual(['recounting']);
    expect((await p.leaderboard('total')).total).toBe(14_000);
    // Users on either side of how far it has got.
    const writers = ['u0', 'u5000', 'u13999', 'newcomer'];
    await Promise.all([...writers.map((user) => p.checkIn(user)), p.revoke('u1', '2026-01-01')]);
    await daybit.close();

    const next = await open(options);
    await until(async () => (await codesOf(next)).length === 0, 30_000);
    clock('2026-02-01');
    const { total, entries } = await next.program('p').leaderboard('total', { limit: 3 });
    expect([total, ...entries.map(({ user }) => user)]).toEqual([14_000, 'u0', 'u5000', 'u13999']);
    expect((await next.verify()).problems).toEqual([]);
  });

  test('a write gets ahead of thousands of waiting reads', async () => {
    const { p } = await stage(storage);
    await p.checkIn('u');
    let read = 0;
    const reads = crowd(2000).map(() => p.ledger('u').then(() => read++));
    await p.grant('u', { gems: 1 });
    expect(read).toBeLessThan(1000);
    await Promise.all(reads);
  });

  test('health and doctor name a webhook that fails', async () => {
    const { daybit, p } = await stage(storage);
    await daybit.webhooks.handle('wallet', () => Promise.reject(new Error('Out of order.')));
    daybit.startWorker();
    await p.checkIn('u');
    const { problems } = await until(async () =>
      daybit.health().then((health) => health.webhooks.failing === 1 && health),
    );
    expect(problems).toEqual([{ code: 'webhooks_failing', detail: expect.stringMatching(/wallet.*Out of order/) }]);
    expect(await faultsOf(daybit)).toContain('Webhook endpoint');
  });
});
