import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { cliOn, runCli, startCli } from '../support/cli.js';
import { startReceiver } from '../support/receiver.js';
import { until } from '../support/until.js';

const KEY = 'a-key-for-the-command-line-tests';
const CHECK_IN = '/v1/programs/daily/users/mei/check-ins';

async function serve(cli, flags = [], env = {}) {
  const running = startCli(['serve', '--port', '0', ...flags], { cwd: cli.cwd, env });
  const [, url] = await until(() => /listening on (\S+)/.exec(running.output.stdout), 30_000);
  return { ...running, url };
}

const post = (url, key, headers = {}) =>
  fetch(url, { method: 'POST', headers: { authorization: `Bearer ${key}`, ...headers } });

test('the first start that listens shows a key, once, and a curl line that checks someone in', async () => {
  const [cli, other] = [cliOn(), await startReceiver()];
  const taken = await cli('serve', '--port', new URL(other.url).port);
  expect(taken).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('Choose another host or port') });

  const first = await serve(cli, ['--log-level', 'debug']);
  const [, key, url] = /curl -X POST -H "Authorization: Bearer (\S+)" (\S+)/.exec(first.output.stdout);
  expect((await post(url, key)).status).toBe(201);
  first.child.kill('SIGTERM');
  const { code, stderr } = await first.ended;
  const log = stderr.trimEnd().split('\n');
  expect(log.map((line) => JSON.parse(line).msg)).toEqual([
    'listening',
    'request',
    'finishing what was accepted',
    'stopped',
  ]);
  expect([code, stderr.includes(key)]).toEqual([0, false]);

  const second = await serve(cli);
  expect(second.output.stdout).not.toContain('dbk_');
  expect((await post(second.url + CHECK_IN, key)).status).toBe(200);
});

// The proxy's flag gives a server that counts as reachable, although it listens on loopback.
const BEHIND_PROXY = ['--trust-proxy', '127.0.0.1'];

test('a server that others can reach prints no key, and says how to make one', async () => {
  const cli = cliOn();
  const { url, output } = await serve(cli, BEHIND_PROXY);
  expect(output.stdout + output.stderr).not.toContain('dbk_');
  expect(output.stdout).toContain('daybit keys create');
  expect((await post(url + CHECK_IN, (await cli.json('keys', 'create')).key)).status).toBe(201);
});

test('a short DAYBIT_API_KEY is refused beyond loopback, before anything listens', async () => {
  const env = { DAYBIT_API_KEY: 'a' };
  for (const flags of [BEHIND_PROXY, ['--host', '0.0.0.0']]) {
    const { output, child } = startCli(['serve', '--port', '0', ...flags], { env });
    await until(() => output.stdout || (child.exitCode !== null && output.stderr), 30_000);
    expect([child.exitCode, output.stderr]).toEqual([2, expect.stringMatching(/16 characters.*openssl rand/)]);
  }
  expect((await post((await serve(cliOn(), [], env)).url + CHECK_IN, 'a')).status).toBe(201);
});

test('a request that was accepted is answered, however many signals come', async () => {
  const { url, child, output, ended } = await serve(cliOn(), [], { DAYBIT_API_KEY: KEY });
  const headers = { authorization: `Bearer ${KEY}`, 'content-type': 'application/json', expect: '100-continue' };
  const pending = request(url + CHECK_IN, { method: 'POST', headers, agent: false });
  await once(pending, 'continue');
  child.kill('SIGINT');
  await until(() => output.stderr.includes('finishing'));
  child.kill('SIGINT');
  child.kill('SIGTERM');
  const [response] = await once(pending.end('{}'), 'response');
  expect(response.resume().statusCode).toBe(201);
  const { code, stdout, stderr } = await ended;
  expect(code).toBe(0);
  expect(stdout + stderr).not.toMatch(new RegExp(`dbk_|${KEY}`));
});

test('keys, tokens, origins and rates from the command line hold in the server', async () => {
  const cli = cliOn();
  const { id, key } = await cli.json('keys', 'create', '--role', 'read');
  const token = (await cli.text('token', 'mei', '--can', 'check_in')).trim();
  const origin = 'https://app.example.com';
  const { url } = await serve(cli, ['--token-rate', '1'], { DAYBIT_CORS_ORIGINS: origin });
  const allowed = await post(url + CHECK_IN, token, { origin });
  expect([allowed.status, allowed.headers.get('access-control-allow-origin')]).toEqual([201, origin]);
  expect((await post(url + CHECK_IN, token)).status).toBe(429);
  expect((await post(url + CHECK_IN, key)).status).toBe(403);
  await cli.text('keys', 'revoke', id);
  await until(async () => (await post(url + CHECK_IN, key)).status === 401);
});

test('a worker delivers to an endpoint, and its failures can be listed and sent again', async () => {
  const [cli, receiver] = [cliOn(), await startReceiver()];
  receiver.status = 500;
  await cli.text('webhooks', 'put', 'points', receiver.url);
  const { entry } = await cli.json('check-in', 'mei');
  const worker = startCli(['worker', '--webhook-retry-delays-ms', '1'], { cwd: cli.cwd });
  await until(async () => (await cli.text('webhooks', 'failed')).includes('given up'), 30_000);
  receiver.status = 200;
  expect(await cli.json('webhooks', 'retry')).toEqual({ retried: 1 });
  const delivered = await until(() => receiver.received.find(({ status }) => status === 200));
  expect(delivered.headers['webhook-id']).toBe(entry.id);
  worker.child.kill('SIGINT');
  expect((await worker.ended).code).toBe(0);
});

test.each([
  [['serve', '--cors-origins', 'https://app.example.com/'], '--cors-origins must be an origin'],
  [['grant', 'mei', '50'], 'as points=50'],
  [['status', 'mei', '--databse=mysql://me:se cret@127.0.0.1:1/x'], 'unknown option'],
  [['status', 'mei', '--redis-prefix', `redis://me:${'cret'.repeat(20)}@127.0.0.1:1`], '--redis-prefix'],
])('wrong usage exits with 2, and repeats no password: %j', async (args, message) => {
  const { code, stdout, stderr } = await runCli(args);
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(stderr).not.toContain('cret');
});
