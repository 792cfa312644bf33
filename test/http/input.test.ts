import { expect, test } from 'vitest';
import { until } from '../support/until.js';
import { ADMIN_KEY, checkInHead, failure, rawConnection, routes, serve, U } from './client.js';

const report = 'GET /v1/reports/active?source=p&from=2026-01-01&to=2026-01-01';

test('bad input names the field and the cure, and changes nothing', async () => {
  const { call, daybit } = await serve();
  const deep = `${'{"not":'.repeat(50_000)}{"tag":"vip"}${'}'.repeat(50_000)}`;
  const cases = [
    [`POST ${U}/check-ins`, { timezone: 'UTC' }, /^body has no key "timezone". The keys are at, timeZone, note/],
    [`POST ${U}/check-ins`, { timeZone: 'CST' }, /^body.timeZone must be an IANA time zone/],
    [`POST ${U}/check-ins`, { at: '2026-01-01 08:00' }, /^body.at must be an instant .* with an offset/],
    [`POST ${U}/check-ins`, '{"note":', /^body is not valid JSON/],
    [`POST ${U}/check-ins`, '[1]', /^body must be an object/],
    [`POST ${U}/check-ins`, 'null', /^body must be an object/],
    [`POST ${U}/grants`, '{"amounts":{"__proto__":1}}', /__proto__/],
    [`POST ${U}/grants`, { amounts: { points: -1 } }, /^body.amounts.points must be a whole number from 1/],
    [`POST ${U}/make-ups`, undefined, /^body.day is missing. Give a real date/],
    [`DELETE ${U}/check-ins/2026-02-30`, undefined, /^day must be a real date/],
    [`POST /v1/programs/p/users/${'x'.repeat(129)}/check-ins`, undefined, /^user is longer than 128 bytes/],
    ['POST /v1/programs/p/users//check-ins', undefined, /^user must be a user id/],
    ['POST /v1/programs/p/users/a%00/check-ins', undefined, /control character/],
    ['POST /v1/programs/p/users/100%/check-ins', undefined, /Percent-encode/],
    [`GET ${U}?consistent=yes`, undefined, /^query.consistent must be true or false/],
    [`GET ${U}/ledger?limit=1e3`, undefined, /^query.limit must be a whole number from 1 to 1000, not "1e3"/],
    [`GET ${U}/ledger?limit=1&limit=2`, undefined, /^query.limit must be/],
    [`GET ${U}/ranks/best`, undefined, /^board must be one of month, streak/],
    [`${report}&within={`, undefined, /^query.within is not valid JSON/],
    [`${report}&within={"tga":"x"}`, undefined, /^query.within must be an object with one of the keys/],
    ['POST /v1/segments/count', `{"segment":${deep}}`, /more than 16 deep/],
    ['PUT /v1/programs/p', { reward: [] }, /^body has no key "reward"/],
    ['PUT /v1/programs/p', '', /^body is missing/],
    ['POST /v1/tags/vip/add', '{"users":[1234567890123456789]}', /^body.users\[0\] .* Send the id as a string/],
    ['POST /v1/tokens', '{"user":1234567890123456789,"can":["read"]}', /^body.user .* Send the id as a string/],
    ['POST /v1/programs/p/check-ins', { items: Array(1001).fill({ user: 'a' }) }, /more than 1000 items/],
    ['POST /v1/events/a%20b', { items: [{ user: 'a' }] }, /^event must be a name/],
    ['POST /v1/events/p/users/mei', undefined, /is the name of a program/],
  ];
  for (const [line, body, detail] of cases)
    expect(await call(line, body), line).toMatchObject(failure(400, 'invalid_input', detail));
  expect(
    await call(`POST ${U}/check-ins`, undefined, { headers: { 'idempotency-key': 'k'.repeat(256) } }),
  ).toMatchObject(failure(400, 'invalid_input', /^The Idempotency-Key header/));
  expect([(await daybit.health()).users, (await daybit.programs.get('p')).version]).toEqual([0, 1]);
});

test('every route refuses a query parameter or a key that it does not know', async () => {
  const { call } = await serve();
  for (const { id, method, path } of routes) {
    const line = `${method} ${path.replace(/\{\w+\}/g, 'p')}`;
    expect(await call(`${line}?oops=1`), id).toMatchObject(failure(400, 'invalid_input', /^query has no key "oops"/));
    if (method !== 'GET')
      expect(await call(/^delete[A-Z]/.test(id) ? `${line}?confirm=p` : line, { oops: 1 }), id).toMatchObject(
        failure(400, 'invalid_input', /^body has no key "oops"/),
      );
  }
});

test('what does not exist is 404', async () => {
  const { call } = await serve();
  const noProgram = failure(404, 'not_found', /no program "q". Use one of: daily, p/);
  expect(await call('POST /v1/programs/q/users/mei/check-ins')).toMatchObject(noProgram);
  expect(await call('POST /v1/programs/q/check-ins', { items: [{ user: 1 }, { user: 2 }] })).toMatchObject(noProgram);
  for (const line of ['GET /v1/nothing', 'GET /nothing', `GET ${U}/check-ins`])
    expect(await call(line)).toMatchObject(failure(404, 'not_found', /no route/));
});

test('an empty body of any type is no body, and another must be JSON', async () => {
  const { call } = await serve();
  const as = (type) => ({ headers: { 'content-type': type } });
  for (const [user, type] of ['application/json', 'application/x-www-form-urlencoded', 'text/plain'].entries())
    expect((await call(`POST /v1/programs/p/users/${user}/check-ins`, '', as(type))).status).toBe(201);
  expect(await call(`POST ${U}/check-ins`, '{}', as('text/plain'))).toMatchObject(
    failure(415, 'unsupported_media_type', /application\/json/),
  );
  expect((await call(`POST ${U}/check-ins`, '{}', as('application/json; charset=utf-8'))).status).toBe(201);
});

test('a body that is too large is refused before it is sent', async () => {
  const { server } = await serve();
  const connection = await rawConnection(server.url);
  connection.socket.write(checkInHead('mei', 65_537));
  await until(() => connection.received.endsWith('}'));
  expect(connection.received).toMatch(/^HTTP\/1.1 413 .*"code":"too_large","detail":"body is larger than 65536 bytes/s);
});

test('ids in another encoding are refused, not taken for one user', async () => {
  const { server, daybit } = await serve();
  const response = await fetch(`${server.url}/v1/programs/p/check-ins`, {
    method: 'POST',
    headers: { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'application/json' },
    body: Buffer.from('{"items":[{"user":"\xcd\xf5"},{"user":"\xc0\xee"}]}', 'latin1'),
  });
  expect({ status: response.status, body: await response.json() }).toMatchObject(
    failure(400, 'invalid_input', /UTF-8/),
  );
  expect((await daybit.health()).users).toBe(0);
});
