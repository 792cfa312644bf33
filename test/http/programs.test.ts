import { expect, test } from 'vitest';
import { serve } from './client.js';

const rewards = [{ id: 'first', count: 'total', milestones: { 1: { points: 3 } } }];

test('a preview lists what can never pay, and an estimate can be for a new program', async () => {
  const { call, tap } = await serve();
  const preview = await call('POST /v1/program-previews', { rules: { rewards, boosts: [{ id: 'b', times: 1.25 }] } });
  expect(preview.body).toHaveLength(30);
  expect(preview.body[0].neverPays).toMatchObject([
    { kind: 'boost', id: 'b', reason: 'rounds_to_zero', part: 'points' },
  ]);

  await tap('mei', '2025-12-01', '2026-01-01');
  const body = { rules: { rewards }, source: 'p', from: '2026-01-01', to: '2026-01-01' };
  expect((await call('POST /v1/program-estimates', body)).body).toMatchObject({ newProgram: false, totals: [] });
  expect((await call('POST /v1/program-estimates', { ...body, newProgram: true })).body).toMatchObject({
    newProgram: true,
    totals: [{ amount: 3 }],
  });
});

test('at-risk is about weeks with a weekGoal, and about days when asked', async () => {
  const { call, tap, clock } = await serve({ rules: { weekGoal: 1 } });
  await tap('weekly', '2027-03-01');
  await tap('daily', '2027-03-13');
  clock('2027-03-14');
  const listed = async (more) => (await call(`GET /v1/programs/p/at-risk?withinHours=24${more}`)).body.users;
  expect(await listed('')).toMatchObject([{ user: 'weekly' }]);
  expect(await listed('&of=day')).toMatchObject([{ user: 'daily' }]);
  expect((await call('GET /v1/programs/p/at-risk?withinHours=24&of=month')).status).toBe(400);
});

test("a page of balances that names a pool of the program's wallet opens none", async () => {
  const { call, daybit, p } = await serve();
  const pools = { wheel: { prizes: [{ id: 'gem', weight: 1, give: { gems: 1 } }] } };
  await daybit.programs.put('spring', { wallet: 'p', pools });
  const items = ['points', 'wheel'].map((asset) => ({ user: 'mei', asset, amount: 1 }));
  expect(await call('POST /v1/programs/p/imports/balances', { items })).toMatchObject({
    status: 400,
    body: { detail: expect.stringContaining('items[1].asset "wheel" is a pool') },
  });
  expect((await p.status('mei')).balances).toEqual({});
});
