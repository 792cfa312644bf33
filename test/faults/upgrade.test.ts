// Databases and processes of the commit that released format 1.
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { answersOf, NOW } from '../fixtures/answers.js';
import { buildCommit, hasCommit, RELEASES } from '../support/builds.js';
import { rejectsWith } from '../support/scenario.js';
import { createDatabase, onStorages, open, query, servers, temporaryFolder, uniqueName } from '../support/storage.js';
import { Load } from './load.js';
import { killAfter, serve } from './processes.js';

const fixture = (ending) => new URL(`../fixtures/format-1.${ending}`, import.meta.url);
const { credentials, answers } = JSON.parse(readFileSync(fixture('json'), 'utf8'));

const pointsHeld = Object.values(answers.users)
  .flatMap(({ programs }) => programs.filter(({ program }) => program === '签到'))
  .reduce((sum, { status }) => sum + (status.balances.points ?? 0), 0);

function upgrades() {
  let folder;
  let release;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'daybit-release-'));
    release = buildCommit(RELEASES[1], folder);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  async function openRelease(options) {
    const daybit = await (await import(release.library)).openDaybit(options);
    onTestFinished(() => daybit.close());
    return daybit;
  }

  onStorages(['sqlite', 'mysql+redis', 'postgres+redis'], ({ engine, cache }) => {
    const empty = async () => ({
      database: engine === 'sqlite' ? join(temporaryFolder(), 'daybit.db') : await createDatabase(servers[engine]),
      ...(cache && { redis: servers.redis, redisPrefix: uniqueName() }),
    });

    /** The fixture's rows, as the release itself writes them on this engine. */
    async function releasedFixture() {
      const [storage, file] = [await empty(), join(temporaryFolder(), 'fixture.db')];
      copyFileSync(fixture('sqlite'), file);
      await (await openRelease({ database: file, now: () => NOW })).transfer.copyTo(storage.database);
      return { ...storage, now: () => NOW };
    }

    test('a database of format 1 gives the same answers, also after a migration that was killed', async () => {
      const storage = await releasedFixture();
      const calendar = () => query(storage.database, 'SELECT * FROM daybit_calendar ORDER BY source, user_id, month');
      const before = await calendar();
      if (engine !== 'sqlite') {
        for (const pattern of [
          /RENAME COLUMN created_ms/,
          /ADD COLUMN old_secret_until_ms/,
          /INSERT INTO daybit_tasks/,
        ])
          await killAfter(['migrate'], { database: storage.database }, 'database', pattern, 1);
      }
      const daybit = await open(storage);
      expect(await answersOf(daybit, credentials)).toMatchObject(answers);
      expect(await calendar()).toEqual(before);
      expect((await daybit.verify()).problems).toEqual([]);

      // The books have been filled in from the ledger.
      const books = await daybit.analytics.rewards({
        program: '签到',
        from: '2026-11-01',
        to: '2027-01-31',
        by: 'month',
      });
      expect(books.filter(({ asset }) => asset === 'points')).toMatchObject([
        { period: '2026-11', issued: 1006, outstanding: 1006 },
        { period: '2026-12', issued: 0, outstanding: 1006 },
        { period: '2027-01', spent: 101, byRule: { newYear: 88 }, outstanding: pointsHeld },
      ]);

      // The sums that format 1 carried forward have been given their second copy. Its ledger does not tell a user's zone.
      await query(
        storage.database,
        "UPDATE daybit_members SET state = SUBSTR(state, 1, 3) WHERE user_id = 'mei' AND source = 2",
      );
      expect((await daybit.verify({ repair: true })).problems[0]).toMatchObject({ needsDecision: true });
      expect((await daybit.verify({ repair: true, trustLedger: true })).repaired).toBe(true);
      expect((await daybit.program('签到').status('mei')).balances.points).toBe(1036);
      expect((await daybit.program('签到').openBalances('mei', { points: 1000 })).outcome).toBe('duplicate');
    });

    test('a user who is erased before the books are filled in is counted once', async () => {
      const daybit = await open(await releasedFixture());
      await daybit.users.erase('mei');
      await daybit.flush();
      const books = await daybit.analytics.rewards({
        program: '签到',
        from: '2027-01-01',
        to: '2027-01-31',
        by: 'month',
      });
      expect(books.find(({ asset }) => asset === 'points')).toMatchObject({
        erased: 1036,
        outstanding: pointsHeld - 1036,
      });
      expect((await daybit.verify()).problems).toEqual([]);
    });

    test('a process of format 1 fails every kind of write after the migration', async () => {
      const storage = await releasedFixture();
      const old = await openRelease({ ...storage, now: () => new Date('2027-06-01') });
      await old.program('daily').grant('u', { points: 5 }, { idempotencyKey: 'order' });
      let now = new Date('2027-06-01');
      const daybit = await open({ ...storage, now: () => now });
      const before = await daybit.users.export('mei');
      for (const write of [
        () => old.program('daily').checkIn('mei'),
        () => old.users.erase('mei'),
        () => old.tags.remove('vip', ['mei']),
        () => old.programs.put('daily', {}),
        () => old.archive({ ledgerDays: 3 }),
      ])
        await rejectsWith(write(), 'unavailable');
      expect(await daybit.users.export('mei')).toEqual(before);
      now = new Date('2028-06-01');
      expect((await daybit.program('daily').grant('u', { points: 5 }, { idempotencyKey: 'order' })).replayed).toBe(
        true,
      );
    });

    test('G2: a server of format 1 that is left running under load loses nothing', async () => {
      const storage = await empty();
      const old = await serve(storage, { main: release.binary });
      const load = await Load.start([old]);
      const upgraded = await serve(storage);
      await load.until(() => load.failures.length >= 20);
      load.servers = [upgraded, old];
      await load.advance(100);
      await load.stop();
      load.servers = [upgraded];
      expect(await load.audit(storage)).toEqual([]);
      expect([...new Set(load.failures)]).toEqual(['unavailable']);
    });
  });
}

if (hasCommit(RELEASES[1])) describe('upgrading from the release of format 1', upgrades);
else console.warn(`Left out: the upgrade from ${RELEASES[1]}, because this checkout has no history that holds it.`);

onStorages(['sqlite', 'mysql+redis', 'postgres'], (storage) => {
  test('a running process stops writing once a newer Daybit has migrated', async () => {
    const options = await storage.fresh();
    const daybit = await open(options);
    await daybit.program('daily').checkIn('u');
    await query(options.database, 'INSERT INTO daybit_migrations (version) VALUES (99)');
    try {
      await rejectsWith(daybit.program('daily').grant('u', { points: 1 }), 'misconfigured', /format 99.*Upgrade/);
      await rejectsWith(daybit.programs.put('other', {}), 'misconfigured');
      expect(await daybit.health()).toMatchObject({ ok: false, sql: { error: expect.stringContaining('format 99') } });
    } finally {
      await query(options.database, 'DELETE FROM daybit_migrations WHERE version = 99');
    }
  });
});
