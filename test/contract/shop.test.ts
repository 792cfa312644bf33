// Items, tasks, levels and guarantees, where what is stored or shared matters.
import { expect } from 'vitest';
import { crowd, rejectsWith, scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, TWO_PER_ENGINE } from '../support/storage.js';

const key = (idempotencyKey, more) => ({ idempotencyKey, ...more });
const answerTo = ({ outcome, reason }) => reason ?? outcome;
const mugs = (stock) => ({ items: [{ id: 'mug', cost: {}, stock }] });
const leftFor = async (p, user) => (await p.items(user))[0].left;

const chest = {
  prizes: [
    { id: 'small', weight: 1e9, give: { points: 1 } },
    { id: 'big', weight: 1, give: { gems: 1 }, guaranteedBy: 2, stock: { total: 2 } },
  ],
};

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario(
    'a returned item is on sale again, also for a process that saw it sold out',
    mugs({ total: 7 }),
    async ({ p, options }) => {
      const other = (await open(options)).program('p');
      const users = crowd(6);
      const results = await Promise.all(
        users.map((user, n) => (n % 2 ? p : other).buy(user, 'mug', key('k', { quantity: 2 }))),
      );
      const buyers = users.filter((_, n) => results[n].outcome === 'recorded');
      expect([buyers.length, await leftFor(other, 'new')]).toEqual([3, 1]);
      expect(answerTo(await other.buy('new', 'mug', { quantity: 3 }))).toBe('sold_out');
      const refunds = await Promise.all([p, other].map((program) => program.reverse(buyers[0], { key: 'k' })));
      expect(refunds.map(answerTo).sort()).toEqual(['duplicate', 'recorded']);
      expect(answerTo(await other.buy('new', 'mug', { quantity: 3 }))).toBe('recorded');
      expect(answerTo(await p.buy('new', 'mug', { dryRun: true }))).toBe('sold_out');
    },
  );

  const daily = { dayStart: '04:00', ...mugs({ total: 5, perDay: 2 }) };

  scenario(
    "the stock of a day goes by the program's day, and a return by the day of the sale",
    daily,
    async ({ daybit, p, clock }) => {
      await p.setTimeZone('east', 'Asia/Tokyo');
      await p.buy('u', 'mug', key('first day', { quantity: 2 }));
      clock('2026-01-02T03:59:00Z');
      expect(answerTo(await p.buy('east', 'mug'))).toBe('sold_out');
      clock('2026-01-02T04:00:00Z');
      await p.buy('east', 'mug', key('second day', { quantity: 2 }));
      await p.reverse('u', { key: 'first day' });
      expect([await leftFor(p, 'u'), answerTo(await p.buy('u', 'mug'))]).toEqual([0, 'sold_out']);
      expect(await p.sales()).toEqual([
        { item: 'mug', sold: 2, soldToday: 2, left: 3, leftToday: 0, stock: { total: 5, perDay: 2 } },
      ]);
      await daybit.programs.put('p', mugs({ total: 5 }));
      expect(await leftFor(p, 'u')).toBe(3);
    },
  );

  scenario(
    'a blocked user can do nothing, but be refunded',
    { ...mugs(), tasks: [{ id: 'share', give: { points: 1 } }] },
    async ({ daybit, p }) => {
      await p.buy('u', 'mug', key('mug'));
      await daybit.users.block('u');
      expect(answerTo(await p.reverse('u', { key: 'mug' }))).toBe('recorded');
      await daybit.users.block('new');
      await daybit.users.block('erased');
      await daybit.users.erase('erased');
      for (const user of ['u', 'new', 'erased']) {
        const writes = [p.buy(user, 'mug'), p.completeTask(user, 'share'), p.makeUpDays(user, ['2025-12-31'])];
        expect((await Promise.all(writes)).map(answerTo)).toEqual(['blocked', 'blocked', 'blocked']);
        expect(await p.items(user)).toMatchObject([{ refusal: 'blocked' }]);
      }
    },
  );

  const everyDay = {
    makeUp: { windowDays: 9 },
    pools: { chest },
    rewards: [{ id: 'daily', count: 'total', every: 1, give: { chest: 1 } }],
  };

  scenario('days that are made up together share a guarantee and its stock', everyDay, async ({ p, tap, clock }) => {
    await tap('u', '2026-01-01');
    clock('2026-01-09');
    const days = [2, 3, 4, 5, 6, 7].map((n) => `2026-01-0${n}`);
    const { rewards, status } = await p.makeUpDays('u', days);
    expect(rewards.map(({ prize }) => prize)).toEqual(['big', 'small', 'big', 'small', 'small', 'small']);
    expect([status.guarantees, await p.stock()]).toMatchObject([[{ within: 1 }], [{ won: 5 }, { won: 2, left: 0 }]]);
  });
});

onStorages(TWO_PER_ENGINE, (storage) => {
  const levels = { asset: 'growth', at: { silver: 100 } };
  const owner = { levels, assets: { points: { expires: { days: 10 } } } };
  const shop = {
    wallet: 'p',
    levels,
    pools: { chest },
    makeUp: { windowDays: 7, cost: { points: 10 }, beforeFirstDay: true },
    tasks: [{ id: 'order', give: { points: 1, growth: 1 }, per: 'day' }],
    items: [{ id: 'ticket', cost: { points: 70 }, give: { cards: 1 } }],
  };

  scenariosOn(storage)("a shop on another program's wallet", owner, async ({ daybit, p, clock }) => {
    await daybit.programs.put('shop', shop);
    const s = daybit.program('shop');
    await s.status('u');
    await s.grant('u', { chest: 1 });
    await s.completeTask('u', 'order', key('order', { times: 100 }));
    await s.buy('u', 'ticket', key('ticket'));
    const { status } = await s.makeUpDays('u', ['2025-12-30', '2025-12-31']);
    expect(status).toMatchObject({ level: { id: 'silver' }, tasks: [{ done: 100 }], guarantees: [{ within: 1 }] });
    expect(await s.status('u')).toEqual(status);
    await rejectsWith(p.spend('u', { growth: 1 }), 'invalid_input', /growth/);

    clock('2026-01-05');
    await s.reverse('u', { key: 'order' });
    expect(await p.status('u')).toMatchObject({ level: { id: null }, overpaid: [{ rule: null, amount: 89 }] });
    await p.grant('u', { points: 29 });
    await s.reverse('u', { key: 'ticket' });
    const { balances, expiring, overpaid } = await p.status('u');
    expect([balances, expiring, overpaid]).toEqual([
      { points: 10 },
      [{ asset: 'points', amount: 10, lastDay: '2026-01-11' }],
      [],
    ]);
  });
});

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);
  const share = { id: 'share', give: { points: 1 }, per: 'week', limit: 2 };

  for (const [change, task, done] of [
    ['per', { per: 'month' }, 0],
    ['every', { every: 2 }, 0],
    ['give, limit and days', { give: { gems: 1 }, limit: 9, to: '2026-01-02' }, 3],
    ['nothing but the spelling of a default', { every: 1 }, 3],
  ])
    scenario(
      `after a change of ${change}, a task has been done ${done} times`,
      { tasks: [share] },
      async ({ daybit, p }) => {
        await p.completeTask('u', 'share', { times: 3 });
        await daybit.programs.put('p', { tasks: [{ ...share, ...task }] });
        expect((await p.status('u')).tasks).toMatchObject([{ done }]);
        expect((await p.completeTask('u', 'share')).status.tasks).toMatchObject([{ done: done + 1 }]);
      },
    );

  scenario('a task or a purchase is no activity', { tasks: [share], ...mugs() }, async ({ daybit, p }) => {
    await p.completeTask('u', 'share');
    await p.buy('u', 'mug');
    await daybit.flush();
    expect(await daybit.analytics.count({ active: 'p', from: '2026-01-01', to: '2026-01-01' })).toBe(0);
  });

  scenario(
    'any price that is shown can be agreed to',
    { items: [{ id: 'car', cost: { points: 1e9 } }] },
    async ({ p }) => {
      const { cost } = await p.buy('u', 'car', { quantity: 10_000, dryRun: true });
      expect(await p.buy('u', 'car', { quantity: 10_000, maxCost: cost })).toMatchObject({
        reason: 'insufficient_balance',
        cost: { points: 1e13 },
      });
    },
  );

  scenario('bad input names its field', { tasks: [share], ...mugs(), makeUp: { windowDays: 7 } }, async ({ p }) => {
    for (const number of [0, -1, 1.5, '2', Number.NaN, 2 ** 53]) {
      await rejectsWith(p.completeTask('u', 'share', { times: number }), 'invalid_input', /times/);
      await rejectsWith(p.buy('u', 'mug', { quantity: number }), 'invalid_input', /quantity/);
      await rejectsWith(p.reverse('u', { key: 'k' }, { times: number }), 'invalid_input', /times/);
      await rejectsWith(p.reverse('u', { key: 'k' }, { amounts: { points: number } }), 'invalid_input', /amounts/);
    }
    for (const days of [[], '2025-12-31', ['2025-02-30'], Array(1e5).fill('2025-12-31')])
      await rejectsWith(p.makeUpDays('u', days), 'invalid_input', /days/);
    for (const name of ['constructor', '__proto__', 'mug']) await rejectsWith(p.completeTask('u', name), 'not_found');
    for (const name of ['constructor', '__proto__', 'share']) await rejectsWith(p.buy('u', name), 'not_found');
  });
});
