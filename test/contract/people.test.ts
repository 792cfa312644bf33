// Friends, hiding, blocking and merging.
import { expect } from 'vitest';
import { daysFrom, rejectsWith, rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages, query, TWO_PER_ENGINE } from '../support/storage.js';

const ten = { id: 'daily', count: 'total', every: 1, give: { points: 10 } };
const names = ({ entries }) => entries.map(({ rank, user }) => `${rank} ${user}`);
const books = async (daybit) => {
  await daybit.flush();
  return daybit.analytics.rewards({ program: 'p', from: '2027-03-01', to: '2027-03-31', by: 'month' });
};

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('friends, neighbours and staff on a board', {}, async ({ daybit, p, clock }) => {
    clock('2027-03-09');
    const days = [...'abcdefg'].map((user, index) => [user, daysFrom(`2027-03-0${index + 2}`, '2027-03-08')]);
    await p.importDays(rowsFor(Object.fromEntries(days)));
    await daybit.flush();
    expect(names(await p.leaderboard('total', { among: ['f', 'stranger', 'b', 'f'] }))).toEqual(['1 b', '2 f']);
    expect(names(await p.leaderboard('total', { around: 'd', limit: 3 }))).toEqual(['3 c', '4 d', '5 e']);
    expect(names(await p.leaderboard('total', { around: 'd', limit: 2 }))).toEqual(['4 d', '5 e']);
    expect(names(await p.leaderboard('total', { around: 'a', limit: 3 }))).toEqual(['1 a', '2 b', '3 c']);
    expect(names(await p.leaderboard('total', { around: 'g', limit: 3 }))).toEqual(['5 e', '6 f', '7 g']);
    expect(await p.leaderboard('total', { around: 'stranger' })).toEqual({ total: 7, entries: [] });
    expect(await p.rank('total', 'b')).toEqual({ rank: 2, score: 6, total: 7, ahead: 5 });
    expect(await p.rank('week', 'b')).toEqual({ rank: 1, score: 1, total: 7, ahead: 0 });
    expect((await p.statuses(['g', 'stranger', 'a'])).map(({ streak }) => streak)).toEqual([1, 0, 7]);

    await daybit.users.hide('a');
    expect([await p.rank('total', 'a'), await p.rank('month', 'b')]).toMatchObject([null, { rank: 1, total: 6 }]);
    expect(names(await p.leaderboard('total', { among: ['a', 'b'] }))).toEqual(['1 b']);
    expect(await p.checkIn('a')).toMatchObject({ outcome: 'recorded', status: { hidden: true, streak: 8 } });
    await daybit.users.show('a');
    expect(await p.rank('streak', 'a')).toEqual({ rank: 1, score: 8, total: 7, ahead: 6 });
  });

  scenario(
    'a blocked user earns and spends nothing in any program, and loses nothing',
    { rewards: [ten], makeUp: { windowDays: 7 } },
    async ({ daybit, p, clock, tap }) => {
      await tap('u', '2027-03-01');
      await daybit.users.hide('u');
      expect(await daybit.users.block('u')).toEqual({ hidden: true, blocked: true });
      await daybit.users.block('stranger');
      clock('2027-03-02');
      await daybit.programs.put('later', { goal: { amount: 1 } });
      const later = daybit.program('later');
      const tries = [
        p.checkIn('u'),
        p.spend('u', { points: 1 }),
        p.makeUp('u', '2027-02-28'),
        later.progress('u', 1),
        p.checkIn('stranger'),
      ];
      expect((await Promise.all(tries)).map(({ reason }) => reason)).toEqual(Array(5).fill('blocked'));
      expect(await later.status('u')).toMatchObject({ blocked: true, hidden: true });
      expect((await later.grant('u', { gems: 1 })).status).toMatchObject({ blocked: true, balances: { gems: 1 } });
      expect(await daybit.users.unblock('u')).toEqual({ hidden: true, blocked: false });
      expect((await p.checkIn('u')).status).toMatchObject({
        blocked: false,
        hidden: true,
        streak: 2,
        balances: { points: 20 },
      });
    },
  );

  scenario('a guest signs in and keeps their streak', { rewards: [ten] }, async ({ daybit, p, tap }) => {
    await tap('mei', daysFrom('2027-03-01', '2027-03-03'));
    await tap('guest', daysFrom('2027-03-03', '2027-03-05'));
    await daybit.tags.add('beta', ['guest']);
    await daybit.track('login', 'guest');
    const merge = () => daybit.users.merge('guest', 'mei', { balances: 'add', actor: 'sign-in' });
    expect([await merge(), await merge()]).toMatchObject([{ merged: true }, { merged: false }]);

    expect(await books(daybit)).toMatchObject([{ issued: 60, spent: 0, takenBack: 10, erased: 0, outstanding: 50 }]);
    expect(await p.statuses(['mei', 'guest'])).toMatchObject([
      { streak: 5, totalDays: 5, balances: { points: 50 } },
      { totalDays: 0, lastDay: null },
    ]);
    expect([await daybit.tags.of('mei'), await daybit.tags.of('guest')]).toEqual([['beta'], []]);
    const counts = [{ active: 'p', on: '2027-03' }, { active: 'login', on: '2027-03' }, { not: { tag: 'beta' } }];
    expect(await Promise.all(counts.map((segment) => daybit.analytics.count(segment)))).toEqual([1, 1, 0]);
    expect((await p.leaderboard('total')).total).toBe(1);
    expect((await p.ledger('mei')).entries[0]).toMatchObject({
      kind: 'merge',
      actor: 'sign-in',
      changes: [{ amount: 30 }, { amount: -10, rule: 'daily' }],
    });
    expect((await p.ledger('guest')).entries.map(({ changes }) => changes[0].amount)).toEqual([-30, 10, 10, 10]);
    expect((await daybit.verify()).problems).toEqual([]);

    expect((await p.revoke('mei', '2027-03-05')).status.balances).toEqual({ points: 40 });
    await p.checkIn('guest');
    await daybit.flush();
    expect(await daybit.analytics.count({ not: { tag: 'beta' } })).toBe(1);
  });
});

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);
  const expiring = {
    rewards: [ten],
    assets: { points: { expires: { days: 5 } } },
    makeUp: { windowDays: 7, perMonth: 2 },
  };

  scenario(
    'a merge brings last days, make-ups, debts and a block, and cuts freezes to fit',
    expiring,
    async ({ daybit, p, tap }) => {
      await tap('guest', '2027-03-01', '2027-03-03', '2027-03-08');
      await p.makeUp('guest', '2027-03-07');
      await p.spend('guest', { points: 25 });
      await p.revoke('guest', '2027-03-07');
      await p.grant('guest', { points: 7, freezes: 2 });
      await p.grant('mei', { freezes: 1 });
      await p.setTimeZone('guest', 'Europe/Paris');
      await daybit.users.block('guest');
      await daybit.users.merge('guest', 'mei', { balances: 'add' });
      expect(await p.status('mei')).toMatchObject({
        balances: { points: 7, freezes: 2 },
        expiring: [{ amount: 7, lastDay: '2027-03-13' }],
        overpaid: [{ rule: 'daily', amount: 5 }],
        makeUp: { left: 1 },
        timeZone: 'UTC',
        blocked: true,
      });
      expect(await p.status('guest')).toMatchObject({ overpaid: [], timeZone: 'UTC', blocked: true });
      expect((await books(daybit))[0]).toMatchObject({ asset: 'freezes', issued: 3, erased: 1, outstanding: 2 });
      await daybit.users.unblock('mei');
      await daybit.users.merge('guest', 'mei', { balances: 'add' });
      expect((await p.status('mei')).blocked).toBe(false);
    },
  );

  scenario('dropped balances are erased, over a shared wallet too', { rewards: [ten] }, async ({ daybit, p, tap }) => {
    await daybit.programs.put('event', { wallet: 'p', rewards: [ten] });
    await tap('guest', '2027-03-01');
    await daybit.program('event').checkIn('guest');
    await daybit.users.merge('guest', 'new', { balances: 'drop' });
    expect((await daybit.program('event').status('new')).totalDays).toBe(1);
    expect(await books(daybit)).toMatchObject([{ issued: 20, erased: 20, outstanding: 0 }]);
    expect(await p.revoke('new', '2027-03-01')).toMatchObject({ entry: { changes: [] }, status: { overpaid: [] } });
  });

  scenario('a merge must be asked for clearly', {}, async ({ daybit }) => {
    await rejectsWith(daybit.users.merge('a', 'b'), 'invalid_input', /balances is missing/);
    await rejectsWith(daybit.users.merge(7, '7', { balances: 'add' }), 'invalid_input', /the same user/);
    expect(await daybit.users.merge('nobody', 'b', { balances: 'add' })).toMatchObject({ merged: false });
    expect((await daybit.health()).users).toBe(0);
  });

  scenario(
    'beyond the listed places a user stands alone, and lists of users have a limit',
    {},
    async ({ daybit, p }) => {
      const crowd = Array.from({ length: 1001 }, (_, index) => `u${index}`);
      await p.importDays(crowd.map((user) => ({ user, day: '2026-01-01' })));
      await p.checkIn('last');
      await daybit.flush();
      expect(await p.leaderboard('total', { around: 'last' })).toEqual({
        total: 1002,
        entries: [{ rank: 1, user: 'last', score: 1 }],
      });
      expect((await p.leaderboard('total', { among: crowd.slice(1) })).entries).toHaveLength(1000);
      await rejectsWith(p.statuses(crowd), 'invalid_input', /at most 1000/);
      await rejectsWith(
        p.leaderboard('total', { among: crowd }),
        'invalid_input',
        /options.among must be a list of at most 1000/,
      );
      await rejectsWith(p.leaderboard('total', { around: 'u1', offset: 5 }), 'invalid_input', /Leave offset out/);
    },
  );

  scenario('a repair keeps a block', { rewards: [ten] }, async ({ daybit, p, options }) => {
    await p.checkIn('u');
    await daybit.users.block('u');
    await query(options.database, "UPDATE daybit_members SET state = x'ffff'");
    expect((await daybit.verify({ repair: true })).repaired).toBe(true);
    expect(await p.status('u')).toMatchObject({ blocked: true, balances: { points: 10 } });
  });
});
