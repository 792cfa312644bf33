// The example clients in PHP and Java, and their recipes, against a real server. `npm run build` comes first.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { serve } from '../http/client.js';
import { binary } from '../support/cli.js';
import { startReceiver } from '../support/receiver.js';
import { connectRedis } from '../support/redis.js';
import { programs, startRedis } from '../support/servers.js';
import { open, temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';
import { daysIn } from '../transfer/support.js';
import { oldCheckIns } from './old-redis.js';
import { faults, startProxy } from './proxy.js';
import { languages, startRuntime } from './runtimes.js';

const rules = {
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }],
  tasks: [{ id: '下单', give: { points: 1 } }],
};
const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;

for (const language of languages) {
  describe.skipIf(!language.program)(language.name, () => {
    let runtime;
    beforeAll(async () => {
      runtime = await startRuntime(language);
    });
    afterAll(() => runtime?.stop());

    const call = (...args) => runtime.call(...args);
    async function resultOf(...args) {
      const answer = await call(...args);
      expect(answer).toHaveProperty('result');
      return answer.result;
    }

    /** A server, and the client connected to it through a proxy. */
    async function connect({ attempts = 4, timeoutMs = 60_000, longestPauseMs = 10 } = {}) {
      const served = await serve({ rules });
      const proxy = await startProxy(served.server.url);
      const { key } = await served.daybit.keys.create({ role: 'write' });
      await resultOf('connect', `${proxy.url}/`, key, 'p', attempts, timeoutMs, longestPauseMs);
      const pointsOf = async (user) => (await served.p.status(user)).balances.points ?? 0;
      const keysSent = () => proxy.requests.splice(0).map(({ key }) => key);
      return { ...served, proxy, pointsOf, keysSent };
    }

    test('a write whose request or reply is lost is sent again under its key, and pays once', async () => {
      const { proxy, pointsOf, keysSent } = await connect();
      const { dropRequest, dropReply, cutReply, answer, answerAfterCommit } = faults;
      const plans = [[dropRequest], [dropReply], [cutReply], [answer(503)], [answer(429)]];
      plans.push([answerAfterCommit(502)], [answerAfterCommit(504)], [dropReply, answer(503), cutReply]);
      for (const [index, plan] of plans.entries()) {
        const user = `u${index}`;
        for (const write of [
          ['checkIn', user],
          ['completeTask', user, '下单', 3, 'order-1'],
        ]) {
          proxy.plan.push(...plan);
          expect(await resultOf(...write), `${write}`).toMatchObject({ outcome: 'recorded' });
          const keys = keysSent();
          expect(keys).toEqual(Array(plan.length + 1).fill(keys[0] ?? 'a key'));
        }
        expect(await pointsOf(user)).toBe(13);
      }
    });

    test('a reply that never starts, or never ends, is given up', async () => {
      const { proxy, pointsOf, keysSent } = await connect({ attempts: 100, timeoutMs: 200 });
      proxy.plan.push(faults.hang, faults.stallReply);
      expect(await resultOf('completeTask', 'mei', '下单', 3, 'order-1')).toMatchObject({ outcome: 'recorded' });
      expect(proxy.plan).toEqual([]);
      expect(new Set(keysSent())).toEqual(new Set(['order-1']));
      expect(await pointsOf('mei')).toBe(3);
    });

    test('a check-in that is retried after midnight does not count for the next day, and a new one does', async () => {
      const { proxy, clock, pointsOf } = await connect();
      proxy.plan.push((response, forward) =>
        faults.dropReply(response, () => forward().then(() => clock('2026-01-02'))),
      );
      expect(await resultOf('checkIn', 'mei')).toMatchObject({ day: '2026-01-01', replayed: true });
      expect(await pointsOf('mei')).toBe(10);
      expect(await resultOf('checkIn', 'mei')).toMatchObject({ day: '2026-01-02', outcome: 'recorded' });
    });

    test('attempts are bounded, and the failure has the key with which to go on', async () => {
      const { proxy, pointsOf, keysSent } = await connect({ attempts: 3 });
      proxy.plan.push(...Array(3).fill(faults.dropReply));
      const { failure } = await call('checkIn', 'mei');
      expect(failure.status).toBe(0);
      expect(keysSent()).toEqual(Array(3).fill(failure.key));
      expect(await resultOf('checkIn', 'mei', failure.key)).toMatchObject({ outcome: 'recorded', replayed: true });
      expect(await pointsOf('mei')).toBe(10);
    });

    test('Retry-After is waited for, unless it is too long', async () => {
      const { proxy, keysSent } = await connect({ longestPauseMs: 2000 });
      proxy.plan.push(faults.answer(503, { 'retry-after': 1 }));
      await resultOf('checkIn', 'mei');
      const [first, second] = proxy.requests.splice(0);
      expect(second.atMs - first.atMs).toBeGreaterThan(990);
      for (const wait of [60, new Date(Date.now() + 3_600_000).toUTCString()]) {
        proxy.plan.push(faults.answer(429, { 'retry-after': wait }));
        expect(await call('checkIn', 'kai')).toMatchObject({ failure: { status: 429 } });
        expect(keysSent()).toHaveLength(1);
      }
    });

    test('no other refusal is sent again, and no redirect is followed', async () => {
      const { proxy, keysSent } = await connect();
      await resultOf('completeTask', 'mei', '下单', 1, 'used');
      keysSent();
      const failing = (status, code) => ({ failure: { status, problem: code ? { code } : null } });
      const cases = [
        [['write', 'mei', 'spends', '{"cost":{"points":9},"give":{}}', 'k'], { result: { outcome: 'refused' } }],
        [['completeTask', 'mei', '下单', 0, 'k'], failing(400, 'invalid_input')],
        [['completeTask', 'mei', '下单', 1, ''], failing(400, 'invalid_input')],
        [['completeTask', 'mei', 'other', 1, 'k'], failing(404, 'not_found')],
        [['completeTask', 'mei', '下单', 2, 'used'], failing(422, 'idempotency_conflict')],
        ...[401, 403, 500].map((status) => [['checkIn', 'mei'], failing(status), faults.answer(status)]),
        [['checkIn', 'mei'], failing(302), faults.answer(302, { location: `${proxy.url}/healthz` })],
      ];
      for (const [args, expected, fault = faults.none] of cases) {
        proxy.plan.push(fault);
        expect(await call(...args), `${args}`).toMatchObject(expected);
        expect(keysSent(), `${args}`).toHaveLength(1);
      }
    });

    test("another site's page is not taken for a result", async () => {
      const { proxy } = await connect({ attempts: 1 });
      proxy.plan.push(faults.answer(200, { 'content-type': 'text/html' }));
      expect(await call('checkIn', 'mei')).toHaveProperty('failure');
    });

    test('any id reaches the server unchanged, in a path and in a token', async () => {
      const { daybit, proxy, pointsOf } = await connect();
      const ids = [
        'a/b',
        'a b',
        'a+b',
        ' a ',
        'a.b',
        '...',
        '../x',
        '%2F',
        'a?b#c&d;e',
        '"\\',
        '梅😀',
        'é',
        '007',
        '0',
      ];
      for (const user of [...ids, '1234567890123456789']) {
        expect(await resultOf('checkIn', user)).toMatchObject({ outcome: 'recorded', status: { user } });
        expect(await pointsOf(user)).toBe(10);
        proxy.plan.push(faults.dropReply, faults.none, faults.answer(503));
        expect(await resultOf('status', user)).toMatchObject({ user, streak: 1 });
        const { token } = await resultOf('issueToken', user, 'read', 'check_in');
        expect(await daybit.tokens.verify(token)).toMatchObject({ user, can: ['read', 'check_in'], programs: ['p'] });
      }
    });

    test('an id that the server cannot take checks nobody in', async () => {
      const { daybit } = await connect();
      for (const user of ['', '.', '..', 'a\r\nb', Buffer.of(0xc3, 0xb7, 0xff)]) {
        expect(await call('checkIn', user), `${user}`).not.toHaveProperty('result');
        expect(await call('issueToken', user, 'read'), `${user}`).not.toHaveProperty('result');
      }
      expect(await daysIn(daybit)).toEqual([]);
    });

    test('keys that differ stay different, and every client writes them alike', async () => {
      const { pointsOf, keysSent } = await connect();
      const keys = ['invite:梅', 'invite:凯', 'invite:%E6%A2%85', 'k', ' k', '"k"', 'k\r\nX: 1'];
      for (const key of [...keys, ...keys]) await resultOf('completeTask', 'mei', '下单', 1, key);
      expect(await pointsOf('mei')).toBe(keys.length);
      expect(keysSent().slice(0, 4)).toEqual(['invite:%E6%A2%85', 'invite:%E5%87%AF', 'invite:%25E6%25A2%2585', 'k']);
    });

    test('an event from the worker is accepted under both secrets of a change, and under no other', async () => {
      const { daybit, p } = await serve({ rules });
      const [receiver, secrets] = [await startReceiver(), [newSecret(), newSecret()]];
      for (const secret of secrets) await daybit.webhooks.put('site', { url: receiver.url, secret });
      await p.checkIn('梅/😀');
      daybit.startWorker();
      const { headers, body } = await until(() => receiver.received[0]);
      const sent = [body, ...['id', 'timestamp', 'signature'].map((name) => headers[`webhook-${name}`])];
      for (const secret of secrets)
        expect(await resultOf('verify', secret, ...sent)).toMatchObject({ data: { user: '梅/😀' } });
      expect(await resultOf('verify', newSecret(), ...sent)).toBeNull();
    });

    test('an event that is changed, stale or incomplete is refused, and so is a secret that is not set', async () => {
      const [secret, body] = [newSecret(), '{ "type": "é" }'];
      const signed = (secondsAgo) => {
        const at = new Date(Date.now() - secondsAgo * 1000);
        return [body, 'id', Math.floor(at.getTime() / 1000), new Webhook(secret).sign('id', at, body)];
      };
      for (const age of [200, -200]) expect(await resultOf('verify', secret, ...signed(age))).toEqual({ type: 'é' });
      const good = signed(0);
      const changed = [
        [0, '{"type":"é"}'],
        [1, 'other'],
        [2, good[2] + 1],
        [2, `${good[2]}x`],
        [2, '9'.repeat(30)],
        [3, good[3].replace('v1', 'v2')],
        [3, good[3].slice(0, -4)],
        ...[1, 2, 3].flatMap((index) => [null, ''].map((value) => [index, value])),
      ].map(([index, value]) => good.with(index, value));
      for (const sent of [signed(400), signed(-400), ...changed])
        expect(await resultOf('verify', secret, ...sent), `${sent}`).toBeNull();
      for (const unset of ['', 'whsec_']) expect(await call('verify', unset, ...good)).toEqual({ isBadArgument: true });
    });

    test("the recipe's code prints what its comments say, hands out a token and receives an event", async () => {
      const { blocksIn, folder, ports, run } = runtime;
      const { daybit, call: ask } = await serve({ port: ports.daybit });
      await daybit.programs.put('daily', parseYaml(blocksIn('yaml')[0]));
      const urlOf = (route) => `http://127.0.0.1:${ports.site}/${route}${language.routeSuffix}`;
      const env = {
        SITE_KEY: (await daybit.keys.create({ role: 'write' })).key,
        DAYBIT_WEBHOOK_SECRET: (await daybit.webhooks.put('site', { url: urlOf('daybit-webhook') })).secret,
      };
      const [command, ...args] = language.site(ports.site);
      const site = spawn(command, args, { cwd: folder, env: { ...process.env, ...env } });
      onTestFinished(() => void site.kill('SIGKILL'));
      let log = '';
      for (const stream of [site.stdout, site.stderr]) stream.on('data', (text) => (log += text));

      const promised = [...blocksIn(language.name)[0].matchAll(/\/\/ (?:→|prints) (.*)/g)].map(([, line]) => line);
      expect((await run(language.firstCalls, env)).stdout.trimEnd().split('\n')).toEqual(promised);

      const { token } = await (await until(() => fetch(urlOf('daybit-token')), 60_000)).json();
      const status = await ask('GET /v1/programs/daily/users/mei', undefined, { key: token });
      expect(status.body.balances).toEqual({ points: 359 });
      expect((await fetch(urlOf('daybit-webhook'), { method: 'POST', body: '{}' })).status).toBe(401);
      daybit.startWorker();
      await until(() => /check_in.*mei/.test(log) && /task.*mei/.test(log), 60_000);
    });

    test.skipIf(!programs.redis)("the recipe's last commands move the old Redis in", async () => {
      const old = await startRedis();
      onTestFinished(() => old.stop());
      const serialized = async (value) => Buffer.from(await resultOf('serialize', value), 'base64');
      const expected = await oldCheckIns[language.name](await connectRedis({ redis: old.url }), serialized);
      const database = join(temporaryFolder(), 'daybit.db');
      const commands = runtime.blocksIn('sh').at(-1).replaceAll('redis://old:6379', old.url);
      await runtime.run(['sh', '-ec', `npx() { shift; "$NODE" "$BINARY" "$@"; }\n${commands}`], {
        NODE: process.execPath,
        BINARY: binary,
        DAYBIT_DATABASE: database,
        DAYBIT_REDIS: undefined,
        NODE_EXTRA_CA_CERTS: undefined,
      });
      expect(await daysIn(await open({ database }))).toEqual(expected.sort());
    });
  });
}
