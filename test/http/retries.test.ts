import { expect, test } from 'vitest';
import { ADMIN_KEY, serve, U } from './client.js';

test.for([
  ['grants', { amounts: { points: 5 } }, { balances: { points: 25 } }],
  ['spends', { cost: { points: 5 } }, { balances: { points: 15 } }],
  ['progress', { amount: 5 }, { goal: { done: 5 } }],
])('%s need an Idempotency-Key, and count once under it', async ([route, body, once]) => {
  const { server, p, call } = await serve({ rules: { goal: { amount: 20 } } });
  await p.grant('mei', { points: 20 });
  const post = (headers) =>
    fetch(`${server.url}${U}/${route}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
  for (const headers of [{}, { 'idempotency-key': '' }, { 'idempotency-key': '""' }]) {
    expect(await (await post(headers)).json()).toMatchObject({
      status: 400,
      code: 'invalid_input',
      detail: expect.stringContaining('Idempotency-Key'),
    });
  }
  for (const _try of [1, 2]) expect((await post({ 'idempotency-key': 'order-1' })).status).toBe(201);
  expect(await p.status('mei')).toMatchObject(once);

  const { paths } = (await call('GET /openapi.json')).body;
  expect(paths[`/v1/programs/{program}/users/{user}/${route}`].post.parameters).toContainEqual(
    expect.objectContaining({ name: 'Idempotency-Key', required: true }),
  );
});
