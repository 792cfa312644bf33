// Where the server takes a faster way than Node or a dependency would, the result must be the same.
import fc from 'fast-check';
import { Histogram, Registry } from 'prom-client';
import { expect, test } from 'vitest';
import { createMetrics } from '../../src/http/metrics.js';
import { smallJson } from '../../src/http/small-json.js';
import { seeded } from '../properties/seed.js';
import { until } from '../support/until.js';
import { ADMIN_KEY, failure, rawConnection, serve, U } from './client.js';

const head = (line, key = ADMIN_KEY) => `${line} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer ${key}\r\n\r\n`;
const statusesIn = (text) => [...text.matchAll(/HTTP\/1\.1 (\d+)/g)].map(([, status]) => Number(status));

test('a small answer is the text that JSON.stringify gives', () => {
  const odd = { a: undefined, b: [Number.NaN, -0, 1e21, -Infinity], '"\\': '\ud800 \x7f\n签到😀', 7: {} };
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 }), (value) => {
      const json = JSON.stringify(value);
      expect(smallJson(value)).toBe(Buffer.byteLength(json) < 4096 ? json : null);
    }),
    { ...seeded('small answers', 600), examples: [[odd]] },
  );
});

test('what is large or no plain data is left to JSON.stringify', () => {
  for (const last of ['text', '签到', 12_345, null, { key: [true] }]) {
    for (let length = 4060; length < 4100; length++) {
      const value = ['x'.repeat(length), last];
      const json = JSON.stringify(value);
      expect(smallJson(value)).toBe(Buffer.byteLength(json) < 4096 ? json : null);
    }
  }
  for (const value of [new Date(0), { toJSON: () => 1 }, [undefined], Buffer.from('a'), 1n, new Error('no')])
    expect(smallJson({ value })).toBeNull();
});

test("the histogram of requests reads as prom-client's own would", async () => {
  const { registry, requests } = createMetrics(null, null);
  const { name, help } = requests.get();
  const buckets = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];
  const theirs = new Registry();
  const histogram = new Histogram({ name, help, buckets, labelNames: ['route', 'status'], registers: [theirs] });
  requests.counterFor('unused');
  for (const route of ['status', '/a/"b"']) {
    for (const status of [200, 401]) {
      for (const seconds of [0, 0.001, 0.0011, 0.3, 10, status]) {
        requests.counterFor(route)(status, seconds);
        histogram.observe({ route, status }, seconds);
      }
    }
  }
  expect(await registry.getSingleMetricAsString(name)).toBe(await theirs.getSingleMetricAsString(name));
});

test('each request of a connection is judged by its own key, as that key stands then', async () => {
  const { daybit, server, clock } = await serve();
  const reader = await daybit.keys.create({ role: 'read' });
  const expiring = await daybit.keys.create({ role: 'admin', expiresAt: '2026-01-02T00:00:00Z' });
  const connection = await rawConnection(server.url);
  async function expectStatuses(line, ...cases) {
    for (const [key, status] of cases) {
      connection.received = '';
      connection.socket.write(head(line, key));
      expect(await until(() => statusesIn(connection.received)[0]), key).toBe(status);
    }
  }

  for (const wrong of ['', ADMIN_KEY.slice(0, -1), `${ADMIN_KEY}s`, `${ADMIN_KEY.slice(0, -1)}z`])
    await expectStatuses('GET /v1/me', [ADMIN_KEY, 200], [wrong, 401]);
  await expectStatuses('GET /v1/keys', [expiring.key, 200], [reader.key, 403], [expiring.key, 200]);
  clock('2026-01-02T00:00:00Z');
  await expectStatuses('GET /v1/me', [expiring.key, 401], [reader.key, 200]);
  await daybit.keys.revoke(reader.id);
  await expectStatuses('GET /v1/me', [reader.key, 401]);
});

test('requests that are sent without waiting get whole answers, in order', async () => {
  const { server, p } = await serve();
  const connection = await rawConnection(server.url);
  const lines = ['POST /v1/programs/p/users/bo/check-ins', `HEAD ${U}`, `GET ${U}?no=1`, `GET ${U}%E7%AD%BE`];
  connection.socket.write(lines.map((line) => head(line)).join(''));
  const json = JSON.stringify(await p.status('mei签'));
  await until(() => connection.received.endsWith(`\r\n\r\n${json}`));
  expect(statusesIn(connection.received)).toEqual([201, 200, 400, 200]);
  const [, , ofHead, , last] = connection.received.split('HTTP/1.1 ');
  expect(ofHead).toMatch(/\r\n\r\n$/);
  expect(last).toContain(
    `content-type: application/json; charset=utf-8\r\ncontent-length: ${Buffer.byteLength(json)}\r\n`,
  );
});

test('a request without a body does not change how the next body is checked', async () => {
  const { call } = await serve();
  for (const status of [201, 200]) expect((await call(`POST ${U}/check-ins`)).status).toBe(status);
  for (const body of ['[]', '""', '0', { no: 1 }])
    expect(await call(`POST ${U}/check-ins`, body)).toMatchObject(failure(400, 'invalid_input', /^body/));
});
