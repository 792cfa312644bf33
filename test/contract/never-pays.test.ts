import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { stage } from '../support/scenario.js';
import { onStorages } from '../support/storage.js';

const daily = (give, more = {}) => ({ id: 'r', count: 'total', every: 1, give, ...more });
const counted = (count, at, more = {}) => ({ id: 'r', count, milestones: { 1: { a: 1 }, [at]: { a: 1 } }, ...more });
const boosted = (give, boost) => ({ rewards: [daily(give)], boosts: [{ id: 'b', times: 1.25, ...boost }] });
const chest = (prize = {}) => ({ chest: { prizes: [{ id: 'gem', weight: 1, give: { gems: 1 }, ...prize }] } });
const MARCH = { starts: '2027-03-01', ends: '2027-03-31' };
const task = (give, more = {}) => ({ id: 't', give, ...more });
const item = (more) => ({ id: 'i', cost: { points: 1 }, ...more });
const ranking = (asset, give = { points: 1 }) => ({
  rewards: [daily(give)],
  boards: [{ id: 'top', asset, per: 'week' }],
});
const ofTask = (more, boost) => ({
  tasks: [task({ points: 1 }, more)],
  boosts: [{ id: 'b', times: 1.25, rules: ['t'], ...boost }],
});
/** A boost for users who hold 62 growth. */
const forGold = ({ rewards = [], boosts = [], ...more }) => ({
  levels: { asset: 'growth', at: { gold: 62 } },
  rewards: [daily({ points: 4 }), ...rewards],
  boosts: [{ id: 'b', times: 2, level: 'gold' }, ...boosts],
  ...more,
});
const NO_GOLD = 'boost b level_out_of_reach gold';

/** Rules, and what is listed for them. Those that are listed stand beside the nearest ones that are not. */
const CASES = [
  [boosted({ points: 3 }), 'boost b rounds_to_zero points'],
  [boosted({ points: 4 })],
  [boosted({ points: 4, gems: 1 })],
  [boosted({ points: 4, gems: 1 }, { assets: ['points', 'gems'] }), 'boost b rounds_to_zero gems'],
  [boosted({ points: 4 }, { assets: ['points', 'gemz'] }), 'boost b covers_nothing gemz'],
  [{ ...boosted({}), rewards: [daily({ points: 3 }), daily({ points: 1 }, { id: 'more' })] }],
  [{ ...boosted({}), rewards: [{ id: 'r', count: 'streak', steps: [{ points: 1 }, { points: 4 }] }] }],
  [boosted({ freezes: 9 }), 'boost b covers_nothing'],
  [{ ...boosted({ chest: 9 }), pools: chest() }, 'boost b covers_nothing'],
  [
    { ...boosted({}, { from: '2027-04-01' }), rewards: [daily({ a: 9 }, { to: '2027-03-31' })] },
    'boost b covers_nothing',
  ],
  [
    { ...boosted({}, { weekdays: ['sat'] }), rewards: [{ id: 'r', dates: { '2027-03-01': { a: 9 } } }] },
    'boost b covers_nothing',
  ],
  [boosted({ a: 9 }, { from: '2027-03-01', to: '2027-03-05', weekdays: ['sat'] }), 'boost b no_day'],
  [boosted({ a: 9 }, { from: '2027-03-01', to: '2027-03-06', weekdays: ['sat'] })],
  [{ ...MARCH, ...boosted({ a: 9 }, { to: '2027-02-28' }) }, 'boost b no_day'],
  [{ ...MARCH, rewards: [daily({ a: 1 }, { from: '2027-04-01' })] }, 'rule r no_day'],
  [
    { ...MARCH, rewards: [{ id: 'r', dates: { '2027-03-31': { a: 1 }, '2027-04-01': { a: 1 } } }] },
    'rule r date_outside 2027-04-01',
  ],
  [{ rewards: [counted('week', 8)] }, 'rule r out_of_reach 8'],
  [{ rewards: [counted('week', 7)] }],
  [{ rewards: [counted('month_streak', 32)] }, 'rule r out_of_reach 32'],
  [{ rewards: [counted('total', 8, { firstDays: 7 })] }, 'rule r out_of_reach 8'],
  [{ ...MARCH, rewards: [daily({ a: 1 }, { every: 32 })] }, 'rule r out_of_reach 32'],
  [{ ...MARCH, rewards: [daily({ a: 1 }, { every: 31 })] }],
  [{ ...MARCH, weekGoal: 3, rewards: [counted('week_streak', 6)] }, 'rule r out_of_reach 6'],
  [{ ...MARCH, weekGoal: 3, rewards: [counted('week_streak', 5)] }],
  [{ ...MARCH, weekGoal: 1, rewards: [counted('week_streak', 6)] }, 'rule r out_of_reach 6'],
  [{ rewards: [{ id: 'r', count: 'total', firstDays: 1, steps: [{ a: 1 }, {}, { a: 1 }] }] }, 'rule r out_of_reach 3'],
  [{ rewards: [{ id: 'r', count: 'total', steps: [{}] }] }, 'rule r gives_nothing'],
  [{ maxFreezes: 0, rewards: [daily({ freezes: 1 })] }, 'rule r no_room freezes'],
  [{ maxFreezes: 0, pools: chest({ give: { freezes: 1 } }) }, 'pool chest no_room freezes'],
  [{ pools: chest({ stock: { perDay: 0 } }) }, 'pool chest no_stock gem'],
  [{ pools: chest({ give: {} }) }, 'pool chest gives_nothing'],
  ...['chests', 'Chest', 'chset', 'chst', 'chesr'].map((name) => [
    { pools: chest(), rewards: [daily({ [name]: 1 })] },
    `pool chest misspelt ${name}`,
  ]),
  [{ pools: { 宝箱: chest().chest }, rewards: [daily({ 寶箱: 1 })] }, 'pool 宝箱 misspelt 寶箱'],
  [{ pools: chest(), rewards: [daily({ chest: 1, chests: 1 })] }],
  [{ pools: chest(), rewards: [daily({ chestKeys: 1 })] }],

  [{ ...MARCH, tasks: [task({ a: 1 }, { from: '2027-04-01' })] }, 'task t no_day'],
  [{ ...MARCH, tasks: [task({ a: 1 }, { from: '2027-03-31' })] }],
  [{ tasks: [task({})] }, 'task t gives_nothing'],
  [{ maxFreezes: 0, tasks: [task({ freezes: 1 })] }, 'task t no_room freezes'],
  [{ ...MARCH, items: [item({ from: '2027-04-01' })] }],
  [{ items: [item({ stock: { total: 9, perUser: 0 } })] }, 'item i no_stock'],
  [{ maxFreezes: 0, items: [item({ give: { freezes: 1 } })] }, 'item i no_room freezes'],
  [{ items: [item({ give: { freezes: 3 } })] }, 'item i too_many_freezes freezes'],
  [{ items: [item({ cost: { freezes: 3 } })] }, 'item i too_many_freezes freezes'],
  [{ items: [item({ give: { freezes: 2 } })] }],
  [{ pools: chest({ guaranteedBy: 5, stock: { total: 0 } }) }, 'pool chest no_stock gem'],
  [{ pools: chest(), tasks: [task({ chests: 1 })] }, 'pool chest misspelt chests'],
  [{ pools: chest(), items: [item({ give: { chset: 1 } })] }, 'pool chest misspelt chset'],
  [{ pools: chest(), rewards: [daily({ chests: 1 })], items: [item({ cost: { chests: 1 }, give: { chest: 1 } })] }],

  [ranking('points')],
  [ranking('karma')],
  [ranking('point'), 'board top misspelt_asset points'],
  [ranking('XP', { xp: 1 }), 'board top misspelt_asset xp'],
  [{ ...ranking('gem'), pools: chest() }, 'board top misspelt_asset gems'],
  [ranking('xp', { hp: 1 })],
  [ranking('金币', { 银币: 1 })],
  [ranking('season2', { season1: 1 })],
  [{ ...ranking('point'), items: [item({ cost: { point: 1 } })] }],
  [ranking('freezes')],
  [{ boards: [{ id: 'xp', progress: true, per: 'week' }] }, 'board xp no_goal'],
  [{ ...ranking('freezes'), maxFreezes: 0 }, 'board top ranks_nothing freezes'],

  [ofTask({})],
  [ofTask({ limit: 4 })],
  [ofTask({ limit: 3 }), 'boost b rounds_to_zero points'],
  [ofTask({}, { rules: undefined }), 'boost b covers_nothing'],
  [ofTask({ to: '2027-03-01' }, { from: '2027-03-02' }), 'boost b covers_nothing'],
  [{ ...ofTask({}), levels: { asset: 'points', at: { gold: 1 } } }, 'boost b covers_nothing'],

  [forGold({}), NO_GOLD],
  [forGold({ levels: { asset: 'growth', at: { gold: 0 } } })],
  [forGold({ tasks: [task({ growth: 1 })] })],
  [forGold({ tasks: [task({ growth: 1 }, { limit: 61 })] }), NO_GOLD],
  [
    forGold({
      tasks: [task({ growth: 1 }, { limit: 61 })],
      items: [item({ give: { growth: 1 }, stock: { total: 1 } })],
    }),
  ],
  [forGold({ ...MARCH, tasks: [task({ growth: 1 }, { per: 'day', limit: 1 })] }), NO_GOLD],
  [forGold({ ...MARCH, tasks: [task({ growth: 1 }, { per: 'day', limit: 2 })] })],
  [forGold({ ...MARCH, tasks: [task({ growth: 13 }, { per: 'week', limit: 1 })] })],
  [forGold({ ...MARCH, rewards: [daily({ growth: 1 }, { id: 'g' })] }), NO_GOLD],
  [
    forGold({
      ...MARCH,
      rewards: [daily({ growth: 1 }, { id: 'g' })],
      boosts: [{ id: 'c', times: 3, assets: ['growth'] }],
    }),
  ],
  [forGold({ rewards: [{ id: 'g', count: 'total', milestones: { 7: { growth: 61 } } }] }), NO_GOLD],
  [forGold({ rewards: [{ id: 'g', count: 'streak', milestones: { 7: { growth: 61 } } }] })],
  [forGold({ pools: chest({ give: { growth: 1 } }) })],
];

const short = (items = []) =>
  items.map(({ kind, id, reason, part }) => [kind, id, reason, part ?? []].flat().join(' '));

onStorages(['sqlite'], (storage) => {
  test('a preview and a dry run list what can never pay, and nothing that can', async () => {
    const { programs } = (await stage(storage)).daybit;
    for (const [rules, ...listed] of CASES) {
      const [first] = await programs.preview(rules, { days: 1 });
      expect(short(first.neverPays), JSON.stringify(rules)).toEqual(listed);
      expect(short((await programs.put('new', rules, { dryRun: true })).neverPays)).toEqual(listed);
    }
  });

  test('such rules are saved, and their preview is still a list of days', async () => {
    const rules = boosted({ points: 3 });
    const { programs } = (await stage(storage, rules)).daybit;
    const neverPays = [
      {
        kind: 'boost',
        id: 'b',
        reason: 'rounds_to_zero',
        part: 'points',
        message: 'The boost b adds less than 1 to points, which is rounded down to 0. Raise times, or the reward.',
      },
    ];
    const rewards = [{ rule: 'r', asset: 'points', amount: 3 }];
    expect(await programs.preview(rules, { days: 2 })).toStrictEqual([
      { day: '2026-01-01', rewards, neverPays },
      { day: '2026-01-02', rewards },
    ]);
    expect(await programs.put('p', rules, { dryRun: true })).toMatchObject({ version: 1, neverPays });
  });

  test('a level is within reach if another program of the wallet gives its asset', async () => {
    const { programs } = (await stage(storage)).daybit;
    const listed = async (id, more) => short((await programs.put(id, forGold(more), { dryRun: true })).neverPays);
    await programs.put('shop', { wallet: 'p', tasks: [task({ growth: 1 })] });
    expect([await listed('p', {}), await listed('new', { wallet: 'p' })]).toEqual([[], []]);
    expect([await listed('shop', { wallet: 'p' }), await listed('new', {})]).toEqual([[NO_GOLD], [NO_GOLD]]);
  });

  test('all of the rules in the manual can pay', async () => {
    const { programs } = (await stage(storage)).daybit;
    for (const page of ['rules', 'campaigns', 'habits', 'points']) {
      const text = readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), 'utf8');
      const rules = parse(/```yaml\n(.*?)```/s.exec(text)[1]);
      expect((await programs.put('new', rules, { dryRun: true })).neverPays).toEqual([]);
    }
  });
});
