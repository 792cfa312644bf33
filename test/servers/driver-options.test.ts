// No option of a driver changes what Daybit reads.
import { chownSync, copyFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Cluster, Redis } from 'ioredis';
import pg from 'pg';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openRedis } from '../../src/redis/connection.js';
import { Queue } from '../../src/redis/queue.js';
import { readForeignTable } from '../../src/sql/foreign.js';
import { has, own } from '../faults/rig.js';
import { makeCertificate } from '../support/certificates.js';
import { collect, crowd, rejectsWith } from '../support/scenario.js';
import { redisCommand, sqlCommand, startPostgres } from '../support/servers.js';
import { createDatabase, open, query, servers, storages, temporaryFolder, uniqueName } from '../support/storage.js';
import { until } from '../support/until.js';

const fresh = (name) => storages.find((storage) => storage.name === name).fresh();
/** Enough for a batch to be sent as arrays. */
const users = [...crowd(39), '小美🌸'];
const note = '补偿 \\ é';

/** Writes with the options given, and reads with those and with none. */
async function expectSqlIsReadRightly(database, options) {
  const errors = [];
  const daybit = await open({ database: `${database}?${options}`, onError: (error) => errors.push(error) });
  await daybit.programs.put('p', { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] });
  const p = daybit.program('p');
  await p.checkIn(users[0]);
  await Promise.all(users.map((user) => p.checkIn(user)));
  await p.grant('小美🌸', { points: 5 }, { note });
  await daybit.flush();
  for (const reader of [daybit, await open({ database })]) {
    expect(await reader.health()).toMatchObject({ ok: true, users: 40 });
    expect((await reader.program('p').status('小美🌸')).balances).toMatchObject({ points: 15 });
    expect((await reader.program('p').ledger('小美🌸')).entries.map((entry) => entry.note ?? null)).toEqual([
      note,
      null,
    ]);
  }
  expect((await daybit.verify()).problems).toEqual([]);
  expect(errors).toEqual([]);
}

describe.skipIf(!has('mysql'))('a MySQL URL', () => {
  test.each([
    'supportBigNumbers=true&bigNumberStrings=true&decimalNumbers=true&dateStrings=true&jsonStrings=true',
    'rowsAsArray=true',
    'nestTables=true&typeCast=false',
    'namedPlaceholders=true&flags=-MULTI_STATEMENTS,-MULTI_RESULTS&charset=gbk&timezone=%2B08:00',
    'resetOnRelease=true&waitForConnections=false&queueLimit=1&maxAllowedPacket=64&compress=true&disableEval=true',
  ])('with %s', async (options) => expectSqlIsReadRightly((await fresh('mysql')).database, options));

  test('of an import, with another character set', async () => {
    const database = await createDatabase(servers.mysql);
    await sqlCommand(database, "CREATE TABLE old (name TEXT) CHARSET utf8mb4; INSERT INTO old VALUES ('小美')");
    expect(await collect(readForeignTable(`${database}?charset=gbk`, 'old', ['name']))).toEqual([[['小美']]]);
  });
});

describe.skipIf(!has('postgres'))('the pg driver', () => {
  test("with the application's own parsers for every type", async () => {
    const { database } = await fresh('postgres');
    for (const type of Object.values(pg.types.builtins)) {
      const parser = pg.types.getTypeParser(type);
      pg.types.setTypeParser(type, (text) => ({ text }));
      onTestFinished(() => pg.types.setTypeParser(type, parser));
    }
    await expectSqlIsReadRightly(database, '');
  });

  test('with binary replies, and settings in the URL that change how values are written', async () => {
    const settings = [
      'bytea_output=escape',
      'array_nulls=off',
      'client_encoding=LATIN1',
      'standard_conforming_strings=off',
      'extra_float_digits=-15',
      'DateStyle=German',
      'default_transaction_isolation=serializable',
    ];
    const database = await createDatabase(servers.postgres);
    await sqlCommand(database, 'CREATE TABLE old AS SELECT 123456789::float8 AS id');
    pg.defaults.binary = true;
    onTestFinished(() => void Object.assign(pg.defaults, { binary: false }));
    const options = `schema=public&options=${encodeURIComponent(settings.map((one) => `-c${one}`).join(' '))}`;
    await expectSqlIsReadRightly(database, options);
    expect(await collect(readForeignTable(`${database}?${options}`, 'old', ['id']))).toEqual([[[123456789n]]]);
  });

  test('checks the host against an authority that the URL names, unless verify-ca is named too', async () => {
    const { cert, key } = makeCertificate(temporaryFolder(), 'server', 'DNS:localhost');
    const server = await own(startPostgres());
    // The server takes only a key that it owns.
    const { uid, gid } = statSync(server.folder);
    for (const [name, file] of Object.entries({ 'server.crt': cert, 'server.key': key })) {
      copyFileSync(file, join(server.folder, 'data', name));
      chownSync(join(server.folder, 'data', name), uid, gid);
    }
    await sqlCommand(server.url, 'ALTER SYSTEM SET ssl = on');
    await sqlCommand(server.url, 'SELECT pg_reload_conf()');
    const urlWith = (mode) => `${server.url}/postgres?uselibpqcompat=true&sslmode=${mode}&sslrootcert=${cert}`;
    await until(() => query(urlWith('verify-ca'), 'SELECT 1'));
    await expect(query(urlWith('require'), 'SELECT 1')).rejects.toThrow(/does not match/);
    expect(await query(urlWith('require').replace('127.0.0.1', 'localhost'), 'SELECT 1 AS one')).toEqual([{ one: 1 }]);
  });
});

async function expectRedisIsReadRightly(redis, redisPrefix = uniqueName()) {
  const errors = [];
  const daybit = await open({ database: ':memory:', redis, redisPrefix, onError: (error) => errors.push(error) });
  await daybit.programs.put('p', {});
  const [p, lobby] = [daybit.program('p'), daybit.presence('lobby')];
  await until(async () => (await daybit.health()).redis.trusted);
  await Promise.all(users.map((user) => Promise.all([p.checkIn(user), lobby.heartbeat(user)])));
  expect([await lobby.count(), await lobby.isOnline('u1'), await lobby.isOnline('nobody')]).toEqual([40, true, false]);
  for (const first of [true, false]) expect(await daybit.track('opened', 'u1')).toEqual({ first });
  await p.enqueueCheckIn('queued');
  daybit.startWorker();
  await until(async () => (await p.status('queued')).totalDays === 1);
  await until(async () => (await daybit.health()).queue.waiting === 0);
  expect((await daybit.verify()).problems).toEqual([]);
  expect(errors).toEqual([]);
  await daybit.close();

  // A worker that misread new items would still find them, once they had gone stale.
  const connection = await openRedis(redis, redisPrefix);
  const queue = new Queue(connection);
  await queue.add('item');
  const items = [...(await queue.takeNew(1)), ...(await queue.takeNew(1))];
  connection.close();
  expect(items).toMatchObject([{ text: 'item' }]);
}

function closedAtTheEnd(client) {
  onTestFinished(() => client.disconnect());
  return client;
}

describe.skipIf(!has('redis'))('ioredis', () => {
  test.each([
    {},
    { stringNumbers: true, lazyConnect: true },
    { replyMapping: 'resp3' },
    { enableAutoPipelining: true },
  ])('as a client with %j, which stays open, in the database that it has selected', async (options) => {
    const [client, prefix] = [closedAtTheEnd(new Redis(servers.redis, options)), uniqueName()];
    await client.select(5);
    await expectRedisIsReadRightly(client, prefix);
    expect(await client.keys(`${prefix}:*`)).not.toEqual([]);
    expect(await redisCommand(servers.redis, 'keys', `${prefix}:*`)).toEqual([]);
  });

  test.each(['stringNumbers=false&protocol=3&enableAutoPipelining=true&monitor=true', 'protocol=2&replyMapping=resp3'])(
    'from a URL with %s',
    (options) => expectRedisIsReadRightly(`${servers.redis}?${options}`),
  );

  test('from a URL with a keyPrefix is refused', () =>
    rejectsWith(open({ database: ':memory:', redis: `${servers.redis}?keyPrefix=a` }), 'invalid_input', /redisPrefix/));
});

describe.skipIf(!has('cluster'))("an ioredis Cluster's client", () => {
  test.each([
    { scaleReads: 'slave' },
    { enableAutoPipelining: true },
    { redisOptions: { stringNumbers: true, replyMapping: 'resp3' } },
  ])('with %j', (options) => expectRedisIsReadRightly(closedAtTheEnd(new Cluster(servers.cluster, options))));
});
