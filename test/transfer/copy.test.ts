import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDaybit } from '../../src/index.js';
import { NothingWritten } from '../../src/plumbing/errors.js';
import { createDatabaseOn, open, servers, temporaryFolder } from '../support/storage.js';
import { exported, memory } from './support.js';

describe.each(['sqlite', 'mysql', 'postgres', ...(servers.citus ? ['citus'] : [])])('a copy to %s', (engine) => {
  test.skipIf(engine !== 'sqlite' && !servers[engine])('is whole, or cannot be opened', async () => {
    const source = await memory();
    const daily = source.program('daily');
    const users = ['Mei', 'mei', 'mei ', "梅😀\\'?", ...Array.from({ length: 2100 }, (_, index) => `u${index}`)];
    await daily.importDays(users.flatMap((user) => ['2026-01-31', '2026-05-31'].map((day) => ({ user, day }))));
    const first = await daily.checkIn('mei', { idempotencyKey: 'k', note: '签到' });
    await source.tags.add('vip', ['Mei']);
    const database = engine === 'sqlite' ? join(temporaryFolder(), 'copy.db') : await createDatabaseOn(engine);

    const onProgress = (done) => {
      if (done > 3000) throw new Error('stopped');
    };
    await expect(source.transfer.copyTo(database, { onProgress })).rejects.toThrow('stopped');
    await expect(openDaybit({ database })).rejects.toThrow(/copy into this database has not finished/);

    expect(await source.transfer.copyTo(database)).toMatchObject({
      rows: { daybit_users: 2104, daybit_months: 2105 },
      verified: { ok: true },
      sourceChanged: false,
    });
    await expect(source.transfer.copyTo(database)).rejects.toThrow(/already holds data/);

    const copy = await open({ database, now: () => new Date('2026-06-01T00:00:00Z') });
    for (const what of ['days', 'ledger', 'users'])
      expect(await exported(copy, what)).toBe(await exported(source, what));
    expect(await copy.program('daily').checkIn('mei', { idempotencyKey: 'k', note: '签到' })).toEqual({
      ...first,
      replayed: true,
    });
    await copy.program('daily').checkIn('new');
    await copy.flush();
    expect((await copy.verify()).ok).toBe(true);
  });
});

test('a copy that fails in its last check says that the rows are there', async () => {
  const source = await memory();
  await source.program('daily').checkIn('u');
  const database = join(temporaryFolder(), 'copy.db');
  // Only the check knows its total.
  const onProgress = (_, total) => {
    if (total !== null) throw new NothingWritten('unavailable', 'It failed.', 'Try again.');
  };
  await expect(source.transfer.copyTo(database, { onProgress })).rejects.toMatchObject({
    code: 'unavailable',
    message: 'The rows were copied, but not checked: run `daybit verify` on the copy. It failed. Try again.',
  });
  expect(await (await open({ database })).verify()).toMatchObject({ ok: true, users: 1 });
});
