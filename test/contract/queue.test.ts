// A check-in that was accepted is not lost, dropped by a slip, or left to wait in silence.
import { expect, test } from 'vitest';
import { own } from '../faults/rig.js';
import { failure, serve } from '../http/client.js';
import { startReceiver } from '../support/receiver.js';
import { crowd, rejectsWith, stage } from '../support/scenario.js';
import { redisCommand, startRedis } from '../support/servers.js';
import { onStorages, open, query } from '../support/storage.js';
import { until } from '../support/until.js';

onStorages(['sqlite+redis'], (storage) => {
  async function stageOnStockRedis(rules = {}) {
    const redis = await own(startRedis(['--repl-diskless-sync-delay', '0']));
    return { redis, ...(await stage(storage, rules, { redis: redis.url })) };
  }

  test('on a stock Redis, accepted check-ins outlive its crash', async () => {
    const { redis, daybit, p } = await stageOnStockRedis();
    await daybit.users.block('cheat');
    const users = crowd(20);
    for (const queued of await Promise.all([...users, 'cheat'].map((user) => p.enqueueCheckIn(user))))
      expect(queued).toEqual({ acceptedAt: '2026-01-01T12:00:00.000Z' });
    const setAside = await daybit.queue.setAside();
    expect(await daybit.doctor()).toContainEqual(
      expect.objectContaining({ cure: expect.stringContaining('appendonly yes') }),
    );
    await redis.kill();
    for (const user of users) expect((await p.status(user)).checkedInToday).toBe(true);
    expect(setAside).toMatchObject([{ user: 'cheat', reason: 'blocked' }]);
  });

  test('on a stock Redis, a check-in that SQL does not take is refused', async () => {
    const { p, options } = await stageOnStockRedis();
    await query(options.database, 'DROP TABLE daybit_ledger');
    await rejectsWith(p.enqueueCheckIn('u'), 'unavailable');
  });

  test('it is queued just while Redis has a log or a replica, evicts no queue, and says so', async () => {
    const { redis, daybit, p } = await stageOnStockRedis();
    const tell = (line) => redisCommand(redis.url, ...line.split(' '));
    const users = crowd(6);
    const isQueued = async () => {
      const before = (await daybit.health()).queue.waiting;
      await p.enqueueCheckIn(users.pop());
      return (await daybit.health()).queue.waiting > before;
    };
    const replica = await own(startRedis(['--replicaof', '127.0.0.1', `${redis.port}`]));
    await until(async () => (await tell('info replication')).includes('state=online'));
    expect(await isQueued()).toBe(true);
    await replica.kill();
    await until(async () => (await tell('info replication')).includes('connected_slaves:0'));
    expect(await isQueued()).toBe(false);
    await tell('config set appendonly yes');
    expect(await isQueued()).toBe(true);
    for (const line of ['config set maxmemory 1gb', 'config set maxmemory-policy allkeys-lru']) await tell(line);
    expect(await isQueued()).toBe(false);
    await tell('config set maxmemory-policy volatile-lru');
    expect(await isQueued()).toBe(true);
    await tell('acl setuser default -info');
    expect(await isQueued()).toBe(false);
  });

  test('dropping every check-in that was set aside takes all', async () => {
    const { call, daybit, p } = await serve({ storage });
    daybit.startWorker();
    const setAside = async (user) => {
      await daybit.users.block(user);
      await p.enqueueCheckIn(user);
      return until(async () => (await daybit.queue.setAside())[0]);
    };
    const { id } = await setAside('a');
    for (const which of [undefined, null, {}, { all: false }])
      await rejectsWith(daybit.queue.discard(which), 'invalid_input', /all: true/);
    for (const body of [undefined, {}, { id: null }, { all: false }, { id, all: true }])
      expect(await call('POST /v1/queue/discard', body)).toMatchObject(failure(400, 'invalid_input', /"all": true/));
    expect(await daybit.queue.discard({ all: true })).toEqual({ discarded: 1 });
    await setAside('b');
    expect((await call('POST /v1/queue/discard', { all: true })).body).toEqual({ discarded: 1 });
  });
});

onStorages(['postgres+cluster', 'partitioned+redis', 'citus+redis'], (storage) => {
  test('events and check-ins that no worker takes are a problem, and onError hears of each once', async () => {
    const errors = [];
    const { daybit, p, options } = await stage(storage, {}, { onError: (error) => errors.push(error.message) });
    await daybit.webhooks.put('shop', { url: (await startReceiver()).url });
    await daybit.webhooks.handle('notify', () => {});
    await p.checkIn('u');
    await p.enqueueCheckIn('v');
    const waiting = async () => (await daybit.health()).problems.filter(({ code }) => code === 'no_worker');
    await until(() => errors.length >= 3, 20_000);
    expect((await waiting()).map(({ detail }) => detail).sort()).toEqual(errors.sort());
    expect(errors).toMatchObject(
      [/notify.*handle/, /shop.*startWorker/, /Queued check-ins/].map((text) => expect.stringMatching(text)),
    );

    // A worker that lacks the handler mends only the other two.
    (await open(options)).startWorker();
    await until(async () => (await waiting()).length === 1);
    daybit.startWorker();
    await until(async () => (await waiting()).length === 0);
    expect(errors).toHaveLength(3);
  });
});
