// Tasks, items, reversals and make-ups of several days over HTTP. permissions.test.ts has who may call each route.
import { expect, test } from 'vitest';
import { ADMIN_KEY, failure, RULES, routes, serve, U } from './client.js';

const rules = {
  ...RULES,
  makeUp: { windowDays: 7, cost: { points: 5 } },
  tasks: [{ id: 'order', give: { points: 1 }, per: 'month', limit: 2000 }],
  items: [
    { id: 'mug', cost: { points: 100 }, stock: { total: 5, perUser: 2 } },
    { id: 'sled', cost: { points: 900 }, from: '2026-12-01' },
  ],
};
const days = ['2025-12-30', '2025-12-31'];
const maxCost = { points: 100 };
const keyed = (key) => ({ headers: { 'idempotency-key': key } });

/** Mei has missed two days, and holds 500 points: 10 of a check-in, 90 by the key `gift`, and 400 by `order-1`. */
async function serveShop() {
  const served = await serve({ rules });
  await served.tap('mei', '2025-12-29');
  served.clock('2026-01-01');
  await served.p.grant('mei', { points: 90 }, { idempotencyKey: 'gift' });
  await served.p.completeTask('mei', 'order', { times: 400, idempotencyKey: 'order-1' });
  return { ...served, points: async () => (await served.p.status('mei')).balances.points };
}

test.for([
  ['tasks/order', { times: 7 }, { times: 8 }, 507],
  ['purchases', { item: 'mug' }, { item: 'mug', quantity: 2 }, 400],
  ['reversals', { key: 'order-1', times: 30 }, { key: 'order-1', times: 31 }, 470],
  ['make-up-days', { days }, { days: days.slice(1) }, 510],
])('%s needs a key except in a dry run, and counts once for good', async ([path, body, otherBody, balance]) => {
  const { call, server, points, clock } = await serveShop();
  const withoutKey = async (more) => {
    const response = await fetch(`${server.url}${U}/${path}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json' },
      body: JSON.stringify({ ...body, ...more }),
    });
    return { status: response.status, body: await response.json() };
  };
  expect(await withoutKey()).toMatchObject(failure(400, 'invalid_input', /Idempotency-Key header is missing/));
  expect(await withoutKey({ dryRun: true })).toMatchObject({
    status: 201,
    body: { entry: null, status: { balances: { points: balance } } },
  });
  expect(await points()).toBe(500);

  const send = (sent) => call(`POST ${U}/${path}`, sent, keyed('once'));
  const first = await send(body);
  expect(first).toMatchObject({ status: 201, body: { replayed: false, entry: { key: 'once' } } });
  clock('2027-06-01');
  const { status: _, ...answer } = first.body;
  expect(await send(body)).toMatchObject({ status: 201, body: { ...answer, replayed: true } });
  expect(await send(otherBody)).toMatchObject(failure(422, 'idempotency_conflict'));
  expect(await points()).toBe(balance);
});

test('a refusal is 409, and what is done already 200', async () => {
  const { call } = await serveShop();
  const answerTo = async (path, body) => {
    const { status, body: result } = await call(`POST ${U}/${path}`, body);
    return `${status} ${result.reason ?? result.outcome}`;
  };
  expect(await answerTo('purchases', { item: 'sled' })).toBe('409 not_running');
  expect(await answerTo('purchases', { item: 'mug', quantity: 3 })).toBe('409 limit_reached');
  expect(await answerTo('reversals', { entry: 'no such id' })).toBe('409 no_such_entry');
  expect(await answerTo('reversals', { key: 'gift', amounts: { points: 91 } })).toBe('409 exceeds_entry');
  for (const expected of ['201 recorded', '200 duplicate']) {
    expect(await answerTo('reversals', { key: 'gift' })).toBe(expected);
    expect(await answerTo('make-up-days', { days })).toBe(expected);
  }
});

test('no token completes a task or reverses, not even in a dry run', async () => {
  const { call, token, points } = await serveShop();
  const key = await token(['read', 'check_in', 'progress', 'make_up', 'buy']);
  for (const dryRun of [false, true]) {
    expect(await call(`POST ${U}/tasks/order`, { dryRun }, { key })).toMatchObject(failure(403, 'forbidden'));
    expect(await call(`POST ${U}/reversals`, { key: 'gift', dryRun }, { key })).toMatchObject(
      failure(403, 'forbidden'),
    );
  }
  expect(await points()).toBe(500);
});

test('a token buys only for its user, and for no more than the price that it sends', async () => {
  const { call, token, p, points } = await serveShop();
  await p.grant('bo', { points: 100 });
  const key = await token(['buy']);
  const buy = (more, path = U) => call(`POST ${path}/purchases`, { item: 'mug', ...more }, { key });
  expect(await buy({ maxCost }, '/v1/programs/p/users/bo')).toMatchObject(failure(403, 'forbidden'));
  for (const absent of [undefined, null])
    expect(await buy({ maxCost: absent })).toMatchObject({
      status: 400,
      body: { issues: [{ code: 'missing', path: ['body', 'maxCost'] }] },
    });
  for (const more of [{ maxCost: {} }, { maxCost, quantity: 2 }])
    expect(await buy(more)).toMatchObject({ status: 409, body: { reason: 'price_changed' } });
  for (const more of [{ actor: 'admin' }, { privateNote: 'paid' }])
    expect(await buy({ maxCost, ...more })).toMatchObject(failure(403, 'forbidden', /cannot give/));
  const { cost } = (await buy({ quantity: 2, dryRun: true })).body;
  expect([cost, await points()]).toEqual([{ points: 200 }, 500]);
  expect((await buy({ quantity: 2, maxCost: cost })).status).toBe(201);
  expect(await points()).toBe(300);
});

test("a token sees no key, actor or private note, and cannot get the answer to its server's key", async () => {
  const { call, token, p } = await serveShop();
  const remarks = { idempotencyKey: 'cart', actor: 'desk', privateNote: 'VIP', maxCost };
  const byServer = await p.buy('mei', 'mug', remarks);
  const asUser = { key: await token(['read', 'buy', 'make_up']), ...keyed('cart') };
  const buy = async () => (await call(`POST ${U}/purchases`, { item: 'mug', maxCost }, asUser)).body;
  const makeUp = async () => (await call(`POST ${U}/make-up-days`, { days }, { ...asUser, ...keyed('gap') })).body;
  const answers = [await buy(), await buy(), await makeUp(), await makeUp()];
  expect(answers.map(({ replayed }) => replayed)).toEqual([false, true, false, true]);
  expect(answers[0].entry.id).not.toBe(byServer.entry.id);
  expect(answers[3].entries.map(({ day }) => day)).toEqual(days);

  await p.reverse('mei', { key: 'cart' }, { idempotencyKey: 'refund', actor: 'desk', privateNote: 'Broken' });
  const ledger = (await call(`GET ${U}/ledger`, undefined, asUser)).body;
  expect(ledger.entries[0]).toMatchObject({ kind: 'reversal', reverses: byServer.entry.id, item: 'mug', quantity: 1 });
  expect(JSON.stringify([answers, ledger])).not.toMatch(/"(key|actor|privateNote)"/);
});

test('a token has only the abilities that were asked for', async () => {
  const { call } = await serveShop();
  const issue = (can) => call('POST /v1/tokens', { user: 'mei', programs: ['p'], can });
  expect(await issue(undefined)).toMatchObject(failure(400, 'invalid_input', /^body.can is missing/));
  const key = (await issue(['read', 'check_in', 'make_up'])).body.token;
  expect((await call('GET /v1/me', undefined, { key })).body.can).not.toContain('buy');
  expect(await call(`POST ${U}/purchases`, { item: 'mug', maxCost }, { key })).toMatchObject(
    failure(403, 'forbidden', /buy/),
  );
});

test('`read` shows every task and item of the rules, and `buy` only what is on sale', async () => {
  const { call, token } = await serveShop();
  const [reader, buyer] = [{ key: await token(['read']) }, { key: await token(['buy']) }];
  expect((await call('GET /v1/programs/p', undefined, reader)).body.rules).toEqual(rules);
  expect((await call('GET /v1/programs/p', undefined, buyer)).status).toBe(403);
  for (const path of ['items', 'items?consistent=true'])
    expect((await call(`GET ${U}/${path}`, undefined, buyer)).body).toEqual([
      { id: 'mug', cost: { points: 100 }, give: {}, left: 2, refusal: null },
    ]);
});

test('an unknown task or item is 404, and only a key is told which exist', async () => {
  const { call, token } = await serveShop();
  for (const dryRun of [false, true]) {
    expect(await call(`POST ${U}/tasks/ordre`, { dryRun })).toMatchObject(
      failure(404, 'not_found', /^There is no task "ordre". Use one of: order.$/),
    );
    const buy = (key) => call(`POST ${U}/purchases`, { item: 'cup', maxCost, dryRun }, { key });
    expect(await buy(ADMIN_KEY)).toMatchObject(failure(404, 'not_found', /Use one of: mug, sled.$/));
    expect(await buy(await token(['buy']))).toMatchObject(failure(404, 'not_found', /^There is no item "cup". Check/));
  }
});

test('an error names its field as the request had it', async () => {
  const { call, points } = await serveShop();
  const cases = [
    ['tasks/order', { times: 0 }, 'body.times'],
    ['tasks/order', { times: '3' }, 'body.times'],
    ['purchases', {}, 'body.item'],
    ['purchases', { item: 'mug', quantity: 10_001 }, 'body.quantity'],
    ['purchases', { item: 'mug', maxCost: { points: -1 } }, 'body.maxCost.points'],
    ['reversals', { entry: 7 }, 'body.entry'],
    ['reversals', { key: 'gift', times: 1 }, 'body.times'],
    ['reversals', { key: 'gift', amounts: {} }, 'body.amounts'],
    ['reversals', { key: 'order-1', amounts: { points: 1 } }, 'body.amounts'],
    ['make-up-days', { days: [] }, 'body.days'],
    ['make-up-days', { days: [days[0], '2025-02-30'] }, 'body.days[1]'],
    ['grants', { amounts: { points: 1 }, lastDay: '2001-01-01' }, 'body.lastDay'],
  ];
  for (const [path, body, field] of cases) {
    const { status, body: problem } = await call(`POST ${U}/${path}`, body, keyed('its-own'));
    const named = [status, problem.detail.split(' ')[0], problem.issues[0].path.map(String)];
    expect(named, JSON.stringify(body)).toEqual([400, field, field.match(/\w+/g)]);
  }
  const underOneKey = await call(`POST ${U}/reversals`, { key: 'gift' }, keyed('gift'));
  expect(underOneKey.body).toMatchObject({
    code: 'idempotency_conflict',
    detail: expect.stringContaining('refund:gift'),
  });
  expect((await call(`POST ${U}/tasks/a%20b`)).body.issues[0].path).toEqual(['path', 'task']);
  for (const body of [{}, { entry: 'a', key: 'gift' }])
    expect(await call(`POST ${U}/reversals`, body)).toMatchObject(
      failure(400, 'invalid_input', /one of entry and key/),
    );
  expect(await points()).toBe(500);
});

test('too many draws are blamed on the field that asks for them', async () => {
  const give = { chest: 1 };
  const pools = { chest: { prizes: [{ id: 'gem', weight: 1, give: { gems: 1 } }] } };
  const { call } = await serve({
    rules: { pools, tasks: [{ id: 'play', give }], items: [{ id: 'box', cost: {}, give }] },
  });
  const cases = [
    ['tasks/play', { times: 101 }, 'times'],
    ['purchases', { item: 'box', quantity: 101 }, 'quantity'],
    ['grants', { amounts: { chest: 101 } }, 'amounts'],
    ['spends', { cost: { gems: 1 }, give: { chest: 101 } }, 'give'],
  ];
  for (const [path, body, field] of cases)
    expect((await call(`POST ${U}/${path}`, body)).body.issues).toMatchObject([
      { code: 'too_many_draws', path: ['body', field] },
    ]);
});

test('null stands for an option that is absent', async () => {
  const { call } = await serveShop();
  const entryOf = async (path, body) => (await call(`POST ${U}/${path}`, body)).body.entry;
  expect(await entryOf('tasks/order', { times: null })).toMatchObject({ times: 1 });
  const bought = await entryOf('purchases', { item: 'mug', quantity: null, maxCost: null });
  expect(bought).toMatchObject({ quantity: 1 });
  const whole = { entry: bought.id, key: null, amounts: null, times: null };
  expect(await entryOf('reversals', whole)).toMatchObject({ reverses: bought.id, item: 'mug' });
  expect(await entryOf('make-up-days', { days, maxCost: null })).toMatchObject({ day: days[1] });
});

test('the examples in OpenAPI are recorded', async () => {
  const { call, tap, clock } = await serve({ rules });
  await tap('mei', '2026-03-02');
  clock('2026-03-05');
  const { paths } = (await call('GET /openapi.json')).body;
  for (const id of ['completeTask', 'buy', 'reverse', 'makeUpDays']) {
    const { path } = routes.find((route) => route.id === id);
    const { parameters, requestBody } = paths[path].post;
    const exampleOf = (_, name) => parameters.find((parameter) => parameter.name === name).schema.example;
    const line = `POST ${path.replace('{program}', 'p').replace(/\{(\w+)\}/g, exampleOf)}`;
    const { example } = requestBody.content['application/json'];
    expect((await call(line, example, keyed(id === 'completeTask' ? 'order-1042' : id))).status, id).toBe(201);
  }
});
