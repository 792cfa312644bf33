// What the widget says when replies are late, lost or refused.
import { expect, test } from 'vitest';
import { until } from '../support/until.js';
import { CHECK_IN, centreOf, DRY_RUN, embed, hurry, inBrowser, READ } from './widget-rig.js';

inBrowser('the widget on a bad network', () => {
  test('a server that hangs at the start is called slow, then unreachable, and is tried again', async () => {
    let held;
    const { page, message, button } = await embed({
      waits: false,
      fakesTimers: true,
      prepare({ proxy }) {
        held = proxy.fail(READ, 'hold request');
      },
    });
    await until(() => held.hits > 0);
    await page.clock.runFor(4000);
    expect(await message.textContent()).toBe('This is taking longer than usual…');
    await page.clock.runFor(6500);
    await message.getByText('No connection').waitFor();
    held.end();
    await hurry(page, () => button.isVisible());
    expect(await message.textContent()).toBe('');
  });

  test('a getToken that hangs is called slow, and "Try again" asks anew', async () => {
    const { page, element, proxy, site, button } = await embed({
      script: () => '',
      waits: false,
      fakesTimers: true,
    });
    await element.evaluate((calendar) => {
      calendar.getToken = () => window.token ?? new Promise(() => {});
    });
    await page.addScriptTag({ url: `${proxy.url}/widget.js` });
    const retry = page.getByRole('button', { name: 'Try again' });
    await hurry(page, () => retry.isVisible());
    await page.evaluate(
      (token) => {
        window.token = token;
      },
      await site.tokenFor('mei'),
    );
    await retry.click();
    await button.waitFor();
  });

  test('a check-in that hangs shows at once, is in doubt within 3 s, and pays once', async () => {
    const { page, proxy, button, message, shows, pointsOf } = await embed({ fakesTimers: true });
    const held = proxy.fail(CHECK_IN, 'hold request', { times: 1 });
    await button.click();
    await shows('Checking in…');
    await until(() => held.hits === 1);
    await page.clock.runFor(3000);
    expect(await message.textContent()).toMatch(/^Not sure yet whether you are checked in/);
    await hurry(page, async () => (await pointsOf('mei')) > 0);
    held.end();
    await shows('You got 2 points');
    expect(await pointsOf('mei')).toBe(2);
  });

  test('a dry run that hangs gives a sign, and one that fails opens no dialog', async () => {
    const { page, proxy, day, dialog, message } = await embed({ points: 50, fakesTimers: true });
    const held = proxy.fail(DRY_RUN, 'hold request');
    await day(10).click();
    await until(() => held.hits === 1);
    expect(await day(10).getAttribute('aria-busy')).toBe('true');
    await page.clock.runFor(4000);
    expect(await message.textContent()).toBe('This is taking longer than usual…');
    await page.clock.runFor(7000);
    await message.getByText('No connection').waitFor();
    expect(await dialog.isVisible()).toBe(false);
  });

  test('a reply that is lost at midnight is asked for again, and does not earn the next day', async () => {
    const { proxy, button, daily, clock, shows } = await embed();
    const lost = proxy.fail(CHECK_IN, 'lose reply', { times: 1 });
    const retry = proxy.fail(CHECK_IN, 'hold request');
    await button.click();
    await until(() => lost.hits === 1);
    clock.now = new Date('2025-03-13T00:00:01Z');
    retry.end();
    await shows('You got 2 points');
    expect(await daily.status('mei')).toMatchObject({ lastDay: '2025-03-12', checkedInToday: false });
  });

  test('a check-in whose next read fails is a success, and the calendar has it', async () => {
    const { proxy, button, day, message, heard, shows, text } = await embed();
    proxy.fail(READ, 503);
    await button.click();
    await shows('You got');
    await until(async () => (await heard('error')).length > 0);
    expect(await message.textContent()).toBe('Checked in. You got 2 points.');
    expect(await day(12).getAttribute('data-mark')).toBe('checked');
    expect(await text()).toMatch(/2 day streak.*Checked in today.*March 2025 3 days/);
    expect(await text()).not.toMatch(/not available|No connection|Try again/);
  });

  test('a check-in that is turned away says so, and can be made again', async () => {
    const { proxy, button, shows } = await embed();
    proxy.fail(CHECK_IN, 429, { times: 1 });
    await button.click();
    await shows('Too many tries');
    await button.click();
    await shows('You got 2 points');
  });

  test('a refresh that fails keeps the card, and says that it may be out of date', async () => {
    const { proxy, refresh, message, text } = await embed({ points: 50 });
    proxy.fail(READ, 'drop request');
    await refresh();
    expect(await message.textContent()).toMatch(/^No connection.*out of date/);
    expect(await text()).toContain('50 points');
  });

  test('quick taps turn as many months, and never past the present one', async () => {
    const { page, proxy, shows } = await embed();
    const turn = async (...names) => {
      const held = proxy.fail(/calendar/, 'hold reply');
      for (const name of names) await page.getByRole('button', { name }).dispatchEvent('click');
      held.end();
    };
    await turn('Previous', 'Previous', 'Previous', 'Previous', 'Next');
    await shows('December 2024');
    await turn('Next', 'Next', 'Next', 'Next', 'Next', 'Previous');
    await shows('February 2025');
  });

  test('turning a month after a check-in leaves the button where it is for the next tap', async () => {
    const { page, button, shows } = await embed();
    await button.click();
    await shows('You got');
    const spot = await centreOf(page.getByRole('button', { name: 'Previous month' }));
    for (let taps = 0; taps < 3; taps++) await page.mouse.click(...spot);
    await shows('December 2024');
  });

  test('a turn that failed is not made later', async () => {
    const { page, proxy, refresh, shows, message, text } = await embed();
    proxy.fail(/calendar/, 'drop request', { times: 1 });
    await page.getByRole('button', { name: 'Previous month' }).click();
    await shows('No connection');
    await refresh();
    expect(await text()).toContain('March 2025');
    expect(await message.textContent()).toBe('');
    await page.getByRole('button', { name: 'Previous month' }).click();
    await shows('February 2025');
  });
});
