import { expect } from 'vitest';
import { daysFrom, rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages, TWO_PER_ENGINE } from '../support/storage.js';

const steps = [1, 2, 3, 4, 5, 6, 20].map((points) => ({ points }));
const cycle = (count, more) => ({ id: count, count, steps, ...more });
const amounts = ({ rewards }) => Object.fromEntries(rewards.map(({ rule, amount }) => [rule, amount]));
const boxes = ({ cycles }) => cycles.map(({ done }) => done);

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  const endings = ['restart', 'repeat_last', 'stop'].map((after) => cycle('streak', { id: after, after }));
  scenario('a cycle restarts, repeats its last step or stops', { rewards: endings }, async ({ p, clock, tap }) => {
    expect(boxes((await tap('u', daysFrom('2026-06-27', '2026-07-03'))).status)).toEqual([7, 7, 7]);
    clock('2026-07-04');
    expect(boxes(await p.status('u'))).toEqual([0, 7, 7]);
    const eighth = await p.checkIn('u');
    expect(amounts(eighth)).toEqual({ restart: 1, repeat_last: 20 });
    expect(eighth.status).toMatchObject({
      balances: { points: 3 * 41 + 21 },
      cycles: [{ rule: 'restart', steps, done: 1 }, { done: 7 }, { done: 7 }],
    });
  });

  const everyCount = ['streak', 'month_streak', 'longest', 'total', 'month', 'week'].map((count) => cycle(count));
  scenario('each count has its own counter', { rewards: everyCount }, async ({ p, clock, tap }) => {
    // Monday 27 April to Saturday 2 May has one gap and the end of a month.
    await tap(
      'u',
      '2026-04-20',
      '2026-04-21',
      '2026-04-22',
      '2026-04-23',
      '2026-04-27',
      '2026-04-28',
      '2026-04-30',
      '2026-05-01',
    );
    clock('2026-05-02');
    const status = await p.status('u');
    expect(boxes(status)).toEqual([2, 1, 4, 1, 1, 4]);
    const expected = { streak: 3, month_streak: 2, total: 2, month: 2, week: 5 };
    expect(amounts({ rewards: status.nextRewards })).toEqual(expected);
    expect(amounts(await p.checkIn('u'))).toEqual(expected);
  });

  const prizes = [
    { id: 'z', count: 'total', every: 2, give: { toString: 1, coins: 3 } },
    { id: 'a', count: 'month', milestones: { 2: { gems: 5 } } },
    { id: 'm', dates: { '2026-08-02': { coins: 88 } } },
  ];
  scenario('rewards come in the order of the rules, then by asset', { rewards: prizes }, async ({ tap }) => {
    expect((await tap('u', '2026-08-01', '2026-08-02')).rewards).toEqual([
      { rule: 'z', asset: 'coins', amount: 3 },
      { rule: 'z', asset: 'toString', amount: 1 },
      { rule: 'a', asset: 'gems', amount: 5 },
      { rule: 'm', asset: 'coins', amount: 88 },
    ]);
  });

  const makeUp = { windowDays: 5, perMonth: 1, cost: { cards: 1 } };
  scenario(
    'a make-up tops a mended run up to what it would have earned',
    { makeUp, rewards: [cycle('streak')] },
    async ({ p, tap }) => {
      await tap('u', daysFrom('2026-10-28', '2026-10-30'), daysFrom('2026-11-01', '2026-11-04'));
      const canMakeUp = async () =>
        (await p.calendar('u', '2026-10')).days.filter((day) => day.canMakeUp).map(({ day }) => day);
      expect(await p.makeUp('u', '2026-10-31', { dryRun: true })).toMatchObject({
        reason: 'insufficient_balance',
        rewards: [{ amount: 26 }],
      });
      expect(await p.makeUp('u', '2026-10-31')).toMatchObject({ reason: 'insufficient_balance', rewards: [] });
      expect(await canMakeUp()).toEqual([]);
      await p.grant('u', { cards: 2 });
      expect(await canMakeUp()).toEqual(['2026-10-31']);
      expect(await p.makeUp('u', '2026-10-31')).toMatchObject({
        entry: {
          kind: 'make_up',
          day: '2026-10-31',
          changes: [
            { asset: 'cards', amount: -1 },
            { asset: 'points', amount: 26, rule: 'streak' },
          ],
        },
        status: { streak: 8, balances: { points: 42, cards: 1 }, makeUp: { cost: { cards: 1 }, left: 0 } },
      });
    },
  );

  scenario(
    'a make-up is refused for the first reason that applies',
    { makeUp, starts: '2026-03-01' },
    async ({ daybit, p, clock, tap }) => {
      await tap('u', '2026-03-02');
      await tap('late', '2026-03-29');
      clock('2026-03-31');
      await p.grant('u', { cards: 9 });
      const answer = async (user, day, program = p) =>
        program.makeUp(user, day).then(({ reason, outcome }) => reason ?? outcome);
      expect(await answer('u', '2026-03-30', daybit.program('daily'))).toBe('make_up_off');
      expect(await answer('u', '2026-03-31')).toBe('not_past');
      expect(await answer('u', '2026-02-28')).toBe('not_running');
      expect(await answer('u', '2026-03-02')).toBe('duplicate');
      expect(await answer('u', '2026-03-25')).toBe('too_old');
      expect(await answer('late', '2026-03-28')).toBe('before_first_day');
      expect([await answer('u', '2026-03-26'), await answer('u', '2026-03-30')]).toEqual(['recorded', 'monthly_limit']);
      clock('2026-04-01');
      expect(await answer('u', '2026-03-30')).toBe('recorded');
    },
  );

  const coupon = { id: 'coupon', count: 'streak', milestones: { 2: { coupons: 1 } } };
  scenario(
    'a prize that two joined runs had both won is owed back out of the next',
    { makeUp: { windowDays: 7 }, rewards: [coupon] },
    async ({ p, tap }) => {
      await tap('u', '2026-04-01', '2026-04-02', '2026-04-04', '2026-04-05');
      expect(await p.makeUp('u', '2026-04-03')).toMatchObject({ rewards: [], status: { balances: { coupons: 2 } } });
      expect((await tap('u', '2026-04-10', '2026-04-11')).rewards).toEqual([]);
      expect((await tap('u', '2026-04-20', '2026-04-21')).status.balances).toEqual({ coupons: 3 });
    },
  );

  scenario(
    'a revoke takes back what it can, and the rest comes off the next payment',
    { rewards: [cycle('streak')] },
    async ({ p, tap }) => {
      await tap('u', daysFrom('2026-08-01', '2026-08-04'));
      await p.spend('u', { points: 9 });
      expect(await p.revoke('u', '2026-08-04')).toMatchObject({
        rewards: [],
        entry: { changes: [{ amount: -1 }] },
        status: { streak: 3 },
      });
      expect(await p.revoke('u', '2026-08-04')).toMatchObject({ reason: 'not_marked' });
      expect((await p.checkIn('u')).status.balances).toEqual({ points: 1 });
    },
  );

  scenario('a freeze covers one day, and only if it was held before the miss', {}, async ({ p, clock, tap, marks }) => {
    await tap('late', '2026-01-30');
    await tap('held', '2026-01-30');
    expect((await p.grant('held', { freezes: 9 })).entry.changes).toEqual([{ asset: 'freezes', amount: 2 }]);
    clock('2026-02-02');
    expect((await p.grant('late', { freezes: 2 })).status).toMatchObject({ streak: 0, balances: { freezes: 2 } });
    expect((await p.status('held')).balances).toEqual({});
    expect(await marks('held', '2026-02-01', '2026-02-02')).toEqual(['frozen', 'open']);
    expect(await p.checkIn('held')).toMatchObject({
      entry: { changes: [{ asset: 'freezes', amount: -2 }] },
      status: { streak: 2, totalDays: 2 },
    });
    expect(await p.revoke('held', '2026-02-01')).toMatchObject({ reason: 'not_marked' });
  });

  scenario('a freeze on a day that is filled moves on, or comes back', {}, async ({ p, clock, tap, marks }) => {
    await tap('u', '2026-05-01');
    await p.grant('u', { freezes: 1 });
    expect((await tap('u', '2026-05-04')).status.streak).toBe(1);
    expect((await p.excuse('u', { from: '2026-05-02', to: '2026-05-02' })).status.streak).toBe(2);
    expect(await marks('u', '2026-05-01', '2026-05-04')).toEqual(['checked', 'excused', 'frozen', 'checked']);
    clock('2026-05-05');
    await p.importDays(rowsFor({ u: ['2026-05-03'] }));
    expect((await p.ledger('u')).entries[0]).toMatchObject({
      kind: 'import',
      changes: [{ asset: 'freezes', amount: 1 }],
    });
  });

  scenario(
    'extending a campaign spends no freeze that was got after the miss',
    { ends: '2026-06-01' },
    async ({ daybit, p, clock, tap }) => {
      await tap('u', '2026-06-01');
      clock('2026-06-03');
      await p.grant('u', { freezes: 2 });
      await daybit.programs.put('p', { ends: '2026-06-30' });
      expect(await p.status('u')).toMatchObject({ streak: 0, balances: { freezes: 2 } });
    },
  );

  scenario("importing a user's own export gives no freeze back", {}, async ({ daybit, p, clock, tap }) => {
    await tap('u', '2026-06-01');
    await p.grant('u', { freezes: 2 });
    clock('2026-06-03');
    const [{ days }] = (await daybit.users.export('u')).programs;
    expect(await p.importDays(days.map((row) => ({ user: 'u', ...row })))).toEqual({ rows: 2, added: 0 });
    expect(await p.status('u')).toMatchObject({ streak: 1, balances: { freezes: 1 } });
  });

  scenario(
    'an excuse pays what the mended run is owed, and can be repeated',
    { rewards: [cycle('streak')] },
    async ({ p, tap }) => {
      await tap('u', daysFrom('2026-12-26', '2026-12-30'), '2027-01-02', '2027-01-03');
      const outage = { from: '2026-12-30', to: '2027-01-01' };
      expect((await p.excuse('u', outage, { note: 'outage' })).status).toMatchObject({
        streak: 7,
        totalDays: 7,
        balances: { points: 41 },
      });
      expect(await p.excuse('u', outage)).toMatchObject({ outcome: 'duplicate', entry: null });
      expect((await p.ledger('u', { limit: 1 })).entries).toMatchObject([{ kind: 'excuse', note: 'outage' }]);
    },
  );

  scenario('a purchase is all or nothing, and simultaneous spends never overdraw', { maxFreezes: 1 }, async ({ p }) => {
    await p.grant('u', { gems: 100 });
    const buy = () => p.spend('u', { gems: 10 }, { give: { freezes: 1 } });
    expect([await buy(), await buy()]).toMatchObject([
      { outcome: 'recorded' },
      { reason: 'at_limit', status: { balances: { gems: 90 } } },
    ]);
    const spends = await Promise.all(Array.from({ length: 600 }, () => p.spend('u', { gems: 7 })));
    expect(spends.filter(({ outcome }) => outcome === 'recorded')).toHaveLength(12);
    expect((await p.status('u')).balances).toEqual({ gems: 6, freezes: 1 });
  });

  scenario('an opening balance is imported once', {}, async ({ p, clock }) => {
    expect((await p.openBalances('u', { points: 70 })).entry.kind).toBe('import');
    clock('2027-06-01');
    expect((await p.openBalances('u', { points: 70 })).outcome).toBe('duplicate');
    expect((await p.openBalances('u', { points: 70, gems: 2 })).status.balances).toEqual({ points: 70, gems: 2 });
  });

  scenario('a change of rules pays nothing for the past', { rewards: [] }, async ({ daybit, tap }) => {
    await tap('u', daysFrom('2026-03-01', '2026-03-03'));
    await daybit.programs.put('p', { rewards: [cycle('total')] });
    expect((await tap('u', '2026-03-04')).status.balances).toEqual({ points: 4 });
  });

  scenario('the ledger pages through years with gaps, newest first', {}, async ({ p, clock }) => {
    const ids = [];
    for (const day of [
      '2026-01-01',
      '2026-01-01',
      '2026-01-02',
      '2026-09-09',
      '2029-01-01',
      '2028-12-31',
      '2029-01-01',
    ]) {
      clock(day);
      ids.unshift((await p.grant('u', { points: 1 })).entry.id);
    }
    const seen = [];
    let page = { nextCursor: null };
    do {
      page = await p.ledger('u', { limit: 2, cursor: page.nextCursor });
      seen.push(page.entries.map(({ id }) => id));
    } while (page.nextCursor);
    expect(seen).toEqual([ids.slice(0, 2), ids.slice(2, 4), ids.slice(4, 6), ids.slice(6)]);
  });
});
