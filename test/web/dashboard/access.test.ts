import { expect, test } from 'vitest';
import { startReceiver } from '../../support/receiver.js';
import { describeDashboard, openDashboard, rowsOf } from './rig.js';

describeDashboard('keys and subscribers', () => {
  test('a link with a bad key leaves the saved one alone, and a key can be typed in', async () => {
    const { page, proxy, key, field, click, see } = await openDashboard('health');
    await page.goto(`${proxy.url}#key=not-a-key`);
    await see('The key in that link did not work');
    await see('Check-ins today');
    expect(await page.evaluate('({ ...localStorage, ...sessionStorage })')).toEqual({ 'daybit.key': key });
    await click('Sign out');
    await field('API key').fill(key);
    await page.keyboard.press('Enter');
    await see('Check-ins today');
  });

  test('makes a key, shows it once and revokes it', async () => {
    const { page, daybit, field, dialog, click, confirm, see } = await openDashboard('keys');
    await click('New key');
    await field('Label').fill('night shift');
    await dialog.getByLabel('Role').first().selectOption('write');
    await confirm('Create');
    const made = await page.getByLabel('The new key').inputValue();
    expect(await daybit.keys.verify(made)).toMatchObject({ role: 'write', label: 'night shift' });
    await click('Revoke night shift');
    await confirm('Revoke');
    await see('Revoked night shift.');
    expect(await daybit.keys.verify(made)).toBeNull();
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
  });
});
