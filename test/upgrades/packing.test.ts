// Databases as earlier releases wrote them, once their ledgers are packed. If this fails, leave the databases alone.
import { expect, test } from 'vitest';
import { open, query } from '../support/storage.js';
import { copyOfSqlite, readStored } from './restore.js';
import { answersOf, CHANGED_SINCE_FORMAT_1, NOW } from './story-1.js';

test.each([1, 2])('format %i gives the answers that it gave, before and after packing', async (format) => {
  const { credentials, answers } = readStored(format, 'sqlite');
  const database = copyOfSqlite(format);
  expect(await query(database, 'SELECT MAX(version) AS format FROM daybit_migrations')).toEqual([{ format }]);
  let now = NOW;
  const daybit = await open({ database, now: () => now });
  const before = await answersOf(daybit, credentials);
  // Later versions may add fields.
  expect(before).toMatchObject({ ...answers, ...(format === 1 && CHANGED_SINCE_FORMAT_1) });

  // The entries are of the month in which the file was made, so the clock goes ahead to close that, and comes back.
  now = new Date('2027-02-08T12:00+08:00');
  expect((await daybit.archive()).packedEntries).toBeGreaterThan(30);
  now = NOW;
  expect(await query(database, 'SELECT slot FROM daybit_ledger')).toEqual([]);
  expect((await answersOf(daybit, credentials)).users).toEqual(before.users);
  expect(await daybit.program('daily').grant('mei', { xp: 1 }, { idempotencyKey: 'order-1' })).toMatchObject({
    replayed: true,
    entry: { changes: [{ asset: 'xp', amount: 1 }] },
  });
  expect(await daybit.verify()).toMatchObject({ ok: true, problems: [] });
});

test('the books of format 1 are filled in from entries that are packed already', async () => {
  const database = copyOfSqlite(1);
  const daybit = await open({ database, now: () => new Date('2027-02-08T12:00+08:00') });
  const report = () => daybit.analytics.rewards({ program: '签到', from: '2026-11-01', to: '2027-01-31' });
  const before = await report();
  await daybit.archive();
  await query(database, 'DELETE FROM daybit_books');
  await query(database, "UPDATE daybit_tasks SET next_slot = 0 WHERE kind = 'fill_books'");
  expect(before).not.toEqual([]);
  expect(await report()).toEqual(before);
});
