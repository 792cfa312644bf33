import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliOn } from '../support/cli.js';
import { addDays } from '../support/scenario.js';
import { open, temporaryFolder } from '../support/storage.js';

const rules = {
  makeUp: { windowDays: 7, cost: { points: 5 }, beforeFirstDay: true },
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 1 } }],
  tasks: [
    { id: 'order', give: { points: 1, growth: 1 }, limit: 2000 },
    { id: 'launch', give: { points: 1 }, to: '2020-01-01' },
  ],
  items: [
    { id: 'mug', cost: { points: 100 }, stock: { total: 2 } },
    { id: 'card', cost: { points: 900 }, give: { cards: 1 } },
  ],
  levels: { asset: 'growth', at: { silver: 100, gold: 1000 } },
  pools: {
    chest: {
      prizes: [
        { id: 'small', weight: 9, give: { gems: 1 } },
        { id: 'big', weight: 1, give: { gems: 9 }, guaranteedBy: 30 },
      ],
    },
  },
};

/** The command line, and the library on the same file. */
async function shop() {
  const database = join(temporaryFolder(), 'daybit.db');
  const daybit = await open({ database });
  await daybit.programs.put('daily', rules);
  return { cli: cliOn({ database }), daily: daybit.program('daily') };
}

const refusal = (stdout) => ({ code: 1, stdout: expect.stringMatching(stdout) });
const wrongUsage = (stderr) => ({ code: 2, stderr: expect.stringMatching(stderr) });

test('an order is paid, spent in the shop and refunded', async () => {
  const { cli, daily } = await shop();
  const order = ['complete-task', 'mei', 'order', '--times', '250', '--idempotency-key', 'order-1'];
  expect(await cli.text(...order, '--dry-run')).toMatch(
    /^Dry run: this would count order 250 times for mei.\nWould pay .*\nTask order +250 done, 250 paid, 1,750 left\n/,
  );
  expect(await cli.text(...order)).toMatch(
    /^Counted order 250 times for mei.\nChanges +\+250 growth \(order\), \+250 points \(order\)\n.*Level +silver; 750 more for gold\nEntry +\w+\n$/s,
  );
  expect(await cli.text('items', 'mei')).toMatch(
    /\nmug +100 points +2 +yes\ncard +900 points +1 cards +no limit +no \(insufficient_balance\)\n$/,
  );

  const buy = ['buy', 'mei', 'mug', '--quantity', '2'];
  expect(await cli.text(...buy, '--dry-run')).toMatch(/^Dry run: this would buy mug × 2 for mei.\nCost +200 points\n/);
  const { entry } = await cli.json(...buy, '--max-cost', 'points=200');
  expect(entry).toMatchObject({ kind: 'buy', item: 'mug', quantity: 2 });

  const refund = ['reverse', 'mei', '--key', 'order-1', '--times', '200'];
  expect(await cli.json(...refund, '--dry-run')).toMatchObject({
    entry: null,
    status: { overpaid: [{ amount: 150 }] },
  });
  expect(await cli.text(...refund)).toMatch(
    /^Reversed a part of order-1 for mei.*Overpaid +150 points \(from any credit\)/s,
  );
  expect(await cli.text('reverse', 'mei', '--entry', entry.id, '--amount', 'points=30')).toMatch(/Repaid +30 points/);
  await daily.reverse('mei', { entry: entry.id });
  expect(await cli.text('reverse', 'mei', '--entry', entry.id)).toMatch(/is already reversed. Nothing changed/);

  expect(await cli.text('status', 'mei')).toMatch(
    /Balances +50 growth, 50 points\nLevel +none; 50 more for silver\n.*Task order +50 done, 50 paid, 1,950 left\nPool chest +big within 30 draws\n$/s,
  );
  expect((await cli.text('ledger', 'mei')).split('\n').slice(1, -1)).toEqual(
    [
      `reversal +mug × 2 of entry ${entry.id} +\\+170 points`,
      `reversal +entry ${entry.id} +\\+30 points`,
      'reversal +order × 200 of entry \\w+ +-200 growth',
      `${entry.id} +buy +mug × 2 +-200 points$`,
      'task +order × 250 .* order-1$',
    ].map((line) => expect.stringMatching(line)),
  );
});

test('several days are made up, all or none', async () => {
  const { cli, daily } = await shop();
  const { today } = (await daily.grant('mei', { points: 10 })).status;
  const [old, first, second] = [-30, -3, -2].map((days) => addDays(today, days));
  const makeUp = (...args) => cli('make-up-days', 'mei', second, first, ...args);
  expect(await makeUp(old)).toMatchObject(refusal(`^Refused for ${old} \\(too_old\\)`));
  expect(await makeUp('--max-cost', 'points=5')).toMatchObject(
    refusal(/^Refused \(price_changed\).*\nCost +10 points/),
  );
  expect((await makeUp('--dry-run')).stdout).toMatch(/^Dry run: .*\nCost +10 points\n/);
  expect((await makeUp()).stdout).toContain(
    `Made up ${first}, ${second} for mei.\nChanges   -5 points, +1 points (daily), -5 points, +1 points (daily)\n`,
  );
  expect(JSON.parse((await makeUp('--json')).stdout).outcome).toBe('duplicate');
});

test('a refusal is worded for its write, and wrong usage names the flag', async () => {
  const { cli, daily } = await shop();
  await daily.grant('mei', { points: 900 }, { idempotencyKey: 'gift' });
  await daily.buy('mei', 'card', { idempotencyKey: 'cart' });
  await daily.spend('mei', { cards: 1 });
  expect(await cli.text('sales')).toMatch(/mug +0 +0 +2\n *card +1 +1 +no total\n/);
  const cases = [
    ['complete-task mei launch', refusal(/not_running\): today is outside the task's from and to/)],
    ['buy mei mug --quantity 3', refusal(/sold_out\): the item's stock does not cover that many/)],
    ['reverse mei --key cart', refusal(/insufficient_balance\): the user no longer holds what it gave/)],
    ['buy mei cup', { code: 1, stderr: expect.stringContaining('Use one of: mug, card.') }],
    ['reverse mei', wrongUsage(/Give either --entry or --key/)],
    ['reverse mei --key gift --times 1', wrongUsage(/--times cannot go with a grant/)],
    [
      'reverse mei --key gift --idempotency-key gift',
      { code: 1, stderr: expect.stringContaining('such as "refund:gift"') },
    ],
  ];
  for (const [line, expected] of cases) expect(await cli(...line.split(' ')), line).toMatchObject(expected);
});

test('a statement has a line for each movement, and says how to go on', async () => {
  const { cli, daily } = await shop();
  await daily.completeTask('mei', 'order', { times: 1200 });
  await daily.buy('mei', 'mug');
  const first = await cli.text('statement', 'mei', '--limit', '1');
  expect(first).toMatch(/daily +buy +mug +-100 +1,100/);
  expect(await cli.text('statement', 'mei', '--cursor', first.trim().split(' ').at(-1))).toMatch(
    /task +order +1,200 +1,200/,
  );
  expect(await cli.text('statement', 'mei', '--asset', 'gems')).toContain('No entries have moved gems.');
});
