import { expect, test } from 'vitest';
import { limits } from '../../src/plumbing/limits.js';
import { failure, RULES, serve } from './client.js';

test('a page of days is stored whole or not at all, pays nothing, and can be sent again', async () => {
  const { call, p, daybit } = await serve();
  const send = (...items) => call('POST /v1/programs/p/imports/days', { items });
  const days = [
    { user: 7, day: '2025-12-30', mark: null },
    { user: '7', day: '2025-12-31', mark: 'made_up' },
  ];
  for (const bad of [{ day: '2025-02-30' }, { day: '2027-01-01' }, { user: '' }, { status: 'absent' }])
    expect(await send(...days, { ...days[0], ...bad })).toMatchObject(
      failure(400, 'invalid_input', /^body\.items\[2\]/),
    );
  expect(await send(...new Array(limits.importPageDays + 1).fill(days[0]))).toMatchObject(
    failure(400, 'invalid_input', /in parts/),
  );
  expect((await send(...days)).body).toEqual({ rows: 2, added: 2 });
  expect((await send(...days)).body).toEqual({ rows: 2, added: 0 });
  const { streak, balances } = await p.status('7');
  expect({ streak, balances }).toEqual({ streak: 2, balances: {} });
  expect(await call('POST /v1/programs/q/imports/days', { items: days })).toMatchObject(failure(404, 'not_found'));

  const items = [{ user: 'li', day: '2025-12-30' }];
  expect((await call('POST /v1/events/login/imports/days', { items })).body).toEqual({ rows: 1, added: 1 });
  expect(await daybit.analytics.count({ active: 'login', on: '2025-12-30' })).toBe(1);
  expect((await call('POST /v1/events/p/imports/days', { items })).status).toBe(400);
});

test('a page of balances is checked whole, and each is opened once', async () => {
  const pools = { chest: { prizes: [{ id: 'gem', weight: 1, give: { gems: 1 } }] } };
  const { call, p } = await serve({ rules: { ...RULES, pools } });
  const send = (...items) => call('POST /v1/programs/p/imports/balances', { items });
  const good = [
    { user: 'mei', amount: 120 },
    { user: 'mei', asset: 'gems', amount: 3 },
    { user: 'li', amount: 0 },
  ];
  for (const bad of [{ amount: -1 }, { user: 'mei' }, { asset: 'chest' }, { asset: '__proto__' }])
    expect(await send(...good, { user: 'bo', amount: 1, ...bad })).toMatchObject(
      failure(400, 'invalid_input', /^body\.items\[3\]/),
    );
  expect((await send(...good)).body).toEqual({ rows: 3, added: 2, refused: [] });
  expect((await send({ user: 'mei', amount: 999 })).body).toEqual({ rows: 1, added: 0, refused: [] });
  expect((await p.status('mei')).balances).toEqual({ points: 120, gems: 3 });
  await call('POST /v1/programs/p/imports/balances', { items: [{ user: 'bo', amount: 1 }], actor: 'Ana' });
  expect((await p.ledger('bo')).entries).toMatchObject([{ kind: 'import', actor: 'DAYBIT_API_KEY: Ana' }]);
});
