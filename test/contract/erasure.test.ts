// An erased user stays erased, and leaves no id behind.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { tables } from '../../src/sql/tables.js';
import { serve } from '../http/client.js';
import { connectRedis, redisContents } from '../support/redis.js';
import { crowd, rejectsWith, rowsFor, scenariosOn, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query, servers, storages, temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';

const rules = { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };
const shop = {
  ...rules,
  tasks: [{ id: 'share', give: { points: 5 }, per: 'day' }],
  items: [{ id: 'mug', cost: { points: 8 } }],
};
const [sqlite] = storages;
const fileOf = (text) => Readable.from([Buffer.from(text)]);
const tokenOf = async (daybit, user) => (await daybit.tokens.issue({ user, can: ['check_in'], programs: ['p'] })).token;
const usersIn = async ({ database }) =>
  (await query(database, 'SELECT user_id FROM daybit_users')).map(({ user_id }) => String(user_id)).sort();

/** Leaves the user's id in every text that a caller can give. */
async function useEverything(p, clock, user) {
  const texts = (key) => ({
    note: `for ${user}`,
    privateNote: `on ${user}`,
    actor: user,
    idempotencyKey: `${key} of ${user}`,
  });
  await p.checkIn(user, { ...texts('tap'), timeZone: 'Asia/Dubai' });
  await p.completeTask(user, 'share', texts('first'));
  clock('2026-01-02');
  await p.completeTask(user, 'share', texts('second'));
  await p.buy(user, 'mug', texts('key'));
  await p.reverse(user, { key: `key of ${user}` }, texts('refund'));
}

async function storedText(options) {
  const rows = await Promise.all(
    Object.values(tables).map(({ name }) => query(options.database, `SELECT * FROM ${name}`)),
  );
  const cached = options.redis ? await redisContents(options) : [];
  return [...rows.flat().flatMap(Object.values), ...cached.flatMap(({ key, fields }) => [key, ...fields])].join();
}

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('tokens from before an erasure end, and a later one works', rules, async ({ daybit, p, options }) => {
    await p.checkIn('gone');
    const other = await open(options);
    for (const user of ['gone', 'never-came']) {
      const token = await tokenOf(daybit, user);
      await daybit.users.erase(user);
      await rejectsWith(daybit.tokens.verify(token), 'unauthorized');
      expect(await daybit.tokens.verify(await tokenOf(daybit, user))).toMatchObject({ user });
      if (user === 'gone')
        await until(() =>
          other.tokens
            .verify(token)
            .then(null, ({ code }) => code)
            .then((answer) => answer === 'unauthorized'),
        );
    }
  });

  scenario('a block outlasts an erasure, until it is lifted', rules, async ({ daybit, p, options }) => {
    const { users } = daybit;
    for (const user of ['cheat', 'pardoned', 'tagged']) {
      await p.checkIn(user);
      await users.block(user);
      await users.erase(user);
    }
    await users.erase('cheat');
    expect(await p.status('cheat')).toMatchObject({ blocked: true, totalDays: 0 });
    expect(await p.checkIn('cheat')).toMatchObject({ reason: 'blocked', status: { blocked: true } });
    const refusals = await Promise.all([p.checkIn('cheat'), p.spend('cheat', { points: 1 })]);
    expect(refusals).toMatchObject([{ reason: 'blocked' }, { reason: 'blocked' }]);
    expect(await users.show('cheat')).toEqual({ hidden: true, blocked: true });
    expect(await users.unblock('pardoned')).toEqual({ hidden: false, blocked: false });
    expect(await usersIn(options)).toEqual([]);
    expect(await p.checkIn('pardoned')).toMatchObject({ outcome: 'recorded', status: { totalDays: 1 } });

    expect((await p.grant('cheat', { points: 1 })).status).toMatchObject({ blocked: true, balances: { points: 1 } });
    await daybit.tags.add('vip', ['tagged']);
    for (const user of ['cheat', 'tagged']) expect(await p.checkIn(user)).toMatchObject({ reason: 'blocked' });
    await users.unblock('cheat');
    await users.erase('cheat');
    expect(await p.checkIn('cheat')).toMatchObject({ outcome: 'recorded' });
  });

  scenario('an import skips the days up to an erasure, in a detached copy too', {}, async ({ daybit, p, clock }) => {
    const before = rowsFor({ gone: ['2025-12-31', '2026-01-01'], kept: ['2026-01-01'] });
    await p.importDays(before);
    await daybit.users.block('cheat');
    await Promise.all(['gone', 'cheat'].map((user) => daybit.users.erase(user)));
    clock('2026-01-05');
    expect(await p.importDays(before)).toEqual({ rows: 3, added: 0, erased: 2 });
    expect(await daybit.users.export('gone')).toMatchObject({ programs: [] });

    const target = { ...(await storage.fresh()), now: () => new Date('2026-01-05T12:00:00Z') };
    // Through a file, whose rows have no partitions.
    const file = join(temporaryFolder(), 'between.db');
    await daybit.transfer.copyTo(file);
    await (await open({ database: file, now: target.now })).transfer.copyTo(target.database);
    const copy = await open(target);
    await copy.detach();
    const rows = [...before, { user: 'gone', day: '2026-01-02' }];
    expect(await copy.program('p').importDays(rows)).toEqual({ rows: 4, added: 1, erased: 2 });
    expect(await copy.importEvents('login', rows)).toEqual({ rows: 4, added: 2, erased: 2 });
    expect(await copy.program('p').checkIn('cheat')).toMatchObject({ reason: 'blocked' });
  });

  scenario('guests are erased with their account, and no id stays', rules, async ({ daybit, p, clock, options }) => {
    const gone = ['first-guest', 'second-guest', 'erased-guest', 'tagged-guest', 'the-account'];
    const [first, second, erased, tagged, account] = gone;
    await daybit.programs.put('p', { ...rules, maxFreezes: 1 }, { actor: `App: ${account}` });
    await daybit.tags.add('vip', [tagged]);
    for (const user of [first, second, erased, account, 'bystander']) await p.checkIn(user, { note: `by ${user}` });
    await daybit.tokens.revoke(account);
    for (const [from, into] of [
      [first, erased],
      [erased, second],
      [second, account],
      [tagged, account],
    ])
      await daybit.users.merge(from, into, { balances: 'add', actor: into });
    await daybit.presence('hall').heartbeat(account);
    await daybit.users.erase(erased);
    expect(await storedText(options)).not.toMatch(/first-guest/);
    expect((await p.status(account)).totalDays).toBe(1);
    clock('2026-02-09');
    await daybit.archive();
    const token = await tokenOf(daybit, second);

    expect(await daybit.users.erase(account)).toEqual({ erased: true });
    const text = await storedText(options);
    const plainHash = createHash('sha256').update(account).digest('base64url').slice(0, 22);
    expect([...gone, plainHash, 'bystander'].filter((id) => text.includes(id))).toEqual(['bystander']);
    await rejectsWith(daybit.tokens.verify(token), 'unauthorized');
    expect(await p.importDays(rowsFor({ [second]: ['2026-01-01'] }))).toMatchObject({ added: 0, erased: 1 });
  });

  scenario('no text of a caller stays, and no memo', shop, async ({ daybit, p, clock, options }) => {
    await useEverything(p, clock, 'gone');
    const memos = () => query(options.database, 'SELECT name FROM daybit_memos');
    expect([(await memos()).length, await storedText(options)]).toEqual([2, expect.stringContaining('key of gone')]);
    await daybit.users.erase('gone');
    expect([await memos(), await storedText(options)]).toEqual([[], expect.not.stringMatching(/gone|Asia/)]);
  });

  scenario('an erasure beside an import leaves none of its days', {}, async ({ daybit, p, options }) => {
    const users = crowd(12);
    await Promise.all([
      p.importDays(users.map((user) => ({ user, day: '2025-12-31' }))),
      ...users.map((user) => daybit.users.erase(user)),
    ]);
    expect(await usersIn(options)).toEqual([]);
  });

  if (!storage.cache) return;
  scenario('queued check-ins end with an erasure that could not reach the queue', {}, async (staged) => {
    const { daybit, p, options } = staged;
    await p.grant('known', { points: 1 });
    const erased = ['known', 'unknown', 'returns', 'queues-again'];
    for (const user of [...erased, 'kept']) await p.enqueueCheckIn(user);
    const withoutRedis = await open({ database: options.database, now: options.now });
    for (const user of erased) await withoutRedis.users.erase(user);
    await p.grant('returns', { points: 1 });
    await p.enqueueCheckIn('queues-again', { note: 'afterwards' });

    daybit.startWorker();
    await until(async () => (await daybit.health()).queue.waiting === 0);
    expect([await usersIn(options), await daybit.queue.setAside()]).toEqual([['kept', 'queues-again', 'returns'], []]);
    expect((await p.status('returns', { consistent: true })).totalDays).toBe(0);
    expect((await p.ledger('queues-again')).entries).toMatchObject([{ note: 'afterwards' }]);
  });
});

describe('on SQLite', () => {
  const scenario = scenariosOn(sqlite);

  scenario('a merge that was turned round leaves its former guest as the account', {}, async (staged) => {
    const { daybit, p, options } = staged;
    for (const user of ['a', 'b', 'c', 'd']) await p.checkIn(user);
    for (const [from, into] of ['ab', 'ba', 'cd', 'dc']) await daybit.users.merge(from, into, { balances: 'add' });
    for (const user of ['b', 'c']) await daybit.users.erase(user);
    expect([await usersIn(options), (await p.status('a')).totalDays]).toEqual([['a'], 1]);
  });

  scenario('subscribers hear of the account and of each guest', {}, async ({ daybit, p }) => {
    const events = [];
    await daybit.webhooks.handle('crm', (event) => void events.push(event));
    for (const user of ['guest', 'mei']) await p.checkIn(user);
    await daybit.users.merge('guest', 'mei', { balances: 'drop' });
    await daybit.users.erase('mei');
    daybit.startWorker();
    await until(() => events.length >= 2);
    expect(events.map(({ type, data }) => `${type} ${data.user}`).sort()).toEqual(['erase guest', 'erase mei']);
  });

  test('the id is gone from the bytes of the file and of its log', async () => {
    const { daybit, p, clock, options } = await stage(sqlite, shop);
    const [guest, account] = ['guest-7f3a9c', 'mei@example.org'];
    await Promise.all([guest, account, ...crowd(300)].map((user) => p.checkIn(user, { note: `by ${user}` })));
    for (const user of [guest, account]) await useEverything(p, clock, user);
    await daybit.users.merge(guest, account, { balances: 'add' });
    const files = [options.database, `${options.database}-wal`];
    const inFiles = (id) => files.some((file) => existsSync(file) && readFileSync(file).includes(id));
    expect([guest, account].map(inFiles)).toEqual([true, true]);
    await daybit.users.erase(account);
    expect([guest, account, 'u299'].map(inFiles)).toEqual([false, false, true]);
  });

  test('the day of an erasure is that of the program', async () => {
    const { daybit, p, clock } = await stage(sqlite, { timeZone: 'Asia/Shanghai' });
    clock('2026-01-01T17:00:00Z');
    await daybit.users.erase('gone');
    expect(await p.importDays(rowsFor({ gone: ['2026-01-02', '2026-01-03'] }))).toMatchObject({ added: 1, erased: 1 });
  });

  test('files and legacy stores say how many rows an erasure left out, in a dry run too', async () => {
    const { daybit, options } = await stage(sqlite);
    const { transfer } = daybit;
    await daybit.users.erase('7');
    const from = join(temporaryFolder(), 'old.db');
    await query(from, 'CREATE TABLE t AS SELECT 7 user_id, 202502 month, 6 bit_log UNION SELECT 8, 202502, 1');
    for (const dryRun of [true, false]) {
      const summaries = [
        await transfer.importFile(fileOf('user,date\n7,2025-01-01\n7,2025-01-02\n8,2025-01-01'), { dryRun }),
        await transfer.importSql({ from, table: 't', layout: 'user-month', bitOrder: 'lowest', dryRun }),
        await transfer.importBalances(fileOf('user,asset,amount\n7,points,5\n7,gems,1\n8,points,5'), { dryRun }),
      ];
      for (const summary of summaries)
        expect(summary).toMatchObject({ added: dryRun ? null : 1, erased: 2, skipped: 0 });
    }
    expect(await daybit.program('p').openBalances('7', { points: 5 })).toMatchObject({ reason: 'erased' });
    expect(await usersIn(options)).toEqual(['8']);
  });

  onStorages(['sqlite+redis'], () => {
    test('so does a legacy Redis', async () => {
      const { daybit, options } = await stage(sqlite);
      const key = `legacy-${Math.random()}`;
      await (await connectRedis({ redis: servers.redis })).setbit(`${key}:7:202502`, 3, 1);
      await daybit.users.erase('7');
      const layout = { layout: 'user-month', key: `${key}:{user}:{yyyy}{mm}`, firstBit: 0 } as const;
      expect(await daybit.transfer.importRedis({ from: servers.redis, ...layout })).toMatchObject({
        added: 0,
        erased: 1,
      });
      expect(await usersIn(options)).toEqual([]);
    });
  });

  test('so do the imports over HTTP', async () => {
    const { call } = await serve();
    await call('DELETE /v1/users/gone');
    const send = async (path, item) => (await call(`POST /v1/${path}`, { items: [{ user: 'gone', ...item }] })).body;
    const skipped = { rows: 1, added: 0, erased: 1 };
    for (const source of ['programs/p', 'events/login'])
      expect(await send(`${source}/imports/days`, { day: '2026-01-01' })).toEqual(skipped);
    expect(await send('programs/p/imports/balances', { amount: 5 })).toEqual({ ...skipped, refused: [] });
  });

  test("the privacy export has nothing that is the staff's", async () => {
    const { daybit, p, call } = await serve();
    const staffs = { privateNote: 'suspect', actor: 'agent-7', idempotencyKey: 'invite:kai' };
    await p.grant('mei', { points: 1 }, { note: 'sorry', ...staffs });
    for (const exported of [await daybit.users.export('mei'), (await call('GET /v1/users/mei')).body]) {
      const text = JSON.stringify(exported);
      expect(['sorry', ...Object.values(staffs)].filter((word) => text.includes(word))).toEqual(['sorry']);
    }
    expect((await p.ledger('mei')).entries).toMatchObject([{ privateNote: 'suspect', actor: 'agent-7' }]);
  });
});
