import { expect } from 'vitest';
import { rejectsWith, scenariosOn } from '../support/scenario.js';
import { onStorages, query, TWO_PER_ENGINE } from '../support/storage.js';

const paysTen = { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };

onStorages(TWO_PER_ENGINE, (storage) => {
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

  const lessons = { goal: { amount: 1000 } };
  scenario(
    'many keys of one user are all remembered, then tidied without a worker',
    lessons,
    async ({ p, clock, options }) => {
      const sendAll = (name) =>
        Promise.all(Array.from({ length: 240 }, (_, n) => p.progress('u', 1, { idempotencyKey: `${name}${n % 120}` })));
      expect((await sendAll('monday')).at(-1).status.goal.done).toBe(120);
      clock('2026-01-02');
      expect((await sendAll('monday')).filter(({ replayed }) => !replayed)).toEqual([]);

      clock('2026-01-05');
      await sendAll('friday');
      await expect
        .poll(() => query(options.database, 'SELECT slot FROM daybit_receipts').then(({ length }) => length))
        .toBe(117);
    },
  );

  scenario(
    'the key of a grant or a spend is kept for good, also without its entry',
    {},
    async ({ daybit, p, clock }) => {
      const invite = () => p.grant('u', { points: 50 }, { idempotencyKey: 'invite:kai' });
      const order = (number, points = 1) => p.spend('u', { points }, { idempotencyKey: `order-${number}` });
      const { entry } = await invite();
      for (const number of [1, 2, 3, 4]) await order(number);
      await p.checkIn('u', { idempotencyKey: 'tap' });
      expect((await p.ledger('u')).entries.map(({ key }) => key)).toEqual([
        undefined,
        'order-4',
        'order-3',
        'order-2',
        'order-1',
        'invite:kai',
      ]);

      clock('2028-01-01');
      await daybit.archive();
      expect(await invite()).toMatchObject({ replayed: true, entry });
      await rejectsWith(order(1, 2), 'idempotency_conflict');
      expect(await p.checkIn('u', { idempotencyKey: 'tap' })).toMatchObject({ replayed: false, day: '2028-01-01' });
      await daybit.archive({ ledgerDays: 3 });
      expect(await order(4)).toMatchObject({
        outcome: 'recorded',
        replayed: true,
        entry: null,
        status: { balances: { points: 46 } },
      });
    },
  );

  scenario('a key for progress lasts while its day can be reached', lessons, async ({ daybit, p, clock }) => {
    const send = () => p.progress('u', 600, { at: '2026-01-01T11:00Z', idempotencyKey: 'lesson' });
    await send();
    await daybit.programs.put('p', { ...lessons, lateHours: 240 });
    clock('2026-01-11T10:59Z');
    expect(await send()).toMatchObject({ replayed: true, status: { totalDays: 0 } });
  });
});
