// Every route against every kind of credential. Who may call what is written out here, apart from the product's table.
import { expect, test } from 'vitest';
import { startServer } from '../../src/http/server.js';
import { rejectsWith } from '../support/scenario.js';
import { query } from '../support/storage.js';
import { ADMIN_KEY, failure, RULES, routes, serve, U } from './client.js';

const ABILITIES = [
  'read',
  'check_in',
  'progress',
  'set_goal',
  'make_up',
  'buy',
  'time_zone',
  'heartbeat',
  'leaderboard',
];
const [ADMIN, WRITE, READ] = ['admin', 'admin write', 'admin write read'];
const range = { source: 'p', from: '2026-01-01', to: '2026-01-01' };
const funnel = { steps: ['p', 'p'], from: '2026-01-01', to: '2026-01-01' };
const inQuery = new URLSearchParams(range);
const segment = { tag: 'vip' };
const rules = { ...RULES, tasks: [{ id: 'share', give: { points: 1 } }], items: [{ id: 'mug', cost: { points: 5 } }] };

/** By route: the keys and the abilities (after +) that may call it, and a request that then succeeds. */
const expected = {
  checkIn: [`${WRITE} +check_in`, `POST ${U}/check-ins`],
  checkInBatch: [WRITE, 'POST /v1/programs/p/check-ins', { items: [{ user: 'mei' }] }],
  progress: [`${WRITE} +progress`, 'POST /v1/programs/habit/users/mei/progress', { amount: 1 }],
  setGoal: [`${WRITE} +set_goal`, 'PUT /v1/programs/habit/users/mei/goal', { amount: 5 }],
  makeUp: [`${WRITE} +make_up`, `POST ${U}/make-ups`, { day: '2025-12-31' }],
  makeUpDays: [`${WRITE} +make_up`, `POST ${U}/make-up-days`, { days: ['2025-12-30', '2025-12-31'] }],
  revoke: [WRITE, `DELETE ${U}/check-ins/2025-12-29`],
  excuse: [WRITE, `POST ${U}/excuses`, { from: '2026-01-05', to: '2026-01-06' }],
  endExcuse: [WRITE, `DELETE ${U}/excuses`],
  grant: [WRITE, `POST ${U}/grants`, { amounts: { points: 5 } }],
  spend: [WRITE, `POST ${U}/spends`, { cost: { points: 1 } }],
  tasks: [`${READ} +read`, `GET ${U}/tasks`],
  completeTask: [WRITE, `POST ${U}/tasks/share`],
  buy: [`${WRITE} +buy`, `POST ${U}/purchases`, { item: 'mug', maxCost: { points: 5 } }],
  items: [`${READ} +read +buy`, `GET ${U}/items`],
  guarantees: [`${READ} +read`, `GET ${U}/guarantees`],
  reverse: [WRITE, `POST ${U}/reversals`, { key: 'welcome', amounts: { points: 1 } }],
  remainders: [READ, `POST ${U}/remainders`, { entries: ['none'] }],
  setTimeZone: [`${WRITE} +time_zone`, `PUT ${U}/time-zone`, { timeZone: 'Europe/Paris' }],
  status: [`${READ} +read`, `GET ${U}`],
  statuses: [READ, 'POST /v1/programs/p/statuses', { users: ['mei'] }],
  calendar: [`${READ} +read`, `GET ${U}/calendar`],
  history: [`${READ} +read`, `GET ${U}/history`],
  ledger: [`${READ} +read`, `GET ${U}/ledger`],
  statement: [`${READ} +read`, `GET ${U}/statement?asset=points`],
  rank: [`${READ} +read +leaderboard`, `GET ${U}/ranks/total`],
  leaderboards: [`${READ} +leaderboard`, 'GET /v1/programs/p/leaderboards'],
  leaderboard: [`${READ} +leaderboard`, 'GET /v1/programs/p/leaderboards/total'],
  leaderboardAmong: [`${READ} +leaderboard`, 'POST /v1/programs/p/leaderboards/total', { among: ['mei'] }],
  atRisk: [READ, 'GET /v1/programs/p/at-risk?withinHours=24'],
  listPrograms: [READ, 'GET /v1/programs'],
  getProgram: [`${READ} +read`, 'GET /v1/programs/p'],
  putProgram: [ADMIN, 'PUT /v1/programs/p', { ...rules, maxFreezes: 3 }],
  programVersions: [READ, 'GET /v1/programs/p/versions'],
  deleteProgram: [ADMIN, 'DELETE /v1/programs/habit?confirm=habit'],
  previewProgram: [READ, 'POST /v1/program-previews', { rules: RULES }],
  estimateProgram: [READ, 'POST /v1/program-estimates', { rules: RULES, ...range }],
  stock: [READ, 'GET /v1/programs/p/stock'],
  sales: [READ, 'GET /v1/programs/p/sales'],
  entries: [READ, 'GET /v1/programs/p/entries?from=2025-12-29&to=2026-01-01'],
  rewardsReport: [READ, 'GET /v1/reports/rewards?program=p&from=2025-12-29&to=2026-01-01'],
  track: [WRITE, 'POST /v1/events/login/users/mei'],
  trackBatch: [WRITE, 'POST /v1/events/login', { items: [{ user: 'mei' }] }],
  deleteEvent: [ADMIN, 'DELETE /v1/events/login?confirm=login'],
  listSources: [READ, 'GET /v1/sources'],
  today: [READ, 'GET /v1/sources/p/today'],
  activeReport: [READ, `GET /v1/reports/active?${inQuery}`],
  activeReportFromBody: [READ, 'POST /v1/reports/active', range],
  retentionReport: [READ, `GET /v1/reports/retention?${inQuery}&periods=2`],
  retentionReportFromBody: [READ, 'POST /v1/reports/retention', { ...range, periods: 2 }],
  lifecycleReport: [READ, `GET /v1/reports/lifecycle?${inQuery}`],
  lifecycleReportFromBody: [READ, 'POST /v1/reports/lifecycle', range],
  frequencyReport: [READ, `GET /v1/reports/frequency?${inQuery}`],
  frequencyReportFromBody: [READ, 'POST /v1/reports/frequency', range],
  funnelReport: [READ, 'GET /v1/reports/funnel?steps=p,p&from=2026-01-01&to=2026-01-01'],
  funnelReportFromBody: [READ, 'POST /v1/reports/funnel', funnel],
  dropOffReport: [READ, `GET /v1/reports/drop-off?${inQuery}`],
  dropOffReportFromBody: [READ, 'POST /v1/reports/drop-off', range],
  countSegment: [READ, 'POST /v1/segments/count', { segment }],
  segmentHas: [READ, 'POST /v1/segments/has', { segment, user: 'mei' }],
  segmentUsers: [READ, 'POST /v1/segments/users', { segment }],
  listTags: [READ, 'GET /v1/tags'],
  tagUsers: [WRITE, 'POST /v1/tags/new/add', { users: ['mei'] }],
  untagUsers: [WRITE, 'POST /v1/tags/vip/remove', { users: ['mei'] }],
  tagUser: [WRITE, 'PUT /v1/tags/new/users/mei'],
  untagUser: [WRITE, 'DELETE /v1/tags/vip/users/mei'],
  deleteTag: [ADMIN, 'DELETE /v1/tags/vip?confirm=vip'],
  userTags: [READ, 'GET /v1/users/mei/tags'],
  listRooms: [READ, 'GET /v1/presence'],
  countRoom: [`${READ} +heartbeat`, 'GET /v1/presence/lobby'],
  roomHistory: [READ, 'GET /v1/presence/lobby/history?from=2026-01-01&to=2026-01-01'],
  roomPeak: [READ, 'GET /v1/presence/lobby/peak?from=2026-01-01&to=2026-01-01'],
  isOnline: [`${READ} +read +heartbeat`, 'GET /v1/presence/lobby/users/mei'],
  heartbeat: [`${WRITE} +heartbeat`, 'PUT /v1/presence/hall/users/mei'],
  leave: [`${WRITE} +heartbeat`, 'DELETE /v1/presence/lobby/users/mei'],
  hideUser: [WRITE, 'PUT /v1/users/mei/hidden'],
  showUser: [WRITE, 'DELETE /v1/users/mei/hidden'],
  blockUser: [WRITE, 'PUT /v1/users/mei/blocked'],
  unblockUser: [WRITE, 'DELETE /v1/users/mei/blocked'],
  mergeUser: [WRITE, 'POST /v1/users/mei/merge', { into: 'bo', balances: 'add' }],
  revokeTokens: [WRITE, 'DELETE /v1/users/mei/tokens'],
  audit: [ADMIN, 'GET /v1/audit'],
  exportUser: [READ, 'GET /v1/users/mei'],
  eraseUser: [ADMIN, 'DELETE /v1/users/mei'],
  importDays: [ADMIN, 'POST /v1/programs/p/imports/days', { items: [{ user: 'li', day: '2025-12-01' }] }],
  importEventDays: [ADMIN, 'POST /v1/events/login/imports/days', { items: [{ user: 'li', day: '2025-12-01' }] }],
  importBalances: [ADMIN, 'POST /v1/programs/p/imports/balances', { items: [{ user: 'li', amount: 5 }] }],
  listWebhooks: [ADMIN, 'GET /v1/webhooks'],
  putWebhook: [ADMIN, 'PUT /v1/webhooks/points', { url: 'http://127.0.0.1:1/hook' }],
  removeWebhook: [ADMIN, 'DELETE /v1/webhooks/{subscriber}'],
  failedDeliveries: [READ, 'GET /v1/deliveries/failed'],
  retryDeliveries: [ADMIN, 'POST /v1/deliveries/retry'],
  listSetAside: [READ, 'GET /v1/queue/set-aside'],
  retrySetAside: [ADMIN, 'POST /v1/queue/retry'],
  discardSetAside: [ADMIN, 'POST /v1/queue/discard', { all: true }],
  me: [`${READ} +${ABILITIES.join(' +')}`, 'GET /v1/me'],
  issueToken: [WRITE, 'POST /v1/tokens', { user: 'mei', can: ['read'], programs: ['p'] }],
  listKeys: [ADMIN, 'GET /v1/keys'],
  createKey: [ADMIN, 'POST /v1/keys', { role: 'admin' }],
  revokeKey: [ADMIN, 'DELETE /v1/keys/{key}'],
  health: [READ, 'GET /v1/health'],
  metrics: [READ, 'GET /metrics'],
};

/** A server with something for each route to change, and a credential of every kind. */
async function serveAll() {
  const served = await serve({ rules, rateLimits: { failuresPerMinute: 10_000, tokenPerMinute: 10_000 } });
  const { daybit, p, tap, clock, options } = served;
  const token = (can, more) => served.token(can, { programs: ['p', 'habit'], rooms: ['lobby', 'hall'], ...more });
  await tap('mei', '2025-12-29');
  const expired = await token(ABILITIES);
  const expiredKey = await daybit.keys.create({ role: 'admin', expiresAt: '2026-01-01T12:00:00Z' });
  clock('2026-01-01');
  await daybit.programs.put('habit', { goal: { amount: 20 } });
  const [revokedToken, blockedToken] = [await token(ABILITIES), await token(ABILITIES, { user: 'cheat' })];
  await daybit.tokens.revoke('mei');
  await daybit.users.block('cheat');
  await p.grant('mei', { points: 100 }, { idempotencyKey: 'welcome' });
  await daybit.tags.add('vip', ['mei']);
  await daybit.presence('lobby').heartbeat('mei');
  await daybit.webhooks.handle('old', () => {});
  const [admin, write, read, revoked, spare] = await Promise.all(
    ['admin', 'write', 'read', 'admin', 'read'].map((role) => daybit.keys.create({ role })),
  );
  await daybit.keys.revoke(revoked.id);

  const valid = { admin: admin.key, write: write.key, read: read.key };
  for (const ability of ABILITIES) valid[`+${ability}`] = await token([ability]);
  const [head, claims, signature] = (await token(ABILITIES, { user: 'bo' })).split('.');
  const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const forged = encode({ ...JSON.parse(Buffer.from(claims, 'base64url').toString()), sub: 'mei' });
  const invalid = {
    none: null,
    wrong: 'not-a-key',
    revoked: revoked.key,
    expired,
    expiredKey: expiredKey.key,
    revokedToken,
    blockedToken,
    altered: `${head}.${forged}.${signature}`,
    unsigned: `${encode({ alg: 'none' })}.${forged}.`,
  };

  const cases = Object.entries(expected).map(([id, [who, line, body]]) => ({
    id,
    who: who.split(' '),
    line,
    send: (key, headers) =>
      served.call(line.replace('{key}', spare.id).replace('{subscriber}', 'old'), body, { key, headers }),
  }));
  async function everything() {
    const names =
      'names programs users members months ledger memos receipts tags subscribers deliveries keys audit revocations'.split(
        ' ',
      );
    const rows = [];
    for (const name of names) rows.push(await query(options.database, `SELECT * FROM daybit_${name}`));
    return [rows, await daybit.rooms()];
  }
  return { ...served, token, valid, invalid, cases, everything };
}

test('the cases cover every route, and only the probes are public', () => {
  const guarded = routes.filter(({ access }) => access !== 'public');
  expect(Object.keys(expected).sort()).toEqual(guarded.map(({ id }) => id).sort());
  for (const { id, method, path } of guarded)
    expect(expected[id][1]).toMatch(new RegExp(`^${method} ${path.replace(/\{\w+\}/g, '[^/]+')}(\\?|$)`));
  expect(routes.filter(({ access }) => access === 'public').map(({ path }) => path)).toEqual(['/healthz', '/readyz']);
});

test('no route answers without a valid credential, and nothing changes', async () => {
  const { cases, invalid, everything, call } = await serveAll();
  const before = await everything();
  for (const [name, key] of Object.entries(invalid)) {
    const answers = await Promise.all(cases.map(({ send }) => send(key)));
    for (const [index, answer] of answers.entries()) {
      expect(answer, `${cases[index].id} with ${name}`).toMatchObject(failure(401, 'unauthorized'));
      expect(answer.headers.get('www-authenticate')).toBe('Bearer');
    }
  }
  expect(await everything()).toEqual(before);
  for (const line of ['GET /v1/nothing', `HEAD ${U}`, `PATCH ${U}`, 'GET /%761/programs'])
    expect((await call(line, undefined, { key: null })).status, line).toBe(401);
});

test('a credential without the right is refused, and nothing changes', async () => {
  const { cases, valid, everything } = await serveAll();
  const before = await everything();
  for (const { id, who, send } of cases) {
    for (const [name, key] of Object.entries(valid))
      if (!who.includes(name)) expect(await send(key), `${id} with ${name}`).toMatchObject(failure(403, 'forbidden'));
  }
  expect(await everything()).toEqual(before);
});

test('a token with every ability reaches no other user, program or room', async () => {
  const { cases, token, everything } = await serveAll();
  const strangers = [
    [await token(ABILITIES, { user: 'bo' }), '/mei'],
    [await token(ABILITIES, { user: 'Mei' }), '/mei'],
    [await token(ABILITIES, { programs: ['daily'], rooms: ['p', 'lobby', 'hall'] }), '/programs/'],
    [await token(ABILITIES, { programs: ['p', 'lobby', 'hall'], rooms: ['attic'] }), '/presence/'],
  ];
  const before = await everything();
  for (const [key, part] of strangers) {
    for (const { id, send } of cases.filter(({ line }) => line.includes(part)))
      expect(await send(key), `${id} at ${part}`).toMatchObject(failure(403, 'forbidden'));
  }
  expect(await everything()).toEqual(before);
});

test.for(['admin', 'write', 'read', ...ABILITIES.map((ability) => `+${ability}`)])(
  '%s can do all that it may',
  async (name) => {
    const { cases, valid, everything } = await serveAll();
    const before = await everything();
    for (const { id, send } of cases.filter(({ who }) => who.includes(name)))
      expect([200, 201, 204], id).toContain((await send(valid[name])).status);
    if (['read', '+read', '+leaderboard'].includes(name)) expect(await everything()).toEqual(before);
    else expect(await everything()).not.toEqual(before);
  },
);

test('a route needs an Idempotency-Key if its key is kept for good, and progress does', async () => {
  const { cases } = await serveAll();
  const keptForGood = [];
  for (const { id, send } of cases.filter(
    ({ id, line }) => id !== 'remainders' && /^[^G]\w+ \/v1\/programs\/\w+\/users\//.test(line),
  )) {
    const { status, body } = await send(ADMIN_KEY, { 'idempotency-key': id });
    expect(status, id).toBe(201);
    if (body.entry?.key === id) keptForGood.push(id);
  }
  const needing = routes.filter(({ needsIdempotencyKey }) => needsIdempotencyKey).map(({ id }) => id);
  expect(needing.sort()).toEqual([...keptForGood, 'progress'].sort());
});

/** What a key that is limited to programs may call, beside the routes under those programs. */
const FOR_OWN_PROGRAMS = /^(estimateProgram|today|issueToken|\w+Report(FromBody)?)$/;
const FOR_ANY_KEY = ['me', 'listPrograms', 'listSources', 'previewProgram'];

test('a key that is limited to programs reaches them, and nothing else', async () => {
  const { daybit, cases, call, everything } = await serveAll();
  const keyFor = async (programs) => (await daybit.keys.create({ role: 'admin', programs })).key;
  const [own, foreign] = [await keyFor(['p', 'habit']), await keyFor(['daily'])];
  const isOwn = ({ id, line }) => line.includes('/v1/programs/') || FOR_OWN_PROGRAMS.test(id);
  const before = await everything();
  for (const one of cases.filter(({ id }) => !FOR_ANY_KEY.includes(id))) {
    for (const key of isOwn(one) ? [foreign] : [foreign, own])
      expect(await one.send(key), one.id).toMatchObject(failure(403, 'forbidden', /limited to some programs/));
  }
  const [active, others] = [
    { active: 'p', on: '2025-12' },
    { active: 'daily', on: '2025-12' },
  ];
  const sideDoors = [
    ...[
      others,
      { not: active },
      { or: [active, { not: active }] },
      { and: [active, { not: others }] },
      { and: [active, segment] },
    ].map((reaching) => ['POST /v1/segments/users', { segment: reaching }]),
    ['POST /v1/reports/active', { ...range, within: others }],
    ['POST /v1/reports/funnel', { ...funnel, steps: ['p', 'daily', 'p'] }],
    ['POST /v1/reports/funnel', { ...funnel, within: others }],
    ['GET /v1/reports/funnel?steps=p,daily&from=2026-01-01&to=2026-01-01'],
    ['POST /v1/reports/drop-off', { ...range, source: 'daily' }],
    ['POST /v1/reports/retention', { ...range, periods: 1, returnSource: 'daily' }],
    ['POST /v1/tokens', { user: 'mei', can: ['read'], programs: ['p', 'daily'] }],
    ['POST /v1/tokens', { user: 'mei', can: ['heartbeat'], rooms: ['lobby'] }],
    ['PUT /v1/programs/habit', { wallet: 'daily' }],
  ];
  for (const [line, body] of sideDoors)
    expect((await call(line, body, { key: own })).status, JSON.stringify(body)).toBe(403);
  expect(await everything()).toEqual(before);

  for (const line of ['GET /v1/programs', 'GET /v1/sources'])
    expect((await call(line, undefined, { key: own })).body.map(({ id, name }) => id ?? name)).toEqual(['habit', 'p']);
  const { token } = await daybit.tokens.issue({ user: 'mei', can: ['read'], programs: ['soon'] });
  for (const key of [await keyFor(['soon']), token])
    expect(await call('GET /v1/programs/soon', undefined, { key })).toMatchObject(
      failure(404, 'not_found', /^There is no program "soon". Check its name, or have it created.$/),
    );
  await daybit.flush();
  const lapsed = { and: [active, { not: { active: 'p', on: '2026-01' } }] };
  expect((await call('POST /v1/segments/users', { segment: lapsed }, { key: own })).body.users).toEqual(['mei']);
  for (const { id, send } of cases.filter((one) => isOwn(one) || FOR_ANY_KEY.includes(one.id)))
    expect([200, 201, 204], id).toContain((await send(own)).status);
});

test('a write is by its key, and a token neither gives nor sees an actor or a private note', async () => {
  const { daybit, call, token } = await serve();
  const [desk, bare] = [
    await daybit.keys.create({ role: 'admin', label: 'Help desk' }),
    await daybit.keys.create({ role: 'write' }),
  ];
  const grant = async (key, more) =>
    (await call(`POST ${U}/grants`, { amounts: { points: 1 }, ...more }, { key })).body.entry;
  expect((await grant(bare.key)).actor).toBe(bare.id);
  const { actor, privateNote, key, ...shown } = await grant(desk.key, {
    actor: '小王',
    note: 'Sorry',
    privateNote: 'Angry',
  });
  expect([actor, privateNote, key]).toEqual(['Help desk: 小王', 'Angry', expect.any(String)]);
  await call('PUT /v1/programs/p?actor=Ana', { maxFreezes: 1 }, { key: desk.key });
  expect((await call('GET /v1/programs/p/versions')).body[0].actor).toBe('Help desk: Ana');

  const asUser = { key: await token(['read', 'check_in']) };
  expect((await call(`GET ${U}/ledger`, undefined, asUser)).body.entries[0]).toEqual(shown);
  for (const body of [{ actor: 'admin' }, { privateNote: 'x' }])
    expect(await call(`POST ${U}/check-ins`, body, asUser)).toMatchObject(failure(403, 'forbidden', /cannot give/));
});

test('a token cannot back-date, set a timeout, or change its zone without that ability', async () => {
  const { call, token, everything } = await serveAll();
  const [all, tapOnly] = [{ key: await token(ABILITIES) }, { key: await token(['check_in']) }];
  const before = await everything();
  expect(await call(`POST ${U}/check-ins`, { at: '2025-12-31T12:00:00Z' }, all)).toMatchObject(
    failure(403, 'forbidden', /give at/),
  );
  expect(await call(`POST ${U}/check-ins`, { timeZone: 'Asia/Tokyo' }, tapOnly)).toMatchObject(
    failure(403, 'forbidden', /time_zone/),
  );
  expect(await call('PUT /v1/presence/hall/users/mei', { timeoutSeconds: 9000 }, all)).toMatchObject(
    failure(403, 'forbidden', /timeoutSeconds/),
  );
  expect(await everything()).toEqual(before);
  expect((await call(`POST ${U}/check-ins`, { timeZone: 'Asia/Tokyo' }, all)).body.status.timeZone).toBe('Asia/Tokyo');
});

test('a dry run is a read', async () => {
  const { call, valid, everything } = await serveAll();
  const before = await everything();
  for (const [name, key] of Object.entries(valid)) {
    const { status } = await call(
      `POST ${U}/make-ups`,
      { day: '2025-12-31', dryRun: true },
      { key, headers: { 'idempotency-key': name } },
    );
    expect(status, name).toBe(['admin', 'write', 'read', '+read', '+make_up'].includes(name) ? 201 : 403);
    const revoke = await call(`DELETE ${U}/check-ins/2025-12-29?dryRun=true`, undefined, { key });
    expect(revoke.status, name).toBe(['admin', 'write', 'read'].includes(name) ? 201 : 403);
  }
  expect((await call(`DELETE ${U}/check-ins/2025-12-29?dryRun=false`, undefined, { key: valid.read })).status).toBe(
    403,
  );
  expect(await everything()).toEqual(before);
});

test("a user cannot use up their server's idempotency key", async () => {
  const { call, token } = await serve();
  const [key, headers] = [await token(['check_in']), { 'idempotency-key': 'order-1' }];
  await call(`POST ${U}/check-ins`, undefined, { key, headers });
  expect((await call(`POST ${U}/check-ins`, undefined, { key, headers })).body.replayed).toBe(true);
  expect((await call(`POST ${U}/spends`, { cost: { points: 10 } }, { headers })).status).toBe(201);
});

test('/v1/me describes the credential', async () => {
  const { call, token, daybit } = await serve();
  const { id, key } = await daybit.keys.create({ role: 'read', label: '报表' });
  const me = async (key) => (await call('GET /v1/me', undefined, { key })).body;
  expect(await me(ADMIN_KEY)).toMatchObject({ kind: 'key', role: 'admin' });
  expect(await me(key)).toEqual({ kind: 'key', id, role: 'read', label: '报表', programs: null, expiresAt: null });
  expect(await me(await token(['read']))).toMatchObject({ kind: 'token', user: 'mei', can: ['read'], programs: ['p'] });
});

test('a route that does not say who may call it stops the start', async () => {
  const { daybit, call } = await serve({
    extend(app) {
      app.get('/open', { config: { access: 'public' } }, () => 'open');
      app.get('/closed', { config: { access: { role: 'admin' } } }, () => 'closed');
    },
  });
  expect((await call('GET /open', undefined, { key: null })).body).toBe('open');
  expect((await call('GET /closed', undefined, { key: null })).status).toBe(401);
  await rejectsWith(
    startServer(daybit, { port: 0, extend: (app) => app.get('/silent', () => '') }),
    'misconfigured',
    /GET \/silent does not say who/,
  );
});
