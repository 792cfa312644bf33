// Goals, rest days, weeks and blocked users on the widget.
import { expect, test } from 'vitest';
import { embed, inBrowser, RULES } from './widget-rig.js';

inBrowser("the widget's habits", () => {
  test("a goal shows today's progress in place of a button that would be refused", async () => {
    const { page, daily, button, day, refresh } = await embed({
      rules: { ...RULES, goal: { amount: 20, unit: 'XP' } },
    });
    const after = async (write) => {
      await write;
      await refresh();
      return page.locator('[part="goal"]').textContent();
    };
    expect(await button.count()).toBe(0);
    expect(await after(daily.progress('mei', 12))).toBe("Today's goal 12 / 20 XP8 XP more to check in");
    expect(await page.getByRole('progressbar').evaluate((bar) => bar.position)).toBe(0.6);
    expect(await after(daily.setGoal('mei', 13))).toBe("Today's goal 12 / 13 XP1 XP more to check in");
    expect(await after(daily.progress('mei', 1))).toBe("Today's goal 13 / 13 XPChecked in today");
    expect(await day(12).getAttribute('data-mark')).toBe('checked');
  });

  test('a goal that was set after the page opened refuses the tap, and takes its place', async () => {
    const { daybit, button, message, shows } = await embed();
    await daybit.programs.put('daily', { ...RULES, goal: { amount: 3 } });
    await button.click();
    await shows('3 more to check in');
    expect(await message.textContent()).toBe("Reach today's goal to check in.");
  });

  test('rest days are named, never missed, and can be checked in or knowingly made up', async () => {
    const { page, button, day, dialog, shows, text } = await embed({
      rules: { ...RULES, rest: { weekdays: ['mon', 'wed'], except: ['2025-03-19'] } },
      points: 50,
    });
    expect([await day(17).textContent(), await day(19).textContent()]).toEqual(['17Rest day', '19Still to come']);
    expect(await text()).not.toContain('Missed');
    await page.getByRole('button', { name: 'March 10, Rest day. Make up' }).click();
    await dialog.getByText('does not break your streak').waitFor();
    await page.keyboard.press('Escape');

    await page.getByRole('button', { name: 'Previous month' }).click();
    await shows('February 2025');
    expect(await text()).toContain('Today is a rest day');
    await button.click();
    await shows('You got 30 points');
    expect(await text()).not.toContain('Today is a rest day');
  });

  test("the week shows its days and its streak, and the calendar starts on the program's weekday", async () => {
    const { page, element, button, shows } = await embed({
      rules: { ...RULES, weekGoal: 3, weekStart: 'sunday' },
      days: [2, 4, 6, 9, 11],
    });
    const week = page.locator('[part="week"]');
    expect(await week.textContent()).toBe('This week 2 / 3 days1 week streak · Best 1');
    await button.click();
    await shows('You got');
    expect(await week.textContent()).toBe('This week 3 / 3 days2 week streak · Best 2');

    const firstColumn = page.getByRole('columnheader').first();
    expect(await firstColumn.textContent()).toBe('Sun');
    await element.evaluate((calendar) => calendar.setAttribute('week-start', 'monday'));
    expect(await firstColumn.textContent()).toBe('Mon');
    await element.evaluate((calendar) => calendar.setAttribute('week-start', 'friday'));
    expect(await firstColumn.textContent()).toBe('Fri');
  });

  test('a user who is blocked is told so once, and is offered nothing until they are unblocked', async () => {
    const { page, daybit, button, day, confirm, refresh, heard, text, pointsOf } = await embed({ points: 50 });
    await day(10).click();
    await confirm.waitFor();
    await daybit.users.block('mei');
    await confirm.click();
    await button.waitFor({ state: 'detached' });
    expect((await text()).match(/turned off for your account/g)).toHaveLength(1);
    expect(await text()).not.toMatch(/Today:|Tap to make up/);
    expect(await page.locator('button.day[aria-disabled="false"]').count()).toBe(0);
    expect(await heard('refused')).toMatchObject([{ reason: 'blocked' }]);
    expect(await pointsOf('mei')).toBe(50);

    await daybit.users.unblock('mei');
    await refresh();
    expect(await button.count()).toBe(1);
    expect(await text()).not.toContain('turned off');
  });
});
