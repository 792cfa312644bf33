// Answers and connections, in a server process of its own that has little memory and few files. `npm run build` comes first.
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { limits } from '../../src/plumbing/limits.js';
import { launch } from '../faults/processes.js';
import { rejectsWith } from '../support/scenario.js';
import { open, temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';
import { clientOf, failure, rawConnection, serve, U } from './client.js';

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

/** A server in this process whose answers end at 64 KiB, so that a few small items reach the limit. */
async function serveSmall(rules) {
  const { answerBytes } = limits;
  onTestFinished(() => void Object.assign(limits, { answerBytes }));
  limits.answerBytes = 2 ** 16;
  return serve({ rules });
}
const note = '签'.repeat(1000);
const pointsFor = (steps) => ({ rewards: [{ id: 'r', count: 'total', steps: times(steps, () => amountsOf(0)) }] });

test('a page of large items ends early, and its cursor leads to the rest', async () => {
  const { p, call, clock } = await serveSmall(pointsFor(10));
  await Promise.all(users.slice(0, 30).flatMap((user) => [p.checkIn(user), p.grant('mei', { points: 1 }, { note })]));
  clock('2026-01-02');
  for (const [path, list, count] of [
    [`${U}/ledger?limit=1000`, 'entries', 30],
    ['/v1/programs/p/entries?from=2026-01-01&to=2026-01-01', 'entries', 60],
    ['/v1/programs/p/at-risk?withinHours=24', 'users', 30],
  ]) {
    const pages = [(await call(`GET ${path}`)).body];
    while (pages.at(-1).nextCursor) pages.push((await call(`GET ${path}&cursor=${pages.at(-1).nextCursor}`)).body);
    const items = pages.flatMap((page) => page[list].map((item) => JSON.stringify(item)));
    expect([pages.length > 1, items.length, new Set(items).size], path).toEqual([true, count, count]);
  }
});

test('a read without a cursor is refused, and says what to ask for', async () => {
  const { daybit, p, call } = await serveSmall({});
  await daybit.webhooks.handle('broken', () => Promise.reject(new Error('down')));
  await Promise.all(
    times(30, () => p.grant('mei', { points: 1 }, { note, privateNote: 'n'.repeat(1000), actor: 'a'.repeat(500) })),
  );
  const worker = daybit.startWorker({ webhookRetryDelaysMs: [] });
  await until(async () => (await daybit.health()).webhooks.givenUp === 30);
  await worker.stop();
  for (let steps = 1; steps <= 40; steps++) await daybit.programs.put('p', pointsFor(steps));
  for (const [cure, line, body] of [
    [/fewer days/, 'POST /v1/program-previews', { rules: pointsFor(1), days: 366 }],
    [/lower limit/, 'GET /v1/programs/p/versions'],
    [/lower limit/, 'GET /v1/deliveries/failed'],
    [/Export this user/, 'GET /v1/users/mei'],
    [/less at a time/, 'GET /v1/reports/active?source=p&from=2016-01-01&to=2026-01-01'],
  ])
    expect(await call(line, body), line).toMatchObject(failure(400, 'invalid_input', cure));
  expect((await daybit.users.export('mei')).programs[0].ledger).toHaveLength(30);
});

test('versions are read in parts without a gap', async () => {
  const { daybit } = await serve();
  for (let maxFreezes = 1; maxFreezes <= 40; maxFreezes++) await daybit.programs.put('p', { maxFreezes });
  const versions = await daybit.programs.versions('p', { before: 40, limit: 35 });
  expect(versions.map(({ version }) => version)).toEqual(times(35, (index) => 39 - index));
});

test('an item of a batch whose result does not fit is told that it was handled', async () => {
  const { p, call } = await serveSmall({});
  const items = users.slice(0, 30).map((user) => ({ user, note }));
  const { results } = (await call('POST /v1/programs/p/check-ins', { items })).body;
  expect(new Set(results.map(({ status }) => status))).toEqual(new Set([201, 504]));
  expect((await p.statuses(users.slice(0, 30))).filter(({ checkedInToday }) => checkedInToday)).toHaveLength(30);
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
