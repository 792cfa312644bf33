// A whole gap is mended at one price.
import { expect, test } from 'vitest';
import { axeViolations } from './browser.js';
import { embed, hasFocus, inBrowser, RULES } from './widget-rig.js';

const MAKE_UP_DAYS = ({ line, body }) => line.endsWith('/make-up-days') && !body.dryRun;
const costing = (points) => ({
  makeUp: { windowDays: 20, perMonth: 9, cost: { points } },
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { gems: 1 } }],
});
/** The gaps are February 27 to March 2, and March 8 to 10. */
const twoGaps = {
  rules: costing(5),
  days: [3, 4, 5, 6, 7, 11],
  points: 50,
  prepare: ({ daily }) => daily.importDays([{ user: 'mei', day: '2025-02-26' }]),
};

inBrowser("the widget's gaps", () => {
  test('the latest gap is offered on the card, and bought by keyboard for the price shown, once', async () => {
    const { page, daybit, proxy, day, dialog, confirm, message, sent, heard, pointsOf } = await embed(twoGaps);
    const gap = page.locator('[part="gap"]');
    expect(await gap.textContent()).toBe('Make up all 3 days · 15 points March 8 – March 10');
    await gap.press('Enter');
    await dialog.waitFor();
    expect(await dialog.getByRole('heading').textContent()).toBe('Make up 3 days');
    const figures = ['15 points', '3 gems', 'March 8 – March 10', '1 → 9 days', '35 points', '9 → 6'];
    expect(await dialog.getByRole('definition').allTextContents()).toEqual(figures);
    await page.keyboard.press('Escape');
    await expect.poll(() => hasFocus(gap)).toBe(true);

    await gap.press('Enter');
    await confirm.click({ trial: true });
    await daybit.programs.put('daily', costing(6));
    await confirm.press('Enter');
    await dialog.getByText('The price has changed').waitFor();
    expect(await pointsOf('mei')).toBe(50);

    proxy.fail(MAKE_UP_DAYS, 'lose reply', { times: 1 });
    await confirm.click({ trial: true });
    await confirm.press('Enter');
    await message.getByText('Days made up. You got 3 gems.').waitFor();
    for (const number of [8, 9, 10]) await day(number, 'made_up').waitFor();
    expect(sent(MAKE_UP_DAYS)[1].body).toEqual({
      days: ['2025-03-08', '2025-03-09', '2025-03-10'],
      maxCost: { points: 18 },
    });
    expect(await pointsOf('mei')).toBe(32);
    expect(await heard('make-up')).toMatchObject([{ cost: { points: 18 }, entries: { length: 3 } }]);
    expect(await gap.textContent()).toBe('Make up all 4 days · 24 points February 27 – March 2');
    expect(await hasFocus(page.locator('[part="card"]'))).toBe(true);
  });

  test("a day's dialog offers its gap, also one that begins in another month", async () => {
    const { page, element, daily, day, dialog, shows } = await embed(twoGaps);
    await element.evaluate((calendar) => calendar.setAttribute('lang', 'zh-CN'));
    await day(1).click();
    const whole = dialog.getByRole('button', { name: '一键补签 4 天 · 20 积分' });
    await whole.click({ trial: true });
    for (const theme of ['light', 'dark']) {
      await element.evaluate((calendar, theme) => calendar.setAttribute('theme', theme), theme);
      expect(await axeViolations(page, { fromShadowDom: ['daybit-calendar', 'dialog'] })).toEqual([]);
    }
    expect(await dialog.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    await whole.press('Enter');
    await dialog.getByRole('heading', { name: '补签 4 天' }).waitFor();
    expect(await hasFocus(dialog)).toBe(true);
    await dialog.getByRole('button', { name: '确认补签' }).click();
    await shows('补签成功');
    expect(await daily.status('mei')).toMatchObject({ longestStreak: 10, balances: { points: 30 } });
    expect(await axeViolations(page, { fromShadowDom: ['daybit-calendar', '[part="gap"]'] })).toEqual([]);
  });

  test('the dialog tells what joining two runs leaves overpaid', async () => {
    const rewards = [{ id: 'round', count: 'streak', steps: [{}, { gems: 40 }, {}, {}, {}, {}, {}] }];
    const { page, daily, dialog, confirm, shows } = await embed({
      rules: { ...costing(5), rewards },
      days: [7, 11],
      points: 50,
      prepare: ({ daily }) => daily.checkIn('mei'),
    });
    await page.locator('[part="gap"]').click();
    await dialog.waitFor();
    expect(await dialog.textContent()).toContain('You get40 gemsTaken from later rewards40 gems');
    await confirm.click();
    await shows('40 gems paid earlier will be taken from coming rewards.');
    expect((await daily.status('mei')).overpaid).toEqual([{ rule: 'round', asset: 'gems', amount: 40 }]);
  });

  test('a gap that the user cannot afford shows its price, and a token that cannot make up is offered none', async () => {
    const { page, site, dialog, refresh } = await embed({ rules: RULES, days: [8, 11], points: 7 });
    const gap = page.locator('[part="gap"]');
    expect(await gap.textContent()).toBe('Make up both days · 10 points March 9 – March 10');
    await gap.click();
    await dialog.getByText('The balance is too low.').waitFor();
    expect(await dialog.textContent()).toMatch(/Cost10 points.*You have7 points.*Close$/);
    site.can = ['read'];
    await refresh();
    expect(await gap.count()).toBe(0);
  });
});
