import { expect, test } from 'vitest';
import { axeViolations, march } from '../browser.js';
import { openEditor, tenADay } from './editor-rig.js';
import { describeDashboard, eventually, rowsOf } from './rig.js';

describeDashboard('saving of rules', () => {
  test('Enter never publishes, and Save shows old beside new and asks', async () => {
    const { page, dialog, field, click, confirm, see, saved, changes, focused } = await openEditor();
    await field('Gives').fill('1000 points');
    await page.keyboard.press('Enter');
    await see('30,000 points');
    expect([await dialog.count(), await saved()]).toEqual([0, { rewards: [tenADay] }]);

    await click('Save');
    expect(await changes()).toEqual(['Rule daily', 'Gives | 10 points | 1000 points']);
    expect(await axeViolations(page, 'dialog')).toEqual([]);
    // The dialog opens on Cancel.
    await page.keyboard.press('Enter');
    await eventually(focused).toBe('Save');
    expect(await saved()).toEqual({ rewards: [tenADay] });

    await click('Save');
    await confirm('Save and apply');
    await see('Version 2');
    expect(await saved()).toEqual({ rewards: [{ ...tenADay, give: { points: 1000 } }] });
  });

  test('shows a pool that nothing opens and an expiry in the past, and drops the draft at sign-out', async () => {
    const { page, key, dialog, field, tab, enter, click, confirm, see, tabMarks, state } = await openEditor();
    await field('Gives').fill('1 chest');
    await tab('Prizes');
    await click('Add pool');
    await tab('Wallet');
    await click('Add expiry');
    await enter('Expiry of chest', { Lapses: { label: 'After a date' }, Usable: '2025-03-11' });
    const warnings = [
      'Pool chest1: No rule opens it, but a rule gives an asset called chest. Check the spelling.',
      'Expiry of chest: 2025-03-11 is past, so whatever is paid lapses at the end of that same day.',
    ];
    await eventually(() => page.locator('.warnings li').allTextContents()).toEqual(warnings);
    expect(await tabMarks()).toEqual(['Rewards changed', 'Prizes has a warning', 'Wallet has a warning']);
    await click('Save');
    await eventually(() => dialog.locator('.warnings li').allTextContents()).toEqual(warnings);
    await confirm('Cancel');
    await field('Usable through').fill('2025-03-12');
    await eventually(() => page.locator('.warnings li').allTextContents()).toEqual(warnings.slice(0, 1));

    await click('Sign out');
    await see('Your changes to programs will be dropped.');
    expect(await axeViolations(page, 'dialog')).toEqual([]);
    await confirm('Drop them and sign out');
    await field('API key').fill(key);
    await page.keyboard.press('Enter');
    await tab('Rewards');
    expect([await field('Gives').inputValue(), await state()]).toEqual(['10 points', 'Saved']);
  });

  test("a conflict keeps one's changes on top of the other version", async () => {
    const { page, daybit, field, click, confirm, see, saved, changes, focused } = await openEditor();
    await field('Gives').fill('8 points');
    const theirs = { maxFreezes: 9, rewards: [{ ...tenADay, give: { points: 11 } }] };
    await daybit.programs.put('daily', theirs);
    await click('Save');
    await see('They changed: Rule daily, Most freezes held.');
    await see('Yours would then replace theirs in: Rule daily.');
    await eventually(focused).toBe('Keep my changes');
    expect(await axeViolations(page, '[data-place=conflict], .save-bar')).toEqual([]);
    await click('Keep my changes');
    await click('Save');
    expect(await changes()).toEqual(['Rule daily', 'Gives | 11 points | 8 points']);

    // Another save comes while the dialog is open.
    await daybit.programs.put('daily', { ...theirs, lateHours: 1 });
    await confirm('Save and apply');
    await see('someone else has saved version 3');
    expect(await page.getByText('replace theirs').count()).toBe(0);
    await click('Keep my changes');
    await click('Save');
    await confirm('Save and apply');
    await see('Version 4');
    expect(await saved()).toEqual({ maxFreezes: 9, lateHours: 1, rewards: [{ ...tenADay, give: { points: 8 } }] });
  });

  test("a limited key's Save is off for what it would be refused, and says why", async () => {
    const rules = { rewards: [tenADay], boosts: [{ id: 'vip', times: 2, tag: 'vip' }] };
    const { button, field, tab, click, see, save } = await openEditor(rules, {
      key: { programs: ['daily'] },
      fill: ({ daily }) => daily.importDays(march('mei', [2])),
    });
    await see('Nobody has a tag, since this key cannot see tags.');
    await field('Gives').fill('7 points');
    await save();
    await see('Version 3');
    await tab('Boosts');
    await field('Times').fill('3');
    await see('Adding or changing a boost with a tag takes a key for all programs. This one is limited to daily.');
    expect(await button('Save').isDisabled()).toBe(true);
    await click('New program');
    await field('Program id').fill('spring');
    await see('Creating this program takes a key for all programs.');
    expect(await button('Save').isDisabled()).toBe(true);
  });

  test("a new program's estimate keeps to the stock, starts everybody at zero, and says so", async () => {
    const users = Array.from({ length: 12 }, (_, index) => `user${index}`);
    const days = users.flatMap((user) => [{ user, day: '2024-12-01' }, ...march(user, [1, 2, 3, 4, 5, 6])]);
    const { panel, tab, enter, click } = await openEditor(undefined, {
      route: 'programs?new=1',
      fill: ({ daily }) => daily.importDays(days),
    });
    await enter('Rule daily', { Gives: '1 chest1' });
    await click('Add rule');
    await enter('Rule rule1', {
      Pays: { label: 'At milestones' },
      Counting: { label: 'All days' },
      'On reaching': '1',
    });
    await tab('Prizes');
    await click('Add pool');
    await enter('Prize prize1', { Prize$: '1 phones', Stock: '5' });
    // 72 draws would each win a phone, and the welcome gift would go to nobody who had come before.
    const costs = async () => Object.fromEntries(await rowsOf(panel('Estimated cost').locator('table').first()));
    await eventually(costs).toEqual({ phones: '5', points: '120' });
    expect(await panel('Estimated cost').locator('.assumptions li').allTextContents()).toEqual([
      'Everybody starts at zero.',
      'They come on the same days under these rules.',
      'A draw pays its average prize. Stock starts full, and no prize is won beyond it.',
    ]);
  });
});
