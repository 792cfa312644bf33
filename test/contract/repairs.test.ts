// G10: a repair gives back all that a user had, or says that it cannot.
import { expect, test } from 'vitest';
import { stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, query } from '../support/storage.js';

const DAMAGE_STATE = 'UPDATE daybit_members SET state = SUBSTR(state, 1, 3)';
const rules = {
  assets: { points: { expires: { days: 30 } } },
  makeUp: { windowDays: 7, perMonth: 1 },
  pools: { wheel: { prizes: [{ id: 'phone', weight: 1, give: { phones: 1 }, stock: { perUser: 1 } }] } },
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { gems: 10 } }],
};

onStorages(ONE_PER_ENGINE, (storage) => {
  test('an unreadable state comes back with its last days, debts, wins, make-ups, zone, goal and keys', async () => {
    const { daybit, p, tap, clock, options } = await stage(storage, rules);
    await daybit.programs.put('lessons', { wallet: 'p', goal: { amount: 5 } });
    const lessons = daybit.program('lessons');
    const invite = () => p.grant('u', { points: 500, wheel: 1 }, { idempotencyKey: 'invite' });
    await invite();
    await p.checkIn('u', { timeZone: 'Europe/Berlin' });
    await tap('u', '2026-01-03', '2026-01-04');
    await p.makeUp('u', '2026-01-02');
    await lessons.setGoal('u', 3);
    await lessons.grant('u', { points: 7 });
    await lessons.spend('u', { gems: 40, points: 100 });
    await p.revoke('u', '2026-01-04');
    clock('2026-01-08');
    await p.grant('u', { freezes: 2 });
    const statuses = () => Promise.all([p, lessons].map((program) => program.status('u', { consistent: true })));
    const before = await statuses();
    expect(before).toMatchObject([
      {
        timeZone: 'Europe/Berlin',
        expiring: [{ amount: 400 }, { amount: 7 }],
        overpaid: [{ amount: 10 }],
        makeUp: { left: 0 },
      },
      { goal: { amount: 3 } },
    ]);

    await query(options.database, DAMAGE_STATE);
    expect((await daybit.verify({ repair: true })).repaired).toBe(true);
    expect(await statuses()).toEqual(before);
    expect((await invite()).replayed).toBe(true);
    expect((await p.grant('u', { wheel: 1 })).status.balances.phones).toBe(1);
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('what a clock that was ahead let expire comes back, once', async () => {
    const { daybit, p, clock } = await stage(storage, rules);
    await p.grant('u', { points: 500 });
    await p.grant('u', { points: 9 }, { lastDay: '2026-01-01' });
    clock('2026-02-15');
    expect((await daybit.archive()).expiries).toBe(1);
    clock('2026-01-02');
    expect((await daybit.verify()).problems).toMatchObject([
      { user: 'u', detail: expect.stringContaining('{"points":500}') },
    ]);
    await Promise.all([daybit.verify({ repair: true }), daybit.verify({ repair: true })]);
    expect(await p.status('u')).toMatchObject({ balances: { points: 500 }, expiring: [{ lastDay: '2026-01-31' }] });
    expect((await daybit.verify()).problems).toEqual([]);

    clock('2026-02-01');
    await daybit.archive();
    expect(
      await daybit.analytics.rewards({ program: 'p', from: '2026-01-01', to: '2026-02-01', by: 'month' }),
    ).toMatchObject([
      { issued: 509, expired: 9, outstanding: 500 },
      { issued: 0, expired: 500, outstanding: 0 },
    ]);
  });
});

onStorages(['sqlite'], (storage) => {
  const unknowable = {
    'progress, which has no entry': async ({ daybit, p }) => {
      await daybit.programs.put('p', { goal: { amount: 50 } });
      await p.progress('u', 30);
    },
    'a last day whose entry was dropped': async ({ daybit, p, clock }) => {
      await p.grant('u', { points: 500 });
      clock('2026-01-10');
      await daybit.archive({ ledgerDays: 3 });
    },
  };
  test.each(Object.keys(unknowable))('%s needs a decision', async (name) => {
    const staged = await stage(storage, rules);
    const { daybit, p, options } = staged;
    await unknowable[name](staged);
    const { balances } = await p.status('u');
    await query(options.database, DAMAGE_STATE);
    expect(await daybit.verify({ repair: true })).toMatchObject({
      repaired: false,
      problems: [{ needsDecision: true }],
    });
    expect((await daybit.verify({ repair: true, trustLedger: true })).repaired).toBe(true);
    expect((await p.status('u')).balances).toEqual(balances);
  });

  test('what expired early goes to the account that its guest has joined', async () => {
    const { daybit, p, clock } = await stage(storage, rules);
    await p.grant('guest', { points: 500 });
    await p.checkIn('guest');
    clock('2026-02-15');
    await daybit.archive();
    clock('2026-01-02');
    await daybit.users.merge('guest', 'u', { balances: 'add' });
    expect((await daybit.verify({ repair: true })).repaired).toBe(true);
    expect((await p.statuses(['guest', 'u'])).map(({ balances }) => balances.points)).toEqual([undefined, 500]);
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test('travel back into a day whose points have expired is no wrong clock', async () => {
    const { daybit, p, tap } = await stage(storage, { ...rules, timeZone: 'Asia/Tokyo' });
    await p.grant('u', { points: 5 }, { lastDay: '2026-01-01' });
    await tap('u', '2026-01-02T00:30+09:00');
    expect((await p.setTimeZone('u', 'Europe/Berlin')).status).toMatchObject({ today: '2026-01-01', expiring: [] });
    expect((await daybit.verify()).problems).toEqual([]);
  });
});
