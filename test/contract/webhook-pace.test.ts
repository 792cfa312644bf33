// An endpoint that is overloaded is sent less.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { startReceiver } from '../support/receiver.js';
import { crowd, stage } from '../support/scenario.js';
import { onStorages, open, storages } from '../support/storage.js';
import { until } from '../support/until.js';

const NO_SECOND_ATTEMPT = { webhookRetryDelaysMs: [3_600_000] };

/** `answer(n)` gives the status and headers for the nth request, from 0. `log` has each arrival and each answer. */
async function startEndpoint(answer) {
  const endpoint = { arrivals: [], log: [] };
  const server = createServer((request, response) => {
    const head = answer(endpoint.arrivals.push(Date.now()) - 1);
    endpoint.log.push('arrived');
    request.resume();
    // Slow enough for sends that start together to overlap.
    setTimeout(() => {
      endpoint.log.push('answered');
      response.writeHead(...head).end();
    }, 20);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(endpoint, { url: `http://127.0.0.1:${server.address().port}` });
}

test('after 429, 502 or 504 an endpoint has a pause, then one event, then the rest', async () => {
  const { daybit, p } = await stage(storages[0]);
  const endpoints = await Promise.all([429, 502, 504].map((status) => startEndpoint((n) => [n === 0 ? status : 204])));
  for (const [index, { url }] of endpoints.entries()) await daybit.webhooks.put(`shop${index}`, { url });
  await p.checkIn('first');
  daybit.startWorker(NO_SECOND_ATTEMPT);
  await until(() => daybit.stats().deliveryFailures === 3);
  await Promise.all(crowd(20).map((user) => p.checkIn(user)));
  await until(() => daybit.stats().delivered === 60);
  for (const { arrivals, log } of endpoints) {
    expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(1000);
    expect(log.slice(2, 4)).toEqual(['arrived', 'answered']);
    expect(log.join()).toContain('arrived,arrived');
  }
});

test('the pause doubles while the overload lasts, up to a minute, and starts over once an event is accepted', async () => {
  const { Throttle } = await import('../../src/webhooks/throttle.js');
  const throttle = new Throttle();
  const later = () => performance.now() + 1;
  const pauseAfter = (startedAtMs) => Math.round((throttle.noteOverload(startedAtMs, 0) - Date.now()) / 1000);
  const together = performance.now();
  expect([together, together].map(pauseAfter)).toEqual([1, 1]);
  expect(Array.from({ length: 7 }, () => pauseAfter(later()))).toEqual([2, 4, 8, 16, 32, 60, 60]);
  throttle.noteAccepted(later());
  expect(pauseAfter(later())).toBe(1);
});

onStorages(['sqlite', 'mysql', 'postgres', 'partitioned+redis', 'citus+redis'], (storage) => {
  test('Retry-After holds back every event and every worker, until retry', async () => {
    const { daybit, p, options } = await stage(storage);
    const endpoint = await startEndpoint((n) => (n === 0 ? [503, { 'retry-after': '3600' }] : [204]));
    const witness = await startReceiver();
    await daybit.webhooks.put('shop', { url: endpoint.url });
    await daybit.webhooks.put('witness', { url: witness.url });
    await p.checkIn('first');
    const worker = daybit.startWorker();
    await until(() => daybit.stats().deliveryFailures === 1);
    await worker.stop();

    await p.checkIn('second');
    const other = await open(options);
    const otherWorker = other.startWorker();
    await until(() => witness.received.length === 2);
    await otherWorker.stop();
    expect(endpoint.arrivals).toHaveLength(1);

    await daybit.webhooks.retry();
    other.startWorker();
    await until(() => endpoint.arrivals.length === 3);
  });
});

test('a redirect is a failure, and is not followed', async () => {
  const { daybit, p } = await stage(storages[0]);
  const elsewhere = await startReceiver();
  const endpoint = await startEndpoint(() => [307, { location: elsewhere.url }]);
  await daybit.webhooks.put('shop', { url: endpoint.url.replace('127.0.0.1', 'localhost') });
  await p.checkIn('u');
  daybit.startWorker(NO_SECOND_ATTEMPT);
  const failure = await until(async () => (await daybit.webhooks.failed())[0]);
  expect([failure.error, elsewhere.received]).toEqual(['The endpoint answered 307.', []]);
});
