import { expect, test } from 'vitest';
import { z } from 'zod';
import { strict } from '../../src/input/fields.js';
import { normalizeJson } from '../../src/input/lenient-json.js';
import { failure, serve, U } from './client.js';

test('null stands for an optional field that is absent, at any depth', async () => {
  const { call, token } = await serve();
  const unset = { at: null, timeZone: null, note: null };
  expect((await call(`POST ${U}/check-ins`, unset, { key: await token(['check_in']) })).status).toBe(201);
  const batch = await call('POST /v1/programs/p/check-ins', {
    items: [{ user: 'bo', idempotencyKey: null, ...unset }],
  });
  expect(batch.body.results).toMatchObject([{ status: 201 }]);

  const rule = { id: 'r', count: 'total', every: 1, give: { points: 1 } };
  const rules = {
    ends: null,
    makeUp: { windowDays: 3, cost: null },
    rewards: [{ ...rule, steps: null, after: null, dates: null }],
  };
  expect((await call('PUT /v1/programs/q', rules)).body.rules).toEqual({ makeUp: { windowDays: 3 }, rewards: [rule] });
  expect((await call('POST /v1/program-previews', { rules, days: null })).body).toHaveLength(30);

  const active = { active: 'p', on: '2026-01-01', from: null, to: null, atLeast: null, tag: null };
  const segment = { active: null, not: null, and: [active, { not: { not: active }, or: null }] };
  expect((await call('POST /v1/segments/users', { segment, limit: null, cursor: null })).body.users).toHaveLength(2);
  const report = { source: 'p', from: '2026-01-01', to: '2026-01-01', by: null, rolling: null };
  for (const within of [segment, null])
    expect((await call('POST /v1/reports/active', { ...report, within })).body).toMatchObject([{ users: 2 }]);
});

test('null is still refused for a required field, an amount and an unknown key', async () => {
  const { call } = await serve();
  const cases = [
    [`POST ${U}/make-ups`, { day: null }, /^body.day must be a real date.* not null/],
    [`POST ${U}/grants`, { amounts: { points: 1, gems: null } }, /^body.amounts.gems must be a whole number/],
    [`POST ${U}/check-ins`, { timezone: null }, /^body has no key "timezone"/],
    ['POST /v1/segments/count', { segment: { tag: null } }, /must be an object with one of the keys/],
  ];
  for (const [line, body, detail] of cases)
    expect(await call(line, body), line).toMatchObject(failure(400, 'invalid_input', detail));
});

test('a field that takes null keeps it', () => {
  const shape = strict({
    required: z.string().nullable(),
    either: z.string().nullish(),
    optional: z.string().optional(),
  });
  expect(normalizeJson(shape, { required: null, either: null, optional: null })).toEqual({
    required: null,
    either: null,
  });
});

/** As PHP's json_encode writes what json_decode made arrays of. */
const asPhp = (body) => JSON.stringify(body).replaceAll('{}', '[]');

test('[] is the empty body of any route, and the same call as {} under one key', async () => {
  const { call } = await serve({ rules: { tasks: [{ id: 'share', give: { points: 5 } }] } });
  const headers = { 'idempotency-key': 'k' };
  expect(await call(`POST ${U}/tasks/share`, [], { headers })).toMatchObject({
    status: 201,
    body: { replayed: false },
  });
  for (const body of [{}, [], undefined]) {
    const again = await call(`POST ${U}/tasks/share`, body, { headers });
    expect(again.body).toMatchObject({ replayed: true, status: { balances: { points: 5 } } });
  }
  expect((await call(`POST ${U}/check-ins`, ' [ ] ')).status).toBe(201);
  expect((await call('PUT /v1/tags/vip/users/mei', [])).status).toBeLessThan(300);
  expect(await call('PUT /v1/programs/q', [])).toMatchObject({ status: 201, body: { rules: {} } });
});

test('[] is {} at any depth of rules, and their empty lists stay lists', async () => {
  const { call } = await serve();
  const rules = {
    makeUp: { windowDays: 3, cost: {} },
    rewards: [{ id: 'week', count: 'streak', steps: [{}, { points: 1 }] }],
    boosts: [],
    pools: {},
    assets: { points: {} },
  };
  const saved = await call('PUT /v1/programs/q', rules);
  expect(saved.status).toBe(201);
  expect((await call('PUT /v1/programs/q', asPhp(rules))).body).toEqual(saved.body);
  const preview = await call('POST /v1/program-previews', { rules });
  expect((await call('POST /v1/program-previews', asPhp({ rules }))).body).toEqual(preview.body);
});

test('a nested [] is the same call as {} under one key', async () => {
  const { call, p } = await serve();
  await p.grant('mei', { points: 9 });
  const [body, options] = [{ cost: { points: 2 }, give: {} }, { headers: { 'idempotency-key': 'k' } }];
  expect((await call(`POST ${U}/spends`, asPhp(body), options)).status).toBe(201);
  const again = await call(`POST ${U}/spends`, body, options);
  expect(again.body).toMatchObject({ replayed: true, status: { balances: { points: 7 } } });
});

test('where {} is refused, [] is refused in the same words', async () => {
  const { call } = await serve();
  const cases = [
    [`POST ${U}/grants`, {}],
    [`POST ${U}/grants`, { amounts: {} }],
    ['POST /v1/programs/p/check-ins', { items: [{}] }],
    ['POST /v1/events/open', { items: [{}] }],
    ['POST /v1/programs/p/imports/days', { items: [{}] }],
    ['POST /v1/segments/count', { segment: { and: [{ not: {} }] } }],
    ['PUT /v1/programs/q', { pools: { chest: { prizes: [{}] } } }],
  ];
  for (const [line, body] of cases) {
    const [expected, answer] = [await call(line, body), await call(line, asPhp(body))];
    expect(JSON.stringify(expected.body), line).toContain('invalid_input');
    expect(answer.body, line).toEqual(expected.body);
  }
});

test('a list with items is no object, and [] is no text or number', async () => {
  const { call } = await serve();
  const cases = [
    [`POST ${U}/check-ins`, [[]], /^body must be an object/],
    [`POST ${U}/grants`, { amounts: [5] }, /^body.amounts must be an object/],
    [`POST ${U}/check-ins`, { note: [] }, /^body.note must be text/],
    [`POST ${U}/grants`, { amounts: { points: [] } }, /^body.amounts.points must be a whole number/],
    ['PUT /v1/programs/q', { rewards: {} }, /^body.rewards must be a list/],
  ];
  for (const [line, body, detail] of cases)
    expect(await call(line, body), line).toMatchObject(failure(400, 'invalid_input', detail));
  expect((await call('POST /v1/programs/p/check-ins', { items: [] })).body).toEqual({ results: [] });
});

test('OpenAPI allows null in bodies but not in queries or results, and names its servers', async () => {
  const { call } = await serve();
  const { paths, components, servers } = (await call('GET /openapi.json')).body;
  const { ProgramRules, CheckInItem, Segment, WriteResult } = components.schemas;
  const makeUp = paths['/v1/programs/{program}/users/{user}/make-ups'].post.requestBody.content['application/json'];
  expect(makeUp.schema.properties).toMatchObject({ day: { type: 'string' }, dryRun: { type: ['boolean', 'null'] } });
  expect(ProgramRules.properties.rewards.items.properties.after.enum).toContain(null);
  expect(CheckInItem.properties.note.type).toEqual(['string', 'null']);
  expect(Segment.anyOf[0].properties.on.type).toEqual(['string', 'null']);
  expect(WriteResult.properties.day.type).toBe('string');
  expect(JSON.stringify(paths['/v1/reports/active'].get.parameters)).not.toContain('"null"');
  expect(servers[0].url).toBe('/');
});
