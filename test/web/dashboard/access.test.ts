import { expect, test } from 'vitest';
import { startReceiver } from '../../support/receiver.js';
import { describeDashboard, openDashboard, rowsOf } from './rig.js';

describeDashboard('keys and subscribers', () => {
  test('a link with a bad key leaves the saved one alone, and a key can be typed in', async () => {
    const { page, proxy, key, field, click, see } = await openDashboard('health');
    await page.goto(`${proxy.url}#key=not-a-key`);
    await see('The key in that link did not work');
    await see('Check-ins today');
    expect(await page.evaluate(`[localStorage, sessionStorage].map((kept) => kept.getItem('daybit.key'))`)).toEqual([
      key,
      null,
    ]);
    await click('Sign out');
    await field('API key').fill(key);
    await page.keyboard.press('Enter');
    await see('Check-ins today');
  });

  test('makes a key with programs and an end, revokes it, and lists who did both', async () => {
    const { page, daybit, field, dialog, click, confirm, see, menu } = await openDashboard('keys');
    await page.getByLabel('Your name').fill('Ada');
    await click('New key');
    await field('Label').fill('night shift');
    await dialog.getByLabel('Role').first().selectOption('write');
    await field('daily').check();
    await page.getByLabel('Works through').fill('2025-06-30');
    await confirm('Create');
    const made = await page.getByLabel('The new key').inputValue();
    expect(await daybit.keys.verify(made)).toMatchObject({
      role: 'write',
      label: 'night shift',
      programs: ['daily'],
      expiresAt: new Date('2025-06-30T23:59:59').toISOString(),
    });
    await click('Revoke night shift');
    await confirm('Revoke');
    await see('Revoked night shift.');
    expect(await daybit.keys.verify(made)).toBeNull();
    await menu('Audit');
    await see('Revoked a key');
    expect((await rowsOf(page)).slice(0, 2).map((row) => [row[3], row[1]])).toEqual([
      ['desk: Ada', 'Revoked a key'],
      ['desk: Ada', 'Made a key'],
    ]);
  });

  test('a key that is limited to a program works there, and is told what it cannot reach', async () => {
    const fill = async ({ daybit, daily }) => {
      await daybit.programs.put('other', {});
      await daily.checkIn('mei');
    };
    const { page, button, field, figure, go, see } = await openDashboard('overview', fill, {
      key: { programs: ['daily'] },
    });
    expect(await figure('today')).toBe('1');
    await see('Seeing rooms takes a key for all programs. This one is limited to daily.');
    expect(await field('Source').locator('option').allTextContents()).toEqual(['daily']);
    expect(await page.getByRole('alert').count()).toBe(0);
    await go('user?id=li');
    await see('This user has nothing in this program');
    await see('Hiding, blocking or merging takes a key for all programs');
    expect([await button('Grant').isDisabled(), await button('Block').isDisabled()]).toEqual([false, true]);
    await go('audit');
    await see('This page takes a key for all programs');
  });

  test('adds, changes and removes a subscriber, and will not take the name of another', async () => {
    const { url } = await startReceiver();
    const { page, daybit, field, click, confirm, see } = await openDashboard('subscribers', ({ daybit }) =>
      daybit.webhooks.put('crm', { url }),
    );
    await see(url);
    await click('New subscriber');
    await field('Name').fill('crm');
    await field('Address').fill(`${url}/2`);
    await confirm('Save');
    await see('A subscriber has that name already');
    await field('Name').fill('shop');
    await confirm('Save');
    expect(await page.getByLabel('The signing secret').inputValue()).toMatch(/^whsec_/);
    await click('Change shop');
    await field('Grant').check();
    await confirm('Save');
    await click('Remove crm');
    await confirm('Remove');
    await see('Removed crm.');
    expect((await rowsOf(page)).map((row) => row.slice(0, 3))).toEqual([['shop', `${url}/2`, 'Grant']]);
    expect(await daybit.webhooks.list()).toEqual([{ name: 'shop', url: `${url}/2`, types: ['grant'] }]);

    await click('Change shop');
    await field('Grant').uncheck();
    await confirm('Save');
    await see('All but opening balances and lost streaks');
  });
});
