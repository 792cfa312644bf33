// Nobody is charged for what they never had, or left without what they earned.
import { expect } from 'vitest';
import { collect, crowd, daysFrom, scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages } from '../support/storage.js';

const lapsing = { points: { expires: { days: 5 } } };
const third = { assets: lapsing, rewards: [{ id: 'third', count: 'streak', every: 3, give: { points: 30 } }] };
const FIRST_RUN = daysFrom('2026-03-01', '2026-03-03');

const phones = (stock, more) => ({
  pools: { wheel: { prizes: [{ id: 'phone', weight: 1, give: { phones: 1 }, stock }], ...more } },
});
const buy = (p, user, wheel = 1) => p.spend(user, { tickets: 1 }, { give: { wheel } });

onStorages(ONE_PER_ENGINE, (storage) => {
  scenariosOn(storage)('of 40 buyers, only the 5 who can win pay', phones({ total: 5 }), async ({ p }) => {
    const buyers = crowd(40);
    await Promise.all(buyers.map((user) => p.grant(user, { tickets: 1 })));
    const results = await Promise.all(buyers.map((user) => buy(p, user)));
    const ended = (reason, asset) => results.filter((one) => one.reason === reason && one.status.balances[asset] === 1);
    expect([ended(undefined, 'phones').length, ended('sold_out', 'tickets').length]).toEqual([5, 35]);
  });
});

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);

  scenario('a pool is tested before each draw of a purchase, for that user', phones({ perUser: 2 }), async ({ p }) => {
    await Promise.all(['u', 'v'].map((user) => p.grant(user, { tickets: 3 })));
    expect(await buy(p, 'u', 3)).toMatchObject({ reason: 'sold_out', status: { balances: { tickets: 3 } } });
    expect((await buy(p, 'u', 2)).status.balances).toEqual({ tickets: 2, phones: 2 });
    expect([(await buy(p, 'u')).reason, (await buy(p, 'v')).reason]).toEqual(['sold_out', undefined]);
    expect((await p.grant('u', { wheel: 1 })).outcome).toBe('recorded');
  });

  scenario(
    'a blank does not keep a pool open, and an `otherwise` does',
    phones({ total: 0 }),
    async ({ daybit, p }) => {
      await p.grant('u', { tickets: 1 });
      const withBlank = phones({ total: 0 });
      withBlank.pools.wheel.prizes.push({ id: 'blank', weight: 9, give: {} });
      await daybit.programs.put('p', withBlank);
      expect((await buy(p, 'u')).reason).toBe('sold_out');
      await daybit.programs.put('p', phones({ total: 0 }, { otherwise: { points: 1 } }));
      expect((await buy(p, 'u')).status.balances).toEqual({ points: 1 });
    },
  );

  const byWayOf = {
    'its own ledger': async () => 'u',
    'dropped entries': async ({ daybit }) => {
      expect((await daybit.archive({ ledgerDays: 3 })).droppedEntries).toBeGreaterThan(2);
      return 'u';
    },
    'a merge': async ({ daybit }) => {
      await daybit.archive();
      await daybit.users.merge('u', 'account', { balances: 'add' });
      return 'account';
    },
  };
  for (const [way, arrive] of Object.entries(byWayOf)) {
    const revokeSecondDay = async (stage, p = stage.p) => {
      stage.clock('2026-03-20');
      const user = await arrive(stage);
      await p.grant(user, { points: 100 });
      return (await p.revoke(user, '2026-03-02')).status;
    };

    scenario(`a revoke does not charge for another day's points that lapsed, by ${way}`, third, async (stage) => {
      await stage.tap('u', FIRST_RUN);
      expect(await revokeSecondDay(stage)).toMatchObject({ balances: { points: 100 }, overpaid: [] });
    });

    scenario(`it charges for those that were spent, although later ones lapsed, by ${way}`, third, async (stage) => {
      await stage.tap('u', FIRST_RUN);
      await stage.p.spend('u', { points: 30 });
      await stage.tap('u', daysFrom('2026-03-06', '2026-03-08'));
      expect((await revokeSecondDay(stage)).balances).toEqual({ points: 70 });
    });

    scenario(`nor for those that lapsed in a shared wallet, by ${way}`, { assets: lapsing }, async (stage) => {
      await stage.daybit.programs.put('spring', { wallet: 'p', rewards: third.rewards });
      const spring = stage.daybit.program('spring');
      for (const day of FIRST_RUN) {
        stage.clock(day);
        await spring.checkIn('u');
      }
      expect((await revokeSecondDay(stage, spring)).balances).toEqual({ points: 100 });
    });
  }

  scenario("a revoke takes its own run's points, although an earlier run's lapsed", third, async ({ p, tap }) => {
    await tap('u', FIRST_RUN, daysFrom('2026-03-11', '2026-03-13'));
    expect((await p.revoke('u', '2026-03-12')).status).toMatchObject({ balances: {}, overpaid: [] });
  });

  const rising = {
    id: 'run',
    count: 'streak',
    steps: [10, 20, 50].map((points) => ({ points })),
    after: 'repeat_last',
  };
  scenario(
    'once all has lapsed, no revoke or merge touches a later grant',
    { assets: lapsing, rewards: [rising] },
    async (stage) => {
      const { daybit, p, tap, clock } = stage;
      for (const day of daysFrom('2026-03-01', '2026-03-05')) {
        if (day <= '2026-03-04') await tap('guest', day);
        if (day >= '2026-03-04') await tap('u', day);
      }
      clock('2026-03-20');
      await p.grant('u', { points: 100 });
      await daybit.users.merge('guest', 'u', { balances: 'add' });
      clock('2026-04-20');
      await p.grant('u', { points: 100 });
      for (const day of [4, 1, 2, 5, 3])
        expect((await p.revoke('u', `2026-03-0${day}`)).status).toMatchObject({
          balances: { points: 100 },
          overpaid: [],
        });
    },
  );

  scenario('a payment that was taken back is not undone a second time', { rewards: third.rewards }, async (stage) => {
    const { daybit, p, tap, clock } = stage;
    await tap('u', FIRST_RUN);
    await p.revoke('u', '2026-03-03');
    await daybit.programs.put('p', third);
    await tap('u', '2026-03-03');
    clock('2026-03-20');
    await p.grant('u', { points: 100 });
    expect((await p.revoke('u', '2026-03-02')).status.balances).toEqual({ points: 100 });
  });

  const rich = {
    rewards: Array.from({ length: 50 }, (_, n) => ({ id: `r${n}`, count: 'total', every: 1, give: { points: 1e9 } })),
    boosts: Array.from({ length: 20 }, (_, n) => ({ id: `b${n}`, times: 100 })),
  };
  scenario('rewards stop at the limit of a balance, where a spend still moves it', rich, async ({ p, tap }) => {
    const { status, rewards } = await tap('u', daysFrom('2026-01-01', '2026-01-12'));
    expect([status.balances, rewards]).toEqual([{ points: 1e15 }, []]);
    expect((await p.grant('u', { points: 1 })).reason).toBe('at_limit');
    expect((await p.spend('u', { points: 1 })).status.balances).toEqual({ points: 1e15 - 1 });
  });

  const lessons = { goal: { amount: 50 }, rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };
  scenario('a goal that is lowered under the progress is met', lessons, async ({ daybit, p }) => {
    for (const user of ['own', 'short', 'all', 'blocked']) await p.progress(user, 30);
    await daybit.users.block('blocked');
    const setGoal = () => p.setGoal('own', 20, { idempotencyKey: 'easier' });
    const result = await setGoal();
    expect(result).toMatchObject({
      day: '2026-01-01',
      rewards: [{ amount: 10 }],
      status: { streak: 1, goal: { amount: 20 } },
    });
    expect(await setGoal()).toEqual({ ...result, replayed: true });
    expect((await p.ledger('own')).entries).toMatchObject([result.entry, { kind: 'set_goal', goal: 20 }]);
    for (const [user, amount] of [
      ['short', 31],
      ['blocked', 20],
    ])
      expect(await p.setGoal(user, amount)).toMatchObject({ entry: { kind: 'set_goal' }, status: { streak: 0 } });

    expect((await p.checkIn('all')).reason).toBe('goal_not_met');
    await daybit.programs.put('p', { ...lessons, goal: { amount: 30 } });
    expect((await p.checkIn('all')).status).toMatchObject({ streak: 1, balances: { points: 10 } });
    expect(await collect(p.entries({ from: '2026-01-01', to: '2026-01-01' }))).toHaveLength(5);
  });
});
