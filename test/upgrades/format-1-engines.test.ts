// Databases as the release of format 1 wrote them. If this fails, mend the code and leave the databases alone.
import { expect, test } from 'vitest';
import { killAfter } from '../faults/processes.js';
import { onStorages, open, query } from '../support/storage.js';
import { migrateOnly, restore } from './restore.js';
import { answersOf, CHANGED_SINCE_FORMAT_1, NOW } from './story-1.js';

const pointsHeld = (answers) =>
  Object.values(answers.users)
    .flatMap(({ programs }) => programs.filter(({ program }) => program === '签到'))
    .reduce((sum, { status }) => sum + (status.balances.points ?? 0), 0);

onStorages(['sqlite', 'mysql+redis', 'postgres+redis'], (storage) => {
  test('a database of format 1 gives the same answers, also after a migration that was killed', async () => {
    const { options, credentials, answers } = await restore(1, storage);
    const calendar = () => query(options.database, 'SELECT * FROM daybit_calendar ORDER BY source, user_id, month');
    const before = await calendar();
    if (storage.engine !== 'sqlite') {
      for (const pattern of [
        /RENAME COLUMN created_ms/,
        /ADD COLUMN old_secret_until_ms/,
        /INSERT INTO daybit_tasks/,
        /CREATE INDEX (IF NOT EXISTS )?daybit_audit_into_slot/,
        /ADD COLUMN sent_from/,
        /ADD COLUMN booked_day/,
        /CREATE INDEX (IF NOT EXISTS )?daybit_audit_slot/,
      ])
        await killAfter(['migrate'], { database: options.database }, 'database', pattern, 1);
    }
    const daybit = await open({ ...options, now: () => NOW });
    expect(await answersOf(daybit, credentials)).toMatchObject({ ...answers, ...CHANGED_SINCE_FORMAT_1 });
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
      { period: '2027-01', spent: 101, byRule: { newYear: 88 }, outstanding: pointsHeld(answers) },
    ]);

    // The sums that format 1 carried forward have been given their second copy. Its ledger does not tell a user's zone.
    await query(
      options.database,
      "UPDATE daybit_members SET state = SUBSTR(state, 1, 3) WHERE user_id = 'mei' AND source = 2",
    );
    expect((await daybit.verify({ repair: true })).problems[0]).toMatchObject({ needsDecision: true });
    expect((await daybit.verify({ repair: true, trustLedger: true })).repaired).toBe(true);
    expect((await daybit.program('签到').status('mei')).balances.points).toBe(1036);
    expect((await daybit.program('签到').openBalances('mei', { points: 1000 })).outcome).toBe('duplicate');
  });

  test('a user who is erased before the books are filled in is counted once', async () => {
    const { options, answers } = await restore(1, storage);
    const daybit = await open({ ...options, now: () => NOW });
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
      outstanding: pointsHeld(answers) - 1036,
    });
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('the keys of grants that format 1 stored, in a row and in their table, are kept for good', async () => {
    let now = NOW;
    const daybit = await open({ ...(await restore(1, storage)).options, now: () => now });
    now = new Date('2028-06-01');
    for (const order of [1, 12]) {
      const again = await daybit.program('daily').grant('mei', { xp: order }, { idempotencyKey: `order-${order}` });
      expect(again.replayed).toBe(true);
    }
  });

  // A process of format 1 does not read the format while it runs. scripts/old-releases/ tests these with a real one.
  test('the migration removes the columns that every write of format 1 names, and has it read the programs again', async () => {
    const { options } = await restore(1, storage);
    const ask = (text) => query(options.database, text);
    const reads = ['SELECT excused FROM daybit_members', 'SELECT created_ms FROM daybit_programs'];
    const config = () => ask("SELECT value FROM daybit_counters WHERE name = 'config'");
    for (const read of reads) expect(await ask(read)).not.toEqual([]);
    const before = await config();
    await migrateOnly(options.database);
    for (const read of reads) await expect(ask(read)).rejects.toThrow(/excused|created_ms/);
    expect(await config()).not.toEqual(before);
  });
});
