import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HttpError, Problems } from '../../src/http/problems.js';
import { limits } from '../../src/plumbing/limits.js';
import { sql } from '../../src/sql/database.js';
import { openDatabase } from '../../src/sql/open.js';
import { onStorages } from '../support/storage.js';
import { until } from '../support/until.js';
import { ADMIN_KEY, checkInHead, rawConnection, serve, U } from './client.js';

const BATCH = '/v1/programs/p/check-ins';
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const batchOf = (prefix, size) => ({ items: times(size, (index) => ({ user: `${prefix}-${index}` })) });
const head = (line, more = '') =>
  `${line} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer ${ADMIN_KEY}\r\nContent-Type: application/json\r\n${more}\r\n`;
const post = (path, body) => head(`POST ${path}`, `Content-Length: ${body.length}\r\n`) + body;
const countOf = (status, { received }) => received.split(`HTTP/1.1 ${status} `).length - 1;

/** Requests that are written on one connection together all reach the server before it answers any. */
async function send(server, requests) {
  const connection = await rawConnection(server.url);
  connection.socket.write(requests);
  return connection;
}

test('a flood of ledger reads is cut to its share, and check-ins and statuses go on', async () => {
  const { server, p, call } = await serve();
  await p.checkIn('mei');
  const flood = await Promise.all(times(40, () => rawConnection(server.url)));
  for (const { socket } of flood) socket.write(head(`GET ${U}/ledger`).repeat(50));
  const total = (status) => flood.reduce((sum, connection) => sum + countOf(status, connection), 0);
  const others = await send(server, checkInHead('bo', 0) + head(`GET ${U}`) + head('GET /v1/health'));
  await until(() => countOf(201, others) === 1 && countOf(200, others) === 2);
  expect(total(200)).toBeLessThan(limits.queriesAtOnce);

  await until(() => total(200) + total(503) === 2000, 30_000);
  expect(total(200)).toBeGreaterThanOrEqual(limits.queriesAtOnce);
  expect(flood.map(({ received }) => received).join()).toMatch(/503 .*?retry-after: 1.*?"code":"overloaded"/s);
  expect((await call(`GET ${U}/ledger`)).status).toBe(200);
});

test('what ordinary clients bring is not refused', async () => {
  const { server } = await serve();
  const [singles, statuses, batches] = await Promise.all([
    send(server, times(512, (user) => checkInHead(user, 0)).join('')),
    send(server, head(`GET ${U}`).repeat(512)),
    send(server, times(200, (index) => post(BATCH, JSON.stringify(batchOf(index, 12)))).join('')),
  ]);
  await until(() => countOf(201, singles) + countOf(200, statuses) + countOf(200, batches) === 1224, 30_000);
});

onStorages(['mysql'], (storage) => {
  test('batches past the limit are refused unread, and those that wait stay out of the write path', async () => {
    const { server, daybit, p, call, options } = await serve({ storage });
    await p.checkIn('held');
    const db = await openDatabase(options.database);
    onTestFinished(() => db.close());
    // Each batch has one real item, which waits for the lock; the others are empty and so cost little.
    const body = JSON.stringify({ items: [{ user: 'held' }, ...times(999, () => ({}))] });
    const line = await db.transaction(async (tx) => {
      await tx.lock(sql`SELECT slot FROM daybit_members`);
      const line = await send(server, post(BATCH, body).repeat(65));
      await until(async () => (await call(`POST ${BATCH}`, { oops: 1 })).status === 503);
      const late = await send(server, head(`POST ${BATCH}`, 'Content-Length: 20000\r\n'));
      await until(() => late.received.includes('"code":"overloaded"'));
      expect((await daybit.health()).waitingWrites).toBeLessThan(32);
      expect((await call('GET /healthz')).status).toBe(200);
      return line;
    });
    expect((await call(`POST ${U}/check-ins`)).status).toBe(201);
    await until(() => line.received.endsWith('Try again shortly, with fewer at once.","issues":[]}'), 60_000);
    expect([countOf(200, line), countOf(503, line)]).toEqual([64, 1]);
    expect((await call(`POST ${BATCH}`, batchOf('after', 1))).status).toBe(200);
  });
});

test('stalled uploads hold no places, and lose their memory to others', async () => {
  const { server, call } = await serve();
  const declared = head(`POST ${BATCH}`, `Content-Length: ${limits.listBodyBytes}\r\nExpect: 100-continue\r\n`);
  const stalled = await Promise.all(times(16, () => send(server, declared)));
  await until(() => stalled.every((connection) => countOf(100, connection) === 1));
  const chunked = await send(
    server,
    `${head(`POST ${BATCH}`, 'Transfer-Encoding: chunked\r\n')}2000\r\n${' '.repeat(0x2000)}\r\n`,
  );
  const excess = await send(server, declared);
  await until(() => [chunked, excess].every(({ received }) => received.includes('already receiving 64 MiB')));
  expect((await call(`POST ${U}/check-ins`, { note: 'small' })).status).toBe(201);
  expect((await call(`POST ${BATCH}`, batchOf('small', 10))).status).toBe(200);

  await until(async () => (await call(`POST ${BATCH}`, batchOf('large', 1000))).status === 200);
  await Promise.race(stalled.map(({ closed }) => closed));
  expect(stalled.filter(({ received }) => received.includes('The body came slowly'))).toHaveLength(1);
  const inChunks = await send(server, head(`POST ${BATCH}`, 'Transfer-Encoding: chunked\r\n'));
  inChunks.socket.write('9\r\n{"items":\r\n3\r\n[]}\r\n0\r\n\r\n');
  await until(() => inChunks.received.endsWith('{"results":[]}'));
});

test('a client that reads no answers is cut when their memory is needed', async () => {
  const { server, p, call, daybit } = await serve();
  await Promise.all(times(1000, () => p.grant('mei', { points: 1 }, { note: '签'.repeat(1000) })));
  const page = `GET ${U}/ledger?limit=1000`;
  const stalled = await rawConnection(server.url);
  // 30 pages of 3 MB, and a check-in that shows when they have been asked for.
  stalled.socket.pause().write(head(page).repeat(30) + checkInHead('bo', 0));
  await until(async () => (await daybit.health()).users === 2);
  expect((await call(page)).body.entries).toHaveLength(1000);
  await sleep(limits.slowTransferMs);
  expect((await call(page)).body.entries).toHaveLength(1000);
  stalled.socket.resume();
  await stalled.closed;
  expect(countOf(200, stalled)).toBeLessThan(30);
});

test('a request that takes too long to send is ended on time', async () => {
  const extend = (app) => Object.assign(app.server, { requestTimeout: 200, headersTimeout: 200 });
  const { server } = await serve({ extend });
  const slow = await send(server, checkInHead('mei', 2));
  await until(() => countOf(408, slow) === 1, 5000);
});

test('a refusal for overload is told for 10 s, and no other failure is', () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const problems = new Problems(pino({ enabled: false }));
  problems.describe(new HttpError('unavailable', 'SQL is down.'), { routeOptions: {} });
  expect(problems.refusedRecently()).toBeNull();
  problems.describe(new HttpError('overloaded', 'Too many reads.'), { routeOptions: {} });
  vi.advanceTimersByTime(9999);
  expect(problems.refusedRecently()).toMatch(/refused as overloaded.*Too many reads/);
  vi.advanceTimersByTime(1);
  expect(problems.refusedRecently()).toBeNull();
});
