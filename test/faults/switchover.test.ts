import { describe, expect, test } from 'vitest';
import { examinePrimaries } from '../../src/maintenance/doctor-servers.js';
import { openRedis } from '../../src/redis/connection.js';
import { diagnosis, openWithProgram } from '../servers/daybit.js';
import { redisCommand, sqlCommand, startMysql, startPostgres, startRedis } from '../support/servers.js';
import { open, servers, uniqueName } from '../support/storage.js';
import { until } from '../support/until.js';
import { startProxy } from './proxy.js';
import { has, own } from './rig.js';

const PROMISED_MS = 10_000;

const ENGINES = {
  mysql: {
    start: startMysql,
    // `read_only` does not bind root.
    create: (name) => [`CREATE DATABASE ${name}`, `CREATE USER ${name}`, `GRANT ALL ON ${name}.* TO ${name}`],
    setReadOnly: (isOn) => [`SET GLOBAL read_only = ${isOn}`],
  },
  postgres: {
    start: startPostgres,
    create: (name) => [`CREATE ROLE ${name} LOGIN`, `CREATE DATABASE ${name} OWNER ${name}`],
    setReadOnly: (isOn) => [`ALTER SYSTEM SET default_transaction_read_only = ${isOn}`, 'SELECT pg_reload_conf()'],
  },
};

async function runAll(url, statements) {
  for (const statement of statements) await sqlCommand(url, statement);
}

for (const [engine, { start, create, setReadOnly }] of Object.entries(ENGINES)) {
  describe.skipIf(!has(engine))(`a switchover of ${engine}`, () => {
    test('writes say that the server is read-only, and writers and readers follow the address to the new primary', async () => {
      const [old, name] = [await own(start()), uniqueName()];
      const urlOn = (server) => Object.assign(new URL(`${server}/${name}`), { username: name }).href;
      await Promise.all([old.url, servers[engine]].map((server) => runAll(server, create(name))));
      const proxy = await startProxy(urlOn(old.url));
      const writer = await openWithProgram({ database: proxy.url });
      await writer.program('p').checkIn('before');

      // The address still leads to the old primary, which later takes writes again.
      await runAll(old.url, setReadOnly(true));
      await until(async () => (await diagnosis(writer, 'SQL role')).status === 'failure');
      await expect(writer.program('p').checkIn('refused')).rejects.toMatchObject({
        code: 'unavailable',
        message: expect.stringMatching(/is read-only .* Nothing was written/),
      });
      await runAll(old.url, setReadOnly(false));
      await until(() => writer.program('p').checkIn('between'), PROMISED_MS);

      const reader = await open({ database: proxy.url, onError() {} });
      await writer.transfer.copyTo(urlOn(servers[engine]));
      // Both pools fill with connections to the old primary.
      await Promise.all([writer, reader].flatMap((daybit) => Array.from({ length: 10 }, () => daybit.health())));
      proxy.retarget(servers[engine]);
      await runAll(old.url, setReadOnly(true));
      await until(async () => {
        await writer.program('p').checkIn('after');
        const direct = await sqlCommand(urlOn(servers[engine]), "SELECT 1 FROM daybit_members WHERE user_id = 'after'");
        return direct.length === 1 && (await reader.program('p').status('after')).totalDays === 1;
      }, PROMISED_MS);

      const users = ['before', 'refused', 'between', 'after'];
      const days = await Promise.all(users.map(async (user) => (await reader.program('p').status(user)).totalDays));
      expect(days).toEqual([1, 0, 1, 1]);
      expect(await diagnosis(writer, 'SQL role')).toMatchObject({ status: 'ok' });
    });
  });
}

describe.skipIf(!has('redis'))('a switchover of Redis', () => {
  test('presence says that the server is a replica, and follows the address to the new primary', async () => {
    const [old, next] = await Promise.all([1, 2].map(() => own(startRedis(['--repl-diskless-sync-delay', '0']))));
    const proxy = await startProxy(old.url);
    const daybit = await openWithProgram({ database: ':memory:', redis: proxy.url });
    await daybit.presence('lobby').heartbeat('before');

    await redisCommand(old.url, 'replicaof', '127.0.0.1', next.port);
    await expect(daybit.presence('lobby').heartbeat('refused')).rejects.toThrow(/is a read-only replica/);
    await until(async () => (await redisCommand(old.url, 'info', 'replication')).includes('master_link_status:up'));
    const direct = await openRedis(old.url, 'daybit');
    expect(await examinePrimaries(direct).finally(() => direct.close())).toContainEqual(
      expect.objectContaining({ check: 'Redis role', status: 'failure' }),
    );
    await daybit.program('p').checkIn('meanwhile');

    proxy.retarget(next.url);
    await until(async () => {
      await daybit.presence('lobby').heartbeat('after');
      return (await daybit.health()).redis.trusted;
    }, PROMISED_MS);
    expect(await redisCommand(next.url, 'keys', '*online*')).not.toEqual([]);
    expect((await daybit.program('p').status('meanwhile')).totalDays).toBe(1);
    expect(await diagnosis(daybit, 'Redis role')).toMatchObject({ status: 'ok' });
  });
});
