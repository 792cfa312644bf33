import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Spool } from '../../src/transfer/spool.js';
import { collect, crowd, daysFrom, rejectsWith } from '../support/scenario.js';
import { temporaryFolder } from '../support/storage.js';
import { memory } from './support.js';

test('a user whose rows the spool gives in two parts is imported whole', { timeout: 120_000 }, async () => {
  const days = daysFrom('2025-01-01', '2025-12-31');
  function* rows() {
    for (let user = 0; user < 6000; user++) for (const day of days) yield { user, day };
  }
  const daily = (await memory()).program('daily');
  expect(await daily.importDays(rows())).toEqual({ rows: 6000 * 365, added: 6000 * 365 });
});

test('more users than the spool holds keep their own rows', { timeout: 120_000 }, async () => {
  const [spool, users] = [new Spool(), 2 ** 20 + 10];
  const sums = new Float64Array(users);
  for (let n = 0; n < users; n++) spool.add(String(n), n % 1000);
  spool.add('0', 7);
  for await (const groups of spool.groups())
    for (const { user, values } of groups) for (const value of values) sums[user] += value;
  spool.close();
  expect([sums[0], sums.findLastIndex((sum, n) => sum !== n % 1000)]).toEqual([7, 0]);
});

test('ids that begin alike, or that are long, keep their own rows', async () => {
  const users = ['1', '12', '123', 'é', '😀', ...crowd(300, '签'.repeat(84))];
  const spool = new Spool();
  for (const [n, user] of users.entries()) spool.add(user, n + 1);
  for (const user of users.toReversed()) spool.add(user, 0);
  const groups = (await collect(spool.groups())).flatMap((some) => [...some]);
  expect(groups).toEqual(users.map((user, n) => ({ user, values: [0, n + 1] })));
});

test('a temporary folder that cannot be written is named as the cause', async () => {
  const daily = (await memory()).program('daily');
  vi.stubEnv('TMPDIR', join(temporaryFolder(), 'missing'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const rows = Array(2 ** 19).fill({ user: 'mei', day: '2026-01-01' });
  await rejectsWith(daily.importDays(rows), 'unavailable', /Nothing was imported. Set TMPDIR/);
});
