import { expect } from 'vitest';
import { collect, crowd, daysFrom, rejectsWith, rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages, query, TWO_PER_ENGINE } from '../support/storage.js';
import { until } from '../support/until.js';

const daily = (give) => ({ id: 'daily', count: 'total', every: 1, give });
const ten = daily({ points: 10 });
const balancesOf = async (p, user) => (await p.status(user)).balances;
const dice = {
  prizes: [
    { id: 'low', weight: 3, give: { points: [1, 4] } },
    { id: 'gem', weight: 1, give: { gems: 1 } },
  ],
};
const limited = (stock, otherwise) => ({
  prizes: [{ id: 'coupon', weight: 1, give: { coupons: 1 }, stock }],
  otherwise,
});

// These need locks, Redis or tables of their own.
onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);
  const boosts = [
    { id: 'weekend', times: 2, weekdays: ['sat', 'sun'], assets: ['points'] },
    { id: 'vip', times: 1.5, tag: 'vip' },
  ];

  scenario(
    'boosts add up, on check-ins only, and go with a revoke',
    { makeUp: { windowDays: 7 }, rewards: [daily({ points: 10, gems: 1 })], boosts },
    async ({ daybit, p, clock, tap }) => {
      expect((await tap('u', '2027-03-05')).status.balances).toEqual({ points: 10, gems: 1 });
      await daybit.tags.add('vip', ['u']);
      clock('2027-03-07');
      const { nextRewards } = await p.status('u');
      const { rewards } = await p.checkIn('u');
      expect(rewards.slice(2)).toEqual([
        { rule: 'weekend', asset: 'points', amount: 10 },
        { rule: 'vip', asset: 'points', amount: 5 },
      ]);
      expect(nextRewards).toEqual(rewards);
      expect((await p.checkIn('u')).status.nextRewards.at(-1)).toEqual({ rule: 'vip', asset: 'points', amount: 5 });
      expect((await p.makeUp('u', '2027-03-06')).status.balances).toEqual({ points: 45, gems: 3 });
      await daybit.tags.remove('vip', ['u']);
      expect((await p.revoke('u', '2027-03-07')).status.balances).toEqual({ points: 20, gems: 2 });
    },
  );

  scenario(
    'stock is never exceeded, and counts across versions',
    { pools: { early: limited({ perDay: 5, total: 8 }, { points: 1 }) }, rewards: [daily({ early: 1 })] },
    async ({ daybit, p, clock }) => {
      const winnersOn = async (day) => {
        clock(day);
        return (await Promise.all(crowd(300).map((user) => p.checkIn(user)))).filter(
          ({ rewards }) => rewards[0].prize === 'coupon',
        ).length;
      };
      expect(await p.stock()).toMatchObject([{ left: 8, leftToday: 5 }]);
      expect([await winnersOn('2027-03-01'), await p.stock()]).toMatchObject([5, [{ left: 3, leftToday: 0 }]]);
      expect(await winnersOn('2027-03-02')).toBe(3);
      expect(await p.stock()).toEqual([
        { pool: 'early', prize: 'coupon', won: 8, wonToday: 3, left: 0, leftToday: 0, stock: { perDay: 5, total: 8 } },
      ]);
      expect((await p.checkIn('late')).rewards).toEqual([
        { rule: 'daily', asset: 'points', amount: 1, pool: 'early', prize: 'otherwise' },
      ]);
      await daybit.programs.put('p', {
        pools: { early: limited({ total: 10 }, { points: 1 }) },
        rewards: [daily({ early: 1 })],
      });
      expect(await winnersOn('2027-03-03')).toBe(2);
    },
  );

  scenario(
    'a campaign pays into the main wallet, which both spend once',
    { rewards: [ten] },
    async ({ daybit, p, tap }) => {
      await daybit.programs.put('event', { wallet: 'p', rewards: [daily({ points: 5, freezes: 1 })] });
      const event = daybit.program('event');
      await tap('u', '2027-03-01');
      for (const [user, points] of [
        ['u', 15],
        ['guest', 5],
      ]) {
        expect((await event.checkIn(user)).status.balances).toEqual({ points, freezes: 1 });
        expect([await balancesOf(p, user), await balancesOf(event, user)]).toEqual([
          { points },
          { points, freezes: 1 },
        ]);
      }
      const spends = await Promise.all([p, event, p, event].map((program) => program.spend('u', { points: 10 })));
      expect(spends.map(({ outcome }) => outcome)).toEqual(['recorded', 'refused', 'refused', 'refused']);
      expect((await daybit.users.export('u')).programs.map(({ status }) => status.balances.points)).toEqual([5, 5]);
      await daybit.flush();
      const books = (program) => daybit.analytics.rewards({ program, from: '2027-03-01', to: '2027-03-01' });
      expect([await books('p'), await books('event')]).toMatchObject([
        [{ asset: 'points', issued: 20, spent: 10, outstanding: 10 }],
        [
          { asset: 'freezes', outstanding: 2 },
          { asset: 'points', issued: 10, outstanding: null },
        ],
      ]);
      await rejectsWith(daybit.programs.put('event', {}), 'invalid_input', /once the program has a ledger entry/);
      await rejectsWith(daybit.programs.put('chain', { wallet: 'event' }), 'invalid_input', /uses the wallet of p/);
      await rejectsWith(daybit.programs.put('lost', { wallet: 'nowhere' }), 'invalid_input', /no program/);
    },
  );

  scenario(
    'the books balance, whoever is erased and whatever is dropped',
    { assets: { points: { expires: { months: 0 } } }, rewards: [ten] },
    async ({ daybit, p, clock, tap }) => {
      for (const day of daysFrom('2027-03-29', '2027-03-31')) for (const user of 'abc') await tap(user, day);
      await p.grant('a', { points: 7 });
      await p.spend('a', { points: 12 });
      await p.revoke('b', '2027-03-31');
      await daybit.users.erase('c');
      await tap('a', '2027-04-01');
      clock('2027-04-02');
      expect((await daybit.archive()).expiries).toBe(1);
      const range = { from: '2027-04-01', to: '2027-04-02' };
      const entries = await collect(p.entries(range));
      expect(entries.map(({ user, entry }) => `${user} ${entry.kind}`)).toEqual(['a expire', 'a check_in', 'b expire']);
      const first = await p.entriesPage({ ...range, limit: 1 });
      expect([first.entries, await p.entriesPage({ ...range, cursor: first.nextCursor })]).toEqual([
        entries.slice(0, 1),
        { entries: entries.slice(1), nextCursor: null, wholeFrom: null },
      ]);

      clock('2027-04-20');
      await daybit.archive({ ledgerDays: 3 });
      expect(
        await daybit.analytics.rewards({ program: 'p', from: '2027-03-01', to: '2027-04-30', by: 'month' }),
      ).toEqual([
        {
          period: '2027-03',
          asset: 'points',
          opening: 0,
          issued: 97,
          refunded: 0,
          spent: 12,
          expired: 0,
          takenBack: 10,
          erased: 30,
          outstanding: 45,
          byRule: { daily: 90 },
          byItem: {},
          complete: true,
        },
        {
          period: '2027-04',
          asset: 'points',
          opening: 45,
          issued: 10,
          refunded: 0,
          spent: 0,
          expired: 45,
          takenBack: 0,
          erased: 0,
          outstanding: 10,
          byRule: { daily: 10 },
          byItem: {},
          complete: false,
        },
      ]);
    },
  );
});

onStorages(['sqlite', 'mysql+redis', 'partitioned+redis', 'citus+redis'], (storage) => {
  const scenario = scenariosOn(storage);
  const spring = {
    id: 'spring',
    from: '2027-02-05',
    to: '2027-02-12',
    count: 'total',
    steps: [{}, {}, { points: 88 }],
    after: 'stop',
  };

  scenario(
    'a rule with dates sees only its own days',
    { makeUp: { windowDays: 90 }, rewards: [spring] },
    async ({ p, tap }) => {
      expect((await tap('u', daysFrom('2027-01-30', '2027-02-04'))).status).toMatchObject({ balances: {}, cycles: [] });
      expect((await tap('u', '2027-02-05', '2027-02-06')).status).toMatchObject({
        streak: 8,
        cycles: [{ done: 2, until: '2027-02-12' }],
      });
      expect(await tap('u', '2027-02-13', '2027-04-20')).toMatchObject({ rewards: [], status: { cycles: [] } });
      expect((await p.makeUp('u', '2027-02-12')).rewards).toEqual([{ rule: 'spring', asset: 'points', amount: 88 }]);
    },
  );

  const welcome = { id: 'welcome', firstDays: 7, count: 'total', milestones: { 1: { points: 5 }, 3: { points: 30 } } };
  scenario("a newcomer's week starts on their own first day", { rewards: [welcome] }, async ({ p, tap }) => {
    expect((await p.status('quick')).nextRewards).toMatchObject([{ rule: 'welcome', amount: 5 }]);
    expect((await tap('quick', '2027-03-01', '2027-03-04', '2027-03-07')).status.balances).toEqual({ points: 35 });
    expect((await tap('slow', '2027-03-10', '2027-03-11', '2027-03-17')).status.balances).toEqual({ points: 5 });
  });

  scenario(
    'a boost is exact',
    { rewards: [daily({ points: 100 })], boosts: [{ id: 'more', times: 1.15 }] },
    async ({ tap }) => {
      expect((await tap('u', '2027-03-01')).status.balances).toEqual({ points: 115 });
    },
  );

  // A limited prize makes turns be taken twice, which must not change its odds.
  const stocked = { prizes: [dice.prizes[0], { ...dice.prizes[1], stock: { total: 9999 } }] };
  scenario(
    'a pool pays by its odds, and hides the draw until it is made',
    { makeUp: { windowDays: 7, beforeFirstDay: true }, pools: { dice: stocked }, rewards: [daily({ dice: 1 })] },
    async ({ p }) => {
      const unopened = [{ rule: 'daily', asset: 'dice', amount: 1 }];
      const dryRun = await p.makeUp('u0', '2025-12-31', { dryRun: true });
      expect([(await p.status('u0')).nextRewards, dryRun.rewards, dryRun.status.balances]).toEqual([
        unopened,
        unopened,
        {},
      ]);
      const results = await Promise.all(crowd(4000).map((user) => p.checkIn(user, { idempotencyKey: 'k' })));
      const wins = results.map(({ rewards }) => rewards[0]);
      const gems = wins.filter(({ prize }) => prize === 'gem').length;
      // Over five standard deviations either way.
      expect(Math.abs(gems - 1000)).toBeLessThan(150);
      expect((await p.stock()).map(({ won }) => won)).toEqual([4000 - gems, gems]);
      expect(new Set(wins.filter(({ prize }) => prize === 'low').map(({ amount }) => amount))).toEqual(
        new Set([1, 2, 3, 4]),
      );
      expect(await p.checkIn('u7', { idempotencyKey: 'k' })).toMatchObject({
        replayed: true,
        rewards: results[7].rewards,
      });
    },
  );

  scenario('points buy draws', { pools: { wheel: limited({ perUser: 1 }) } }, async ({ p }) => {
    await p.grant('u', { points: 25 });
    expect((await p.spend('u', { points: 20 }, { give: { wheel: 1 } })).entry.changes).toEqual([
      { asset: 'points', amount: -20 },
      { asset: 'coupons', amount: 1, pool: 'wheel', prize: 'coupon' },
    ]);
    expect((await p.spend('v', { points: 10 }, { give: { wheel: 1 } })).reason).toBe('insufficient_balance');
    expect(await p.stock()).toMatchObject([{ won: 1, left: null }]);
    await rejectsWith(p.spend('u', { wheel: 1 }), 'invalid_input', /cannot be a cost/);
    await rejectsWith(p.grant('u', { wheel: 101 }), 'invalid_input', /at most 100/);
  });

  const lastDays = [
    [{ days: 7 }, '2027-03-17'],
    [{ months: 0 }, '2027-03-31'],
    [{ months: 11 }, '2028-02-29'],
    [{ years: 1 }, '2028-12-31'],
    [{ on: '2027-06-30' }, '2027-06-30'],
  ];
  scenario(
    'each way to expire gives its last day, which later rules do not move',
    {},
    async ({ daybit, p, clock, tap }) => {
      for (const [expires, lastDay] of lastDays) {
        await daybit.programs.put('p', { assets: { points: { expires } }, rewards: [ten] });
        expect((await tap(lastDay, '2027-03-10')).status.expiring).toEqual([{ asset: 'points', amount: 10, lastDay }]);
      }
      for (const [, lastDay] of lastDays) {
        clock(`${lastDay}T23:59:59Z`);
        expect(await balancesOf(p, lastDay)).toEqual({ points: 10 });
        clock(`${lastDay}T24:00:00Z`);
        const { reason, status } = await p.spend(lastDay, { points: 1 });
        expect([reason, status.balances, status.expiring]).toEqual(['insufficient_balance', {}, []]);
      }
    },
  );

  scenario(
    'the soonest to expire is spent first, and the ledger and the worker show the rest go',
    { rewards: [ten] },
    async ({ daybit, p, clock, tap }) => {
      await tap('u', '2027-02-28');
      await daybit.programs.put('p', { assets: { points: { expires: { days: 3 } } }, rewards: [ten] });
      await tap('u', '2027-03-01', '2027-03-02');
      expect((await p.spend('u', { points: 14 })).status.expiring).toEqual([
        { asset: 'points', amount: 6, lastDay: '2027-03-05' },
      ]);
      expect((await tap('u', '2027-03-06')).status.balances).toEqual({ points: 20 });
      expect((await p.ledger('u', { limit: 2 })).entries).toMatchObject([
        { kind: 'check_in' },
        { kind: 'expire', changes: [{ asset: 'points', amount: -6 }] },
      ]);

      await rejectsWith(p.grant('u', { gems: 1 }, { lastDay: '2027-03-05' }), 'invalid_input', /is past/);
      await p.grant('u', { gems: 1 }, { lastDay: '2027-03-06' });
      const events = [];
      await daybit.webhooks.handle('all', (event) => events.push(event));
      clock('2027-03-10');
      daybit.startWorker();
      await until(() => events.length === 2);
      expect(events).toMatchObject([
        { type: 'expire', data: { entry: { changes: [{ asset: 'gems', amount: -1 }] } } },
        { type: 'expire', data: { entry: { changes: [{ asset: 'points', amount: -10 }] } } },
      ]);
    },
  );

  scenario(
    'a revoke takes what was paid, also once the entry is dropped',
    { rewards: [ten] },
    async ({ daybit, p, clock, tap }) => {
      clock('2027-03-01');
      await p.importDays(rowsFor({ u: ['2027-02-28'] }));
      await tap('u', daysFrom('2027-03-01', '2027-03-03'));
      await daybit.programs.put('p', { rewards: [daily({ points: 100 })] });
      expect((await p.revoke('u', '2027-03-03', { dryRun: true })).status.balances).toEqual({ points: 20 });
      expect(await p.status('u')).toMatchObject({ totalDays: 4, balances: { points: 30 } });
      expect((await p.revoke('u', '2027-03-03')).status).toMatchObject({ balances: { points: 20 }, overpaid: [] });
      clock('2027-04-01');
      await daybit.archive({ ledgerDays: 3 });
      expect([
        (await p.revoke('u', '2027-02-28')).status.balances,
        (await p.revoke('u', '2027-03-01')).status.balances,
      ]).toEqual([{ points: 20 }, { points: 10 }]);
    },
  );

  scenario(
    'a revoke takes nothing that was never paid',
    { maxFreezes: 1, rewards: [daily({ points: 10, freezes: 1 })] },
    async ({ p, tap }) => {
      await tap('u', '2027-03-01', '2027-03-02');
      await p.importDays(rowsFor({ u: ['2027-02-28'] }));
      for (const day of ['2027-03-02', '2027-02-28']) {
        const { balances, overpaid } = (await p.revoke('u', day)).status;
        expect([balances, overpaid]).toEqual([{ points: 10, freezes: 1 }, []]);
      }
    },
  );

  scenario('a debt can be seen', { rewards: [ten] }, async ({ p, tap }) => {
    await tap('u', '2027-03-01');
    await p.spend('u', { points: 6 });
    const debt = [{ rule: 'daily', asset: 'points', amount: 6 }];
    expect((await p.revoke('u', '2027-03-01')).status.overpaid).toEqual(debt);
    expect(await tap('u', '2027-03-02')).toMatchObject({
      entry: { withheld: debt },
      status: { balances: { points: 4 }, overpaid: [] },
    });
  });

  scenario(
    'a make-up never costs more than was shown',
    { makeUp: { windowDays: 7, cost: { points: 20 } } },
    async ({ daybit, p, tap }) => {
      await tap('u', '2027-03-01', '2027-03-03');
      await p.grant('u', { points: 200 });
      const { cost } = await p.makeUp('u', '2027-03-02', { dryRun: true });
      expect(cost).toEqual({ points: 20 });
      for (const dearer of [{ points: 150 }, { points: 1, gems: 1 }]) {
        await daybit.programs.put('p', { makeUp: { windowDays: 7, cost: dearer } });
        expect(await p.makeUp('u', '2027-03-02', { maxCost: cost })).toMatchObject({
          reason: 'price_changed',
          cost: dearer,
          status: { balances: { points: 200 } },
        });
      }
    },
  );

  scenario(
    'verify finds books that are wrong, and a repair posts the difference',
    { rewards: [ten] },
    async ({ daybit, tap, options }) => {
      await tap('u', '2027-03-01');
      await daybit.flush();
      await query(options.database, 'UPDATE daybit_books SET amount = 7');
      expect(await daybit.verify({ repair: true })).toMatchObject({
        repaired: true,
        problems: [{ kind: 'books', detail: expect.stringContaining('3 points less') }],
      });
    },
  );

  scenario('rules can be priced on real history', {}, async ({ daybit, p, clock }) => {
    clock('2027-03-31');
    await p.importDays(
      rowsFor({ a: daysFrom('2027-02-27', '2027-03-04'), b: ['2027-03-02'], earlier: ['2027-02-01'] }),
    );
    const rules = {
      pools: { dice },
      rewards: [{ id: 'three', count: 'streak', steps: [{ coins: 1 }, { coins: 2 }, { dice: 1 }] }],
    };
    const range = { source: 'p', from: '2027-03-01', to: '2027-03-31' };
    const totals = Object.entries({ coins: 4, gems: 0.5, points: 3.75 }).map(([asset, amount]) => ({
      rule: 'three',
      asset,
      amount,
    }));
    expect(await daybit.programs.estimate(rules, range)).toEqual({ users: 2, checkIns: 5, totals, newProgram: false });
    expect(await daybit.programs.estimate(rules, { ...range, sample: 1 })).toMatchObject({
      users: 2,
      checkIns: 8,
      sample: 1,
    });
  });
});

onStorages(['sqlite'], (storage) => {
  const pool = (prize) => ({ pools: { chest: { prizes: [{ id: 'a', weight: 1, give: {}, ...prize }] } } });
  const boost = (fields) => ({ rewards: [ten], boosts: [{ id: 'b', times: 2, ...fields }] });
  scenariosOn(storage)('rules that cannot work are refused, with the place and the cure', {}, async ({ daybit }) => {
    for (const [rules, message] of [
      [{ rewards: [{ ...ten, from: '2027-02-02', to: '2027-02-01' }] }, /rewards\[0\] has from .* Swap them/],
      [
        { rewards: [{ id: 'd', to: '2027-01-01', dates: { '2027-02-01': { points: 1 } } }] },
        /rewards\[0\] has the date 2027-02-01 outside/,
      ],
      [boost({ times: 1 }), /boosts\[0\].times must be a number above 1/],
      [boost({ times: 1.234 }), /at most two decimals/],
      [boost({ id: 'daily' }), /boosts\[0\].id repeats "daily"/],
      [boost({ rules: ['dialy'] }), /boosts\[0\].rules names "dialy"/],
      [boost({ assets: ['point'] }), /boosts\[0\].assets names nothing .* such as points/],
      [pool({ give: { chest: 1 } }), /prizes\[0\].give.chest is a pool/],
      [pool({ give: { points: [5, 1] } }), /give.points must be .* the lower first/],
      [pool({ id: 'otherwise' }), /prizes\[0\].id cannot be "otherwise"/],
      [{ ...pool({}), makeUp: { windowDays: 1, cost: { chest: 1 } } }, /makeUp.cost.chest is a pool/],
      [{ assets: { freezes: { expires: { days: 1 } } } }, /assets.freezes cannot expire/],
      [{ assets: { points: { expires: { days: 1, years: 1 } } } }, /expires must have exactly one/],
      [{ wallet: 'p', assets: { points: { expires: { days: 1 } } } }, /assets cannot go with wallet/],
      [{ wallet: 'q' }, /names this program itself/],
    ])
      await rejectsWith(daybit.programs.put('q', rules), 'invalid_input', message);
  });
});
