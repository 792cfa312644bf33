import { expect, test } from 'vitest';
import { march } from '../browser.js';
import { A_SAVE, openEditor, tenADay } from './editor-rig.js';
import { describeDashboard, rowsOf } from './rig.js';

describeDashboard('Programs page', () => {
  test("edits a program with a preview, and tells its own save whose reply is lost from someone else's", async () => {
    const { page, daybit, field, click, see, save, saved, loseReplies } = await openEditor();
    await field('Gives').fill('7 gems');
    await see('210 gems');
    await see('New to this program, so check the spelling: gems');
    loseReplies(A_SAVE);
    await save();
    await see('Version 2');
    expect(await page.getByRole('alert').count()).toBe(0);
    expect((await saved()).rewards[0].give).toEqual({ gems: 7 });

    await field('Gives').fill('8 gems');
    const theirs = await daybit.programs.put('daily', { maxFreezes: 9 });
    await click('Save');
    await click('Drop my changes');
    await see('Version 3');
    expect(await daybit.programs.get('daily')).toEqual(theirs);
  });

  test('creates a program, and will not take the id of another', async () => {
    const { page, field, tab, click, see, save, saved, wrongFields } = await openEditor();
    await click('New program');
    await field('Gives').fill('3 gems');
    for (const [id, problem] of [
      ['', 'Fill this in.'],
      ['daily', 'A program has that id already.'],
      ['a b', 'A name has 1 to 64'],
    ]) {
      await field('Program id').fill(id);
      await click('Save');
      await see(problem);
      expect(await wrongFields()).toEqual([expect.stringContaining(`Program id: ${problem}`)]);
    }
    await field('Program id').fill('春节');
    await tab('Wallet');
    await page.getByRole('combobox', { name: 'Wallet' }).selectOption('daily');
    await save('Create');
    await see('Version 1');
    expect(await field('Program').inputValue()).toBe('春节');
    expect(await saved('春节')).toMatchObject({ wallet: 'daily', rewards: [{ give: { gems: 3 } }] });
    expect(await saved()).toEqual({ rewards: [tenADay] });
  });

  test('has a field for every rule, and saves what it was shown unchanged', async () => {
    const { page, field, tab, enter, click, see, save, saved } = await openEditor();
    await click('Limit it to some days');
    await enter('Rule daily', { From: '2025-03-01', To: '2025-03-31', Only: '7', Gives: '10 points, 1 chest1' });
    await page.getByLabel('Counting').selectOption('week_streak');
    await tab('Prizes');
    await click('Add pool');
    await tab('Boosts');
    await click('Add boost');
    await enter('Boost boost1', {
      Times: '1.5',
      'Only with': 'vip',
      From: '2025-03-02',
      Sat: true,
      daily: true,
      chest1: true,
    });
    await tab('Prizes');
    await enter('Pool chest1', {
      If: '1 points',
      Weight: '3',
      Prize$: '0-5 points',
      Stock: '9',
      'Per day': '2',
      'Per user': '1',
    });
    await tab('Wallet');
    await click('Add expiry');
    await page.getByLabel('Lapses').selectOption('months');
    await tab('Streaks');
    for (const [label, value] of Object.entries({ 'Daily goal': '20', 'Its unit': 'XP', 'Days that make a week': '3' }))
      await field(label).fill(value);
    await page.getByLabel('A week begins on').selectOption('saturday');
    await enter('Rest every', { Sun: true });
    for (const [box, day] of [
      ['Rest also on', '2025-10-01'],
      ['No rest on', '2025-09-28'],
    ]) {
      await page.getByRole('group', { name: box }).getByRole('button').click();
      await enter(box, { [box]: day });
    }
    await save();
    await see('Version 2');
    const rules = await saved();
    expect(rules).toEqual({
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
    await save();
    await see('Version 3');
    expect(await saved()).toEqual({ ...rules, maxFreezes: 3 });
  });

  test('previews a running campaign from today, and estimates an edit beside the saved rules', async () => {
    const { field, panel, tab, see } = await openEditor(
      { starts: '2025-03-01', ends: '2025-03-14', rewards: [tenADay] },
      {
        fill: ({ daily }) => daily.importDays([...march('mei', [2, 3, 4]), ...march('li', [9])]),
      },
    );
    expect(await rowsOf(panel('first 30 days'))).toEqual([12, 13, 14].map((day) => [`2025-03-${day}`, '+10']));
    expect((await rowsOf(panel('Estimated cost')))[0]).toEqual(['points', '40']);
    await field('Gives').fill('25 points');
    await see('+60', panel('Estimated cost'));
    expect((await rowsOf(panel('Estimated cost')))[0]).toEqual(['points', '40', '100', '+60']);
    await tab('Dates');
    await field('Last day').fill('2025-03-11');
    await see('The campaign is over');
  });

  test('keeps unsaved edits on leaving, on changing "Pays", and during a slow save', async () => {
    const rewards = [{ id: 'week', count: 'streak', steps: [{ points: 1 }, { points: 2 }] }];
    const { page, field, confirm, see, save, saved, menu, hold } = await openEditor({ rewards });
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

    const release = hold(A_SAVE);
    await save();
    await see('Sending…');
    await confirm('Close');
    await field('Day 1').fill('11 points');
    release();
    await see('Version 3');
    await see('Not saved yet: Rule week');
    await save();
    await see('Version 4');
    expect((await saved()).rewards[0].steps).toEqual([{ points: 11 }, { points: 22 }]);
  });

  test('lists the versions, goes back to one, and deletes the last program', async () => {
    const { daybit, panel, field, click, confirm, see, save } = await openEditor(undefined, {
      route: 'programs?section=versions',
      fill: ({ daybit }) =>
        daybit.programs.put('daily', { maxFreezes: 5, rewards: [{ ...tenADay, id: 'other' }] }, { actor: 'Ada' }),
    });
    expect((await rowsOf(panel('Versions')))[0].slice(2, 4)).toEqual([
      'Ada',
      'Rule other (added), Most freezes held, Rule daily (removed)',
    ]);
    await click('Load version 1');
    await save();
    await see('Version 3');
    expect((await daybit.programs.versions('daily'))[0]).toMatchObject({
      actor: 'desk',
      rules: { rewards: [tenADay] },
    });
    await click('Delete');
    await field('Type its name again').fill('daily');
    await confirm('Delete');
    await field('Program id').fill('fresh');
    await save('Create');
    await see('Version 1');
    expect((await daybit.programs.list()).map(({ id }) => id)).toEqual(['fresh']);
  });
});
