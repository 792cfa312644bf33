import { describe, expect, test } from 'vitest';
import { startReceiver } from '../support/receiver.js';
import { collect, daysFrom } from '../support/scenario.js';
import {
  createDatabase,
  createDatabaseOn,
  ONE_PER_ENGINE,
  onStorages,
  open,
  query,
  servers,
  uniqueName,
} from '../support/storage.js';
import { until } from '../support/until.js';
import { killAfter, launch, serve } from './processes.js';
import { has, mysqlWithOwnRedis, underLoad, untilCalm } from './rig.js';

onStorages(ONE_PER_ENGINE, (storage) => {
  test('G1: four processes start on an empty database, and each taps for the same new users at once', async () => {
    const options = await storage.fresh();
    if (storage.engine !== 'sqlite') options.database = await createDatabaseOn(storage.server);
    const four = await Promise.all([1, 2, 3, 4].map(() => serve(options)));
    for (const round of [1, 2, 3]) {
      const users = Array.from({ length: 50 }, (_, index) => `round${round}-${index}`);
      const taps = four.flatMap((server, index) =>
        (index % 2 ? users.toReversed() : users).map((user) =>
          server.send('POST', `/v1/programs/daily/users/${user}/check-ins`),
        ),
      );
      const replies = await Promise.all(taps);
      expect(replies.map(({ status }) => status).sort()).toEqual([...Array(150).fill(200), ...Array(50).fill(201)]);
      expect(replies.map(({ body }) => body.status.balances)).toEqual(Array(200).fill({ points: 10 }));
    }
    const slots = await query(options.database, 'SELECT slot FROM daybit_users ORDER BY slot');
    expect(slots).toEqual(Array.from({ length: 150 }, (_, slot) => ({ slot })));
    expect(await query(options.database, 'SELECT slot FROM daybit_ledger ORDER BY slot')).toEqual(slots);
    expect((await (await open(options)).verify()).problems).toEqual([]);
  });
});

async function runToEnd(args, storage) {
  const running = launch(args, storage);
  expect(await running.ended, running.log).toEqual([0, null]);
}

describe.skipIf(!has('mysql', 'postgres', 'redis'))('killed processes', () => {
  test('G2: kill -9 of each server', async () => {
    const { storage } = await mysqlWithOwnRedis();
    const { pair, load } = await underLoad(storage);
    for (const server of [...pair, ...pair]) await server.kill().then(() => server.start());
    await Promise.all(pair.map((server) => server.kill()));
    await Promise.all(pair.map((server) => server.start()));
    expect(await load.audit(storage)).toEqual([]);
  });

  test('G2, G7: what a killed worker had taken is taken over, from the queue and from the webhooks', async () => {
    const storage = {
      database: await createDatabase(servers.postgres),
      redis: servers.redis,
      redisPrefix: uniqueName(),
    };
    const receiver = await startReceiver();
    const daybit = await open(storage);
    await daybit.webhooks.put('points', { url: receiver.url });
    const { pair, load } = await underLoad(storage, { flags: ['--no-worker'], load: { queued: true } });

    await killAfter(['worker'], storage, 'database', /INSERT INTO daybit_ledger/, 1);
    // That worker reached the database through a proxy, which is another address.
    await daybit.webhooks.retry();
    [receiver.status, receiver.received] = [null, []];
    const unanswered = launch(['worker'], storage);
    await until(() => receiver.received.length > 0, 60_000);
    await Promise.all([unanswered.kill(), load.stop()]);
    receiver.status = 200;
    for (const _ of [1, 2]) launch(['worker'], storage);

    await untilCalm(pair);
    await until(async () => (await daybit.health()).webhooks.pending === 0, 60_000);
    expect(await load.audit(storage)).toEqual([]);
    const delivered = new Set(
      receiver.received.filter(({ status }) => status === 200).map(({ headers }) => headers['webhook-id']),
    );
    expect(delivered.size).toBe((await query(storage.database, 'SELECT slot FROM daybit_ledger')).length);
    expect(await daybit.queue.setAside()).toEqual([]);
  });

  test('G6: archive and rebuild are killed half-way under load, and run again', async () => {
    const { storage } = await mysqlWithOwnRedis();
    const { pair, load } = await underLoad(storage, { flags: ['--no-worker'] });
    const archive = ['archive', '--archive-day', '2'];
    await untilCalm(await load.stop().then(() => pair));
    load.resume();
    await killAfter(archive, storage, 'database', /INSERT INTO daybit_bitmaps.*VALUES\(bits\)/s, 1);
    await killAfter(archive, storage, 'redis', /hscan/, 1);
    await killAfter(['rebuild'], storage, 'redis', /:scratch/, 2);
    expect(await load.audit(storage)).toEqual([]);

    load.resume();
    for (const args of [archive, ['rebuild']]) await runToEnd(args, storage);
    expect(await load.audit(storage)).toEqual([]);
    expect(load.failures).toEqual([]);
  });

  test('G6: archive is killed while it stores unions, and run again', async () => {
    const storage = { database: await createDatabase(servers.mysql) };
    const daybit = await open(storage);
    const days = daysFrom('2025-01-01', '2025-03-31');
    await daybit.importEvents(
      'login',
      days.map((day) => ({ user: day, day })),
    );
    await daybit.flush();
    const storedUnions = async () => {
      expect(await daybit.analytics.count({ active: 'login', from: days[0], to: days.at(-1) })).toBe(days.length);
      expect((await daybit.verify()).problems).toEqual([]);
      return (await query(storage.database, 'SELECT shard FROM daybit_unions')).length;
    };
    await killAfter(['archive'], storage, 'database', /INTO daybit_unions/, 3);
    const halfWay = await storedUnions();
    expect(halfWay).toBeGreaterThan(0);
    await runToEnd(['archive'], storage);
    expect(await storedUnions()).toBeGreaterThan(halfWay);
  });

  test.each(['mysql', 'postgres'])(
    'G6: packing and merging the ledger on %s is killed, and run again',
    async (engine) => {
      const storage = { database: await createDatabase(servers[engine]) };
      const daybit = await open({ ...storage, now: () => new Date('2026-01-10T12:00Z') });
      const daily = daybit.program('daily');
      await Promise.all(Array.from({ length: 2100 }, (_, index) => daily.checkIn(`u${index}`)));
      // The command has the real clock, by which these streaks ended long ago, so it must find none to fold.
      await daybit.flush();
      const entries = () => collect(daily.entries({ from: '2026-01-10', to: '2026-01-10' }));
      const before = await entries();
      const patterns = [
        /INSERT INTO daybit_ledger_packs/,
        /DELETE FROM daybit_ledger\s/,
        /DELETE FROM daybit_ledger_packs/,
      ];
      for (const pattern of patterns) {
        await killAfter(['archive'], storage, 'database', pattern, 1);
        expect(await entries()).toEqual(before);
      }
      await runToEnd(['archive'], storage);
      expect([await entries(), await query(storage.database, 'SELECT slot FROM daybit_ledger')]).toEqual([before, []]);
      expect((await daybit.verify()).problems).toEqual([]);
    },
  );

  test.each(['mysql', 'postgres'])(
    'G6: a migration on %s is killed at several points, and run again',
    async (engine) => {
      const storage = { database: await createDatabase(servers[engine]) };
      for (const [pattern, count] of [
        [/CREATE TABLE/, 7],
        [/CREATE OR REPLACE VIEW/, 1],
        [/INSERT INTO daybit_counters/, 1],
      ]) {
        await killAfter(['migrate'], storage, 'database', pattern, count);
      }
      const { load } = await underLoad(storage);
      expect(await load.audit(storage)).toEqual([]);
    },
  );
});
