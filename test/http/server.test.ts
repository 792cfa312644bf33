import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startServer } from '../../src/http/server.js';
import { rejectsWith } from '../support/scenario.js';
import { until } from '../support/until.js';
import { ADMIN_KEY, checkInHead, failure, rawConnection, serve, U } from './client.js';

const ORIGIN = 'https://app.example.com';

test('each token has its own rate limit, and keys have none', async () => {
  const { call, token } = await serve({ rateLimits: { tokenPerMinute: 3 } });
  const [key, other] = [await token(['read', 'check_in']), await token(['read'])];
  for (let n = 0; n < 3; n++) expect((await call(`GET ${U}`, undefined, { key })).status).toBe(200);
  const limited = await call(`POST ${U}/check-ins`, undefined, { key });
  expect(limited).toMatchObject(failure(429, 'rate_limited', /More than 3 requests with this token/));
  expect(Number(limited.headers.get('retry-after'))).toBeGreaterThan(0);
  expect((await call(`GET ${U}`, undefined, { key: other })).body.checkedInToday).toBe(false);
  for (let n = 0; n < 5; n++) expect((await call(`GET ${U}`)).status).toBe(200);
});

test.for([false, true])(
  'failures are limited by address, and valid credentials keep working (trustProxy %s)',
  async (trustProxy) => {
    const { call, token } = await serve({ rateLimits: { failuresPerMinute: 2 }, trustProxy });
    const from = async (address, key) =>
      (await call(`GET ${U}`, undefined, { key, headers: { 'x-forwarded-for': address } })).status;
    const statuses = [];
    for (const key of ['wrong', 'a.b.c', null, ADMIN_KEY, await token(['read'])])
      statuses.push(await from('192.0.2.1', key));
    expect(statuses).toEqual([401, 401, 429, 200, 200]);
    expect(await from('192.0.2.2', 'wrong')).toBe(trustProxy ? 401 : 429);
  },
);

test('only listed origins get CORS headers, on errors too', async () => {
  const [{ call }, closed] = [await serve({ corsOrigins: [ORIGIN] }), await serve()];
  const preflight = { key: null, headers: { origin: ORIGIN, 'access-control-request-method': 'PUT' } };
  const { status, headers } = await call(`OPTIONS ${U}/time-zone`, undefined, preflight);
  expect([status, headers.get('access-control-allow-origin')]).toEqual([204, ORIGIN]);
  expect(headers.get('access-control-allow-methods')).toMatch(/POST, PUT, DELETE/);
  expect(headers.get('access-control-allow-headers')).toMatch(
    /Authorization, Content-Type, Idempotency-Key, If-Match.*Prefer/,
  );
  expect(headers.get('access-control-expose-headers')).toMatch(/ETag.*Retry-After/);

  const allowed = async (client, line, key, origin) =>
    (await client(line, undefined, { key, headers: { origin } })).headers.get('access-control-allow-origin');
  for (const line of [`GET ${U}`, `GET ${U}?oops`, 'GET /v1/nothing', 'GET /v1/users/%']) {
    for (const key of [ADMIN_KEY, null]) {
      expect(await allowed(call, line, key, ORIGIN), line).toBe(ORIGIN);
      expect(await allowed(call, line, key, `${ORIGIN}.example.net`), line).toBeNull();
      expect(await allowed(closed.call, line, key, ORIGIN), line).toBeNull();
    }
  }
});

test('metrics count writes and requests, under labels that callers cannot choose', async () => {
  const { call } = await serve();
  for (const line of [`POST ${U}/check-ins`, `POST ${U}/check-ins`, 'GET /v1/mei', 'GET /mei']) await call(line);
  await call(`GET ${U}`, undefined, { key: null });
  await call('GET /metrics');
  const { body } = await call('GET /metrics');
  expect(body.split('\n')).toEqual(
    expect.arrayContaining([
      'daybit_writes_total{outcome="recorded"} 1',
      'daybit_writes_total{outcome="duplicate"} 1',
      'daybit_write_batch_calls_total 2',
      'daybit_sql_up 1',
      'daybit_users 1',
      'daybit_http_request_duration_seconds_count{route="checkIn",status="201"} 1',
      'daybit_http_request_duration_seconds_count{route="status",status="401"} 1',
    ]),
  );
  expect(body).toMatch(/^daybit_outbox_lag_seconds \d/m);
  expect(body).not.toMatch(/mei|^daybit_redis_up/m);
});

test('the log is quiet by default, and never holds a credential', async () => {
  const extend = (app) =>
    app.get('/broken', { config: { access: { role: 'read' } } }, () => Promise.reject(new Error('a defect')));
  const [quiet, loud] = [await serve({ extend }), await serve({ level: 'debug' })];
  await quiet.call(`POST ${U}/check-ins`);
  expect(quiet.log).toEqual([]);
  expect(await quiet.call('GET /broken')).toMatchObject(failure(500, 'internal', /^The server failed/));
  expect(quiet.log).toMatchObject([{ level: 50, route: '/broken', msg: 'a defect' }]);

  const { key } = (await loud.call('POST /v1/keys', { role: 'read' })).body;
  const token = await loud.token(['read']);
  await loud.call(`DELETE /v1/keys/${key}?key=${key}`);
  await loud.call(`GET ${U}`, undefined, { key: token });
  expect(loud.log.map(({ route, status }) => `${route} ${status}`)).toEqual([
    'createKey 201',
    'revokeKey 400',
    'status 200',
  ]);
  for (const secret of [ADMIN_KEY, key, token]) expect(JSON.stringify(loud.log)).not.toContain(secret);
});

test('a shutdown answers what it accepted, and waits for no idle connection', async () => {
  const { server, p } = await serve();
  const [unused, idle, busy] = await Promise.all([1, 2, 3].map(() => rawConnection(server.url)));
  idle.socket.write(checkInHead('bo', 0));
  busy.socket.write(checkInHead('mei', 2, 'Expect: 100-continue\r\n'));
  await until(() => idle.received.includes('201 Created') && busy.received.includes('100 Continue'));

  let isClosed = false;
  const closing = server.close().then(() => (isClosed = true));
  await Promise.all([unused.closed, idle.closed]);
  await expect(rawConnection(server.url)).rejects.toThrow(/ECONNREFUSED/);
  expect(isClosed).toBe(false);
  busy.socket.write('{}');
  await Promise.all([closing, busy.closed]);
  expect(busy.received).toMatch(/201 Created.*connection: close.*"outcome":"recorded"/is);
  expect((await p.status('mei')).checkedInToday).toBe(true);
});

test('it listens on loopback, and says what is wrong with its options', async () => {
  const { daybit, server } = await serve();
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  await rejectsWith(startServer(daybit, { port: Number(new URL(server.url).port) }), 'misconfigured', /Choose another/);
  await rejectsWith(startServer(daybit, { port: 0, corsOrigins: [`${ORIGIN}/`] }), 'invalid_input', /without a path/);
  await rejectsWith(
    startServer(daybit, { port: 0, adminKey: 'two words' }),
    'invalid_input',
    /^(?!.*two words).*DAYBIT_API_KEY/,
  );
});

test('docs/openapi.json is what the server gives; `npm run openapi` renews it', async () => {
  const { call } = await serve();
  const { body } = await call('GET /openapi.json', undefined, { key: null });
  expect(body).toEqual(JSON.parse(readFileSync(new URL('../../docs/openapi.json', import.meta.url), 'utf8')));
  const references = JSON.stringify(body).match(/(?<="\$ref":")[^"]+/g);
  for (const reference of new Set(references)) expect(body).toHaveProperty(reference.split('/').slice(1));
});

test('/docs loads everything from this server', async () => {
  const { call } = await serve();
  const open = (path) => call(`GET ${path}`, undefined, { key: null });
  const assets = (await open('/docs')).body.match(/(?<=(src|href)=")[^"]+/g);
  expect(assets).toContain('/docs/static/swagger-ui-bundle.js');
  for (const asset of assets)
    expect([asset, (await open(asset)).status]).toEqual([expect.stringMatching(/^\/docs\//), 200]);
  expect((await open('/docs/json')).body).toEqual((await open('/openapi.json')).body);
});
