// What reversals do to the count towards a guaranteed prize.
import { expect } from 'vitest';
import { scenariosOn } from '../support/scenario.js';
import { onStorages } from '../support/storage.js';

const key = (idempotencyKey, more) => ({ idempotencyKey, ...more });

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);
  const rare = {
    pools: {
      chest: {
        prizes: [
          { id: 'small', weight: 1e9, give: { points: 1 } },
          { id: 'big', weight: 1, give: { gems: 1 }, guaranteedBy: 10 },
        ],
      },
    },
    tasks: [{ id: 'deed', give: { chest: 1 } }],
  };
  const withinOf = ({ status }) => status.guarantees[0].within;

  scenario('reversed draws no longer count towards a guarantee', rare, async ({ p }) => {
    await p.grant('u', { chest: 8 }, key('before the win'));
    await p.grant('u', { chest: 4 }, key('with the win'));
    await p.completeTask('u', 'deed', key('after the win', { times: 3 }));
    expect(withinOf(await p.grant('u', { chest: 1 }, { dryRun: true }))).toBe(5);
    const left = [];
    for (const name of ['before the win', 'after the win', 'with the win'])
      left.push(withinOf(await p.reverse('u', { key: name })));
    expect([left, (await p.status('u')).balances]).toEqual([[5, 8, 10], {}]);
  });

  scenario('nor do they after a merge, whoever had won the prize before', rare, async ({ daybit, p }) => {
    await p.grant('guest', { chest: 4 }, key("before the guest's win"));
    await p.grant('guest', { chest: 6 });
    await p.grant('guest', { chest: 2 }, key("after the guest's win"));
    await p.grant('u', { chest: 3 }, key('own'));
    await daybit.users.merge('guest', 'u', { balances: 'add' });
    await p.grant('winner', { chest: 11 });
    await daybit.users.merge('winner', 'u', { balances: 'drop' });
    const left = [withinOf(await p.grant('u', { chest: 1 }, key('after the merge')))];
    for (const name of ["before the guest's win", 'own', "after the guest's win", 'after the merge'])
      left.push(withinOf(await p.reverse('u', { key: name })));
    expect(left).toEqual([4, 4, 7, 9, 10]);
  });
});
