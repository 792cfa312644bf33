import { expect, test } from 'vitest';
import { startReceiver } from '../support/receiver.js';
import { rowsFor } from '../support/scenario.js';
import { onStorages } from '../support/storage.js';
import { until } from '../support/until.js';
import { failure, RULES, serve, U } from './client.js';

onStorages(['sqlite', 'mysql+redis'], (storage) => {
  test('a write answers 201, 200 or 409 with its result', async () => {
    const { call, p } = await serve({ storage });
    const first = await call(`POST ${U}/check-ins`);
    expect(first).toMatchObject({
      status: 201,
      body: { day: '2026-01-01', rewards: [{ asset: 'points', amount: 10 }] },
    });
    expect(first.body.status).toEqual(await p.status('mei'));
    expect(await call(`POST ${U}/check-ins`)).toMatchObject({
      status: 200,
      body: { outcome: 'duplicate', entry: null },
    });
    expect(await call(`POST ${U}/spends`, { cost: { points: 11 } })).toMatchObject({
      status: 409,
      body: { outcome: 'refused', reason: 'insufficient_balance', status: { balances: { points: 10 } } },
    });
  });

  test('each write passes on its fields, its note and its idempotency key', async () => {
    const { call } = await serve({ storage });
    const writes = [
      [`POST ${U}/check-ins`, { at: '2025-12-31T07:00:00+08:00' }, { kind: 'check_in', day: '2025-12-30' }],
      [`POST ${U}/make-ups`, { day: '2025-12-31' }, { kind: 'make_up', day: '2025-12-31' }],
      [`POST ${U}/excuses`, { from: '2026-01-02', to: '2026-01-03' }, { kind: 'excuse' }],
      [`POST ${U}/grants`, { amounts: { gems: 7 } }, { changes: [{ asset: 'gems', amount: 7 }] }],
      [`POST ${U}/spends`, { cost: { gems: 2 }, give: { freezes: 1 } }, { kind: 'spend' }],
      [`PUT ${U}/time-zone`, { timeZone: 'Asia/Shanghai' }, { kind: 'time_zone' }],
      [`DELETE ${U}/check-ins/2025-12-31?note=why`, undefined, { kind: 'revoke', day: '2025-12-31' }],
    ];
    for (const [line, fields, entry] of writes) {
      const send = () => call(line, fields && { ...fields, note: 'why' }, { headers: { 'idempotency-key': line } });
      const first = await send();
      expect(first, line).toMatchObject({ status: 201, body: { replayed: false, entry: { ...entry, note: 'why' } } });
      expect(await send(), line).toMatchObject({ status: 201, body: { replayed: true, entry: first.body.entry } });
    }
    expect((await call(`GET ${U}?consistent=true`)).body).toMatchObject({
      timeZone: 'Asia/Shanghai',
      balances: { points: 10, gems: 5, freezes: 1 },
    });
    expect(
      await call(`POST ${U}/grants`, { amounts: { gems: 8 } }, { headers: { 'idempotency-key': `POST ${U}/grants` } }),
    ).toMatchObject(failure(422, 'idempotency_conflict'));
  });

  test('any user id travels in the path', async () => {
    const { call, p, token } = await serve({ storage });
    for (const user of [
      'a/b/../c',
      'a b ',
      '100%',
      '%2F',
      '张三',
      'a?b#c;d+e',
      `${'签'.repeat(42)}ab`,
      '1234567890123456789',
    ]) {
      const line = `POST /v1/programs/p/users/${encodeURIComponent(user)}/check-ins`;
      const answer = await call(line, undefined, { key: await token(['check_in'], { user }) });
      expect(answer).toMatchObject({ status: 201, body: { status: { user } } });
      expect((await p.status(user)).totalDays).toBe(1);
    }
  });

  test('a bad item fails alone', async () => {
    const { call, daybit } = await serve({ storage });
    const items =
      '[{"user":"a"},{"user":1234567890123456789},{"user":"a"},{"user":7,"at":"2020-01-01T00:00:00Z"},null,{"user":8,"ta":1},{"user":9}]';
    const { status, body } = await call('POST /v1/programs/p/check-ins', `{"items":${items}}`);
    expect([status, ...body.results.map(({ status }) => status)]).toEqual([200, 201, 400, 200, 409, 400, 400, 201]);
    expect(body.results[1].problem.detail).toMatch(/^body.items\[1\].user .* Send the id as a string/);
    await daybit.flush();
    expect(
      (await call('POST /v1/segments/users', { segment: { active: 'p', on: '2026-01' } })).body.users.sort(),
    ).toEqual(['9', 'a']);

    const events = await call('POST /v1/events/login', {
      items: [{ user: 'a' }, { user: '' }, { user: 'b', at: '2030-01-01T00:00:00Z' }],
    });
    expect(events.body.results).toMatchObject([
      { status: 201, result: { first: true } },
      { status: 400 },
      { problem: { detail: expect.stringMatching(/^at is in the future/) } },
    ]);
    expect(await call('POST /v1/events/login/users/a')).toMatchObject({ status: 200, body: { first: false } });
  });

  test('a full batch can be sent again under one idempotency key', async () => {
    const { call } = await serve({ storage });
    const items = Array.from({ length: 1000 }, (_, user) => ({ user }));
    for (const replayed of [false, true]) {
      const { body } = await call('POST /v1/programs/p/check-ins', { items }, { headers: { 'idempotency-key': 'k' } });
      expect(body.results.map(({ status, result }) => [status, result.replayed, result.status.user])).toEqual(
        items.map(({ user }) => [201, replayed, String(user)]),
      );
    }
    const { body } = await call('POST /v1/events/login', { items });
    expect(body.results.filter(({ status }) => status === 201)).toHaveLength(1000);
  });

  test('Prefer: respond-async queues where there is a queue', async () => {
    const { call, daybit, p } = await serve({ storage });
    const prefer = { headers: { prefer: 'wait=5, respond-async' } };
    const one = await call(`POST ${U}/check-ins`, undefined, prefer);
    const many = await call('POST /v1/programs/p/check-ins', { items: [{ user: 'bo' }] }, prefer);
    expect([one.status, one.headers.get('preference-applied'), many.body.results[0].status]).toEqual(
      storage.cache ? [202, 'respond-async', 202] : [201, null, 201],
    );
    expect((await p.status('mei')).checkedInToday).toBe(!storage.cache);
    daybit.startWorker();
    await until(async () => (await p.status('mei')).checkedInToday && (await p.status('bo')).checkedInToday);
  });
});

onStorages(['sqlite+redis'], (storage) => {
  test('what the queue set aside can be listed, retried and discarded', async () => {
    const { call, daybit, p } = await serve({ storage, rules: { ends: '2025-12-01' } });
    await call(
      'POST /v1/programs/p/check-ins',
      { items: [{ user: 'a' }, { user: 'b' }] },
      { headers: { prefer: 'respond-async' } },
    );
    daybit.startWorker();
    await until(async () => (await daybit.queue.setAside()).length === 2);
    const { body } = await call('GET /v1/queue/set-aside?limit=1');
    expect(body).toMatchObject([{ reason: 'not_running' }]);
    expect((await call('POST /v1/queue/discard', { id: body[0].id })).body).toEqual({ discarded: 1 });
    await call('PUT /v1/programs/p', {});
    expect((await call('POST /v1/queue/retry')).body).toEqual({ retried: 1 });
    await until(async () => (await p.status(body[0].user === 'a' ? 'b' : 'a')).checkedInToday);
  });

  test('consistent=true asks SQL', async () => {
    const { call, daybit } = await serve({ storage });
    await call(`POST ${U}/check-ins`);
    const hitsOf = async (line) => {
      const before = daybit.stats().cacheHits;
      await call(line);
      return daybit.stats().cacheHits - before;
    };
    await until(async () => (await hitsOf(`GET ${U}?consistent=false`)) === 1);
    for (const path of ['', '/calendar', '/history', '/ranks/total'])
      expect(await hitsOf(`GET ${U}${path}?consistent=true`)).toBe(0);
  });
});

test('reads and reports answer as the library does', async () => {
  const { call, daybit, p } = await serve();
  await p.importDays(
    rowsFor({ mei: ['2025-12-29', '2025-12-30', '2025-12-31'], bo: ['2025-12-31'], li: ['2025-12-30', '2025-12-31'] }),
  );
  for (const gems of [1, 2]) await p.grant('mei', { gems });
  await daybit.tags.add('vip', ['mei', 'li']);
  const { analytics } = daybit;
  const same = async (line, expected, body) => expect((await call(line, body)).body, line).toEqual(await expected);

  await same(`GET ${U}/calendar?month=2025-12`, p.calendar('mei', '2025-12'));
  await same(
    `GET ${U}/history?from=2025-12-30&to=2025-12-30`,
    p.history('mei', { from: '2025-12-30', to: '2025-12-30' }),
  );
  const { nextCursor } = await p.ledger('mei', { limit: 1 });
  await same(`GET ${U}/ledger?limit=1&cursor=${nextCursor}`, p.ledger('mei', { limit: 1, cursor: nextCursor }));
  await same(`GET ${U}/ranks/month?month=2025-12`, { rank: 1, score: 3, total: 3, ahead: 2 });
  await same(`GET ${U}/ranks/month`, null);
  await same('GET /v1/programs/p/leaderboards/total?limit=1&offset=1', {
    total: 3,
    entries: [{ rank: 2, user: 'li', score: 2 }],
  });
  await same('GET /v1/users/mei', daybit.users.export('mei'));
  await same('GET /v1/sources', daybit.sources());
  await same('POST /v1/program-previews', daybit.programs.preview(RULES, { days: 2 }), { rules: RULES, days: 2 });

  const within = { tag: 'vip' };
  const reports = {
    active: { rolling: 2 },
    lifecycle: { by: 'week' },
    frequency: {},
    retention: { periods: 2, cohort: 'any', mode: 'on_or_after' },
  };
  for (const [name, more] of Object.entries(reports)) {
    const query = { source: 'p', from: '2025-12-29', to: '2026-01-01', ...more };
    const answer = await analytics[name]({ ...query, within });
    expect(answer).not.toEqual(await analytics[name](query));
    await same(`GET /v1/reports/${name}?${new URLSearchParams({ ...query, within: JSON.stringify(within) })}`, answer);
    await same(`POST /v1/reports/${name}`, answer, { ...query, within });
  }
  const days = { from: '2025-12-29', to: '2026-01-01' };
  for (const [path, report, query] of [
    ['funnel', analytics.funnel, { steps: ['p', 'p'], ...days, withinDays: 1 }],
    ['drop-off', analytics.dropOff, { source: 'p', ...days, length: 3 }],
  ]) {
    const answer = await report({ ...query, within });
    expect(answer).not.toEqual(await report(query));
    await same(`GET /v1/reports/${path}?${new URLSearchParams({ ...query, within: JSON.stringify(within) })}`, answer);
    await same(`POST /v1/reports/${path}`, answer, { ...query, within });
  }
  await same('POST /v1/segments/count', { count: 1 }, { segment: { not: within } });
  await same('POST /v1/segments/has', { has: false }, { segment: within, user: 'bo' });
  const page = (await call('POST /v1/segments/users', { segment: within, limit: 1, cursor: null })).body;
  const rest = (await call('POST /v1/segments/users', { segment: within, cursor: page.nextCursor })).body;
  expect([[...page.users, ...rest.users].sort(), rest.nextCursor]).toEqual([['li', 'mei'], null]);

  const atRisk = async (more) => (await call(`GET /v1/programs/p/at-risk?withinHours=12.5&limit=2${more}`)).body;
  const first = await atRisk('');
  expect(first.users.map(({ user }) => user)).toEqual(['bo', 'li']);
  expect(await atRisk(`&cursor=${first.nextCursor}`)).toMatchObject({ users: [{ user: 'mei' }], nextCursor: null });
});

test('a program changes only at the version that was read', async () => {
  const { call } = await serve();
  const line = 'PUT /v1/programs/%E7%AD%BE%E5%88%B0';
  const put = async (maxFreezes, headers) => {
    const answer = await call(line, { maxFreezes }, { headers });
    return [answer.status, answer.headers.get('etag') ?? answer.body.code];
  };
  expect(await put(1, { 'if-match': '*' })).toEqual([412, 'version_conflict']);
  expect(await put(1, { 'if-none-match': '*' })).toEqual([201, '"1"']);
  expect(await put(2, { 'if-none-match': '*' })).toEqual([412, 'version_conflict']);
  expect(await put(1, {})).toEqual([200, '"1"']);
  expect(await put(2, { 'if-match': '"1"' })).toEqual([200, '"2"']);
  expect(await put(3, { 'if-match': '"1"' })).toEqual([412, 'version_conflict']);
  expect(await put(3, { 'if-match': 'two' })).toEqual([400, 'invalid_input']);
  expect(await put(3, { 'if-match': 'W/"2"' })).toEqual([200, '"3"']);
  const { headers, body } = await call(line.replace('PUT', 'GET'));
  expect([headers.get('etag'), body.id, body.rules]).toEqual(['"3"', '签到', { maxFreezes: 3 }]);
});

test('tags, presence and erasure', async () => {
  const { call, clock } = await serve();
  const body = async (...request) => (await call(...request)).body;
  expect(await body('POST /v1/tags/vip/add', { users: ['mei', 7, 8] })).toEqual({ added: 3 });
  expect(await body('POST /v1/tags/vip/remove', { users: [7, 9] })).toEqual({ removed: 1 });
  expect(await body('DELETE /v1/tags/vip/users/8')).toEqual({ removed: 1 });
  expect(await body('PUT /v1/tags/beta/users/mei')).toEqual({ added: 1 });
  expect(await body('GET /v1/users/mei/tags')).toEqual(['beta', 'vip']);

  const mei = '/v1/presence/lobby/users/mei';
  await call(`PUT ${mei}`, { device: 'phone', timeoutSeconds: 3600 });
  await call(`PUT ${mei}`, { device: 'laptop' });
  await call('PUT /v1/presence/lobby/users/bo');
  await call(`DELETE ${mei}?device=laptop`);
  expect(await body('GET /v1/presence')).toEqual([{ room: 'lobby', users: 2 }]);
  clock('2026-01-01T12:10:00Z');
  expect([await body('GET /v1/presence/lobby'), await body(`GET ${mei}`)]).toEqual([{ count: 1 }, { online: true }]);
  expect(await body('GET /v1/presence/lobby/peak?from=2026-01-01&to=2026-01-01T13:00:00Z')).toEqual({
    at: '2026-01-01T12:00:00.000Z',
    users: 2,
  });

  expect(await body('DELETE /v1/users/mei')).toEqual({ erased: true });
  expect([await body(`GET ${mei}`), await body('GET /v1/users/mei/tags')]).toEqual([{ online: false }, []]);
});

test('a failed delivery is listed and sent again', async () => {
  const { call, daybit } = await serve();
  const receiver = Object.assign(await startReceiver(), { status: 500 });
  const subscriber = { url: receiver.url, types: ['check_in'] };
  expect((await call('PUT /v1/webhooks/points', subscriber)).body.secret).toMatch(/^whsec_/);
  expect((await call('GET /v1/webhooks')).body).toEqual([{ name: 'points', ...subscriber }]);
  const { id } = (await call(`POST ${U}/check-ins`)).body.entry;
  daybit.startWorker({ webhookRetryDelaysMs: [3_600_000] });
  await until(async () => (await daybit.webhooks.failed()).length === 1);
  expect((await call('GET /v1/deliveries/failed?subscriber=points')).body).toMatchObject([{ id, attempts: 1 }]);
  receiver.status = 200;
  expect((await call('POST /v1/deliveries/retry', { id })).body).toEqual({ retried: 1 });
  await until(() => receiver.received.at(-1).status === 200);
  await call('DELETE /v1/webhooks/points');
  expect(await daybit.webhooks.list()).toEqual([]);
});

test('a key that is made over HTTP works until it is revoked', async () => {
  const { call } = await serve();
  const { id, key } = (await call('POST /v1/keys', { role: 'write', label: 'shop' })).body;
  const { token } = (await call('POST /v1/tokens', { user: 'mei', can: ['check_in'], programs: ['p'] }, { key })).body;
  expect((await call(`POST ${U}/check-ins`, undefined, { key: token })).status).toBe(201);
  await call(`DELETE /v1/keys/${id}`);
  expect((await call(`GET ${U}`, undefined, { key })).status).toBe(401);
  expect((await call('GET /v1/keys')).body).toMatchObject([
    { id, label: 'shop', revokedAt: '2026-01-01T12:00:00.000Z' },
  ]);
});
