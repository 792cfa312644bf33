import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { startProxy } from '../faults/proxy.js';
import { has, own } from '../faults/rig.js';
import { makeCertificate } from '../support/certificates.js';
import { runCli } from '../support/cli.js';
import { freePort, redisCommand, startRedis } from '../support/servers.js';
import { open, servers, temporaryFolder, uniqueName } from '../support/storage.js';
import { until } from '../support/until.js';

const openOn = (redis, redisPrefix = uniqueName()) => open({ database: ':memory:', redis, redisPrefix, onError() {} });

describe.skipIf(!has('redis'))('Redis URLs', () => {
  test('a database that the server has is used, and one that it lacks is refused', async () => {
    const prefix = uniqueName();
    await expect(openOn(`${servers.redis}/99`, prefix)).rejects.toMatchObject({
      code: 'misconfigured',
      message: expect.stringMatching(/refuses that database/),
    });
    await (await openOn(`${servers.redis}/3`, prefix)).presence('lobby').heartbeat('mei');
    expect(await redisCommand(`${servers.redis}/3`, 'keys', `${prefix}:*`)).not.toEqual([]);
    expect(await redisCommand(servers.redis, 'keys', `${prefix}:*`)).toEqual([]);
  });

  test('database 0 stays untouched when a server that lacks the database comes up later', async () => {
    const [proxy, prefix] = [await startProxy(`${servers.redis}/99`), uniqueName()];
    proxy.cut();
    const daybit = await openOn(proxy.url, prefix);
    const sent = [];
    proxy.onRequest = (text) => void sent.push(text);
    proxy.restore();
    // INFO is the last step of the client's greeting.
    await until(() => sent.join('').includes('\r\ninfo\r\n'));
    await expect(daybit.presence('lobby').heartbeat('mei')).rejects.toThrow(/refuses that database/);
    expect(await redisCommand(servers.redis, 'keys', `${prefix}:*`)).toEqual([]);
  });

  test('what the client would ignore is refused', async () => {
    await expect(openOn(`${servers.redis}/cache`)).rejects.toThrow(/not the number of a database/);
    await expect(openOn([`${servers.redis}/3`])).rejects.toThrow(/only database 0/);
    await expect(openOn(`${servers.redis}?ssl=true`)).rejects.toThrow(/rediss:/);
  });

  test('a Cluster over TLS is checked against the name in its URL', async () => {
    const { cert, key } = makeCertificate(temporaryFolder(), 'cluster', 'DNS:localhost');
    const port = await freePort();
    const settings = {
      'cluster-enabled': 'yes',
      'cluster-port': await freePort(),
      'cluster-announce-ip': '127.0.0.1',
      'tls-cluster': 'yes',
      'tls-port': port,
      'tls-cert-file': cert,
      'tls-key-file': key,
      'tls-ca-cert-file': cert,
      'tls-auth-clients': 'no',
    };
    const node = await own(startRedis(Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`])));
    await redisCommand(node.url, 'cluster', 'addslotsrange', 0, 16_383);
    await until(async () => (await redisCommand(node.url, 'cluster', 'info')).includes('cluster_state:ok'));

    // Node reads NODE_EXTRA_CA_CERTS only as it starts.
    const heartbeatAt = (host) =>
      runCli(['presence', 'heartbeat', 'lobby', 'mei'], {
        env: { NODE_EXTRA_CA_CERTS: cert, DAYBIT_REDIS: `rediss://${host}:${port},rediss://${host}:${port}` },
      });
    const [byName, byAddress] = await Promise.all(['localhost', '127.0.0.1'].map(heartbeatAt));
    expect(byName).toMatchObject({ code: 0 });
    expect(byAddress).toMatchObject({ code: 1, stderr: expect.stringContaining('Redis at') });
  });
});

describe.skipIf(!has('cluster'))('one URL of a Cluster', () => {
  test('leads to all of it', async () => {
    const [database, redisPrefix] = [`${temporaryFolder()}/daybit.db`, uniqueName()];
    const byOne = await open({ database, redis: servers.cluster[1], redisPrefix });
    const byAll = await open({ database, redis: servers.cluster, redisPrefix });
    for (const room of ['a', 'b', 'c', 'd', 'e', 'f']) {
      await byOne.presence(room).heartbeat('mei');
      expect(await byAll.presence(room).count()).toBe(1);
    }
  });
});

describe("the rules of Aliyun's proxy for Lua", () => {
  /** For each command that a script may use, which of its arguments are keys. */
  const firstIsKey = `BITCOUNT EXISTS EXPIRE GET GETBIT HDEL HEXISTS HGET HLEN HMGET HSET SADD SCARD SET SETBIT SETRANGE
    SISMEMBER SMEMBERS SREM TTL TYPE XACK XADD XDEL XLEN XRANGE ZADD ZREM ZREMRANGEBYSCORE ZSCORE`.split(/\s+/);
  const KEYS_OF = {
    ...Object.fromEntries(firstIsKey.map((command) => [command, (args) => args.slice(0, 1)])),
    DEL: (args) => args,
    BITOP: (args) => args.slice(1),
    XGROUP: (args) => args.slice(1, 2),
    XINFO: (args) => args.slice(1, 2),
    INFO: () => [],
    TIME: () => [],
  };

  /** The arguments of the call whose opening bracket is at `start`. */
  function argumentsAt(code, start) {
    const args = [''];
    for (let at = start + 1, depth = 0; depth > 0 || code[at] !== ')'; at++) {
      if ('(['.includes(code[at])) depth++;
      if (')]'.includes(code[at])) depth--;
      if (code[at] === ',' && depth === 0) args.push('');
      else args[args.length - 1] += code[at];
    }
    return args.map((text) => text.trim());
  }

  function breaches(script) {
    const code = script.replace(/--.*/g, '');
    if (code.includes('unpack')) return ['unpack'];
    return [...code.matchAll(/redis\.p?call/g)].flatMap((call) => {
      const start = call.index + call[0].length;
      if (code[start] !== '(') return 'an alias';
      const [command, ...args] = argumentsAt(code, start);
      const keysOf = KEYS_OF[/^'(\w+)'$/.exec(command)?.[1]];
      if (!keysOf) return `the command ${command}`;
      if (args.some((text) => /redis\.p?call/.test(text))) return `a call within ${command}`;
      return keysOf(args).flatMap((key) => (/^KEYS\[\w+\]$/.test(key) ? [] : `the key ${key}`));
    });
  }

  test('every script names its commands literally, takes keys straight from KEYS, nests no calls and unpacks nothing', () => {
    const folder = new URL('../../src/redis/lua/', import.meta.url);
    const found = readdirSync(folder).flatMap((name) =>
      breaches(readFileSync(new URL(name, folder), 'utf8')).map((breach) => `${name}: ${breach}`),
    );
    expect(found).toEqual([]);
  });

  test.each([
    "redis.call(big and 'GET' or 'SMEMBERS', KEYS[1])",
    "redis.call('GET', key)",
    "redis.call('DEL', KEYS[1], KEYS[1] .. ':x')",
    "redis.call('SET', KEYS[1], redis.call('GET', KEYS[2]))",
    "redis.call('SADD', KEYS[1], unpack(ARGV))",
    'local call = redis.call',
  ])('the check catches %s', (script) => {
    expect(breaches(script)).toHaveLength(1);
  });
});
