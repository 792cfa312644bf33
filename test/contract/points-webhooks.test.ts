import { expect, test } from 'vitest';
import { stage } from '../support/scenario.js';
import { onStorages } from '../support/storage.js';
import { until } from '../support/until.js';

const rules = {
  assets: { points: { expires: { days: 5 } } },
  makeUp: { windowDays: 7, cost: { points: 1 }, beforeFirstDay: true },
  tasks: [{ id: 'share', give: { points: 50 }, limit: 1 }],
  items: [{ id: 'mug', cost: { points: 30 }, stock: { total: 9 } }],
};

onStorages(['sqlite', 'mysql+redis', 'postgres'], (storage) => {
  test('each entry of tasks, purchases, reversals and make-ups of several days is sent once', async () => {
    const { daybit, p, clock } = await stage(storage, rules);
    const [all, sales] = [[], []];
    await daybit.webhooks.handle('all', (event) => void all.push(event));
    await daybit.webhooks.handle('sales', (event) => void sales.push(event), { types: ['buy', 'reversal'] });
    const writes = [
      ['2026-01-01', 'paid', (options) => p.completeTask('mei', 'share', options)],
      ['2026-01-01', 'unpaid', (options) => p.completeTask('mei', 'share', options)],
      ['2026-01-02', 'gap', (options) => p.makeUpDays('mei', ['2025-12-30', '2025-12-31'], options)],
      ['2026-01-02', 'cart', (options) => p.buy('mei', 'mug', options)],
      ['2026-01-02', 'refused', (options) => p.buy('mei', 'mug', options)],
      ['2026-01-20', 'refund', (options) => p.reverse('mei', { key: 'cart' }, options)],
      ['2026-01-20', 'duplicate', (options) => p.reverse('mei', { key: 'cart' }, options)],
    ];
    for (const [day, idempotencyKey, write] of writes) {
      clock(day);
      for (const dryRun of [true, false, false]) await write({ idempotencyKey, dryRun });
    }
    await daybit.archive();
    daybit.startWorker();
    await until(async () => (await daybit.health()).webhooks.pending === 0);

    const entries = (await p.ledger('mei')).entries.reverse();
    expect(entries.map(({ kind, changes }) => `${kind} ${changes[0]?.amount ?? 0}`)).toEqual([
      'task 50',
      'task 0',
      'make_up -1',
      'make_up -1',
      'buy -30',
      'expire -18',
      'reversal 30',
      'expire -30',
    ]);
    const byId = (events) => events.toSorted((a, b) => a.data.entry.id.localeCompare(b.data.entry.id));
    const eventsOf = (some) =>
      byId(some.map((entry) => ({ type: entry.kind, data: { program: 'p', user: 'mei', entry } })));
    expect(byId(all)).toMatchObject(eventsOf(entries));
    expect(byId(sales)).toMatchObject(eventsOf([entries[4], entries[6]]));
  });
});
