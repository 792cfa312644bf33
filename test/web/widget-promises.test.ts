// What the calendar promises and ticks, and where the user stands: their place, level and guaranteed prize.
import { expect, test } from 'vitest';
import { axeViolations } from './browser.js';
import { embed, inBrowser } from './widget-rig.js';

const steps = [100, 200, 300].map((points) => ({ points }));
const boxes = (page) =>
  page
    .locator('[part="cycle"]')
    .evaluateAll((all) => all.map(({ children }) => [...children].map((box) => box.textContent)));

/** Gives the function that moves to a day of March, and one that checks in and gives what each rule paid. */
function playing({ page, clock, button, refresh, heard, day }) {
  let today = 12;
  return {
    async on(number) {
      today = number;
      clock.now = new Date(`2025-03-${number}T10:00:00Z`);
      await refresh();
      return boxes(page);
    },
    async checkIn() {
      await button.click();
      await day(today, 'checked').waitFor();
      const { rewards } = (await heard('check-in')).at(-1);
      return Object.fromEntries(rewards.map(({ rule, amount }) => [rule, amount]));
    },
  };
}

inBrowser("the widget's promises", () => {
  test("boxes have their own unit, and only one that today's check-in pays is today's", async () => {
    const rewards = [
      { id: 'weeks', count: 'week_streak', steps },
      { id: 'best', count: 'longest', steps },
      { id: 'stops', count: 'total', steps, after: 'stop' },
      { id: 'repeats', count: 'total', steps, after: 'repeat_last' },
    ];
    // The three days of last week are imported, so no box may say that it has paid.
    const rig = await embed({ rules: { weekGoal: 3, rewards }, days: [3, 4, 5] });
    const { on, checkIn } = playing(rig);
    const weeks = ['Week 1Done', 'Week 2+200 points', 'Week 3+300 points'];
    const best = ['Day 4+100 points', 'Day 5+200 points', 'Day 6+300 points'];
    const full = ['Day 1Done', 'Day 2Done', 'Day 3Done'];
    expect(await on(12)).toEqual([weeks, best, full, full.with(2, 'Today+300 points')]);
    expect(await checkIn()).toEqual({ repeats: 300 });
    expect(await boxes(rig.page)).toEqual([weeks, best, full, full.with(2, 'TodayDone')]);

    await on(13);
    await checkIn();
    // The third day meets the week's goal, and only equals the best streak.
    expect((await on(14)).slice(0, 2)).toEqual([weeks.with(1, 'This week+200 points'), best]);
    expect(await checkIn()).toEqual({ weeks: 200, repeats: 300 });
    expect((await boxes(rig.page)).slice(0, 2)).toEqual([weeks.with(1, 'This weekDone'), best]);
    expect((await on(15))[1]).toEqual(best.with(0, 'Today+100 points'));
    expect(await checkIn()).toEqual({ best: 100, repeats: 300 });

    await rig.element.evaluate((calendar) => calendar.setAttribute('lang', 'zh-CN'));
    expect((await boxes(rig.page))[0]).toEqual(['第1周已完成', '本周已完成', '第3周+300 积分']);
  });

  test('a late joiner is promised no box that the campaign ends before, nor what a debt will withhold', async () => {
    const rig = await embed({
      rules: { starts: '2025-03-05', ends: '2025-03-13', rewards: [{ id: 'round', count: 'total', steps }] },
      days: [],
      async prepare({ daily }) {
        await daily.checkIn('mei');
        await daily.spend('mei', { points: 30 });
        await daily.revoke('mei', '2025-03-12');
      },
    });
    const { on, checkIn } = playing(rig);
    expect(await boxes(rig.page)).toEqual([['Today+70 points', 'Day 2+200 points', 'Day 3Out of reach']]);
    expect(await checkIn()).toEqual({ round: 70 });
    expect(await on(14)).toEqual([['Day 1Done', 'Day 2Out of reach', 'Day 3Out of reach']]);

    // The days outside the campaign have the sign that the legend explains.
    const legend = rig.page.locator('.legend span', { hasText: 'Not running' });
    const signOf = (locator) => locator.locator('path').getAttribute('d');
    expect(await signOf(rig.day(4, 'off'))).toBe(await signOf(legend));
    expect(await axeViolations(rig.page, 'daybit-calendar')).toEqual([]);
  });

  test("today's place, the way to the next level, and a guaranteed prize while this user can win it", async () => {
    const prizes = [
      { id: 'coin', weight: 1_000_000_000, give: { points: 1 } },
      { id: 'phone', weight: 1, give: { phones: 1 }, guaranteedBy: 2, stock: { total: 2, perUser: 1 } },
    ];
    const rules = {
      places: true,
      levels: { asset: 'growth', at: { silver: 100, gold: 500 } },
      pools: { chest: { prizes } },
      rewards: [{ id: 'daily', count: 'total', every: 1, give: { chest: 1, growth: 200 } }],
    };
    const rig = await embed({ rules, prepare: ({ daily }) => daily.checkIn('lin') });
    const { page, element, daily, site, refresh } = rig;
    const { on, checkIn } = playing(rig);
    const standing = () => page.locator('[part="place"], [part="level"], [part="notices"]').allTextContents();
    const bar = () => page.getByRole('progressbar').evaluate(({ position }) => position);
    expect(await standing()).toEqual([
      ' 100 growth to Silver',
      'Guaranteed within 2 chest draws: Phone, while stock lasts.',
    ]);

    await checkIn();
    expect(await standing()).toEqual([
      'No. 2 to check in today',
      'Silver 300 growth to Gold',
      'Guaranteed in your next chest: Phone, while stock lasts.',
    ]);
    expect(await bar()).toBe(0.25);
    await element.evaluate((calendar) => {
      calendar.assetNames = { growth: '成长值' };
      calendar.levelNames = { silver: '白银', gold: '黄金' };
      calendar.prizeNames = { phone: '手机' };
      calendar.lang = 'zh-CN';
    });
    expect(await standing()).toEqual([
      '今日第 2 个签到',
      '白银 距黄金还差 300 成长值',
      '宝箱下一次必得手机（送完即止）',
    ]);
    for (const theme of ['light', 'dark']) {
      await element.evaluate((calendar, theme) => calendar.setAttribute('theme', theme), theme);
      await element.evaluate(({ shadowRoot }) => shadowRoot.getAnimations().map((one) => one.finish()));
      expect(await axeViolations(page, 'daybit-calendar')).toEqual([]);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

    // Mei wins the one phone that she may have.
    await element.evaluate((calendar) => calendar.setAttribute('lang', 'en'));
    await on(13);
    await checkIn();
    await daily.grant('mei', { growth: 100 });
    await refresh();
    expect(await standing()).toEqual(['No. 1 to check in today', '黄金 Highest level']);

    // Lin wins the last one, so Bo is promised none.
    site.user = 'bo';
    await refresh();
    expect((await standing()).at(-1)).toMatch(/^Guaranteed within 2/);
    await daily.checkIn('lin');
    await refresh();
    expect(await standing()).toEqual([' 100 成长值 to 白银']);
  });
});
