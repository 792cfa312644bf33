// Rules of the points system that cannot work together.
import { expect, test } from 'vitest';
import { stage } from '../support/scenario.js';
import { onStorages } from '../support/storage.js';

const daily = { id: 'daily', count: 'total', every: 1, give: { points: 10 } };
const task = (more) => ({ id: 'share', give: { gems: 5 }, ...more });
const item = (more) => ({ id: 'mug', cost: { points: 5 }, ...more });
const boost = (more) => ({ id: 'b', times: 2, ...more });
const prize = (id, more) => ({ id, weight: 1, give: { points: 1 }, ...more });
const pools = { chest: { prizes: [prize('a')] }, wheel: { prizes: [prize('a')] } };
const levels = { asset: 'growth', at: { silver: 100, gold: 1000 } };
const board = (more) => ({ id: 'earners', asset: 'points', per: 'week', ...more });
const ofProgress = board({ asset: undefined, progress: true });
const BACKWARDS = { from: '2027-02-02', to: '2027-02-01' };

const boosting = (more) => ({ rewards: [daily], tasks: [task()], items: [item()], levels, boosts: [boost(more)] });
/** A task of 40 draws, to which each boost adds as many. */
const drawing = (...boosts) => ({
  pools,
  tasks: [task({ give: { chest: 40 }, to: '2027-03-31' })],
  boosts: boosts.map((more, index) => boost({ id: `b${index}`, rules: ['share'], assets: ['chest'], ...more })),
});

/** Rules, and the path and code of their one issue. Those that are saved stand beside the nearest ones that are not. */
const CASES = [
  [{ rewards: [daily], tasks: [task({ id: 'daily' })] }, 'tasks.0.id repeated_id'],
  [{ rewards: [daily], boosts: [boost()], items: [item({ id: 'b' })] }, 'items.0.id repeated_id'],
  [{ tasks: [task()], items: [item(), item({ id: 'share' })] }, 'items.1.id repeated_id'],
  [{ tasks: [task(), task()] }, 'tasks.1.id repeated_id'],

  [boosting({ rules: ['daily', 'share'] })],
  [boosting({ rules: ['share', 'mug'] }), 'boosts.0.rules boosts_item'],
  [boosting({ rules: ['shaer'] }), 'boosts.0.rules unknown_rule'],
  [boosting({ rules: ['share'], assets: ['gems'] })],
  [boosting({ rules: ['share'], assets: ['points'] }), 'boosts.0.assets boosts_nothing'],
  [boosting({ assets: ['gems'] }), 'boosts.0.assets boosts_nothing'],
  [boosting({ level: 'gold' })],
  [boosting({ level: 'constructor' }), 'boosts.0.level unknown_level'],
  [{ ...boosting({ level: 'gold' }), levels: undefined }, 'boosts.0.level unknown_level'],

  [{ levels: { ...levels, at: {} } }, 'levels.at too_few'],
  [{ levels: { ...levels, at: { a: 0, b: 5, c: 0 } } }, 'levels.at.c same_level_number'],
  [{ levels: { ...levels, asset: 'freezes' } }, 'levels.asset freezes_as_levels'],
  [{ pools, levels: { ...levels, asset: 'chest' } }, 'levels.asset name_is_pool'],
  [{ levels, items: [item({ cost: { growth: 1 } })] }, 'items.0.cost.growth level_asset_as_cost'],
  [{ levels, makeUp: { windowDays: 1, cost: { growth: 1 } } }, 'makeUp.cost.growth level_asset_as_cost'],
  [{ levels, items: [item({ give: { growth: 1 } })], assets: { growth: { expires: { years: 1 } } } }],

  [{ pools, items: [item({ cost: { chest: 1 } })] }, 'items.0.cost.chest name_is_pool'],
  [{ pools: { p: { prizes: [prize('a'), prize('b', { guaranteedBy: 2 })] } } }],
  [
    { pools: { p: { prizes: [prize('a', { guaranteedBy: 2 }), prize('b'), prize('c', { guaranteedBy: 3 })] } } },
    'pools.p.prizes.2.guaranteedBy second_guarantee',
  ],

  [{ pools, tasks: [task({ give: { chest: 50, wheel: 50, gems: 1 } })], items: [item({ give: { chest: 100 } })] }],
  [{ pools, tasks: [task({ give: { chest: 50, wheel: 51 } })] }, 'tasks.0.give too_many_draws'],
  [{ pools, items: [item({ give: { chest: 50, wheel: 51 } })] }, 'items.0.give too_many_draws'],
  [drawing({ times: 2.5 })],
  [drawing({ times: 2.53, tag: 'vip' }), 'tasks.0.give too_many_draws'],
  [drawing({ times: 9, assets: undefined })],
  [drawing({ times: 9, from: '2027-04-01' })],
  [drawing({ weekdays: ['sat'] }, { weekdays: ['sun'] })],
  [drawing({ to: '2027-03-05' }, { from: '2027-03-01', weekdays: ['sat'] })],
  [drawing({ to: '2027-03-06' }, { from: '2027-03-01', weekdays: ['sat'] }), 'tasks.0.give too_many_draws'],

  [{ rewards: [daily], boards: [board({ id: 'daily' }), ofProgress], goal: { amount: 5 } }],
  ...['month', 'streak', 'longest', 'total', 'week', 'week_streak', 'today'].map((id) => [
    { boards: [board({ id })] },
    'boards.0.id reserved_id',
  ]),
  [{ boards: [board(), board({ per: 'month' })] }, 'boards.1.id repeated_id'],
  [{ pools, boards: [board({ asset: 'chest' })] }, 'boards.0.asset name_is_pool'],
  [{ boards: [...'abcde'].map((id) => board({ id })) }],
  [{ boards: [...'abcdef'].map((id) => board({ id })) }, 'boards too_many'],

  [{ tasks: [task(BACKWARDS)] }, 'tasks.0 range_reversed'],
  [{ items: [item(BACKWARDS)] }, 'items.0 range_reversed'],
  [{ tasks: [task({ per: 'year' })] }, 'tasks.0.per one_of'],
  [{ tasks: [task({ give: undefined })] }, 'tasks.0.give missing'],
  [{ items: [item({ stock: { perWeek: 1 } })] }, 'items.0.stock unknown_keys'],
];

const issuesOf = (saving) =>
  saving.then(
    () => [],
    ({ issues }) => issues.map(({ path, code }) => `${path.slice(1).join('.')} ${code}`),
  );

/** One program's rules, another's, and the issue of each when it is saved second. */
const IN_A_WALLET = [
  [{ tasks: [task({ give: { chest: 1 } })] }, { pools }, 'tasks.0.give.chest pool_in_wallet'],
  [{ items: [item({ give: { chest: 1 } })] }, { pools }, 'items.0.give.chest pool_in_wallet'],
  [{ items: [item({ cost: { chest: 1 } })] }, { pools }, 'items.0.cost.chest pool_in_wallet'],
  [{ levels: { ...levels, asset: 'chest' } }, { pools }, 'levels.asset pool_in_wallet'],
  [{ boards: [board({ asset: 'chest' })] }, { pools }, 'boards.0.asset pool_in_wallet'],
  [{ items: [item({ cost: { growth: 1 } })] }, { levels }, 'items.0.cost.growth level_asset_as_cost'],
  [{ makeUp: { windowDays: 1, cost: { growth: 1 } } }, { levels }, 'makeUp.cost.growth level_asset_as_cost'],
].map((row) => [...row, row[1].pools ? 'pools.chest asset_in_wallet' : 'levels.asset cost_in_wallet']);

onStorages(['sqlite'], (storage) => {
  test('each conflict is refused at its own field', async () => {
    const { programs } = (await stage(storage)).daybit;
    for (const [rules, ...issues] of CASES)
      expect(await issuesOf(programs.put('p', rules)), JSON.stringify(rules)).toEqual(issues);
  });

  test('conflicts among the programs of a wallet are refused, whichever is saved second', async () => {
    const { programs } = (await stage(storage)).daybit;
    const put = (id, rules, options) => programs.put(id, id === 'p' ? rules : { ...rules, wallet: 'p' }, options);
    for (const [one, other, ofOne, ofOther] of IN_A_WALLET) {
      for (const [first, second] of ['pa', 'ap', 'ab']) {
        for (const [saved, refused, issue] of [
          [other, one, ofOne],
          [one, other, ofOther],
        ]) {
          await put(first, saved);
          for (const dryRun of [true, false]) expect(await issuesOf(put(second, refused, { dryRun }))).toEqual([issue]);
          expect(await issuesOf(programs.put('apart', refused))).toEqual([]);
          await put(first, {});
        }
      }
    }
  });

  test("a program may give the asset of another's levels, and replace its own levels by a cost", async () => {
    const { programs } = (await stage(storage, { levels })).daybit;
    expect(await issuesOf(programs.put('a', { wallet: 'p', levels, tasks: [task({ give: { growth: 1 } })] }))).toEqual(
      [],
    );
    await programs.put('a', { wallet: 'p' });
    expect(await issuesOf(programs.put('p', { items: [item({ cost: { growth: 1 } })] }))).toEqual([]);
  });
});
