// Answers and connections, in a server process of its own that has little memory and few files. `npm run build` comes first.
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { limits } from '../../src/plumbing/limits.js';
import { launch } from '../faults/processes.js';
import { clientOf, failure, rawConnection, U } from '../http/client.js';
import { rejectsWith } from '../support/scenario.js';
import { open, temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const longName = (name) => name.padEnd(limits.nameCharacters, '_');
const amountsOf = (rule) => Object.fromEntries(times(4, (asset) => [longName(`asset-${rule}-${asset}`), 1]));
const users = times(1000, (index) => `u${index}`);
const TOO_LARGE = failure(400, 'invalid_input', /larger than 32 MiB/);

/** Each status lists every step, which takes 0.8 MB. */
const MANY_STEPS = {
  rewards: times(3, (rule) => ({ id: `r${rule}`, count: 'total', steps: times(1000, () => amountsOf(rule)) })),
};

async function serveUnder(shell, rules) {
  const database = join(temporaryFolder(), 'daybit.db');
  const daybit = await open({ database });
  await daybit.programs.put('p', rules);
  const { key } = await daybit.keys.create({ role: 'write' });
  const running = launch(['serve', '--port', '0'], { database }, { shell });
  const [, url] = await until(() => /listening on (\S+)/.exec(running.log), 30_000);
  const get = (path) => `GET ${path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer ${key}\r\n\r\n`;
  return { daybit, url, get, call: (line, body) => clientOf(url)(line, body, { key }) };
}

test('a server with little memory refuses an answer that multiplies, before anything is written', async () => {
  const { daybit, url, get, call } = await serveUnder('export NODE_OPTIONS=--max-old-space-size=256', MANY_STEPS);
  expect(await call('POST /v1/programs/p/statuses', { users })).toMatchObject(TOO_LARGE);
  const items = users.map((user) => ({ user }));
  expect(await call('POST /v1/programs/p/check-ins', { items })).toMatchObject(TOO_LARGE);
  expect((await daybit.health()).users).toBe(0);
  expect((await call('POST /v1/programs/p/statuses', { users: users.slice(0, 2) })).body).toHaveLength(2);
  await rejectsWith(daybit.program('p').statuses(users), 'invalid_input', /fewer users/);

  // Each of these answers is small enough, but nobody reads them. The check-in shows when all have been asked for.
  const stalled = await rawConnection(url);
  const last = get(`${U}/check-ins`).replace('GET', 'POST').replace('Host:', 'Connection: close\r\nHost:');
  stalled.socket
    .removeAllListeners('data')
    .pause()
    .write(get(U).repeat(400) + last);
  await until(async () => (await daybit.health()).users === 1, 30_000);
  await until(async () => (await call('GET /v1/me')).status === 200);
  stalled.socket.resume();
  await stalled.closed;
  expect(stalled.socket.bytesRead).toBeLessThan(400 * 0.8e6);
  await until(async () => (await call(`GET ${U}`)).status === 200);
});

test('idle sockets without a credential make room for clients, and leave those that have shown one', async () => {
  const { url, get, call } = await serveUnder('ulimit -n 256', {});
  const known = await rawConnection(url);
  const answers = () => known.received.split('HTTP/1.1 200').length - 1;
  known.socket.write(get(U));
  await until(() => answers() === 1);

  const idle = [];
  for (let count = 0; count < 300; count++) idle.push(await rawConnection(url));
  // Half a request keeps no place either.
  for (const { socket } of idle.slice(-100)) socket.write('GET /healthz HTTP/1.1\r\n');
  expect((await call(`POST ${U}/check-ins`)).status).toBe(201);
  await idle[0].closed;
  known.socket.write(get(U));
  await until(() => answers() === 2);
});

test('when clients with credentials hold every place, a new one is told to wait until one of them is idle', async () => {
  const { url, get } = await serveUnder('ulimit -n 256', {});
  async function ask() {
    const connection = await rawConnection(url);
    connection.socket.write(get('/v1/me'));
    await Promise.race([once(connection.socket, 'data').catch(() => {}), connection.closed]);
    return connection.received;
  }
  let answer = await ask();
  for (let count = 0; count < 900 && answer.startsWith('HTTP/1.1 200'); count++) answer = await ask();
  expect(answer).toMatch(/^HTTP\/1.1 503 .*Retry-After: 1.*"code":"overloaded"/s);
  await until(async () => (await ask()).startsWith('HTTP/1.1 200'));
});
