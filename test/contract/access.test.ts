import { expect, test } from 'vitest';
import { rejectsWith, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query, storages } from '../support/storage.js';
import { until } from '../support/until.js';

const forMei = { user: 'mei', can: ['read'], programs: ['p'] };

onStorages(ONE_PER_ENGINE, (storage) => {
  test('a key is shown once, and only its hash is stored', async () => {
    const { daybit, options } = await stage(storage);
    const { key, ...shown } = await daybit.keys.create({ role: 'write', label: '商城' });
    const described = {
      id: shown.id,
      role: 'write',
      label: '商城',
      createdAt: '2026-01-01T12:00:00.000Z',
      programs: null,
      expiresAt: null,
    };
    expect(shown).toEqual(described);
    expect(await daybit.keys.list()).toEqual([{ ...described, revokedAt: null }]);
    expect(await daybit.keys.verify(key)).toEqual({ ...described, revokedAt: null });

    const [row] = await query(options.database, 'SELECT * FROM daybit_keys');
    expect(Object.values(row).join()).not.toContain(key.slice(4));
    for (const wrong of [`dbk_${row.hash}`, String(row.hash), shown.id, `${key} `, '', undefined])
      expect(await daybit.keys.verify(wrong)).toBeNull();
  });

  test('another process takes a new key at once, and learns of its revocation by itself', async () => {
    const { daybit, options, clock } = await stage(storage);
    const other = await open(options);
    const { id, key } = await daybit.keys.create({ role: 'read' });
    expect(await other.keys.verify(key)).toMatchObject({ id });
    await daybit.keys.revoke(id);
    expect(await daybit.keys.verify(key)).toBeNull();
    await until(async () => (await other.keys.verify(key)) === null);

    clock('2026-02-01');
    await other.keys.revoke(id);
    expect(await other.keys.list()).toMatchObject([{ id, revokedAt: '2026-01-01T12:00:00.000Z' }]);
    await rejectsWith(daybit.keys.revoke(key), 'not_found', /^(?!.*dbk_)/);
  });

  test('of processes that race, one gets the first key, and revoking it makes no other', async () => {
    const { daybit, options } = await stage(storage);
    const processes = [daybit, await open(options), await open(options)];
    const made = (await Promise.all(processes.map(({ keys }) => keys.createFirst()))).filter(Boolean);
    expect(made).toMatchObject([{ role: 'admin' }]);
    await daybit.keys.revoke(made[0].id);
    expect(await daybit.keys.createFirst()).toBeNull();
  });

  test('a token holds in every process of its database until it expires, and in no other database', async () => {
    const { daybit, options, clock } = await stage(storage);
    const [other, stranger] = [await open(options), await open({ database: ':memory:', now: options.now })];
    const { token, expiresAt } = await daybit.tokens.issue({ ...forMei, user: 1234567890123456789n });
    expect(expiresAt).toBe('2026-01-01T12:15:00.000Z');
    await rejectsWith(stranger.tokens.verify(token), 'unauthorized', /not issued by this Daybit/);
    clock('2026-01-01T12:14:59Z');
    expect(await other.tokens.verify(token)).toMatchObject({
      ...forMei,
      user: '1234567890123456789',
      rooms: [],
      expiresAt,
    });
    clock(expiresAt);
    await rejectsWith(other.tokens.verify(token), 'unauthorized', /expired/);
  });
});

test('keys and tokens have no default rights', async () => {
  const { daybit } = await stage(storages[0]);
  await rejectsWith(daybit.keys.create({}), 'invalid_input', /role is missing. Give one of admin, write, read/);
  await rejectsWith(daybit.keys.create({ role: 'read', label: 'a\nb' }), 'invalid_input', /label must be one line/);
  const longNames = Array.from({ length: 50 }, (_, n) => `${'签'.repeat(60)}${n}`);
  for (const [change, message] of [
    [{ can: undefined }, /can is missing/],
    [{ can: [] }, /can must be a list of one or more/],
    [{ can: ['grant'] }, /can\[0\] must be one of read, check_in/],
    [{ programs: undefined }, /programs is missing/],
    [{ programs: ['*'] }, /programs\[0\] must be a name/],
    [{ can: ['heartbeat'] }, /rooms is missing/],
    [{ user: 2 ** 60 }, /lost digits/],
    [{ ttlSeconds: 86_401 }, /from 1 to 86400/],
    [{ issuer: { adminKey: 'guess' } }, /has no key "issuer"/],
    [{ programs: longNames }, /too long for a header/],
  ])
    await rejectsWith(daybit.tokens.issue({ ...forMei, ...change }), 'invalid_input', message);
});

test('a token fails if the spare bits of its signature were altered', async () => {
  const { daybit } = await stage(storages[0]);
  const { token } = await daybit.tokens.issue(forMei);
  const next = String.fromCharCode(token.charCodeAt(token.length - 1) + 1);
  await rejectsWith(daybit.tokens.verify(token.slice(0, -1) + next), 'unauthorized', /altered/);
});
