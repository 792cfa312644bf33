import { expect, test } from 'vitest';
import { crowd, daysFrom, rowsFor, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, query } from '../support/storage.js';

const RANGE = { source: 'p', from: '2025-03-01', to: '2025-03-10' };

/** Twenty users who came on each day of the range, and on the five days before it. */
async function estimator(storage) {
  const { daybit, p } = await stage(storage);
  await p.importDays(rowsFor(Object.fromEntries(crowd(20).map((user) => [user, daysFrom('2025-02-24', RANGE.to)]))));
  return (rules, options) => daybit.programs.estimate(rules, { ...RANGE, ...options });
}

const amounts = ({ totals }) =>
  Object.fromEntries(totals.map(({ rule, asset, amount }) => [`${rule} ${asset}`, amount]));

/** Of a draw a day, one in four lands on the phone: 50 in all. */
const wheel = (stock, more = {}) => ({
  pools: {
    wheel: {
      prizes: [
        { id: 'phone', weight: 1, give: { phones: 1 }, stock },
        { id: 'gem', weight: 3, give: { gems: [1, 3] } },
      ],
      otherwise: { points: 10 },
    },
  },
  rewards: [{ id: 'r', count: 'total', every: 1, give: { wheel: 1 } }],
  ...more,
});

onStorages(['sqlite'], (storage) => {
  test('each kind of stock caps the expected wins, and the rest gets otherwise', async () => {
    const estimate = await estimator(storage);
    expect(amounts(await estimate(wheel({ total: 50 })))).toEqual({ 'r gems': 300, 'r phones': 50 });
    expect(amounts(await estimate(wheel({ total: 0 })))).toEqual({ 'r gems': 300, 'r points': 500 });
    for (const [stock, phones] of [
      [{ total: 5 }, 5],
      [{ perDay: 3 }, 30],
      [{ perUser: 2 }, 40],
      [{ total: 45, perDay: 1, perUser: 1 }, 10],
    ])
      for (const sample of [undefined, 3])
        expect(amounts(await estimate(wheel(stock), { sample }))).toEqual({
          'r gems': 300,
          'r phones': phones,
          'r points': (50 - phones) * 10,
        });
  });

  test('rules and boosts draw from one stock', async () => {
    const estimate = await estimator(storage);
    const boosts = [{ id: 'b', times: 4, assets: ['wheel'] }];
    expect(amounts(await estimate(wheel({ total: 8 }, { boosts })))).toMatchObject({ 'r phones': 2, 'b phones': 6 });
  });

  test('a guarantee raises the expected wins of its prize, within its stock', async () => {
    const estimate = await estimator(storage);
    const guaranteed = (guaranteedBy, stock) => {
      const rules = wheel(stock);
      rules.pools.wheel.prizes[0].guaranteedBy = guaranteedBy;
      return estimate(rules).then(amounts);
    };
    expect(await guaranteed(1)).toEqual({ 'r phones': 200 });
    expect(await guaranteed(11)).toEqual({ 'r phones': 50, 'r gems': 300 });
    // Only a user who has missed nine times gains by it, and only if the tenth draw would have missed too.
    expect((await guaranteed(10))['r phones']).toBeCloseTo(50 + 20 * 0.75 ** 10, 8);
    expect(await guaranteed(1, { total: 0 })).toEqual({ 'r gems': 300, 'r points': 500 });
    expect(await guaranteed(1, { perUser: 2 })).toEqual({ 'r phones': 40, 'r gems': 240, 'r points': 400 });
  });

  const tiers = {
    levels: { asset: 'growth', at: { silver: 3 } },
    rewards: [{ id: 'r', count: 'total', every: 1, give: { growth: 1, points: 10 } }],
    boosts: [{ id: 'b', times: 2, level: 'silver' }],
  };
  /** After the 5th, each day's growth ends with that day. */
  const lapsing = { ...tiers, starts: RANGE.from, assets: { growth: { expires: { on: '2025-03-05' } } } };

  test("a level's boost holds while the played user's balance reaches it", async () => {
    const estimate = await estimator(storage);
    expect(amounts(await estimate(tiers))).toEqual({ 'r growth': 200, 'r points': 2000, 'b points': 20 * 70 });
    expect(amounts(await estimate(lapsing))).toEqual({ 'r growth': 200, 'r points': 2000, 'b points': 20 * 20 });
  });

  test('a preview pays what the check-ins then do, with the levels and expiry of the wallet', async () => {
    const { assets, levels } = lapsing;
    const ofWallet = { starts: RANGE.from, wallet: 'daily', rewards: tiers.rewards };
    for (const rules of [lapsing, { ...tiers, ...ofWallet }, { ...ofWallet, boosts: [{ id: 'b', times: 2 }] }]) {
      const { daybit, tap } = await stage(storage, rules);
      await daybit.programs.put('daily', { assets, levels });
      for (const { day, rewards } of await daybit.programs.preview(rules, { days: 10 }))
        expect((await tap('u', day)).rewards, day).toEqual(rewards);
    }
  });

  test('in a new program everybody starts at zero, and the result says which was assumed', async () => {
    const estimate = await estimator(storage);
    const rewards = [
      { id: 'welcome', count: 'total', milestones: { 1: { points: 100 } } },
      { id: 'first', count: 'total', firstDays: 3, every: 1, give: { points: 1 } },
      { id: 'long', count: 'streak', milestones: { 12: { gems: 1 } } },
    ];
    const [running, fresh] = [await estimate({ rewards }), await estimate({ rewards }, { newProgram: true })];
    expect([running.newProgram, amounts(running)]).toEqual([false, { 'long gems': 20 }]);
    expect([fresh.newProgram, amounts(fresh)]).toEqual([true, { 'welcome points': 2000, 'first points': 60 }]);
  });
});

onStorages(ONE_PER_ENGINE, (storage) => {
  test('all users are played once, whether most were active or few, and also one whose state is damaged', async () => {
    const { daybit, p, options } = await stage(storage);
    // More than a page. A streak that began in February lies in the summed-up months of those who came again in May.
    const users = crowd(1100);
    const daysOf = (index) => ['2025-02-28', '2025-03-01', ...(index % 11 ? [] : ['2025-05-20'])];
    await p.importDays(
      rowsFor({ ...Object.fromEntries(users.map((user, n) => [user, daysOf(n)])), away: ['2025-01-01'] }),
    );
    await daybit.tags.add('vip', users.slice(0, 22));
    await query(options.database, "UPDATE daybit_members SET state = SUBSTR(state, 1, 3) WHERE user_id = 'u11'");
    const rules = {
      rewards: [{ id: 'r', count: 'streak', steps: [{ points: 1 }, { points: 10 }] }],
      boosts: [{ id: 'b', times: 2, tag: 'vip' }],
    };

    const progress = [];
    const most = await daybit.programs.estimate(rules, { ...RANGE, onProgress: (...told) => progress.push(told) });
    expect([most.users, most.checkIns, amounts(most)]).toEqual([1100, 1100, { 'r points': 11_000, 'b points': 220 }]);
    expect(progress.at(-1)).toEqual([1100, 1100]);
    const few = await daybit.programs.estimate(rules, { source: 'p', from: '2025-05-01', to: '2025-05-31' });
    expect([few.users, few.checkIns, amounts(few)]).toEqual([100, 100, { 'r points': 100, 'b points': 2 }]);

    const onProgress = () => {
      throw new Error('stopped');
    };
    await expect(daybit.programs.estimate(rules, { ...RANGE, onProgress })).rejects.toThrow('stopped');
  });
});
