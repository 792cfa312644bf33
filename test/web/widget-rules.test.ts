// What the widget shows of a program's rules and a user's days.
import { expect, test } from 'vitest';
import { embed, inBrowser, RULES } from './widget-rig.js';

const daily10 = { id: 'daily', count: 'total', every: 1, give: { points: 10 } };
const notices = (page) => page.locator('[part="notices"] li').allTextContents();

inBrowser("the widget's rules", () => {
  test('missed days differ from future ones, and days before joining are not missed', async () => {
    const { page, daily, day, refresh, shows } = await embed({ rules: { rewards: [daily10] } });
    const look = (number) =>
      day(number).evaluate((cell) => [getComputedStyle(cell).backgroundColor, cell.querySelectorAll('path').length]);
    const [missed, future] = [await look(10), await look(20)];
    expect(missed[0]).not.toBe(future[0]);
    expect([missed[1], future[1]]).toEqual([1, 0]);
    const missedDays = () => page.getByRole('cell', { name: /Missed/ }).allTextContents();
    expect(await missedDays()).toEqual(['10Missed']);

    await daily.importDays([{ user: 'mei', day: '2025-02-26' }]);
    await refresh();
    expect(await missedDays()).toHaveLength(9);
    await page.getByRole('button', { name: 'Previous month' }).click();
    await shows('February 2025');
    expect(await missedDays()).toEqual(['27Missed', '28Missed']);
    await page.getByRole('button', { name: 'Previous month' }).click();
    await shows('January 2025');
    expect(await missedDays()).toEqual([]);
  });

  test('a newcomer has missed nothing, but can make up earlier days where the rules allow it', async () => {
    const { page } = await embed({ rules: { makeUp: { windowDays: 2, beforeFirstDay: true } }, days: [] });
    const labels = await page.locator('button.day').evaluateAll((days) => days.map((day) => day.ariaLabel));
    expect(labels).toEqual(['March 10. Make up', 'March 11. Make up']);
    expect(await page.getByText('Missed').count()).toBe(0);
  });

  test('a campaign tells its first and last day, and offers no check-in outside them in any month', async () => {
    const { page, clock, button, refresh, shows, text } = await embed({
      rules: { ...RULES, starts: '2025-03-13', ends: '2025-03-20' },
      days: [],
    });
    const on = async (day) => {
      clock.now = new Date(`${day}T10:00:00Z`);
      await refresh();
      return [...(await notices(page)), await button.count()];
    };
    expect(await on('2025-03-12')).toEqual(['Starts on March 13.', 0]);
    expect(await page.locator('[part="button"]').textContent()).toBe('Not started yet');
    expect(await on('2025-03-13')).toEqual(['The last day is March 20.', 1]);
    expect(await on('2025-03-20')).toEqual(['Today is the last day.', 1]);
    expect(await text()).toContain('Ends in');
    expect(await on('2026-01-05')).toEqual(['Ended on March 20, 2025.', 0]);
    await page.getByRole('button', { name: 'Previous month' }).click();
    await shows('December 2025');
    expect(await page.locator('[part="button"]').textContent()).toBe('Ended');
    expect(await text()).not.toMatch(/Next day|Today/);
  });

  test('boxes give whole amounts, name their assets and tell when a limited round ends', async () => {
    const steps = [{ points: 1 }, {}, { gems: 1, freezes: 2 }, { points: 12_500 }, {}];
    const { page, shows } = await embed({ rules: { rewards: [{ id: 'new', count: 'total', firstDays: 7, steps }] } });
    expect(await page.locator('[part="cycle"] li').allTextContents()).toEqual([
      'Day 1Done',
      'Day 2Done',
      'Today+2 freezes+1 gems',
      'Day 4+12,500 points',
      'Day 5–',
    ]);
    await shows('Until March 15');
  });

  test('the boosts that apply to this user today are shown, and then those of tomorrow', async () => {
    const boosts = [
      { id: 'midweek', times: 2, weekdays: ['wed'] },
      { id: 'thursday', times: 3, weekdays: ['thu'] },
      { id: 'gold', times: 1.5, tag: 'gold' },
      { id: 'staff', times: 9, tag: 'staff' },
    ];
    const { page, element, button, refresh, shows } = await embed({
      rules: { rewards: [daily10], boosts },
      prepare: ({ daybit }) => daybit.tags.add('gold', ['mei']),
    });
    await element.evaluate((calendar) => {
      calendar.boostNames = { gold: 'Gold member' };
    });
    await refresh();
    const shown = () => page.locator('[part="boosts"] li').allTextContents();
    expect(await shown()).toEqual(['Boost ×2 +10 points today', 'Gold member ×1.5 +5 points today']);
    await shows('Today: 25 points');
    await button.click();
    await shows('You got 25 points');
    expect(await shown()).toEqual(['Boost ×3 +20 points tomorrow', 'Gold member ×1.5 +5 points tomorrow']);
  });

  test.each([
    ['a prize', { give: { points: 88 } }, '88 points'],
    ['the fallback', { give: { phones: 1 }, stock: { total: 0 } }, '1 point'],
    ['a blank', { give: {} }, 'Nothing this time'],
  ])('a chest is promised shut, and opens on %s', async (_, prize, won) => {
    const pools = { chest: { prizes: [{ id: 'only', weight: 1, ...prize }], otherwise: { points: 1 } } };
    const { page, button, shows } = await embed({
      rules: { pools, rewards: [daily10, { id: 'lucky', count: 'streak', steps: [{}, { chest: 1 }] }] },
    });
    await shows('Today: 10 points, 1 chest');
    await button.click();
    expect(await page.locator('[part="chest"]').textContent()).toBe(`From your chest ${won}`);
  });

  test('an asset that expires within 30 days lists each amount with its day, and a debt is announced', async () => {
    const { page, element } = await embed({
      rules: { rewards: [daily10] },
      async prepare({ daily }) {
        await daily.checkIn('mei');
        await daily.spend('mei', { points: 4 });
        await daily.revoke('mei', '2025-03-12');
        await daily.grant('mei', { gems: 3 }, { lastDay: '2025-03-12' });
        await daily.grant('mei', { coupons: 1 }, { lastDay: '2025-04-12' });
        for (const [points, lastDay] of [
          [1200, '2025-03-20'],
          [30, '2025-03-25'],
          [40, '2025-04-11'],
          [500, '2026-01-02'],
        ])
          await daily.grant('mei', { points }, { lastDay });
      },
    });
    const lines = async () => (await page.locator('[part="notices"]').innerText()).split(/\n+/);
    expect(await lines()).toEqual([
      '4 points paid earlier will be taken from coming rewards.',
      '3 gems will expire at the end of today.',
      '1,200 points will expire after March 20.',
      '3 later dates',
    ]);
    await page.locator('summary').press('Enter');
    expect((await lines()).slice(4)).toEqual([
      '30 points will expire after March 25.',
      '40 points will expire after April 11.',
      '500 points will expire after January 2, 2026.',
    ]);
    await element.evaluate((calendar) => calendar.setAttribute('lang', 'zh-CN'));
    expect((await lines()).slice(2)).toEqual([
      '1,200 积分将于3月20日到期',
      '之后还有 3 笔到期',
      '30 积分将于3月25日到期',
      '40 积分将于4月11日到期',
      '500 积分将于2026年1月2日到期',
    ]);
  });
});
