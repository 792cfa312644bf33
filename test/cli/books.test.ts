import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliOn, runCli } from '../support/cli.js';
import { open, temporaryFolder } from '../support/storage.js';

/** Mei checked in on 2021-03-01 and 03-03 for 10 points each, and holds 3 gems whose last day was 03-04. */
async function withCampaign() {
  const storage = { database: join(temporaryFolder(), 'daybit.db') };
  let now = new Date('2021-03-01T12:00Z');
  const daybit = await open({ ...storage, now: () => now });
  await daybit.programs.put('daily', {
    makeUp: { windowDays: 3660, cost: { points: 5 } },
    pools: { chest: { prizes: [{ id: 'phone', weight: 1, give: { phones: 1 }, stock: { total: 3 } }] } },
    rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }],
  });
  const daily = daybit.program('daily');
  await daily.checkIn('mei');
  now = new Date('2021-03-03T12:00Z');
  await daily.checkIn('mei');
  await daily.grant('mei', { gems: 3 }, { lastDay: '2021-03-04' });
  await daily.spend('mei', { points: 14 }, { give: { chest: 1 } });
  await daybit.flush();
  return cliOn(storage);
}

test('prices, dry runs, last days and debts show in writes and in the status', async () => {
  const cli = await withCampaign();
  expect(await cli('make-up', 'mei', '2021-03-02', '--max-cost', 'points=4')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/price_changed.*\nCost +5 points/),
  });
  expect(await cli.text('revoke', 'mei', '2021-03-03', '--dry-run')).toMatch(/^Dry run.*Overpaid +4 points \(daily\)/s);
  expect(await cli.text('revoke', 'mei', '2021-03-03')).toMatch(/^Revoked/);
  expect(await cli.text('grant', 'mei', 'stars=9', '--dry-run')).toMatch(/^Dry run: this would grant to mei.*9 stars/s);
  await cli.text('grant', 'mei', 'stars=2', '--last-day', '2199-01-01');
  expect(await cli.text('status', 'mei')).toMatch(/Expiring +2 stars after 2199-01-01\nOverpaid +4 points \(daily\)/);
});

test('the books come out as tables, CSV and lines of JSON', async () => {
  const cli = await withCampaign();
  expect(await cli.text('archive')).toContain('wrote 1 expiry.');
  const march = ['report', 'rewards', '--by', 'month', '--from', '2021-03', '--to', '2021-03'];
  const input = 'rewards: [{ id: more, count: total, every: 1, give: { points: 25 } }]';
  const estimate = ['program', 'estimate', '-', '--from', '2021-03-01', '--to', '2021-03-31', '--sample', '5'];
  expect(await cli.text('stock')).toMatch(/chest +phone +1 +0 +2\n/);
  expect(await cli.text('entries', '--from', '2021-03-03')).toMatch(/mei +spend .*\+1 phones \(chest: phone\)/);
  const lines = (await cli.text('entries', '--from', '2021-03-01', '--to', '2021-03-03', '--all')).trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).entry.kind)).toEqual(['check_in', 'check_in', 'grant', 'spend']);
  expect(await cli.text(...march)).toMatch(/2021-03 +points +0 +20 +0 +14 +0 +0 +0 +6 +daily 20\n/);
  expect((await cli.text(...march, '--csv')).split('\n')).toEqual([
    'period,asset,issued,spent,expired,takenBack,erased,outstanding,opening,refunded,byRule.daily',
    '2021-03,gems,3,0,3,0,0,0,0,0,0',
    '2021-03,phones,1,0,0,0,0,1,0,0,0',
    '2021-03,points,20,14,0,0,0,6,0,0,20',
    '',
  ]);
  expect((await runCli(estimate, { env: cli.env, input })).stdout).toMatch(
    /^2 check-ins by 1 user\..*more +points +50\n/s,
  );
});

test('entries and their export take booked days, and say when some are missing', async () => {
  const cli = await withCampaign();
  expect(await cli.text('entries', '--from', '2021-03-05')).toMatch(/2021-03-05 .* daily +mei +expire +-3 gems/);
  const csv = await cli.text('export', 'ledger', '--from', '2021-03-03', '--to', '2021-03-04');
  expect(csv.trim().split('\n').at(-1)).toMatch(/^mei,.*,spend,,phones,1,,,daily,2021-03-03,chest,phone,/);
  expect(await cli('export', 'days', '--from', '2021-03-03')).toMatchObject({ code: 2 });

  await cli.text('archive', '--ledger-days', '30');
  const missing = expect.stringContaining('Entries before 2021-03-06 are missing');
  expect(await cli.text('entries', '--from', '2021-03-01')).toEqual(missing);
  for (const command of [
    ['entries', '--all'],
    ['export', 'ledger'],
  ])
    expect(await cli(...command, '--from', '2021-03-01')).toMatchObject({ code: 0, stderr: missing });
});
