import { expect, test } from 'vitest';
import { march } from '../browser.js';
import { describeDashboard, eventually, openDashboard, rowsOf } from './rig.js';

const tenADay = { id: 'daily', count: 'total', every: 1, give: { points: 10 } };
const put =
  (rules) =>
  ({ daybit }) =>
    daybit.programs.put('daily', rules);
const rulesOf = async (daybit, id = 'daily') => (await daybit.programs.get(id)).rules;

describeDashboard('Programs page', () => {
  test("edits a program with a preview, and will not overwrite someone else's version", async () => {
    const { daybit, field, click, see } = await openDashboard('programs');
    await field('Gives').fill('7 gems');
    await see('210 gems');
    await see('New to this program, so check the spelling: gems');
    await click('Save');
    await see('Version 2');
    expect((await rulesOf(daybit)).rewards[0].give).toEqual({ gems: 7 });

    await field('Gives').fill('8 gems');
    const theirs = await daybit.programs.put('daily', { maxFreezes: 9 });
    await click('Save');
    await click('Drop my changes and load it');
    await see('Version 3');
    expect(await daybit.programs.get('daily')).toEqual(theirs);
  });

  test('creates a program, and will not take the id of another', async () => {
    const { daybit, field, click, see } = await openDashboard('programs');
    await click('New program');
    await field('Gives').fill('3 gems');
    await field('Program id').fill('daily');
    await click('Save');
    await see('a program with this id exists');
    await field('Program id').fill('春节');
    await field('Wallet').selectOption('daily');
    await click('Save');
    await see('Version 1');
    expect(await field('Program').inputValue()).toBe('春节');
    expect(await rulesOf(daybit, '春节')).toMatchObject({ wallet: 'daily', rewards: [{ give: { gems: 3 } }] });
    expect(await rulesOf(daybit)).toEqual({ rewards: [tenADay] });
  });

  test('keeps the tasks, items, levels and guarantees that it has no fields for', async () => {
    const kept = {
      tasks: [{ id: 'order', give: { growth: 1, points: 1 }, per: 'month', every: 2, limit: 200 }],
      items: [{ id: 'mug', cost: { points: 500 }, stock: { total: 0 }, to: '2027-03-31' }],
      levels: { asset: 'growth', at: { silver: 100 } },
      boosts: [{ id: 'member', times: 2, level: 'silver', rules: ['daily', 'order'] }],
      pools: { chest: { prizes: [{ id: 'big', weight: 1, give: { gems: 1 }, guaranteedBy: 30 }] } },
    };
    const { daybit, field, click, see } = await openDashboard('programs', put({ rewards: [tenADay], ...kept }));
    await see('Item mug: Its stock is 0.');
    await field('Boost id').fill('mug');
    await see('“mug” is used twice');
    await field('Boost id').fill('member');
    await field('Gives').fill('7 points');
    await see('Not saved yet: Rule daily');
    await click('Save');
    await see('Version 3');
    expect(await rulesOf(daybit)).toEqual({
      dayStart: '00:00',
      rewards: [{ ...tenADay, give: { points: 7 } }],
      ...kept,
    });
  });

  test('has a field for every rule, and saves what it was shown unchanged', async () => {
    const { page, daybit, field, click, see } = await openDashboard('programs');
    const fill = async (box, values) => {
      for (const [label, value] of Object.entries(values)) {
        const control = page
          .getByRole('group', { name: box })
          .getByLabel(new RegExp(`^${label}`))
          .first();
        await (value === true ? control.check() : control.fill(value));
      }
    };
    await click('Limit it to some days');
    await fill('Rule daily', { From: '2025-03-01', To: '2025-03-31', Only: '7', Gives: '10 points, 1 chest1' });
    await click('Add boost');
    await click('Add pool');
    await click('Add expiry');
    await fill('Boost boost1', {
      Times: '1.5',
      'Only with': 'vip',
      From: '2025-03-02',
      Sat: true,
      daily: true,
      chest1: true,
    });
    await fill('Pool chest1', {
      If: '1 points',
      Weight: '3',
      Prize$: '0-5 points',
      Stock: '9',
      'Per day': '2',
      'Per user': '1',
    });
    await page.getByLabel('Lapses').selectOption('months');
    for (const [label, value] of Object.entries({ 'Daily goal': '20', 'Its unit': 'XP', 'Days that make a week': '3' }))
      await field(label).fill(value);
    await page.getByLabel('A week begins on').selectOption('saturday');
    await page.getByLabel('Counting').selectOption('week_streak');
    await fill('Rest every', { Sun: true });
    for (const [box, day] of [
      ['Rest also on', '2025-10-01'],
      ['No rest on', '2025-09-28'],
    ]) {
      await page.getByRole('group', { name: box }).getByRole('button').click();
      await fill(box, { [box]: day });
    }
    await click('Save');
    await see('Version 2');
    const saved = await rulesOf(daybit);
    expect(saved).toEqual({
      dayStart: '00:00',
      goal: { amount: 20, unit: 'XP' },
      rest: { weekdays: ['sun'], dates: ['2025-10-01'], except: ['2025-09-28'] },
      weekGoal: 3,
      weekStart: 'saturday',
      rewards: [
        {
          ...tenADay,
          count: 'week_streak',
          give: { points: 10, chest1: 1 },
          from: '2025-03-01',
          to: '2025-03-31',
          firstDays: 7,
        },
      ],
      boosts: [
        {
          id: 'boost1',
          times: 1.5,
          tag: 'vip',
          from: '2025-03-02',
          weekdays: ['sat'],
          rules: ['daily'],
          assets: ['chest1'],
        },
      ],
      pools: {
        chest1: {
          prizes: [{ id: 'prize1', weight: 3, give: { points: [0, 5] }, stock: { total: 9, perDay: 2, perUser: 1 } }],
          otherwise: { points: 1 },
        },
      },
      assets: { points: { expires: { months: 1 } } },
    });
    await page.reload();
    await field('Most freezes held').fill('3');
    await click('Save');
    await see('Version 3');
    expect(await rulesOf(daybit)).toEqual({ ...saved, maxFreezes: 3 });
  });

  test('previews a running campaign from today, and estimates an edit beside the saved rules', async () => {
    const { field, panel, see } = await openDashboard('programs', async (served) => {
      await put({ starts: '2025-03-01', ends: '2025-03-14', rewards: [tenADay] })(served);
      await served.daily.importDays([...march('mei', [2, 3, 4]), ...march('li', [9])]);
    });
    expect(await rowsOf(panel('first 30 days'))).toEqual([12, 13, 14].map((day) => [`2025-03-${day}`, '+10']));
    expect((await rowsOf(panel('Estimated cost')))[0]).toEqual(['points', '40']);
    await field('Gives').fill('25 points');
    await see('+60', panel('Estimated cost'));
    expect((await rowsOf(panel('Estimated cost')))[0]).toEqual(['points', '40', '100', '+60']);
    await field('Last day').fill('2025-03-11');
    await see('The campaign is over');
  });

  test('keeps unsaved edits on leaving, on changing "Pays", and during a slow save', async () => {
    const rewards = [{ id: 'week', count: 'streak', steps: [{ points: 1 }, { points: 2 }] }];
    const { page, daybit, field, click, see, menu, hold } = await openDashboard('programs', put({ rewards }));
    await field('Day 2').fill('22 points');
    await field('Pays').selectOption('milestones');
    await field('Pays').selectOption('steps');
    await menu('Health');
    await menu('Programs unsaved');
    expect(await field('Day 2').inputValue()).toBe('22 points');
    const asked = new Promise((resolve) =>
      page.once('dialog', (prompt) => prompt.dismiss().then(() => resolve(prompt.type()))),
    );
    await page.evaluate('location.reload()');
    expect(await asked).toBe('beforeunload');

    const release = hold(/^PUT /);
    await click('Save');
    await see('Saving…');
    await field('Day 1').fill('11 points');
    release();
    await see('Version 3');
    await see('Not saved yet: Rule week');
    await click('Save');
    await see('Version 4');
    expect((await rulesOf(daybit)).rewards[0].steps).toEqual([{ points: 11 }, { points: 22 }]);
  });

  test('lists the versions, goes back to one, and deletes the last program', async () => {
    const { daybit, panel, field, click, confirm, see } = await openDashboard('programs', ({ daybit }) =>
      daybit.programs.put('daily', { maxFreezes: 5, rewards: [{ ...tenADay, id: 'other' }] }, { actor: 'Ada' }),
    );
    expect((await rowsOf(panel('Versions')))[0].slice(2, 4)).toEqual([
      'Ada',
      'Rule other (added), Most freezes held (added), Rule daily (removed)',
    ]);
    await click('Load version 1');
    await click('Save');
    await see('Version 3');
    expect((await daybit.programs.versions('daily'))[0]).toMatchObject({
      actor: 'desk',
      rules: { rewards: [tenADay] },
    });
    await click('Delete');
    await field('Type its name again').fill('daily');
    await confirm('Delete');
    await field('Program id').fill('fresh');
    await click('Save');
    await see('Version 1');
    expect((await daybit.programs.list()).map(({ id }) => id)).toEqual(['fresh']);
  });

  test('a save whose reply is lost is not blamed on someone else', async () => {
    const { page, field, click, see, loseReplies } = await openDashboard('programs');
    await field('Gives').fill('11 points');
    loseReplies(/^PUT /);
    await click('Save');
    await see('Version 2');
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test('errors name the field as the form does, in either language', async () => {
    const rewards = [tenADay, { id: 'week', count: 'streak', steps: [{ points: 1 }, { points: 2 }] }];
    const { page, field, click } = await openDashboard('programs', put({ starts: '2025-03-01', rewards }));
    const said = () => page.locator('.save-bar [role=alert]').innerText();
    await field('Day 2').fill('2000000000 points');
    await click('Save');
    await eventually(said).toBe('Rule week › Day 2: Give a whole number from 1 to 1000000000.');
    await field('Day 2').fill('2 points');
    await field('Last day').fill('2025-02-01');
    await click('Save');
    await eventually(said).toBe('Last day: It is before the first day, 2025-03-01.');
    await field('Language').selectOption('zh-CN');
    await eventually(said).toBe('活动结束： 不能早于活动开始日期 2025-03-01。');
  });

  test('every wrong field is named at once', async () => {
    const pools = { 'a.b': { prizes: [{ id: 'mug', weight: 1, give: { mugs: 1 } }] } };
    const { page, field, click } = await openDashboard('programs', put({ rewards: [tenADay], pools }));
    await field('Gives').fill('2000000000 points');
    await field('Prize').fill('2000000000 mugs');
    await click('Save');
    await eventually(async () => (await page.locator('.save-bar [role=alert]').innerText()).split('\n')).toEqual([
      'Rule daily › Gives: Give a whole number from 1 to 1000000000.',
      'Pool a.b › Prize mug › Gives: Give a whole number from 1 to 1000000000.',
    ]);
  });
});
