import { expect, test } from 'vitest';
import { startReceiver } from '../../support/receiver.js';
import { axeViolations } from '../browser.js';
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

  test('makes a key with programs and an end, revokes it, lists both by its label, and says why a session ends', async () => {
    const { page, daybit, key, field, dialog, click, confirm, see, menu, refresh } = await openDashboard('keys');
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
    const { id } = await daybit.keys.verify(made);
    await click('Revoke night shift');
    await confirm('Revoke');
    await see('Revoked night shift.');
    expect(await daybit.keys.verify(made)).toBeNull();
    await menu('Audit');
    await see('Revoked a key');
    expect((await rowsOf(page)).slice(0, 2).map((row) => row.slice(1, 4))).toEqual([
      ['Revoked a key', `night shift ${id}`, 'desk: Ada'],
      ['Made a key', `night shift ${id}`, 'desk: Ada'],
    ]);

    await daybit.keys.revoke((await daybit.keys.verify(key)).id);
    await refresh();
    await see(/You were signed out.* It was revoked at 2025-03-12/);
    await field('API key').fill(made);
    await page.keyboard.press('Enter');
    await see(/That key was not accepted. It was revoked at 2025-03-12/);
    expect(await axeViolations(page)).toEqual([]);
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

  test('adds, changes and removes a subscriber, and will not take a name that was taken meanwhile', async () => {
    const { url } = await startReceiver();
    const { page, daybit, button, field, click, confirm, see, loseReplies } = await openDashboard('subscribers');
    await see('Nobody has subscribed');
    await click('New subscriber');
    await daybit.webhooks.put('crm', { url });
    await field('Name').fill('crm');
    await field('Address').fill(`${url}/2`);
    await confirm('Save');
    await see('A subscriber has the name “crm” already');
    expect(await daybit.webhooks.list()).toEqual([{ name: 'crm', url, types: null }]);
    expect(await axeViolations(page)).toEqual([]);
    // One's own subscriber, whose reply was lost, is not in the way.
    await field('Name').fill('shop');
    const restore = loseReplies(/^PUT/);
    await confirm('Save');
    await button('Send again').waitFor();
    restore();
    await confirm('Send again');
    const secret = await page.getByLabel('The signing secret').inputValue();
    expect(secret).toBe((await daybit.webhooks.put('shop', {})).secret);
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
