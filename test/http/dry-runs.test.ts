import { expect, test } from 'vitest';
import { onStorages } from '../support/storage.js';
import { failure, serve, U } from './client.js';

test('a read key may try a write, without an Idempotency-Key, but not make it', async () => {
  const { daybit, p, call, server } = await serve();
  const { key } = await daybit.keys.create({ role: 'read' });
  const tried = await fetch(`${server.url}${U}/grants`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ amounts: { points: 5 }, dryRun: true }),
  });
  expect([tried.status, await tried.json()]).toMatchObject([201, { entry: null, status: { balances: { points: 5 } } }]);
  for (const dryRun of [false, null, undefined])
    expect(await call(`POST ${U}/grants`, { amounts: { points: 5 }, dryRun }, { key })).toMatchObject(
      failure(403, 'forbidden'),
    );
  expect(await call(`DELETE ${U}/excuses?dryRun=false`, undefined, { key })).toMatchObject(failure(403, 'forbidden'));
  expect((await p.status('mei')).balances).toEqual({});
});

test('a token tries only what it may do', async () => {
  const { call, token } = await serve();
  const [reader, user] = [await token(['read']), await token(['check_in'])];
  expect((await call(`POST ${U}/check-ins`, { dryRun: true }, { key: reader })).status).toBe(403);
  expect((await call(`POST ${U}/check-ins`, { dryRun: true }, { key: user })).status).toBe(201);
  expect((await call(`POST ${U}/grants`, { amounts: { points: 5 }, dryRun: true }, { key: user })).status).toBe(403);
});

onStorages(['sqlite+redis'], (storage) => {
  test('a dry run is never queued', async () => {
    const { daybit, call } = await serve({ storage });
    const headers = { prefer: 'respond-async' };
    expect((await call(`POST ${U}/check-ins`, { dryRun: true }, { headers })).status).toBe(201);
    const batch = await call('POST /v1/programs/p/check-ins', { items: [{ user: 'mei', dryRun: true }] }, { headers });
    expect(batch.body.results).toMatchObject([{ status: 201, result: { entry: null } }]);
    expect(await daybit.health()).toMatchObject({ users: 0, queue: { waiting: 0 } });
  });
});
