// What a merge leaves for later reversals.
import { expect } from 'vitest';
import { scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages } from '../support/storage.js';

const key = (idempotencyKey, more) => ({ idempotencyKey, ...more });
const lessons = {
  assets: { points: { expires: { days: 3 } } },
  pools: { chest: { prizes: [{ id: 'gem', weight: 1, give: { gems: 1 } }] } },
  tasks: [{ id: 'lesson', give: { points: 10, chest: 1 }, every: 5 }],
};

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario("a merge's payment is taken back with its prize and its last day", lessons, async ({ daybit, p, clock }) => {
    await p.completeTask('guest', 'lesson', key('three', { times: 3 }));
    await p.completeTask('u', 'lesson', { times: 2 });
    await daybit.users.merge('guest', 'u', { balances: 'add' });
    await daybit.users.merge('u', 'account', { balances: 'add' });
    clock('2026-01-10');
    expect((await p.grant('account', { points: 7 })).status.balances).toEqual({ points: 7, gems: 1 });
    const { status } = await p.reverse('account', { key: 'three' });
    expect([status.balances, status.overpaid]).toEqual([{ points: 7 }, []]);
  });

  scenario("a period's newest payment goes first, whoever made it", lessons, async ({ daybit, p, clock }) => {
    await p.completeTask('u', 'lesson', key('one', { times: 1 }));
    await p.completeTask('u', 'lesson', { times: 4 });
    clock('2026-01-02');
    await p.completeTask('guest', 'lesson', { times: 5 });
    await daybit.users.merge('guest', 'u', { balances: 'add' });
    const { status } = await p.reverse('u', { key: 'one' });
    expect(status.expiring).toEqual([{ asset: 'points', amount: 10, lastDay: '2026-01-04' }]);
  });

  scenario("what a guest has lost twice is not the account's debt", {}, async ({ daybit, p, clock }) => {
    await p.grant('guest', { points: 10 }, key('first', { lastDay: '2026-01-02' }));
    await p.spend('guest', { points: 10 }, key('order'));
    await p.grant('guest', { points: 10 }, key('second'));
    await p.reverse('guest', { key: 'first' });
    await daybit.users.merge('guest', 'u', { balances: 'add' });
    clock('2026-01-10');
    await p.reverse('u', { key: 'order' });
    const { status } = await p.reverse('u', { key: 'second' });
    expect([status.balances, status.overpaid]).toEqual([{}, []]);
  });

  scenario('a guest whose balances were dropped gets no refund in any program', {}, async ({ daybit, p }) => {
    await daybit.programs.put('spring', { wallet: 'p' });
    const spring = daybit.program('spring');
    await p.grant('guest', { points: 10 });
    await spring.spend('guest', { points: 4 }, key('order'));
    await daybit.users.merge('guest', 'u', { balances: 'drop' });
    expect((await spring.reverse('guest', { key: 'order' })).reason).toBe('no_such_entry');
  });
});
