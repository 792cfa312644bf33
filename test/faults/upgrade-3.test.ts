// Databases and processes of the commit that released format 3.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { buildCommit, hasCommit, RELEASES } from '../support/builds.js';
import { collect, daysFrom, rejectsWith } from '../support/scenario.js';
import { createDatabaseOn, onStorages, open, query, servers, temporaryFolder, uniqueName } from '../support/storage.js';
import { until } from '../support/until.js';

const USERS = ['mei', 'guest', '小明', 'cheat'];
const rules = {
  assets: { points: { expires: { days: 60 } } },
  makeUp: { windowDays: 7, perMonth: 2 },
  pools: { chest: { prizes: [{ id: 'phone', weight: 1, give: { phones: 1 }, stock: { total: 2 } }] } },
  rewards: [
    { id: 'daily', count: 'total', every: 1, give: { points: 10 } },
    { id: 'third', count: 'streak', milestones: { 3: { chest: 1, gems: 5, points: 30 } } },
  ],
};
const invite = (p, number) => p.grant('mei', { xp: 1 }, { idempotencyKey: `invite-${number}` });

/** Leaves dropped, packed and fresh entries, a merge, debts, and keys in the account and in their table. */
async function fill(daybit, at) {
  await daybit.programs.put('p', rules);
  await daybit.programs.put('lessons', { wallet: 'p', goal: { amount: 20 }, weekGoal: 1 });
  const [p, lessons] = [daybit.program('p'), daybit.program('lessons')];
  for (const day of [...daysFrom('2026-01-01', '2026-01-03'), ...daysFrom('2026-02-01', '2026-02-02')]) {
    at(day);
    for (const user of USERS) await p.checkIn(user);
  }
  await daybit.users.merge('guest', 'mei', { balances: 'add' });
  await p.spend('小明', { gems: 5 });
  await p.revoke('小明', '2026-01-02');
  await daybit.users.block('cheat');
  await daybit.tags.add('vip', ['mei']);
  await daybit.track('login', 'mei');
  at('2026-03-08');
  await invite(p, 0);
  await daybit.archive({ ledgerDays: 45 });
  at('2026-03-10');
  await p.makeUp('mei', '2026-03-09', { note: '补签', actor: 'support' });
  await lessons.setGoal('mei', 30);
  await lessons.progress('mei', 12, { timeZone: 'Europe/Berlin' });
  await p.excuse('mei', { from: '2026-04-01', to: '2026-04-02' }, { idempotencyKey: 'holiday' });
  for (const number of [1, 2, 3, 4, 5]) await invite(p, number);
  await p.grant('invited', { xp: 1 }, { idempotencyKey: 'invite' });
  await p.checkIn('mei', { idempotencyKey: 'tap' });
  await daybit.webhooks.put('shop', { url: 'http://127.0.0.1:9/hook', types: ['spend'] });
}

async function answersOf(daybit) {
  await daybit.flush();
  const range = { from: '2026-01-01', to: '2026-03-10' };
  const answers = {
    programs: await daybit.programs.list(),
    audit: await daybit.audit(),
    subscribers: await daybit.webhooks.list(),
  };
  for (const program of ['p', 'lessons']) {
    const one = daybit.program(program);
    answers[program] = {
      statuses: await one.statuses(USERS),
      ledgers: await Promise.all(USERS.map((user) => one.ledger(user))),
      histories: await Promise.all(USERS.map((user) => one.history(user))),
      entries: await collect(one.entries(range)),
      board: await one.leaderboard('total'),
      stock: await one.stock(),
      books: await daybit.analytics.rewards({ program, ...range, by: 'month' }),
    };
  }
  return { ...answers, seen: await daybit.analytics.count({ and: [{ tag: 'vip' }, { active: 'login', ...range }] }) };
}

function upgrades() {
  let folder;
  let release;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'daybit-release-'));
    release = buildCommit(RELEASES[3], folder);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  onStorages(['sqlite', 'mysql+redis', 'postgres+redis', 'citus+redis'], ({ name, engine, cache }) => {
    test('a database of format 3 opens whole, and its keys for money are kept for good', async () => {
      let now;
      const at = (day) => {
        now = new Date(`${day}T12:00Z`);
      };
      at('2026-01-01');
      const options = {
        database:
          engine === 'sqlite' ? join(temporaryFolder(), 'daybit.db') : await createDatabaseOn(name.split('+')[0]),
        ...(cache && { redis: servers.redis, redisPrefix: uniqueName() }),
        now: () => now,
      };
      const old = await (await import(release.library)).openDaybit(options);
      onTestFinished(() => old.close());
      await fill(old, at);
      const { key } = await old.keys.create({ role: 'write', programs: ['p'] });
      const answers = await answersOf(old);
      const { token } = await old.tokens.issue({ user: 'mei', can: ['read'], programs: ['p'] });

      const daybit = await open(options);
      const p = daybit.program('p');
      // Later versions may add fields.
      expect(await answersOf(daybit)).toMatchObject(answers);
      expect([await daybit.keys.verify(key), await daybit.tokens.verify(token)]).toMatchObject([
        { programs: ['p'] },
        { user: 'mei' },
      ]);
      expect((await daybit.verify()).problems).toEqual([]);
      await rejectsWith(old.program('p').grant('mei', { points: 1 }), 'misconfigured', /format 4/);
      await old.close();

      // What the release paid for the third day and then dropped has lapsed, and is not charged.
      const { balances } = await p.status('cheat');
      expect((await p.revoke('cheat', '2026-01-02')).status.balances.points).toBe(balances.points);

      at('2027-03-10');
      const worker = daybit.startWorker();
      const expiring = 'SELECT slot FROM daybit_receipts WHERE expires_ms < 9000000000000000';
      await until(async () => (await query(options.database, expiring)).length === 0);
      await worker.stop();
      expect(await p.checkIn('mei', { idempotencyKey: 'tap' })).toMatchObject({ replayed: false, day: '2027-03-10' });
      const holiday = await p.excuse('mei', { from: '2027-04-01', to: '2027-04-02' }, { idempotencyKey: 'holiday' });
      expect(holiday).toMatchObject({ outcome: 'recorded', replayed: false });
      const replays = await Promise.all([0, 1, 2, 3, 4, 5].map((number) => invite(p, number)));
      expect(replays.map(({ replayed }) => replayed)).toEqual([false, true, true, true, true, true]);
      expect((await daybit.verify()).problems).toEqual([]);

      await daybit.users.erase('mei');
      expect((await p.ledger('guest')).entries).toEqual([]);
      // Hiding rewrites the row, which still holds its key.
      await daybit.users.hide('invited');
      await query(options.database, "UPDATE daybit_members SET state = SUBSTR(state, 1, 3) WHERE user_id = 'invited'");
      expect((await daybit.verify({ repair: true })).problems).toMatchObject([
        { user: 'invited', needsDecision: true },
      ]);
    });
  });
}

if (hasCommit(RELEASES[3])) describe('upgrading from the release of format 3', upgrades);
else console.warn(`Left out: the upgrade from ${RELEASES[3]}, because this checkout has no history that holds it.`);
