// Which events a subscriber gets, and what saving it again changes.
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { failure, serve } from '../http/client.js';
import { startReceiver } from '../support/receiver.js';
import { rejectsWith, rowsFor, stage } from '../support/scenario.js';
import { onStorages, query, storages } from '../support/storage.js';
import { until } from '../support/until.js';

const url = 'http://127.0.0.1:1/hook';
const secret = `whsec_${'A'.repeat(32)}`;

async function deliverAll(daybit, options) {
  const worker = daybit.startWorker(options);
  await until(async () => (await daybit.health()).webhooks.pending === 0);
  await worker.stop();
}

test('opening balances go only to those who name import, and a freeze that an import returns to all', async () => {
  const { daybit, p, tap } = await stage(storages[0]);
  await tap('frozen', '2026-01-01');
  await p.grant('frozen', { freezes: 1 });
  await tap('frozen', '2026-01-03');
  const [plain, naming] = [[], []];
  await daybit.webhooks.handle('plain', ({ data }) => plain.push(data.user));
  await daybit.webhooks.handle('naming', ({ data }) => naming.push(data.user), { types: ['import'] });
  await p.openBalances('opened', { points: 500 });
  await p.openBalances('noted', { points: 500 }, { note: 'From the shop' });
  const lots = Buffer.from('user,points,expires\nlots,1,2027-01-01\nlots,2,');
  await daybit.transfer.importBalances(Readable.from([lots]), { program: 'p' });
  await p.importDays(rowsFor({ frozen: ['2026-01-02'] }));
  await deliverAll(daybit);
  expect([plain, naming.sort()]).toEqual([['frozen'], ['frozen', 'lots', 'lots', 'noted', 'opened']]);
});

test('what put is not given stays, and null resets the types', async () => {
  const { webhooks } = (await stage(storages[0])).daybit;
  await webhooks.put('shop', { url, types: ['check_in'] });
  expect(await webhooks.put('shop', { url, secret })).toEqual({ name: 'shop', url, types: ['check_in'], secret });
  expect(await webhooks.put('shop', { types: null })).toEqual({ name: 'shop', url, types: null, secret });
  await rejectsWith(webhooks.put('new', { secret }), 'invalid_input', /no endpoint "new" yet. Give its url/);
});

test('the same over HTTP', async () => {
  const { call } = await serve();
  const put = (body) => call('PUT /v1/webhooks/shop', body);
  expect(await put({ secret })).toMatchObject(failure(400, 'invalid_input', /url/));
  await put({ url, types: ['check_in'] });
  expect((await put({ url, secret })).body.types).toEqual(['check_in']);
  expect((await put({ url: null, secret: null, types: null })).body).toEqual({
    name: 'shop',
    url,
    types: null,
    secret,
  });
});

onStorages(['sqlite', 'mysql', 'postgres', 'partitioned+redis', 'citus+redis'], (storage) => {
  test('subscribers hear of an erasure, of merged guests too, and the ids go with the events', async () => {
    const errors = [];
    const { daybit, p, options } = await stage(storage, {}, { onError: (error) => errors.push(error.message) });
    for (const user of ['secret-account', 'secret-guest']) await p.checkIn(user);
    await daybit.users.merge('secret-guest', 'secret-account', { balances: 'add' });
    const [plain, failing, other] = await Promise.all([startReceiver(), startReceiver(), startReceiver()]);
    failing.status = 500;
    await daybit.webhooks.put('plain', { url: plain.url });
    await daybit.webhooks.put('failing', { url: failing.url, types: ['erase'] });
    await daybit.webhooks.put('other', { url: other.url, types: ['check_in'] });
    await daybit.users.erase('secret-account');
    await deliverAll(daybit, { webhookRetryDelaysMs: [] });

    expect(plain.received.map(({ body }) => JSON.parse(body).data.user).sort()).toEqual([
      'secret-account',
      'secret-guest',
    ]);
    const [{ headers, body }] = plain.received;
    expect(JSON.parse(body)).toMatchObject({
      id: headers['webhook-id'],
      type: 'erase',
      timestamp: '2026-01-01T12:00:00.000Z',
    });
    expect([failing.received.length, other.received.length]).toEqual([2, 0]);
    expect(errors).toEqual(Array(2).fill(expect.stringMatching(/^(?!.*secret).*given up.*failing/)));
    expect(await query(options.database, 'SELECT slot FROM daybit_deliveries')).toEqual([]);
  });
});
