// Answers and connections, in a server process of its own that has little memory and few files. `npm run build` comes first.
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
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
/** Each check-in pays 4,200 rewards, which take 0.7 MB. */
const MANY_REWARDS = {
  rewards: times(50, (rule) => ({ id: longName(`r${rule}`), count: 'total', every: 1, give: amountsOf(rule) })),
  boosts: times(20, (boost) => ({ id: longName(`b${boost}`), times: 2 })),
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

  // Each answer is small enough, but nobody reads them.
  const stalled = await rawConnection(url);
  stalled.socket.pause().write(get(U).repeat(400));
  await until(async () => (await call('GET /readyz')).body.problems?.includes('overloaded'), 30_000);
  stalled.socket.destroy();
  await until(async () => (await call(`GET ${U}`)).status === 200);
});

test('a page of large items ends early, and its cursor leads to the rest', async () => {
  const { p, tap } = await serve({ rules: MANY_REWARDS });
  for (let day = 0; day < 50; day++) await tap('mei', new Date(Date.UTC(2026, 0, 1 + day)).toISOString().slice(0, 10));
  const range = { from: '2026-01-01', to: '2026-03-01' };
  for (const read of [(cursor) => p.ledger('mei', { cursor }), (cursor) => p.entriesPage({ ...range, cursor })]) {
    const first = await read();
    expect(JSON.stringify(first).length).toBeLessThan(limits.answerBytes);
    const rest = await read(first.nextCursor);
    expect([first.entries.length + rest.entries.length, rest.nextCursor]).toEqual([50, null]);
  }
});

test('a preview stops at the limit, and versions are read in parts', async () => {
  const { daybit, call } = await serve();
  expect(await call('POST /v1/program-previews', { rules: MANY_REWARDS, days: 366 })).toMatchObject(TOO_LARGE);
  for (let maxFreezes = 1; maxFreezes <= 40; maxFreezes++) await daybit.programs.put('p', { maxFreezes });
  const versions = await daybit.programs.versions('p', { before: 40, limit: 35 });
  expect(versions.map(({ version }) => version)).toEqual(times(35, (index) => 39 - index));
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
