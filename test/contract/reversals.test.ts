// What a reversal moves. It reads the ledger, so these cases need a database, though any one will do.
import { describe, expect } from 'vitest';
import { collect, rejectsWith, scenariosOn } from '../support/scenario.js';
import { onStorages } from '../support/storage.js';

const key = (idempotencyKey, more) => ({ idempotencyKey, ...more });
const tenDays = { assets: { points: { expires: { days: 10 } } } };
const lotsIn = ({ status }) => status.expiring.map(({ amount, lastDay }) => `${amount} until ${lastDay.slice(5)}`);
const balancesIn = ({ status }) => status.balances;
const debt = (amount, asset = 'points') => [{ rule: null, asset, amount }];
const chestOf = (prize) => ({ chest: { prizes: [{ id: 'prize', weight: 1, give: { gems: 1 }, ...prize }] } });

function ordersOf(items) {
  if (items.length === 0) return [[]];
  return items.flatMap((item, index) => ordersOf(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));
}

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);

  describe('a spend or a purchase', () => {
    /** Spends 30 until the 5th, 30 until the 11th and 30 that never expire. */
    async function spendThreeLots({ p }) {
      await p.grant('u', { points: 30 }, { lastDay: '2026-01-05' });
      await p.grant('u', { points: 30 }, { lastDay: '2026-01-11' });
      await p.grant('u', { points: 30 });
      await p.spend('u', { points: 90 }, key('order'));
      return (options) => p.reverse('u', { key: 'order' }, options);
    }

    scenario('comes back longest-lasting part first, and then no more', {}, async (staged) => {
      const refund = await spendThreeLots(staged);
      await staged.daybit.programs.put('p', { assets: { points: { expires: { days: 99 } } } });
      expect(lotsIn(await refund({ amounts: { points: 20 } }))).toEqual([]);
      expect(lotsIn(await refund({ amounts: { points: 20 } }))).toEqual(['10 until 01-11']);
      for (const amounts of [{ points: 51 }, { gems: 1 }, { points: 1, constructor: 1 }])
        expect((await refund({ amounts })).reason).toBe('exceeds_entry');
      const rest = await refund();
      expect([balancesIn(rest), lotsIn(rest)]).toEqual([{ points: 90 }, ['30 until 01-05', '30 until 01-11']]);
      expect(await refund()).toMatchObject({ outcome: 'duplicate', entry: null });
      expect((await refund({ amounts: { points: 1 } })).reason).toBe('exceeds_entry');
    });

    scenario('settles a debt from its lapsed parts, and the others expire on that day', {}, async (staged) => {
      const { p, clock } = staged;
      const refund = await spendThreeLots(staged);
      await p.grant('u', { points: 40 }, key('gift'));
      await p.spend('u', { points: 40 });
      await p.reverse('u', { key: 'gift' });
      clock('2026-01-20');
      const foreseen = await refund({ dryRun: true });
      const { status, entry } = await refund();
      expect([status.balances, status.overpaid, entry.repaid]).toEqual([{ points: 30 }, [], { points: 40 }]);
      expect(foreseen).toMatchObject({ outcome: 'recorded', entry: null, status });
      const booked = await collect(p.entries({ from: '2026-01-02', to: '2026-01-20' }));
      expect(booked).toMatchObject([
        { bookedOn: '2026-01-20', entry: { kind: 'reversal' } },
        { bookedOn: '2026-01-20', entry: { kind: 'expire', changes: [{ asset: 'points', amount: -20 }] } },
      ]);
    });

    const cards = { items: [{ id: 'pack', cost: { points: 10 }, give: { cards: 2 }, stock: { perUser: 2 } }] };

    scenario('takes back the goods, if they are all still held', cards, async ({ p }) => {
      await p.grant('u', { points: 20 });
      await p.buy('u', 'pack', key('order', { quantity: 2 }));
      await p.spend('u', { cards: 1 }, key('used'));
      expect((await p.reverse('u', { key: 'order' })).reason).toBe('insufficient_balance');
      expect(balancesIn(await p.reverse('u', { key: 'order' }, { amounts: { points: 5 } }))).toEqual({
        points: 5,
        cards: 3,
      });
      expect(await p.items('u')).toMatchObject([{ left: 0 }]);
      await p.reverse('u', { key: 'used' });
      expect(balancesIn(await p.reverse('u', { key: 'order' }))).toEqual({ points: 20 });
      expect(await p.items('u')).toMatchObject([{ left: 2, refusal: null }]);
    });

    scenario('stays sold when only its price has come back', cards, async ({ p }) => {
      await p.grant('u', { points: 10 });
      await p.buy('u', 'pack', key('order'));
      await p.reverse('u', { key: 'order' }, { amounts: { points: 10 } });
      expect(await p.items('u')).toMatchObject([{ left: 1 }]);
      expect(balancesIn(await p.reverse('u', { key: 'order' }))).toEqual({ points: 10 });
      expect(await p.items('u')).toMatchObject([{ left: 2 }]);
    });

    scenario('is not refunded for a freeze that a missed day has used', {}, async ({ p, tap, clock }) => {
      await tap('u', '2026-01-01');
      await p.grant('u', { points: 10 });
      await p.spend('u', { points: 10 }, key('order', { give: { freezes: 1 } }));
      clock('2026-01-03');
      expect((await p.reverse('u', { key: 'order' })).reason).toBe('insufficient_balance');
    });

    const blanks = {
      pools: { chest: { prizes: [{ id: 'blank', weight: 1e9, give: {} }, chestOf().chest.prizes[0]] } },
    };

    scenario('that drew from a pool goes back only by amounts', blanks, async ({ p }) => {
      await p.grant('u', { points: 10 });
      await p.spend('u', { points: 10 }, key('draw', { give: { chest: 1 } }));
      expect((await p.reverse('u', { key: 'draw' })).reason).toBe('not_reversible');
      expect(balancesIn(await p.reverse('u', { key: 'draw' }, { amounts: { points: 4 } })).points).toBe(4);
      expect((await p.reverse('u', { key: 'draw' })).reason).toBe('not_reversible');
    });

    scenario('is refunded at its own price, after the item has left the rules', cards, async ({ daybit, p }) => {
      await p.grant('u', { points: 10 });
      const { entry } = await p.buy('u', 'pack');
      await daybit.programs.put('p', { ends: '2025-12-31' });
      expect(balancesIn(await p.reverse('u', { entry: entry.id }))).toEqual({ points: 10 });
      await daybit.programs.put('p', cards);
      expect(await p.items('u')).toMatchObject([{ left: 2 }]);
    });
  });

  describe('a grant', () => {
    scenario('goes from its own last day first', tenDays, async ({ p, clock }) => {
      await p.grant('u', { points: 50 });
      clock('2026-01-03');
      await p.grant('u', { points: 50, constructor: 1 }, key('gift'));
      const part = await p.reverse('u', { key: 'gift' }, { amounts: { points: 20 } });
      expect([lotsIn(part), balancesIn(part)]).toEqual([
        ['50 until 01-11', '30 until 01-13'],
        { points: 80, constructor: 1 },
      ]);
      expect((await p.reverse('u', { key: 'gift' }, { amounts: { points: 31 } })).reason).toBe('exceeds_entry');
      const rest = await p.reverse('u', { key: 'gift' });
      expect([lotsIn(rest), balancesIn(rest)]).toEqual([['50 until 01-11'], { points: 50 }]);
    });

    scenario('is charged only as far as it was spent before it expired', tenDays, async ({ p, clock }) => {
      await p.grant('u', { points: 100 }, key('gift'));
      await p.spend('u', { points: 30 });
      clock('2026-02-01');
      await p.grant('u', { points: 10 });
      expect((await p.reverse('u', { key: 'gift' })).status).toMatchObject({ overpaid: debt(20), expiring: [] });
    });

    const boosted = {
      rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }],
      boosts: [{ id: 'twice', times: 2 }],
      tasks: [{ id: 'share', give: { points: 5 } }],
      items: [{ id: 'gift', cost: {}, give: { points: 7 } }],
    };

    scenario('leaves a debt that every kind of credit settles, and is shown in full', boosted, async ({ p }) => {
      await p.grant('u', { points: 40 }, key('gift'));
      await p.spend('u', { points: 40 });
      await p.reverse('u', { key: 'gift' });
      expect(await p.checkIn('u')).toMatchObject({
        rewards: [{ amount: 10 }, { amount: 10 }],
        status: { overpaid: debt(20) },
      });
      expect(await p.completeTask('u', 'share')).toMatchObject({
        rewards: [{ amount: 5 }],
        status: { overpaid: debt(15) },
      });
      expect((await p.buy('u', 'gift')).status.overpaid).toEqual(debt(8));
      expect(await p.grant('u', { points: 40 }, key('gift'))).toMatchObject({
        replayed: true,
        status: { overpaid: debt(8) },
      });
      expect((await p.grant('u', { points: 10 })).status).toMatchObject({ balances: { points: 2 }, overpaid: [] });
    });

    scenario('and its spends leave nothing, in any order and across expiries', tenDays, async ({ p, clock }) => {
      const users = ordersOf(['first', 'second', 'small', 'large']).map((order) => ({ user: order.join(), order }));
      const onDay = (n, write) => {
        clock(`2026-01-${n}`);
        return Promise.all(users.map(write));
      };
      await onDay('01', ({ user }) => p.grant(user, { points: 60 }, key('first')));
      await onDay('02', ({ user }) => p.spend(user, { points: 25 }, key('small')));
      await onDay('06', ({ user }) => p.grant(user, { points: 50 }, key('second')));
      await onDay('07', ({ user }) => p.spend(user, { points: 70 }, key('large')));
      for (const [step, n] of ['08', '13', '14', '20'].entries())
        await onDay(n, ({ user, order }) => p.reverse(user, { key: order[step] }));
      const left = await onDay('20', ({ user }) => p.status(user));
      expect(left.filter(({ balances, overpaid }) => balances.points || overpaid.length > 0)).toEqual([]);
    });

    scenario('returns no prize to stock', { pools: chestOf({ stock: { total: 5, perUser: 2 } }) }, async ({ p }) => {
      await p.grant('u', { chest: 2, gems: 3 }, key('gift'));
      expect(balancesIn(await p.reverse('u', { key: 'gift' }, { amounts: { chest: 1 } }))).toEqual({ gems: 4 });
      expect(balancesIn(await p.reverse('u', { key: 'gift' }))).toEqual({});
      expect([await p.stock(), balancesIn(await p.grant('u', { chest: 1 }))]).toMatchObject([[{ left: 3 }], {}]);
    });
  });

  describe('a task', () => {
    const taskOf = (more) => ({ tasks: [{ id: 'order', give: { points: 10 }, ...more }] });
    const order = (p, name, times) => p.completeTask('u', 'order', key(name, { times }));
    const pointsAfter = async (p, name, times) =>
      balancesIn(await p.reverse('u', { key: name }, { times })).points ?? 0;

    scenario('takes nothing while the other deeds still earn it', taskOf({ limit: 3 }), async ({ p }) => {
      await order(p, 'paid', 3);
      await order(p, 'unpaid', 2);
      expect([await pointsAfter(p, 'paid', 2), await pointsAfter(p, 'unpaid'), await pointsAfter(p, 'paid')]).toEqual([
        30, 10, 0,
      ]);
      expect((await p.reverse('u', { key: 'paid' })).outcome).toBe('duplicate');
      expect((await order(p, 'again', 4)).status).toMatchObject({
        balances: { points: 30 },
        tasks: [{ done: 4, paid: 3 }],
      });
    });

    scenario(
      "of a past period leaves the present one's counts",
      taskOf({ per: 'day', limit: 2 }),
      async ({ p, clock }) => {
        await order(p, 'monday', 3);
        clock('2026-01-02');
        await order(p, 'tuesday', 2);
        expect([await pointsAfter(p, 'monday', 1), await pointsAfter(p, 'monday', 1)]).toEqual([40, 30]);
        expect((await p.reverse('u', { key: 'monday' }, { times: 2 })).reason).toBe('exceeds_entry');
        expect((await order(p, 'more', 1)).status).toMatchObject({
          balances: { points: 30 },
          tasks: [{ done: 3, paid: 2 }],
        });
      },
    );

    const changes = {
      'pays more': taskOf({ every: 2, give: { points: 99, gems: 1 } }),
      'counts otherwise': taskOf({ every: 1, per: 'day' }),
      'has a lower limit': taskOf({ every: 2, limit: 1 }),
      'is gone': {},
    };
    for (const [change, rules] of Object.entries(changes))
      scenario(`goes by its own rules when the task now ${change}`, taskOf({ every: 2 }), async ({ daybit, p }) => {
        await order(p, 'first', 1);
        await order(p, 'second', 5);
        await daybit.programs.put('p', rules);
        expect([
          await pointsAfter(p, 'first'),
          await pointsAfter(p, 'second', 1),
          await pointsAfter(p, 'second'),
        ]).toEqual([20, 20, 0]);
      });

    const boosted = { ...taskOf({ limit: 3 }), boosts: [{ id: 'more', times: 1.34, rules: ['order'] }] };

    scenario('gives its boosts back in proportion, to the last point', boosted, async ({ daybit, p }) => {
      expect(balancesIn(await order(p, 'big', 3))).toEqual({ points: 40 });
      await daybit.programs.put('p', taskOf({ limit: 3 }));
      expect([await pointsAfter(p, 'big', 1), await pointsAfter(p, 'big', 1), await pointsAfter(p, 'big')]).toEqual([
        27, 14, 0,
      ]);
    });

    const lessons = { ...taskOf({ every: 2, give: { chest: 1 } }), pools: chestOf({ give: { points: [1, 1e6] } }) };

    scenario('takes back the very prize that a later deed won', lessons, async ({ p }) => {
      const kept = balancesIn(await order(p, 'earlier', 2)).points;
      await order(p, 'first', 1);
      await order(p, 'second', 1);
      expect([await pointsAfter(p, 'first'), await pointsAfter(p, 'second'), await pointsAfter(p, 'earlier')]).toEqual([
        kept,
        kept,
        0,
      ]);
    });

    scenario(
      'is not charged for what a later deed earned and let expire',
      { ...taskOf({ every: 2 }), ...tenDays },
      async ({ p, clock }) => {
        await order(p, 'first', 1);
        clock('2026-01-05');
        await order(p, 'second', 1);
        clock('2026-02-01');
        await p.grant('u', { points: 100 });
        expect(await pointsAfter(p, 'first')).toBe(100);
      },
    );

    scenario('takes times, and the others take amounts', taskOf(), async ({ p }) => {
      await order(p, 'order', 2);
      await p.grant('u', { points: 1 }, key('gift'));
      await rejectsWith(p.reverse('u', { key: 'order' }, { amounts: { points: 10 } }), 'invalid_input', /amounts/);
      await rejectsWith(p.reverse('u', { key: 'gift' }, { times: 1 }), 'invalid_input', /times/);
    });
  });
});
