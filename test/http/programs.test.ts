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

test('a dry run of a PUT says what can never pay and what would start again, and stores nothing', async () => {
  const task = (id, per) => ({ id, give: { points: 1 }, per });
  const board = (id, per) => ({ id, asset: 'points', per });
  const { call, daybit } = await serve({ rules: { tasks: [task('away', 'day')] } });
  const tasks = [task('kept', 'day')];
  const saved = await daybit.programs.put('p', { tasks, boards: [board('same', 'week'), board('other', 'week')] });
  const rules = {
    tasks: [...tasks, task('away', 'week'), task('added', 'week')],
    items: [{ id: 'mug', cost: {}, stock: { total: 0 } }],
    boards: [board('same', 'week'), board('other', 'month'), board('added', 'week')],
  };
  const tried = await call('PUT /v1/programs/p?dryRun=true', rules);
  expect([tried.status, tried.headers.get('etag')]).toEqual([200, null]);
  expect(tried.body).toMatchObject({
    version: saved.version + 1,
    neverPays: [{ id: 'mug', reason: 'no_stock' }],
    restarts: [
      { kind: 'task', id: 'away' },
      { kind: 'board', id: 'other' },
      { kind: 'board', id: 'added' },
    ],
  });
  expect(await call('PUT /v1/programs/q?dryRun=true', rules)).toMatchObject({ status: 200, body: { restarts: [] } });
  expect((await call('PUT /v1/programs/p?dryRun=true', rules, { headers: { 'if-match': '"1"' } })).status).toBe(412);
  expect((await call('PUT /v1/programs/p?dryRun=yes', rules)).status).toBe(400);
  expect(await daybit.programs.get('p')).toEqual(saved);
  expect((await call('GET /v1/programs/q')).status).toBe(404);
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
