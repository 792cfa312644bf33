import { describe, expect, test } from 'vitest';
import { redisCommand, startCluster } from '../support/servers.js';
import { createDatabase, servers } from '../support/storage.js';
import { until } from '../support/until.js';
import { buildWith } from './processes.js';
import { startProxy } from './proxy.js';
import { has, healthOf, mysqlWithOwnRedis, own, underLoad, untilCalm } from './rig.js';

describe.skipIf(!has('mysql', 'redis', 'cluster'))('G2, G3: faults of Redis', () => {
  /** Each runs `during` while Redis is at fault, and then mends it. */
  const faults = {
    async 'kill -9'(redis, during) {
      await redis.kill();
      await during();
      await redis.start();
    },
    async FLUSHALL(redis, during) {
      await redisCommand(redis.url, 'flushall');
      await during();
      await redisCommand(redis.url, 'flushall');
    },
    async 'a hang'(redis, during) {
      process.kill(redis.pid, 'SIGSTOP');
      await during().finally(() => process.kill(redis.pid, 'SIGCONT'));
    },
    async 'no memory left'(redis, during) {
      await redisCommand(redis.url, 'config', 'set', 'maxmemory', '1');
      await during();
      await redisCommand(redis.url, 'config', 'set', 'maxmemory', '0');
    },
  };

  test.each(Object.keys(faults))('check-ins go on through %s, and every answer is right after it', async (name) => {
    const { redis, storage } = await mysqlWithOwnRedis();
    const { load } = await underLoad(storage);
    await faults[name](redis, () => load.advance(300));
    await load.advance();
    expect(await load.audit(storage)).toEqual([]);
    expect(load.failures).toEqual([]);
  });

  /** No write meets the restart, so nothing but the comparison with SQL can reveal it. */
  async function restartFromOldSnapshot(how, audit) {
    const { redis, storage } = await mysqlWithOwnRedis();
    const { pair, load } = await underLoad(storage, how);
    await untilCalm(await load.stop().then(() => pair));
    await redisCommand(redis.url, 'save');
    await load.resume().advance();
    await untilCalm(await load.stop().then(() => pair));
    await Promise.all(pair.map((server) => server.kill()));
    await redis.kill();
    await redis.start();
    await Promise.all(pair.map((server) => server.start()));
    return load.audit(storage, audit);
  }

  test('a restart from an old snapshot is noticed', async () => {
    expect(await restartFromOldSnapshot()).toEqual([]);
  });

  test('without the comparison of ticks, that restart breaks G3', async () => {
    const main = buildWith(
      ['redis/lanes.js', 'Number(tick) >= version.tick', 'true'],
      ['redis/lua/lane.lua', 'tonumber(lane[2]) >= tonumber(tick)', 'true'],
    );
    expect((await restartFromOldSnapshot({ main }, { settleMs: 0 })).join()).toMatch(/G3: u\d+ is stale/);
  });

  test('an old snapshot that comes back under load is noticed', async () => {
    const { redis, storage } = await mysqlWithOwnRedis();
    const { load } = await underLoad(storage);
    await redisCommand(redis.url, 'save');
    await load.advance();
    await redis.kill().then(redis.start);
    await load.advance();
    expect(await load.audit(storage)).toEqual([]);
  });

  test('G5: writes of a process that cannot reach Redis show in those that can', async () => {
    const { redis, storage } = await mysqlWithOwnRedis();
    const proxy = await startProxy(redis.url);
    const { pair, load } = await underLoad(storage, { second: { redis: proxy.url } });
    proxy.cut();
    await load.advance(300);
    await load.stop();
    expect((await healthOf(pair[1])).redis).toMatchObject({ ok: false, trusted: false });
    load.servers = [pair[0]];
    expect(await load.audit(storage)).toEqual([]);

    proxy.restore();
    load.servers = pair;
    await load.resume().advance();
    expect(await load.audit(storage)).toEqual([]);
    expect(load.failures).toEqual([]);
  });

  test('a Cluster fails over to a replica that lacks the latest writes', async () => {
    const { nodes, urls } = await own(startCluster());
    const storage = { database: await createDatabase(servers.mysql), redis: urls };
    const { load } = await underLoad(storage);
    const [primary, replica] = [nodes[0], nodes[3]];
    // With a password that its primary does not know, the replica cannot connect again.
    await redisCommand(replica.url, 'config', 'set', 'masterauth', 'wrong', 'cluster-replica-validity-factor', '0');
    await redisCommand(primary.url, 'client', 'kill', 'type', 'replica');
    await load.advance();
    await primary.kill();
    await until(async () => (await redisCommand(replica.url, 'role'))[0] === 'master', 60_000);
    await load.advance();
    expect(await load.audit(storage)).toEqual([]);
    expect(load.failures).toEqual([]);
  });
});
