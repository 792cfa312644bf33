// What a merge with `add` makes of two users' tasks, and of what their entries had done.
import { expect } from 'vitest';
import { scenariosOn } from '../support/scenario.js';
import { onStorages } from '../support/storage.js';

const key = (idempotencyKey, more) => ({ idempotencyKey, ...more });
const taskOf = (more) => ({ tasks: [{ id: 'deed', give: { points: 10 }, ...more }] });
const holdingsIn = ({ balances, overpaid }) => ({
  ...balances,
  ...Object.fromEntries(overpaid.map(({ asset, amount }) => [asset, -amount])),
});

async function merge(daybit) {
  const foreseen = await daybit.users.merge('guest', 'u', { balances: 'add', dryRun: true });
  const { programs } = await daybit.users.merge('guest', 'u', { balances: 'add' });
  expect(foreseen.programs).toEqual(programs);
  return holdingsIn(programs.at(-1));
}

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);

  for (const [name, task, own, guest, paid] of [
    ['what pays once has paid once', { limit: 1 }, 1, 1, 1],
    ['a limit holds for both together', { limit: 5 }, 3, 4, 5],
    ['what was short of a payment adds up', { every: 5 }, 3, 8, 2],
    ['but not past the limit', { every: 5, limit: 1 }, 3, 8, 1],
    ['otherwise nothing moves', {}, 3, 4, 7],
  ])
    scenario(
      `${name}, in a past period as in the present one`,
      taskOf({ per: 'day', ...task }),
      async ({ daybit, p, clock }) => {
        for (const day of ['2026-01-01', '2026-01-02']) {
          clock(day);
          await p.completeTask('u', 'deed', key(`own ${day}`, { times: own }));
          await p.completeTask('guest', 'deed', key(`guest ${day}`, { times: guest }));
        }
        expect(await merge(daybit)).toEqual({ points: 2 * 10 * paid });
        expect((await p.status('u')).tasks).toMatchObject([{ done: own + guest, paid }]);
        for (const name of ['own 2026-01-01', 'guest 2026-01-01', 'guest 2026-01-02', 'own 2026-01-02'])
          await p.reverse('u', { key: name });
        expect(holdingsIn(await p.status('u'))).toEqual({});
      },
    );

  const boosted = { ...taskOf({ limit: 1 }), boosts: [{ id: 'half', times: 1.5, rules: ['deed'] }] };

  scenario('what the guest was paid goes back with its boost, and only once', boosted, async ({ daybit, p }) => {
    for (const user of ['u', 'guest']) {
      await p.completeTask(user, 'deed', key(user));
      await p.spend(user, { points: 12 });
    }
    await daybit.programs.put('p', taskOf({ limit: 1, give: { points: 99 } }));
    expect(await merge(daybit)).toEqual({ points: -9 });
    expect(holdingsIn((await p.reverse('u', { key: 'guest' })).status)).toEqual({ points: -9 });
    expect(holdingsIn((await p.reverse('u', { key: 'u' })).status)).toEqual({ points: -24 });
  });

  const lapsing = { assets: { points: { expires: { days: 10 } } } };

  scenario(
    'what a merge paid goes back from its own last day',
    { ...taskOf({ every: 2 }), ...lapsing },
    async ({ daybit, p, clock }) => {
      for (const user of ['u', 'guest']) await p.completeTask(user, 'deed', key(user));
      clock('2026-01-05');
      expect(await merge(daybit)).toEqual({ points: 10 });
      clock('2026-02-01');
      await p.grant('u', { points: 100 });
      expect(holdingsIn((await p.reverse('u', { key: 'guest' })).status)).toEqual({ points: 100 });
    },
  );

  scenario('and at the rate at which it was paid', taskOf({ every: 2 }), async ({ daybit, p }) => {
    for (const user of ['u', 'guest']) await p.completeTask(user, 'deed', key(user));
    await daybit.programs.put('p', taskOf({ every: 2, give: { points: 4 } }));
    expect(await merge(daybit)).toEqual({ points: 4 });
    expect(holdingsIn((await p.reverse('u', { key: 'guest' })).status)).toEqual({});
  });

  const pools = { chest: { prizes: [{ id: 'gem', weight: 1, give: { gems: 1 } }] } };

  scenario('and with its prize', { ...taskOf({ every: 2, give: { chest: 1 } }), pools }, async ({ daybit, p }) => {
    for (const user of ['u', 'guest']) await p.completeTask(user, 'deed', key(user));
    await daybit.users.merge('guest', 'u', { balances: 'add' });
    expect(holdingsIn(await p.status('u'))).toEqual({ gems: 1 });
    expect(holdingsIn((await p.reverse('u', { key: 'guest' })).status)).toEqual({});
  });

  scenario("the guest's expiries and last days hold in a shared wallet", lapsing, async ({ daybit, clock }) => {
    await daybit.programs.put('shop', { wallet: 'p', ...taskOf() });
    const shop = daybit.program('shop');
    await shop.completeTask('guest', 'deed', key('deed', { times: 10 }));
    await shop.spend('guest', { points: 30 }, key('order'));
    clock('2026-02-01');
    await shop.grant('u', { points: 50 });
    expect(await merge(daybit)).toEqual({ points: 50 });
    expect(holdingsIn((await shop.reverse('u', { key: 'order' })).status)).toEqual({ points: 50 });
    expect(holdingsIn((await shop.reverse('u', { key: 'deed' })).status)).toEqual({ points: 50 });
  });

  scenario(
    "a key that both have used names the account's write, or the one that can be reversed",
    {},
    async ({ daybit, p }) => {
      const { entry } = await p.grant('guest', { points: 1 }, key('welcome'));
      await p.grant('u', { points: 10 }, key('welcome'));
      await p.grant('guest', { points: 100 }, key('first'));
      await p.checkIn('u', key('first'));
      await merge(daybit);
      const left = [];
      for (const target of [{ key: 'welcome' }, { key: 'first' }, { entry: entry.id }])
        left.push(holdingsIn((await p.reverse('u', target)).status));
      expect(left).toEqual([{ points: 101 }, { points: 1 }, {}]);
    },
  );
});
