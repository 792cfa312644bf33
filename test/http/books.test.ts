import { expect, test } from 'vitest';
import { failure, serve, U } from './client.js';

const rules = {
  makeUp: { windowDays: 7, cost: { points: 5 } },
  pools: { chest: { prizes: [{ id: 'phone', weight: 1, give: { phones: 1 }, stock: { total: 3 } }] } },
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }],
};

test('a make-up is held to its price, a revoke can be tried, and a grant can have a last day', async () => {
  const { call, p, tap, clock } = await serve({ rules });
  await tap('mei', '2025-12-29');
  clock('2026-01-01');
  const makeUp = (maxCost) => call(`POST ${U}/make-ups`, { day: '2025-12-31', maxCost });
  for (const maxCost of [{ points: 4 }, {}])
    expect(await makeUp(maxCost)).toMatchObject({
      status: 409,
      body: { reason: 'price_changed', cost: { points: 5 } },
    });
  expect((await makeUp({ points: 5 })).status).toBe(201);

  const tried = await call(`DELETE ${U}/check-ins/2025-12-29?dryRun=true`);
  expect(tried.body.status).toMatchObject({ totalDays: 1, balances: { points: 5 } });
  expect(await p.status('mei')).toMatchObject({ totalDays: 2, balances: { points: 15 } });

  const grant = (lastDay) => call(`POST ${U}/grants`, { amounts: { gems: 7 }, lastDay });
  expect((await grant('2026-01-09')).body.status.expiring).toEqual([
    { asset: 'gems', amount: 7, lastDay: '2026-01-09' },
  ]);
  expect(await grant('2025-12-31')).toMatchObject(failure(400, 'invalid_input', /lastDay/));
});

test('the stock, the entries, the rewards report and an estimate', async () => {
  const { call, p, daybit } = await serve({ rules });
  for (const user of ['mei', 'li']) await p.checkIn(user);
  await p.spend('mei', { points: 4 }, { give: { chest: 1 } });
  await daybit.flush();
  const days = 'from=2026-01-01&to=2026-01-01';

  expect((await call('GET /v1/programs/p/stock')).body).toEqual([
    { pool: 'chest', prize: 'phone', won: 1, wonToday: 1, left: 2, leftToday: null, stock: { total: 3 } },
  ]);

  const first = (await call(`GET /v1/programs/p/entries?${days}&limit=2`)).body;
  const second = (await call(`GET /v1/programs/p/entries?${days}&limit=2&cursor=${first.nextCursor}`)).body;
  expect([first, second].map(({ entries }) => entries.map(({ user, entry }) => `${user} ${entry.kind}`))).toEqual([
    ['mei check_in', 'mei spend'],
    ['li check_in'],
  ]);
  expect(second.nextCursor).toBeNull();
  expect(await call(`GET /v1/programs/p/entries?${days}&cursor=x`)).toMatchObject(
    failure(400, 'invalid_input', /cursor/),
  );

  expect((await call(`GET /v1/reports/rewards?program=p&${days}&by=month`)).body).toMatchObject([
    { period: '2026-01', asset: 'phones', issued: 1 },
    { period: '2026-01', asset: 'points', issued: 20, spent: 4, outstanding: 16, byRule: { daily: 20 } },
  ]);

  const ranged = { box: { prizes: [{ id: 'few', weight: 1, give: { gems: [1, 2] } }] } };
  const unsaved = { pools: ranged, rewards: [{ id: 'new', count: 'total', every: 1, give: { box: 1 } }] };
  const body = { rules: unsaved, source: 'p', from: '2026-01-01', to: '2026-01-01', sample: 1 };
  expect((await call('POST /v1/program-estimates', body)).body).toEqual({
    users: 2,
    checkIns: 2,
    totals: [{ rule: 'new', asset: 'gems', amount: 3 }],
    newProgram: false,
    sample: 1,
  });
});

test("a limited key lists a wallet's entries only if it reaches all its programs", async () => {
  const { server, p, daybit } = await serve({ rules });
  await daybit.programs.put('secret', { wallet: 'p' });
  await p.checkIn('mei');
  await daybit.program('secret').grant('kai', { points: 1 });
  const list = async (programs, path) => {
    const { key } = await daybit.keys.create({ role: 'read', programs });
    const reply = await fetch(`${server.url}/v1/programs/${path}from=2026-01-01&to=2026-01-01`, {
      headers: { authorization: `Bearer ${key}` },
    });
    const { entries, detail } = await reply.json();
    return [reply.status, entries?.map(({ user }) => user).join() ?? detail];
  };
  expect(await list(['p'], 'p/entries?')).toEqual([403, expect.stringMatching(/share this wallet. Add own=true/)]);
  expect(await list(['p'], 'p/entries?own=true&')).toEqual([200, 'mei']);
  expect(await list(['secret'], 'secret/entries?')).toEqual([200, 'kai']);
  expect(await list(['p', 'secret'], 'p/entries?')).toEqual([200, 'mei,kai']);
});
