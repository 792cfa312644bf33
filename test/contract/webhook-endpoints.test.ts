// What endpoints can do to a worker, and ask of it: hang, leave, call for a pause and change their secret.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { readBacklog } from '../../src/sql/deliveries.js';
import { openDatabase } from '../../src/sql/open.js';
import { startReceiver } from '../support/receiver.js';
import { stage } from '../support/scenario.js';
import { onStorages, open, query, storages } from '../support/storage.js';
import { until } from '../support/until.js';

const HOUR_MS = 3_600_000;

/** An endpoint whose `answer(user)` gives the status and headers, or null to hang until the test ends. */
async function startEndpoint(answer) {
  const endpoint = { hung: 0, url: '' };
  const server = createServer(async (request, response) => {
    const event = await json(request).catch(() => null);
    const head = event && answer(event.data.user);
    if (head) response.writeHead(...head).end();
    else endpoint.hung++;
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(endpoint, { url: `http://127.0.0.1:${server.address().port}` });
}

const checkInMany = (p, users) => Promise.all(Array.from({ length: users }, (_, user) => p.checkIn(user)));

onStorages(['sqlite', 'mysql', 'postgres', 'partitioned+redis', 'citus+redis'], (storage) => {
  test('G7: events flow past more hung sends than a worker makes at once', async () => {
    const { daybit, p } = await stage(storage);
    const endpoint = await startEndpoint((user) => (user % 4 === 0 ? null : [204]));
    await daybit.webhooks.put('shop', { url: endpoint.url });
    await checkInMany(p, 320);
    daybit.startWorker({ webhookTimeoutMs: 100_000 });
    await until(async () => (await daybit.health()).webhooks.pending === 80 && endpoint.hung === 80, 30_000);
    await p.checkIn(321);
    await until(() => daybit.stats().delivered === 241);
    expect(daybit.stats().deliveryFailures).toBe(0);
  });

  test('a 410 disables an endpoint and keeps its events, until put or retry enables it', async () => {
    const { daybit, p, options } = await stage(storage);
    const [receiver, witness] = [await startReceiver(), await startReceiver()];
    await daybit.webhooks.put('shop', { url: receiver.url });
    await daybit.webhooks.put('witness', { url: witness.url });
    const db = await openDatabase(options.database);
    onTestFinished(() => db.close());
    daybit.startWorker({ webhookRetryDelaysMs: [] });
    const shop = async () => (await daybit.webhooks.list())[0];

    for (const enable of [() => daybit.webhooks.put('shop', { url: receiver.url }), () => daybit.webhooks.retry()]) {
      Object.assign(receiver, { status: 410, received: [] });
      await p.grant('u', { points: 1 });
      await until(async () => (await daybit.webhooks.failed()).length === 1);
      expect(Date.parse((await shop()).disabledAt)).toBeGreaterThan(Date.now() - HOUR_MS);
      const { entry } = await p.grant('u', { points: 1 });
      await until(() => witness.received.some(({ headers }) => headers['webhook-id'] === entry.id));
      expect(await readBacklog(db, 'shop')).toMatchObject({
        pending: 2,
        gaveUp: 0,
        failing: 1,
        lastError: 'The endpoint answered 410.',
      });

      receiver.status = 204;
      await enable();
      await until(async () => (await readBacklog(db, 'shop')).pending === 0);
      expect(receiver.received.map(({ status }) => status)).toEqual([410, 204, 204]);
      expect(await shop()).not.toHaveProperty('disabledAt');
      expect(await readBacklog(db, 'shop')).toMatchObject({ failing: 0, lastError: null });
    }
  });

  test('for a day after a secret is changed, events are signed with both', async () => {
    const { daybit, p, options } = await stage(storage);
    const receiver = await startReceiver();
    const { url } = receiver;
    const { secret: old } = await daybit.webhooks.put('shop', { url });
    const { secret } = await daybit.webhooks.put('shop', { url, secret: `whsec_${'A'.repeat(32)}` });
    // A program that puts its endpoint at every start must not cut the day short.
    await daybit.webhooks.put('shop', { url, secret });
    const [{ until_ms }] = await query(
      options.database,
      'SELECT old_secret_until_ms AS until_ms FROM daybit_subscribers',
    );
    expect((until_ms - Date.now()) / HOUR_MS).toBeCloseTo(24, 1);

    const nextVerifier = async (process) => {
      receiver.received = [];
      await p.grant('u', { points: 1 });
      const worker = process.startWorker();
      const { body, headers } = await until(() => receiver.received[0]);
      await worker.stop();
      return (key) => new Webhook(key).verify(body, headers).type;
    };
    expect([old, secret].map(await nextVerifier(daybit))).toEqual(['grant', 'grant']);
    await query(options.database, `UPDATE daybit_subscribers SET old_secret_until_ms = ${Date.now()}`);
    const verify = await nextVerifier(await open(options));
    expect(verify(secret)).toBe('grant');
    expect(() => verify(old)).toThrow(/No matching signature/);
  });
});

test('an endpoint that answers nothing is sent no more than 64 events at once', async () => {
  const { daybit, p } = await stage(storages[0]);
  const endpoint = await startEndpoint(() => null);
  await daybit.webhooks.put('shop', { url: endpoint.url });
  await checkInMany(p, 100);
  daybit.startWorker({ webhookTimeoutMs: 100_000 });
  await until(() => endpoint.hung >= 64);
  // Past the second after which a send counts as slow.
  await sleep(1300);
  expect(endpoint.hung).toBe(64);
});

test('Retry-After lengthens the pause, up to a day', async () => {
  const { daybit, p } = await stage(storages[0]);
  const cases = {
    seconds: ['7200', 2],
    date: [new Date(Date.now() + 5 * HOUR_MS).toUTCString(), 5],
    endless: ['9'.repeat(400), 24],
    shorter: ['1', 1],
    unreadable: ['soon', 1],
  };
  const endpoint = await startEndpoint((user) => [429, { 'retry-after': cases[user][0] }]);
  await daybit.webhooks.put('shop', { url: endpoint.url });
  for (const user of Object.keys(cases)) await p.checkIn(user);
  daybit.startWorker({ webhookRetryDelaysMs: [HOUR_MS] });
  await until(async () => (await daybit.webhooks.failed()).length === 5);
  for (const { event, nextAttemptAt } of await daybit.webhooks.failed()) {
    const ratio = (Date.parse(nextAttemptAt) - Date.now()) / (cases[event.data.user][1] * HOUR_MS);
    expect(ratio, event.data.user).toBeGreaterThan(0.99);
    expect(ratio, event.data.user).toBeLessThan(1.1);
  }
});

test('a worker pauses after a failure, whatever onError gives back', async () => {
  const { options } = await stage(storages[0]);
  const errors = [];
  const daybit = await open({ ...options, onError: (error) => errors.push(error) });
  await daybit.webhooks.handle('listener', () => {});
  await query(options.database, 'DROP TABLE daybit_deliveries');
  daybit.startWorker();
  await until(() => errors.length > 0);
  await sleep(500);
  expect(errors.length).toBeLessThan(20);
});
