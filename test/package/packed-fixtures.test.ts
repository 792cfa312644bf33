// Databases as earlier releases wrote them, once their ledgers are packed. If this fails, leave the fixtures alone.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answersOf, NOW } from '../fixtures/answers.js';
import { open, query, temporaryFolder } from '../support/storage.js';

test.each([1, 2])('format %i gives the answers that it gave, before and after packing', async (format) => {
  const fixture = (ending) => new URL(`../fixtures/format-${format}.${ending}`, import.meta.url);
  const { credentials, answers } = JSON.parse(readFileSync(fixture('json'), 'utf8'));
  const database = join(temporaryFolder(), 'daybit.db');
  copyFileSync(fixture('sqlite'), database);
  expect(await query(database, 'SELECT MAX(version) AS format FROM daybit_migrations')).toEqual([{ format }]);
  let now = NOW;
  const daybit = await open({ database, now: () => now });
  const before = await answersOf(daybit, credentials);
  // Later versions may add fields.
  expect(before).toMatchObject(answers);

  // The fixture's entries are of the month in which it was made, so the clock goes ahead to close that, and comes back.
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
  const database = join(temporaryFolder(), 'daybit.db');
  copyFileSync(new URL('../fixtures/format-1.sqlite', import.meta.url), database);
  const daybit = await open({ database, now: () => new Date('2027-02-08T12:00+08:00') });
  const report = () => daybit.analytics.rewards({ program: '签到', from: '2026-11-01', to: '2027-01-31' });
  const before = await report();
  await daybit.archive();
  await query(database, 'DELETE FROM daybit_books');
  await query(database, "UPDATE daybit_tasks SET next_slot = 0 WHERE kind = 'fill_books'");
  expect(before).not.toEqual([]);
  expect(await report()).toEqual(before);
});
