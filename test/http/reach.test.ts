// How far a credential reaches after its key has ended or its program has gone, and through rules that it sends.
import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../src/http/server.js';
import { statementsBetween } from '../../src/sql/migration-files.js';
import { rejectsWith } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query } from '../support/storage.js';
import { until } from '../support/until.js';
import { clientOf, failure, RULES, serve, U } from './client.js';

const FOR_MEI = { user: 'mei', can: ['read', 'check_in'], programs: ['p'] };

test('a token ends with the key that issued it, in every process', async () => {
  const { daybit, call, options, token: fromLibrary } = await serve();
  const other = await open(options);
  const tokenOf = async ({ key }) => (await call('POST /v1/tokens', FOR_MEI, { key })).body;
  const [revoked, kept] = [await daybit.keys.create({ role: 'write' }), await daybit.keys.create({ role: 'write' })];
  const tokens = [(await tokenOf(revoked)).token, (await tokenOf(kept)).token, await fromLibrary(['read'])];
  expect(await other.tokens.verify(tokens[0])).toMatchObject({ user: 'mei' });

  await daybit.keys.revoke(revoked.id);
  const answers = await Promise.all(tokens.map((key) => call(`GET ${U}`, undefined, { key })));
  expect(answers).toMatchObject([
    failure(401, 'unauthorized', /key that has been revoked/),
    { status: 200 },
    { status: 200 },
  ]);
  await until(() => other.tokens.verify(tokens[0]).then(() => false, Boolean));
  await rejectsWith(other.tokens.verify(tokens[0]), 'unauthorized', /revoked/);

  const asKept = { ...FOR_MEI, issuer: { id: kept.id, expiresAt: null } };
  expect(await call('POST /v1/tokens', asKept)).toMatchObject(failure(400, 'invalid_input', /has no key "issuer"/));

  const expiresAt = '2026-01-01T12:05:00.000Z';
  expect(await tokenOf(await daybit.keys.create({ role: 'write', expiresAt }))).toMatchObject({ expiresAt });
});

test('a token of DAYBIT_API_KEY ends when that is changed or removed', async () => {
  const { daybit, call } = await serve();
  const { token: key } = (await call('POST /v1/tokens', FOR_MEI)).body;
  expect((await call(`GET ${U}`, undefined, { key })).status).toBe(200);
  for (const adminKey of ['another-admin-key-for-the-tests', undefined]) {
    const server = await startServer(daybit, { port: 0, adminKey });
    onTestFinished(() => server.close());
    expect(await clientOf(server.url)(`GET ${U}`, undefined, { key })).toMatchObject(
      failure(401, 'unauthorized', /DAYBIT_API_KEY/),
    );
  }
});

onStorages(ONE_PER_ENGINE, (storage) => {
  test("no key or token reaches a new program that has a deleted one's name", async () => {
    const { daybit, call, token, options } = await serve({ storage });
    const keyFor = (programs) => daybit.keys.create({ role: 'admin', programs });
    const before = [await keyFor(['p', 'daily']), await keyFor(['p']), { key: await token(['read']) }];
    await daybit.programs.delete('p', { confirm: 'p' });
    const after = [{ key: await token(['read']) }, await keyFor(['p'])];
    expect(await call('PUT /v1/programs/p', RULES, before[0])).toMatchObject(failure(403, 'forbidden'));
    await daybit.programs.put('p', RULES);
    const statuses = await Promise.all(
      [...before, ...after].map((credential) => call(`GET ${U}`, undefined, credential)),
    );
    expect(statuses.map(({ status }) => status)).toEqual([403, 403, 403, 200, 200]);
    expect((await call('GET /v1/programs/daily', undefined, before[0])).status).toBe(200);

    const reach = async () => Object.fromEntries((await daybit.keys.list()).map(({ id, programs }) => [id, programs]));
    const expected = { [before[0].id]: ['daily'], [before[1].id]: [], [after[1].id]: ['p'] };
    expect(await reach()).toEqual(expected);
    // The migration finds the same in the audit list, for keys that an earlier format stored.
    await query(options.database, 'DELETE FROM daybit_lost_programs');
    expect(await reach()).not.toEqual(expected);
    const finding = statementsBetween([storage.engine], 3, 4).find((step) =>
      /^INSERT INTO daybit_lost_programs/.test(step),
    );
    await query(options.database, finding);
    expect(await reach()).toEqual(expected);
  });
});

test('a limited key cannot have a boost show who has a tag, and can keep one that it did not save', async () => {
  const { daybit, call } = await serve();
  const limited = await daybit.keys.create({ role: 'admin', programs: ['p'] });
  const boost = { id: 'vip', times: 2, tag: 'vip', to: '2025-01-01' };
  const rules = { ...RULES, boosts: [boost] };
  const estimate = (key) =>
    call('POST /v1/program-estimates', { rules, source: 'p', from: '2026-01-01', to: '2026-01-01' }, { key });
  const save = (changed) => call('PUT /v1/programs/p', changed, limited);
  const refused = failure(403, 'forbidden', /names a tag/);
  expect([await estimate(limited.key), await save(rules)]).toMatchObject([refused, refused]);
  expect((await estimate()).status).toBe(200);

  await daybit.programs.put('p', rules);
  expect((await save({ ...rules, maxFreezes: 3 })).status).toBe(200);
  for (const change of [{ tag: 'staff' }, { to: '2027-01-01' }])
    expect(await save({ ...RULES, boosts: [{ ...boost, ...change }] })).toMatchObject(refused);
  expect(await estimate(limited.key)).toMatchObject(refused);
});

test("a limited key's preview tells nothing of a wallet that it does not reach", async () => {
  const { daybit, call } = await serve();
  await daybit.programs.put('daily', { levels: { asset: 'growth', at: { gold: 1 } } });
  const rewards = [{ id: 'r', count: 'total', every: 1, give: { growth: 1 } }];
  const rules = { wallet: 'daily', rewards, boosts: [{ id: 'b', times: 2 }] };
  const payers = async (programs) => {
    const { key } = await daybit.keys.create({ role: 'read', programs });
    const { body } = await call('POST /v1/program-previews', { rules, days: 1 }, { key });
    return body[0].rewards.map(({ rule }) => rule);
  };
  expect([await payers(['daily']), await payers(['p'])]).toEqual([['r'], ['r', 'b']]);
});
