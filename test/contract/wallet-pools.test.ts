import { Readable } from 'node:stream';
import { expect } from 'vitest';
import { rejectsWith, scenariosOn } from '../support/scenario.js';
import { onStorages, open } from '../support/storage.js';

const poolOf = (give) => ({ prizes: [{ id: 'prize', weight: 1, give }] });
const WHEEL = { pools: { wheel: poolOf({ gems: 1 }) } };
const daily = (give) => [{ id: 'r', count: 'total', every: 1, give }];
/** Each place in which rules can name the asset `wheel`. */
const USES = [
  { rewards: daily({ wheel: 1 }) },
  { pools: { box: poolOf({ wheel: 1 }) } },
  { pools: { box: { ...poolOf({}), otherwise: { wheel: 1 } } } },
  { makeUp: { windowDays: 1, cost: { wheel: 1 } } },
];

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);

  scenario("no write gives another program's pool as an asset", {}, async ({ daybit, options }) => {
    await daybit.programs.put('sibling', { wallet: 'p' });
    const other = await open(options);
    await daybit.programs.put('spring', { wallet: 'p', ...WHEEL });
    await daybit.program('p').grant('u', { tickets: 1 });
    for (const id of ['p', 'sibling']) {
      const program = other.program(id);
      const refused = (write) => rejectsWith(write, 'invalid_input', /"wheel" is a pool of spring/);
      await refused(program.grant('u', { points: 1, wheel: 1 }));
      await refused(program.spend('u', { tickets: 1 }, { give: { wheel: 1 } }));
      await refused(program.openBalances('u', { wheel: 1 }));
    }
    expect((await daybit.program('spring').grant('u', { wheel: 1 })).status.balances).toEqual({ tickets: 1, gems: 1 });
    expect((await daybit.program('daily').grant('u', { wheel: 1 })).status.balances).toEqual({ wheel: 1 });
  });

  scenario('a file of balances that names a pool imports nothing', WHEEL, async ({ daybit, p }) => {
    await daybit.programs.put('spring', { wallet: 'p' });
    const file = () => Readable.from([Buffer.from('user,asset,amount\nann,points,5\nbob,wheel,2\n')]);
    for (const options of [{ program: 'p' }, { program: 'spring' }, { program: 'spring', dryRun: true }])
      await rejectsWith(daybit.transfer.importBalances(file(), options), 'invalid_input', /"wheel" is a pool of p/);
    expect((await p.status('ann')).balances).toEqual({});
  });

  scenario('rules that make one name a pool and an asset are refused, in either order', WHEEL, async ({ daybit }) => {
    const { programs } = daybit;
    for (const dryRun of [true, false])
      for (const use of USES)
        await rejectsWith(programs.put('spring', { wallet: 'p', ...use }, { dryRun }), 'invalid_input', /pool of p/);
    await programs.put('p', {});
    for (const use of USES) {
      await programs.put('spring', { wallet: 'p', ...use });
      await rejectsWith(programs.put('p', WHEEL), 'invalid_input', /asset in the rules of spring/);
      await rejectsWith(programs.put('autumn', { wallet: 'p', ...WHEEL }), 'invalid_input', /rules of spring/);
    }
  });

  scenario('two programs of a wallet can each have a pool of one name', WHEEL, async ({ daybit }) => {
    const pools = { wheel: poolOf({ stars: 1 }) };
    await daybit.programs.put('spring', { wallet: 'p', pools, rewards: daily({ wheel: 1 }) });
    expect((await daybit.program('spring').checkIn('u')).status.balances).toEqual({ stars: 1 });
  });

  scenario('a balance that is older than the pool of its name can still be spent', {}, async ({ daybit, p }) => {
    await p.grant('u', { wheel: 2 });
    await daybit.programs.put('spring', { wallet: 'p', ...WHEEL });
    expect((await p.spend('u', { wheel: 2 })).status.balances).toEqual({});
  });
});
