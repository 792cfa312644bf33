// What a merge pays and takes back. people.test.ts has what else it joins.
import { expect } from 'vitest';
import { daysFrom, rejectsWith, rowsFor, scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages } from '../support/storage.js';

const march = (from, to = from) => daysFrom(...[from, to].map((day) => `2026-03-${String(day).padStart(2, '0')}`));
const daily = (points) => ({ id: 'daily', count: 'total', every: 1, give: { points } });
const welcome = { id: 'welcome', count: 'total', milestones: { 1: { points: 100 } } };
const fifth = (give) => ({ id: 'fifth', count: 'streak', milestones: { 5: give } });
const sure = (give, stock) => ({ prizes: [{ id: 'prize', weight: 1, give, stock }] });
const merge = (daybit, balances, more) => daybit.users.merge('guest', 'mei', { balances, ...more });

/** Checks the users in on their days, in the order of the days. */
async function come({ tap }, daysByUser) {
  for (const { user, day } of rowsFor(daysByUser).sort((a, b) => a.day.localeCompare(b.day))) await tap(user, day);
}

async function booksOf(daybit) {
  await daybit.flush();
  const rows = await daybit.analytics.rewards({ program: 'p', from: '2026-03-01', to: '2026-03-31', by: 'month' });
  return rows.find(({ asset }) => asset === 'points');
}

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('shared days and a welcome gift are paid once', { rewards: [daily(10), welcome] }, async (stage) => {
    const { daybit, p } = stage;
    await come(stage, { mei: march(1, 3), guest: march(2, 4) });
    await daybit.users.block('guest');
    const before = await p.statuses(['guest', 'mei']);
    const dryRun = await merge(daybit, 'add', { dryRun: true });
    expect(await p.statuses(['guest', 'mei'])).toEqual(before);
    expect(dryRun).toMatchObject({
      merged: true,
      blocked: true,
      programs: [{ totalDays: 4, balances: { points: 140 } }],
    });

    expect(await merge(daybit, 'add')).toEqual(dryRun);
    expect(await p.status('mei')).toMatchObject({ totalDays: 4, balances: { points: 140 }, overpaid: [] });
    expect((await p.ledger('mei')).entries[0].changes).toEqual([
      { asset: 'points', amount: 130 },
      { asset: 'points', amount: -20, rule: 'daily' },
      { asset: 'points', amount: -100, rule: 'welcome' },
    ]);
    expect(await booksOf(daybit)).toMatchObject({ issued: 260, takenBack: 120, spent: 0, erased: 0, outstanding: 140 });
  });

  scenario(
    'a draw that the joined days earn keeps to the stock',
    { pools: { chest: sure({ phones: 1 }, { total: 1 }) }, rewards: [fifth({ chest: 1 })] },
    async ({ daybit, p, clock }) => {
      clock('2026-03-05');
      await p.importDays(rowsFor({ guest: march(1, 3), other: march(1, 3), mei: march(4, 5), kai: march(4, 5) }));
      expect((await merge(daybit, 'drop', { dryRun: true })).programs[0].changes).toEqual([
        { asset: 'chest', amount: 1, rule: 'fifth' },
      ]);
      await Promise.all([merge(daybit, 'drop'), daybit.users.merge('other', 'kai', { balances: 'add' })]);
      expect((await p.statuses(['mei', 'kai'])).map(({ balances }) => balances.phones ?? 0).sort()).toEqual([0, 1]);
      expect(await p.stock()).toMatchObject([{ won: 1, left: 0 }]);
    },
  );

  scenario("the guest's keys hold for the account, through a second merge too", {}, async ({ daybit, p, clock }) => {
    const invite = (user) => p.grant(user, { points: 50 }, { idempotencyKey: 'invite:kai' });
    const { entry } = await invite('guest');
    await p.spend('guest', { points: 50 });
    expect([(await merge(daybit, 'add')).merged, (await merge(daybit, 'add')).merged]).toEqual([true, false]);
    await daybit.users.merge('mei', 'ana', { balances: 'add' });
    await daybit.users.merge('mei', 'bo', { balances: 'drop' });
    clock('2028-01-01');
    await daybit.archive();
    for (const user of ['guest', 'mei', 'ana']) expect(await invite(user)).toMatchObject({ replayed: true, entry });
    await rejectsWith(p.grant('ana', { points: 1 }, { idempotencyKey: 'invite:kai' }), 'idempotency_conflict');
    expect((await invite('bo')).replayed).toBe(false);
  });
});

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);

  for (const balances of ['add', 'drop'])
    scenario(
      `with ${balances}, a milestone that the joined days reach is paid`,
      { rewards: [fifth({ gems: 1 })] },
      async (stage) => {
        await come(stage, { guest: march(1, 3), mei: march(4, 5) });
        await merge(stage.daybit, balances);
        expect(await stage.p.status('mei')).toMatchObject({ streak: 5, balances: { gems: 1 } });
      },
    );

  scenario('each day goes back by the rules that paid it', { rewards: [daily(10), welcome] }, async (stage) => {
    const { daybit, p } = stage;
    await come(stage, { mei: march(1, 2), guest: march(2) });
    await daybit.programs.put('p', { rewards: [daily(3)] });
    await come(stage, { mei: march(3), guest: march(3, 4) });
    await daybit.programs.put('p', { rewards: [daily(1000)] });
    await merge(daybit, 'add');
    expect((await p.status('mei')).balances).toEqual({ points: 100 + 10 + 10 + 3 + 3 });
  });

  scenario('a milestone that moves to a day from before its rule stays paid', {}, async (stage) => {
    await come(stage, { guest: march(1, 2) });
    await stage.daybit.programs.put('p', { rewards: [{ ...welcome, milestones: { 3: { points: 100 } } }] });
    await come(stage, { guest: march(3), mei: march(4) });
    await merge(stage.daybit, 'add');
    expect((await stage.p.status('mei')).balances).toEqual({ points: 100 });
  });

  scenario("the guest's key for money outlasts the account's ordinary one of the same name", {}, async (stage) => {
    const { daybit, p, clock } = stage;
    await p.checkIn('mei', { idempotencyKey: 'k' });
    await p.grant('guest', { points: 50 }, { idempotencyKey: 'k' });
    await merge(daybit, 'add');
    for (const idempotencyKey of 'abc') await p.checkIn('mei', { idempotencyKey });
    clock('2026-02-01');
    expect((await p.grant('mei', { points: 50 }, { idempotencyKey: 'k' })).replayed).toBe(true);
  });

  scenario("a guest's imported days take nothing back", { rewards: [daily(10), welcome] }, async (stage) => {
    const { daybit, p, tap } = stage;
    await come(stage, { mei: march(1, 3) });
    await p.importDays(rowsFor({ guest: march(1, 3) }));
    await tap('guest', march(4));
    await merge(daybit, 'add');
    expect((await p.status('mei')).balances).toEqual({ points: 140 });
  });

  const boosted = {
    pools: { chest: sure({ gems: 7 }) },
    rewards: [daily(10), { ...welcome, milestones: { 1: { points: 100, chest: 1 } } }],
    boosts: [{ id: 'double', times: 2 }],
  };
  scenario('prizes and boosts go back with what they were paid for', boosted, async (stage) => {
    await come(stage, { guest: march(1, 2), mei: march(2, 3) });
    await merge(stage.daybit, 'add');
    expect(await stage.p.status('mei')).toMatchObject({ balances: { points: 260, gems: 7 }, overpaid: [] });
    expect((await stage.p.revoke('mei', march(1)[0])).status.balances).toEqual({ points: 240, gems: 7 });
  });

  scenario('they do so through a chain of merges, and with a later revoke', boosted, async (stage) => {
    const { daybit, p } = stage;
    await come(stage, { first: march(1), mei: march(1), alone: march(1) });
    await daybit.programs.put('p', { rewards: [daily(1)] });
    await daybit.users.merge('first', 'guest', { balances: 'add' });
    await merge(daybit, 'add');
    expect(await p.status('mei')).toMatchObject({ balances: { points: 220, gems: 7 }, overpaid: [] });
    await daybit.users.merge('alone', 'ana', { balances: 'add' });
    expect((await p.revoke('ana', march(1)[0])).status).toEqual(
      expect.objectContaining({ balances: {}, overpaid: [] }),
    );
  });

  scenario(
    'what was spent becomes a debt, which any credit in the wallet repays',
    { rewards: [daily(10)] },
    async (stage) => {
      const { daybit, p, tap } = stage;
      await daybit.programs.put('spring', { wallet: 'p', rewards: [welcome] });
      const spring = daybit.program('spring');
      for (const user of ['guest', 'mei']) {
        await spring.checkIn(user);
        await spring.spend(user, { points: 95 });
      }
      await merge(daybit, 'add');
      const owing = (amount) => ({ balances: {}, overpaid: [{ rule: null, asset: 'points', amount }] });
      for (const program of [p, spring]) expect(await program.status('mei')).toMatchObject(owing(90));

      const { rewards, entry, status } = await tap('mei', march(1));
      expect([rewards, entry.repaid, status]).toMatchObject([[{ amount: 10 }], { points: 10 }, owing(80)]);
      expect(await booksOf(daybit)).toMatchObject({ issued: 10, takenBack: 10, spent: 0, outstanding: 0 });
      expect((await p.revoke('mei', march(1)[0])).status).toMatchObject(owing(90));
      expect((await spring.grant('mei', { points: 100 })).status).toMatchObject({
        balances: { points: 10 },
        overpaid: [],
      });
    },
  );

  scenario(
    "with drop nothing is taken back, and the guest's debts go",
    { rewards: [daily(10), welcome] },
    async (stage) => {
      const { daybit, p } = stage;
      await come(stage, { mei: march(1, 2), guest: march(1, 2) });
      await p.spend('guest', { points: 120 });
      expect((await p.revoke('guest', march(2)[0])).status.overpaid).toHaveLength(1);
      await merge(daybit, 'drop');
      expect(await p.status('mei')).toMatchObject({ balances: { points: 120 }, overpaid: [] });
    },
  );

  scenario(
    'what expired unspent is not taken again',
    { assets: { points: { expires: { days: 5 } } }, rewards: [welcome] },
    async (stage) => {
      const { daybit, p } = stage;
      await come(stage, { guest: march(1), mei: march(20) });
      await merge(daybit, 'add');
      expect(await p.status('mei')).toMatchObject({ balances: { points: 100 }, overpaid: [] });
    },
  );

  scenario("either user's day releases the other's freeze", {}, async (stage) => {
    const { daybit, p, marks } = stage;
    await come(stage, { mei: march(1), guest: march(1, 2) });
    for (const user of ['mei', 'guest']) await p.grant(user, { freezes: 1 });
    await come(stage, { mei: march(3), guest: march(4) });
    await merge(daybit, 'add');
    expect(await marks('mei', ...march(1), ...march(4))).toEqual(Array(4).fill('checked'));
    expect((await p.status('mei')).balances).toEqual({ freezes: 2 });
  });

  scenario("the guest's excuse takes the place of a freeze", {}, async (stage) => {
    const { daybit, p, marks } = stage;
    await come(stage, { mei: march(1) });
    await p.grant('mei', { freezes: 1 });
    await p.excuse('guest', { from: '2026-03-02', to: '2026-03-02' });
    await come(stage, { mei: march(3) });
    await merge(daybit, 'drop');
    expect(await marks('mei', '2026-03-01', '2026-03-03')).toEqual(['checked', 'excused', 'checked']);
    expect((await p.status('mei')).balances).toEqual({ freezes: 1 });
  });

  scenario('a dry run does not register the account', {}, async ({ daybit, p }) => {
    await p.checkIn('guest');
    expect(await merge(daybit, 'add', { dryRun: true })).toMatchObject({ merged: true, programs: [{ totalDays: 1 }] });
    expect((await daybit.verify()).users).toBe(1);
    await daybit.users.block('mei');
    await daybit.users.erase('mei');
    expect((await merge(daybit, 'add', { dryRun: true })).blocked).toBe(true);
  });

  scenario('an erasure spares a user whose mistaken merge was turned round', {}, async ({ daybit, p }) => {
    const join = (from, into) => daybit.users.merge(from, into, { balances: 'add' });
    await p.grant('kai', { points: 500 });
    await join('kai', 'device');
    await join('device', 'kai');
    await p.checkIn('device');
    await join('device', 'ann');
    await daybit.users.erase('ann');
    expect([(await p.status('kai')).balances, (await p.ledger('device')).entries]).toEqual([{ points: 500 }, []]);
  });
});
