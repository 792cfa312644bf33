// Dry runs and idempotency keys of tasks, purchases, reversals and several make-ups.
import { expect } from 'vitest';
import { rejectsWith, scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, TWO_PER_ENGINE } from '../support/storage.js';

const rules = {
  makeUp: { windowDays: 7, cost: { points: 2 } },
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { gems: 1 } }],
  tasks: [{ id: 'order', give: { points: 10 } }],
  items: [
    { id: 'mug', cost: { points: 5 }, stock: { total: 9 } },
    { id: 'sticker', cost: {} },
  ],
};

/** By key, in the order in which they are made. */
const WRITES = {
  task: (p, user, options) => p.completeTask(user, 'order', { times: 5, ...options }),
  purchase: (p, user, options) => p.buy(user, 'mug', { quantity: 2, ...options }),
  'free purchase': (p, user, options) => p.buy(user, 'sticker', options),
  'make-ups': (p, user, options) => p.makeUpDays(user, ['2026-01-03', '2026-01-01', '2026-01-02'], options),
  'no make-ups': (p, user, options) => p.makeUpDays(user, ['2026-01-02'], options),
  refund: (p, user, options) => p.reverse(user, { key: 'purchase' }, options),
  'second refund': (p, user, options) => p.reverse(user, { key: 'purchase' }, options),
  'part of the task': (p, user, options) => p.reverse(user, { key: 'task' }, { times: 1, ...options }),
};

async function writeAll(p, user) {
  const results = {};
  for (const [idempotencyKey, write] of Object.entries(WRITES)) {
    const { status: _, ...result } = await write(p, user, { idempotencyKey });
    results[idempotencyKey] = result;
  }
  return results;
}

const mapped = (results, change) =>
  Object.fromEntries(Object.entries(results).map(([name, result]) => [name, change(result)]));

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('a dry run gives the same answer, and uses up nothing', rules, async ({ p, tap, clock }) => {
    await tap('u', '2026-01-01');
    clock('2026-01-05');
    for (const [idempotencyKey, write] of Object.entries(WRITES)) {
      const before = [await p.status('u'), await p.items('u')];
      const foreseen = await write(p, 'u', { idempotencyKey, dryRun: true });
      expect([await p.status('u'), await p.items('u')]).toEqual(before);
      const result = await write(p, 'u', { idempotencyKey });
      expect(foreseen).toEqual({ ...result, entry: null, entries: result.entries && [] });
    }
  });

  scenario('a key gives the first answer for good', rules, async ({ daybit, p, tap, clock }) => {
    await tap('guest', '2026-01-01');
    clock('2026-01-05');
    const first = await writeAll(p, 'guest');
    expect(first['make-ups']).toMatchObject({
      cost: { points: 4 },
      rewards: [{ amount: 1 }, { amount: 1 }],
      entries: [{ day: '2026-01-02' }, { day: '2026-01-03' }],
    });
    const replays = mapped(first, (result) => ({ ...result, replayed: true }));

    await daybit.programs.put('p', { makeUp: { windowDays: 1, cost: { points: 99 } } });
    expect(await writeAll(p, 'guest')).toEqual(replays);
    clock('2027-06-01');
    expect((await daybit.archive()).packedEntries).toBeGreaterThan(0);
    expect(await writeAll(p, 'guest')).toEqual(replays);
    await daybit.users.merge('guest', 'u', { balances: 'add' });
    expect(await writeAll(p, 'u')).toEqual(replays);

    await daybit.archive({ ledgerDays: 30 });
    expect(await writeAll(p, 'u')).toMatchObject(
      mapped(first, ({ outcome }) => ({ outcome, replayed: true, entry: null })),
    );
    expect((await p.status('u')).balances).toEqual({ points: 36, gems: 3 });
  });

  scenario('a key is for one call, and a refusal does not use it', rules, async ({ p, tap, clock }) => {
    await tap('u', '2026-01-01');
    clock('2026-01-05');
    expect((await WRITES.purchase(p, 'u', { idempotencyKey: 'purchase' })).reason).toBe('insufficient_balance');
    expect((await WRITES.refund(p, 'u', { idempotencyKey: 'refund' })).reason).toBe('no_such_entry');
    expect(await writeAll(p, 'u')).toMatchObject({
      purchase: { outcome: 'recorded' },
      refund: { outcome: 'recorded' },
    });
    for (const [idempotencyKey, write, other] of [
      ['task', WRITES.task, { times: 4 }],
      ['task', WRITES.purchase],
      ['purchase', WRITES.purchase, { quantity: 1 }],
      ['purchase', WRITES['free purchase'], { quantity: 2 }],
      ['make-ups', WRITES['no make-ups']],
      ['refund', WRITES.refund, { amounts: { points: 1 } }],
      ['part of the task', WRITES['part of the task'], { times: 2 }],
    ])
      await rejectsWith(write(p, 'u', { idempotencyKey, ...other }), 'idempotency_conflict');
    const again = await p.makeUpDays('u', ['2026-01-01', '2026-01-02', '2026-01-03', '2026-01-03'], {
      idempotencyKey: 'make-ups',
    });
    expect(again.replayed).toBe(true);
  });
});

onStorages(TWO_PER_ENGINE, (storage) => {
  scenariosOn(storage)('calls that one user makes at once are decided in order', rules, async ({ p, tap, clock }) => {
    await tap('u', '2026-01-01');
    clock('2026-01-05');
    const results = await Promise.all(
      Object.entries(WRITES).flatMap(([idempotencyKey, write]) => [0, 1].map(() => write(p, 'u', { idempotencyKey }))),
    );
    const [firsts, repeats] = [0, 1].map((place) => results.filter((_, index) => index % 2 === place));
    expect(firsts.map(({ status }) => status.balances.points)).toEqual([50, 40, 40, 36, 36, 46, 46, 36]);
    expect(repeats).toEqual(firsts.map((result) => ({ ...result, replayed: true })));
    expect(await p.status('u')).toEqual(results.at(-1).status);
  });
});
