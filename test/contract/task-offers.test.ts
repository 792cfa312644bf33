// `tasks` says what the next payment of each task is, and how near.
import { expect } from 'vitest';
import { scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages } from '../support/storage.js';

const review = { id: 'review', give: { points: 20, chest: 1 }, per: 'week', every: 3, limit: 1, to: '2026-01-20' };
const rules = {
  ends: '2026-01-31',
  tasks: [
    review,
    { id: 'order', give: { points: 5, growth: 1 } },
    { id: 'later', give: { points: 1 }, from: '2026-01-09' },
  ],
  pools: { chest: { prizes: [{ id: 'gem', weight: 1, give: { gems: 1 } }] } },
  levels: { asset: 'growth', at: { gold: 2 } },
  boosts: [{ id: 'goldOrders', times: 1.5, level: 'gold', rules: ['order'] }],
};

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('a task pays what its offer said, boosts included', rules, async ({ p }) => {
    const order = { id: 'order', left: null, until: null, every: 1, missing: 1, lastDay: '2026-01-31' };
    expect(await p.tasks('u')).toEqual([
      {
        ...{ id: 'review', done: 0, paid: 0, left: 1, until: '2026-01-04', every: 3, missing: 3 },
        ...{ pays: { chest: 1, points: 20 }, boosts: [], lastDay: '2026-01-20' },
      },
      { ...order, done: 0, paid: 0, pays: { growth: 1, points: 5 }, boosts: [] },
    ]);
    await p.completeTask('u', 'order', { times: 2 });
    const [, boosted] = await p.tasks('u');
    expect(boosted).toEqual({ ...order, done: 2, paid: 2, pays: { growth: 1, points: 7 }, boosts: ['goldOrders'] });
    expect((await p.completeTask('u', 'order')).status.balances).toEqual({ growth: 3, points: 17 });
  });

  scenario('`missing` counts down to a payment, also after a limit is raised', rules, async ({ daybit, p }) => {
    const missingAfter = async (times) => {
      await p.completeTask('u', 'review', { times });
      return (await p.tasks('u'))[0].missing;
    };
    expect([await missingAfter(2), await missingAfter(1), await missingAfter(4)]).toEqual([1, null, null]);
    await daybit.programs.put('p', { ...rules, tasks: [{ ...review, limit: 3 }], boosts: [] });
    expect((await p.tasks('u'))[0]).toMatchObject({ done: 7, paid: 1, left: 2, missing: 1 });
    expect(await missingAfter(1)).toBe(1);
    expect((await p.tasks('u'))[0].paid).toBe(2);
  });
});
