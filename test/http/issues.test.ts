import { describe, expect, test } from 'vitest';
import { Problems } from '../../src/http/problems.js';
import { DaybitError, openDaybit } from '../../src/index.js';
import { LockTimeout, partlyWritten } from '../../src/plumbing/errors.js';
import { serve, U } from './client.js';

const errorOf = (call) => call.then(expect.unreachable, (error) => error);
const issuesOf = async (call) => (await errorOf(call)).issues.map(({ code, path, values }) => [code, path, values]);

describe('in the library', () => {
  test('an error has every issue of a value, and its message tells of the first', async () => {
    const { daybit } = await serve();
    const rules = { weekGoal: 9, timeZone: 'CST', makeUp: {}, pools: { 'a.b': { prizes: [] } }, weekgoal: 3 };
    expect((await errorOf(daybit.programs.put('p', rules))).message).toMatch(/^rules has no key "weekgoal"/);
    expect(await issuesOf(daybit.programs.put('p', rules))).toEqual([
      ['unknown_keys', ['rules'], { keys: ['weekgoal'], known: expect.arrayContaining(['weekGoal']) }],
      ['time_zone', ['rules', 'timeZone'], { value: 'CST' }],
      ['missing', ['rules', 'makeUp', 'windowDays'], {}],
      ['whole_number', ['rules', 'weekGoal'], { min: 1, max: 7, value: 9 }],
      ['too_few', ['rules', 'pools', 'a.b', 'prizes'], { min: 1 }],
    ]);
  });

  test('conflicts among rules, bad keys and faults of a whole call have codes too', async () => {
    const { daybit, p } = await serve();
    const rule = { id: 'r', count: 'total', every: 1, give: { points: 1 } };
    expect(await issuesOf(daybit.programs.put('p', { rewards: [rule, rule] }))).toEqual([
      ['repeated_id', ['rules', 'rewards', 1, 'id'], { id: 'r' }],
    ]);
    expect(await issuesOf(p.grant('mei', { 'a b': 1 }))).toEqual([
      ['name', ['amounts', 'a b'], { max: 64, value: 'a b' }],
    ]);
    const range = { from: '2026-01-02', to: '2026-01-01' };
    expect(await issuesOf(p.excuse('mei', range))).toEqual([['range_reversed', [], range]]);
    expect(new DaybitError('invalid_input', 'No.').issues).toEqual([
      { code: 'invalid', path: [], values: {}, message: 'No.' },
    ]);
  });

  test('issues are bounded in number and size, and JSON can hold them', async () => {
    const { daybit } = await serve();
    const dates = [1n, Number.NaN, ...Array(100).fill('x'.repeat(10_000))];
    const { issues } = await errorOf(daybit.programs.put('p', { rest: { dates } }));
    expect(issues).toHaveLength(20);
    expect(JSON.stringify(issues).length).toBeLessThan(6000);
  });

  test('no issue shows an address or a secret', async () => {
    const { daybit } = await serve();
    const address = 'https://user:hunter2@example.invalid/';
    const errors = await Promise.all([
      errorOf(openDaybit(address)),
      errorOf(openDaybit({ database: [address], redis: { url: address } })),
      errorOf(daybit.webhooks.put('w', { url: address, secret: 'hunter2' })),
    ]);
    expect(errors.map(({ issues }) => issues.length)).toEqual([1, 2, 2]);
    expect(JSON.stringify(errors.map(({ issues }) => issues))).not.toContain('hunter2');
  });

  test('work that is partly written takes back "Nothing was written"', () => {
    expect(partlyWritten(new LockTimeout('rows'))).toMatchObject({
      code: 'unavailable',
      message: expect.stringMatching(/on rows\. Part of it may have been written, .* rest\. Try again/),
    });
  });
});

describe('over HTTP', () => {
  test('a path leads to the field in the request', async () => {
    const { call } = await serve();
    const cases = [
      [`POST ${U}/grants`, { amounts: { points: -1 } }, 'whole_number', ['body', 'amounts', 'points']],
      [`POST ${U}/grants`, { amounts: { points: 1 }, lastDay: '2001-01-01' }, 'in_the_past', ['body', 'lastDay']],
      [`GET ${U}/ledger?limit=0`, undefined, 'whole_number', ['query', 'limit']],
      [`DELETE ${U}/check-ins/2026-02-30`, undefined, 'date', ['path', 'day']],
      ['DELETE /v1/programs/p?confirm=q', undefined, 'invalid', ['query', 'confirm']],
      ['PUT /v1/programs/p', { weekGoal: 9 }, 'whole_number', ['body', 'weekGoal']],
      ['PUT /v1/programs/p', { wallet: 'p' }, 'invalid', ['body', 'wallet']],
      ['POST /v1/program-previews', { rules: { weekGoal: 9 } }, 'whole_number', ['body', 'rules', 'weekGoal']],
      ['POST /v1/segments/count', { segment: { or: [{ tag: '' }] } }, 'name', ['body', 'segment', 'or', 0, 'tag']],
      [`POST ${U}/check-ins`, '{"note":', 'invalid', ['body']],
      ['POST /v1/programs/p/users/100%/check-ins', undefined, 'invalid', []],
    ];
    for (const [line, body, code, path] of cases)
      expect((await call(line, body)).body.issues, line).toMatchObject([{ code, path }]);
  });

  test('a limited key learns no other name', async () => {
    const { call, daybit } = await serve();
    const { key } = await daybit.keys.create({ role: 'admin', programs: ['gone'] });
    const { body } = await call('GET /v1/programs/gone', undefined, { key });
    expect(body.issues).toMatchObject([{ code: 'unknown_name', values: { kind: 'program', name: 'gone' } }]);
    expect(JSON.stringify(body)).not.toContain('daily');
    expect((await call('GET /v1/programs/p', undefined, { key })).body.issues).toMatchObject([{ code: 'limited_key' }]);
  });

  test('a key that has ended is told how and when, and an unknown one nothing', async () => {
    const { call, daybit, clock } = await serve();
    const told = async ({ key }) =>
      (await call('GET /v1/me', undefined, { key })).body.issues.map(({ code, values }) => [code, values.at]);
    const brief = await daybit.keys.create({ role: 'read', expiresAt: '2026-01-02T00:00:00Z' });
    const revoked = await daybit.keys.create({ role: 'read' });
    expect(await told({ key: `dbk_${'a'.repeat(43)}` })).toEqual([]);
    await daybit.keys.revoke(revoked.id);
    clock('2026-01-03');
    expect([await told(revoked), await told(brief)]).toEqual([
      [['key_revoked', '2026-01-01T12:00:00.000Z']],
      [['key_expired', '2026-01-02T00:00:00.000Z']],
    ]);
  });

  test('a token is told no issue of a failure of the server', () => {
    const issues = [{ code: 'invalid', path: [], values: {}, message: 'db.internal is down.' }];
    const error = new DaybitError('unavailable', 'db.internal is down.', { issues });
    const problem = new Problems({ error() {} }).describe(error, { caller: { kind: 'token' }, routeOptions: {} });
    expect(JSON.stringify(problem)).not.toContain('db.internal');
  });
});
