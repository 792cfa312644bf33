import { expect } from 'vitest';
import { scenariosOn } from '../support/scenario.js';
import { onStorages, TWO_PER_ENGINE } from '../support/storage.js';

const sure = (stock) => ({ prizes: [{ id: 'big', weight: 1, give: { gems: 1 }, guaranteedBy: 3, stock }] });
const rules = {
  pools: {
    chest: sure({ total: 4, perDay: 3, perUser: 2 }),
    wheel: sure(),
    plain: { prizes: [{ id: 'coin', weight: 1, give: { points: 1 } }] },
  },
};

onStorages(TWO_PER_ENGINE, (storage) => {
  scenariosOn(storage)('a guarantee says what its stock leaves the user', rules, async ({ p, clock }) => {
    const left = (...users) => Promise.all(users.map(async (user) => (await p.guarantees(user))[0].left));
    clock('2027-03-01');
    expect(await p.guarantees('mei')).toEqual([
      { pool: 'chest', prize: 'big', within: 3, left: 2 },
      { pool: 'wheel', prize: 'big', within: 3, left: null },
    ]);
    await p.grant('mei', { chest: 2 });
    expect(await left('mei', 'lin')).toEqual([0, 1]);
    await p.grant('lin', { chest: 1 });
    expect(await left('lin', 'bo')).toEqual([0, 0]);
    clock('2027-03-02');
    expect(await left('mei', 'lin', 'bo')).toEqual([0, 1, 1]);
  });
});
