// Nobody pays what they have not agreed to.
import { expect, test } from 'vitest';
import { until } from '../support/until.js';
import { centreOf, embed, hurry, inBrowser, MAKE_UP, RULES } from './widget-rig.js';

const costing = (points, more) => ({ ...RULES, makeUp: { windowDays: 7, cost: { points }, ...more } });

/** From then on, only the test moves the page's time, so a slow machine cannot stretch a double tap. */
const stopTime = async (page) => page.clock.pauseAt((await page.evaluate(() => Date.now())) + 10_000);

inBrowser("the widget's make-ups", () => {
  test('a make-up shows its cost and effect before it is confirmed', async () => {
    const { day, dialog, confirm, daily, heard } = await embed({ rules: costing(5, { perMonth: 3 }), points: 5 });
    await day(10).click();
    await dialog.waitFor();
    expect(await dialog.getByRole('definition').allTextContents()).toEqual([
      '5 points',
      '31 points',
      '1 → 3 days',
      '31 points',
      '3 → 2',
    ]);
    expect((await daily.status('mei')).streak).toBe(1);
    await confirm.click();
    await day(10, 'made_up').waitFor();
    expect(await daily.status('mei')).toMatchObject({ streak: 3, balances: { points: 31 } });
    expect(await heard('make-up')).toMatchObject([{ outcome: 'recorded', day: '2025-03-10' }]);
  });

  test('the second tap on a day does nothing, wherever in the dialog it lands', async () => {
    const { page, day, dialog, confirm, sent } = await embed({ points: 50, fakesTimers: true });
    await stopTime(page);
    await day(10).click();
    await dialog.waitFor();
    await page.clock.runFor(300);
    // Each is a first click to the browser, as two touches a little apart are.
    await page.mouse.click(...(await centreOf(confirm)));
    await page.mouse.click(...(await centreOf(dialog.getByRole('button', { name: 'Cancel' }))));
    await page.mouse.click(2, 2);
    await page.keyboard.press('Enter');
    expect(await dialog.textContent()).toMatch(/Cost5 points.*CancelConfirm/);
    expect(sent(MAKE_UP)).toEqual([]);

    await page.clock.runFor(300);
    await confirm.click();
    await day(10, 'made_up').waitFor();
  });

  test('nor does the second click of a slow double click', async () => {
    const { day, dialog, confirm, sent } = await embed({ points: 50 });
    await day(10).click();
    await confirm.click({ trial: true });
    await confirm.dispatchEvent('click', { detail: 2 });
    expect(await dialog.textContent()).toMatch(/CancelConfirm$/);
    expect(sent(MAKE_UP)).toEqual([]);
  });

  test.each(['Confirm', 'Cancel'])('the second tap on %s does not reach the page under it', async (name) => {
    const { page, day, dialog } = await embed({ points: 50, fakesTimers: true });
    await day(10).click();
    const choice = dialog.getByRole('button', { name });
    await choice.click({ trial: true });
    await page.evaluate(() => {
      const buy = document.body.appendChild(document.createElement('button'));
      buy.style.cssText = 'position: fixed; inset: 0; width: 100%; height: 100%; z-index: 2147483647';
      window.presses = 0;
      buy.onpointerdown = () => window.presses++;
    });
    await stopTime(page);
    const spot = await centreOf(choice);
    await page.mouse.click(...spot);
    await dialog.waitFor({ state: 'hidden' });
    await page.mouse.click(spot[0] + 10, spot[1] - 10);
    expect(await page.evaluate('presses')).toBe(0);

    await page.clock.runFor(600);
    await page.mouse.click(...spot);
    expect(await page.evaluate('presses')).toBe(1);
  });

  test('every figure is fresh, although the page was opened before the price rose', async () => {
    const { daybit, daily, day, dialog, confirm, sent, pointsOf } = await embed({ rules: costing(20), points: 200 });
    await daybit.programs.put('daily', costing(150, { perMonth: 1 }));
    await daily.checkIn('mei');
    await day(10).click();
    await dialog.waitFor();
    const figures = await dialog.getByRole('definition').allTextContents();
    expect(figures).toEqual(['150 points', '30 points', '2 → 4 days', '82 points', '1 → 0']);
    await confirm.click();
    await day(10, 'made_up').waitFor();
    expect(sent(MAKE_UP)).toMatchObject([{ body: { maxCost: { points: 150 } } }]);
    expect(await pointsOf('mei')).toBe(82);
  });

  test.each([
    ['rose', costing(5)],
    ['was none', { ...RULES, makeUp: { windowDays: 7 } }],
  ])('a price that %s after it was shown is not charged, and the new one is offered', async (_, rules) => {
    const { page, daybit, day, dialog, confirm, heard, pointsOf } = await embed({
      rules,
      points: 50,
      fakesTimers: true,
    });
    await day(10).click();
    await confirm.click({ trial: true });
    await stopTime(page);
    await daybit.programs.put('daily', costing(40));
    await confirm.click();
    await dialog.getByText('The price has changed').waitFor();
    expect(await dialog.textContent()).toContain('Cost40 points');
    expect(await pointsOf('mei')).toBe(50);
    expect(await heard('refused')).toMatchObject([{ reason: 'price_changed' }]);
    expect(await confirm.isDisabled()).toBe(true);
    await page.clock.runFor(600);
    await confirm.click({ position: { x: 10, y: 10 } });
    await day(10, 'made_up').waitFor();
    expect(await pointsOf('mei')).toBe(41);
  });

  test('with every reply lost, a fresh read tells that the make-up was bought, once', async () => {
    const { page, proxy, day, confirm, message, text, heard, pointsOf } = await embed({
      points: 50,
      fakesTimers: true,
    });
    const lost = proxy.fail(MAKE_UP, 'lose reply');
    await day(10).click();
    await confirm.click({ trial: true });
    const reads = proxy.fail(/^GET .*calendar/, 'hold request');
    await confirm.click();
    await message.getByText('Not sure yet whether March 10 was made up').waitFor();
    reads.end();
    await day(10, 'made_up').waitFor();
    await hurry(page, () => lost.hits === 4);
    await message.getByText('Day made up. You got 31 points.').waitFor();
    expect(await heard('make-up')).toHaveLength(1);
    expect(await text()).toContain('76 points');
    expect(await pointsOf('mei')).toBe(76);
  });

  test('while nothing gets through it stays unsure and buys nothing by itself, until "Check again" settles it', async () => {
    const { page, proxy, day, confirm, message, refresh, sent, pointsOf } = await embed({
      points: 50,
      fakesTimers: true,
    });
    const dropped = proxy.fail(MAKE_UP, 'drop request');
    await day(10).click();
    await confirm.click();
    const checkAgain = page.getByRole('button', { name: 'Check again' });
    await hurry(page, () => checkAgain.isVisible());
    dropped.end();
    await page.clock.runFor(70_000);
    await refresh();
    expect(await message.textContent()).toMatch(/^Not sure yet.*completes the make-up, and never charges twice/);
    expect(sent(MAKE_UP)).toHaveLength(4);
    expect(await pointsOf('mei')).toBe(50);

    await checkAgain.click();
    await message.getByText('Day made up. You got 31 points.').waitFor();
    expect(sent(MAKE_UP)).toHaveLength(5);
    expect(new Set(sent(MAKE_UP).map(({ key }) => key)).size).toBe(1);
    expect(await pointsOf('mei')).toBe(76);
  });

  test('a lost reply is not called a failure because its retry is turned away', async () => {
    const { page, proxy, day, confirm, message } = await embed({ points: 50 });
    await day(10).click();
    await confirm.click({ trial: true });
    proxy.fail(MAKE_UP, 'lose reply', { times: 1 });
    proxy.fail(/./, 429);
    await confirm.click();
    await page.getByRole('button', { name: 'Check again' }).waitFor();
    expect(await message.textContent()).toMatch(/^Not sure yet/);
  });

  test('Cancel and Escape charge nothing, and neither is offered once the request has left', async () => {
    const { page, proxy, day, dialog, confirm, message, sent, pointsOf } = await embed({
      points: 50,
      fakesTimers: true,
    });
    await day(10).click();
    await dialog.getByRole('button', { name: 'Cancel' }).click();
    await day(10).click();
    await dialog.waitFor();
    await page.keyboard.press('Escape');
    await dialog.waitFor({ state: 'hidden' });
    expect(sent(MAKE_UP)).toEqual([]);

    const held = proxy.fail(MAKE_UP, 'hold request');
    await day(10).click();
    await confirm.click({ trial: true });
    await stopTime(page);
    await confirm.click();
    await until(() => held.hits === 1);
    for (const key of ['Escape', 'Escape', 'Escape']) await page.keyboard.press(key);
    await dialog.waitFor();
    expect(await dialog.getByRole('button').allTextContents()).toEqual(['Making up…']);

    await page.clock.runFor(3000);
    expect(await message.textContent()).toMatch(/^Not sure yet/);
    expect(await dialog.isVisible()).toBe(false);
    held.end();
    await message.getByText('Day made up').waitFor();
    expect(await pointsOf('mei')).toBe(76);
  });
});
