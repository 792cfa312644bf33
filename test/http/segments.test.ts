import { expect, test } from 'vitest';
import { query } from '../support/storage.js';
import { failure, serve } from './client.js';

const segment = { streak: 'p' };
const range = { source: 'p', from: '2026-01-01', to: '2026-01-01' };

test('past its limit, a segment by streak or balance is refused with the way round it', async () => {
  const { call, daybit, p, options } = await serve();
  await p.checkIn('mei');
  const setUsers = (users) =>
    query(options.database, `UPDATE daybit_counters SET value = ${users} WHERE name = 'slots'`);
  const refusal = failure(400, 'invalid_input', /at most 5000000 accounts.*daybit tags add/);

  await setUsers(5_000_000);
  const unset = { ...segment, atLeast: null, atMost: null, asset: null };
  expect((await call('POST /v1/segments/count', { segment: unset })).body).toEqual({ count: 1 });
  expect(await call('POST /v1/segments/count', { segment: { or: [segment, { streak: 'daily' }] } })).toMatchObject(
    refusal,
  );

  await setUsers(5_000_001);
  for (const [line, body] of [
    ['POST /v1/segments/count', { segment }],
    ['POST /v1/segments/users', { segment: { not: segment } }],
    ['POST /v1/reports/active', { ...range, within: segment }],
    [`GET /v1/reports/active?${new URLSearchParams({ ...range, within: JSON.stringify(segment) })}`],
  ])
    expect(await call(line, body), line).toMatchObject(refusal);
  expect((await call('POST /v1/segments/has', { segment, user: 'mei' })).body).toEqual({ has: true });
  expect(await daybit.analytics.count(segment)).toBe(1);
});

test('a limited key reads the streaks and balances of its own programs only', async () => {
  const { call, daybit, p } = await serve();
  await p.checkIn('mei');
  const { key } = await daybit.keys.create({ role: 'read', programs: ['p'] });
  const count = (asked) => call('POST /v1/segments/count', { segment: asked }, { key });
  expect((await count({ and: [segment, { balance: 'p', asset: 'points' }] })).body).toEqual({ count: 1 });
  for (const other of [{ streak: 'daily' }, { balance: 'daily', asset: 'points' }, { not: segment }])
    expect(await count(other)).toMatchObject(failure(403, 'forbidden', /limited to some programs/));
});

test('only a key that reaches a whole wallet lists who holds its balances', async () => {
  const { call, daybit } = await serve();
  await daybit.programs.put('spring', { wallet: 'p' });
  await daybit.program('spring').grant('kai', { points: 5 });
  const list = async (programs) => {
    const { key } = await daybit.keys.create({ role: 'read', programs });
    return call('POST /v1/segments/users', { segment: { balance: programs[0], asset: 'points' } }, { key });
  };
  for (const programs of [['p'], ['spring']])
    expect(await list(programs)).toMatchObject(failure(403, 'forbidden', /limited to some programs/));
  expect((await list(['p', 'spring'])).body.users).toEqual(['kai']);
});
