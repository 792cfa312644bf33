import { expect, test } from 'vitest';
import { Spool } from '../../src/transfer/spool.js';
import { daysFrom } from '../support/scenario.js';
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
  for (let n = 0; n < users; n++) await spool.add(String(n), n % 1000);
  await spool.add('0', 7);
  for await (const { user, values } of spool.groups()) for (const value of values) sums[user] += value;
  await spool.close();
  expect([sums[0], sums.findLastIndex((sum, n) => sum !== n % 1000)]).toEqual([7, 0]);
});
