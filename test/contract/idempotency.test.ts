import { expect } from 'vitest';
import { rejectsWith, scenariosOn } from '../support/scenario.js';
import { onStorages, query } from '../support/storage.js';

const paysTen = { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };

onStorages('all', (storage) => {
  const scenario = scenariosOn(storage);

  scenario('G1: simultaneous taps earn the day once', paysTen, async ({ p }) => {
    const results = await Promise.all(Array.from({ length: 700 }, (_, index) => p.checkIn(`u${index % 2}`)));
    const recorded = results.filter(({ outcome }) => outcome === 'recorded');
    expect(recorded.map(({ status }) => status.user)).toEqual(['u0', 'u1']);
    expect((await p.ledger('u0')).entries).toEqual([recorded[0].entry]);
  });

  scenario('a retry after midnight gets the first answer and a fresh status', paysTen, async ({ p, clock }) => {
    clock('2026-03-01T23:59:59Z');
    const first = await p.checkIn('u', { idempotencyKey: 'first' });
    await p.checkIn('u', { idempotencyKey: 'second' });
    clock('2026-03-02T23:59:58Z');
    const again = await p.checkIn('u', { idempotencyKey: 'first' });
    expect(again).toEqual({ ...first, replayed: true, status: await p.status('u') });
    expect(again.status).toMatchObject({ checkedInToday: false, totalDays: 1 });
    expect(await p.checkIn('u', { idempotencyKey: 'second' })).toMatchObject({
      outcome: 'duplicate',
      replayed: true,
      day: '2026-03-01',
    });
  });

  scenario('a key with other arguments is a conflict that fails alone', {}, async ({ daybit, p }) => {
    const options = { idempotencyKey: 'k' };
    await p.grant('u', { a: 1, b: 2 }, options);
    const [same, otherUser, otherProgram] = await Promise.all([
      p.grant('u', { b: 2, a: 1 }, options),
      p.grant('v', { a: 5 }, options),
      daybit.program('daily').grant('u', { a: 5 }, options),
      rejectsWith(p.grant('u', { a: 1, b: 3 }, options), 'idempotency_conflict'),
      rejectsWith(p.spend('u', { a: 1, b: 2 }, options), 'idempotency_conflict'),
    ]);
    expect([same, otherUser, otherProgram].map(({ replayed }) => replayed)).toEqual([true, false, false]);
  });

  scenario(
    'a refusal and a dry run leave the key free',
    { makeUp: { windowDays: 3, beforeFirstDay: true } },
    async ({ p }) => {
      expect((await p.spend('u', { gems: 1 }, { idempotencyKey: 'k' })).outcome).toBe('refused');
      await p.makeUp('u', '2025-12-31', { idempotencyKey: 'k', dryRun: true });
      expect(await p.grant('u', { gems: 1 }, { idempotencyKey: 'k' })).toMatchObject({
        outcome: 'recorded',
        replayed: false,
      });
    },
  );

  scenario(
    'many keys of one user are all remembered, then tidied without a worker',
    {},
    async ({ p, clock, options }) => {
      const grantAll = (name) =>
        Promise.all(
          Array.from({ length: 240 }, (_, n) => p.grant('u', { points: 1 }, { idempotencyKey: `${name}${n % 120}` })),
        );
      const first = await grantAll('monday');
      clock('2026-01-02');
      const again = await grantAll('monday');
      expect(again.map(({ entry }) => entry)).toEqual(first.map(({ entry }) => entry));
      expect(again[0].status.balances).toEqual({ points: 120 });

      clock('2026-01-05');
      await grantAll('friday');
      await expect
        .poll(() => query(options.database, 'SELECT slot FROM daybit_receipts').then(({ length }) => length))
        .toBe(117);
    },
  );
});
