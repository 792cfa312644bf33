import { expect, test } from 'vitest';
import { serve, U } from './client.js';

test('a board of amounts is asked for by its id, and with a week', async () => {
  const { call, daybit, p } = await serve();
  await daybit.programs.put('p', { boards: [{ id: '积分', asset: 'points', per: 'week' }] });
  await p.grant('mei', { points: 7 });
  await daybit.flush();
  const id = encodeURIComponent('积分');
  const board = `/v1/programs/p/leaderboards/${id}`;
  const page = { total: 1, entries: [{ rank: 1, user: 'mei', score: 7 }] };
  expect((await call(`GET ${board}?week=2026-01-04`)).body).toEqual(page);
  expect((await call(`POST ${board}`, { among: ['mei'], week: '2025-12-29' })).body).toEqual(page);
  expect((await call(`GET ${U}/ranks/${id}`)).body).toEqual({ rank: 1, score: 7, total: 1, ahead: 0 });
  expect((await call(`GET ${U}/ranks/${id}?week=2025-12-28`)).body).toBeNull();
  expect(await call(`GET ${board}?week=2025-12-21`)).toMatchObject({
    status: 400,
    body: { code: 'invalid_input', detail: expect.stringMatching(/^(query\.)?week is no longer kept/) },
  });
});
