// The widget shows what was drawn, once, and says when a write paid something other than it promised.
import { expect, test } from 'vitest';
import { CHECK_IN, embed, hurry, inBrowser, RULES } from './widget-rig.js';

const pools = { chest: { prizes: [{ id: 'coins', weight: 1, give: { points: 88 } }] } };
const everyDay = { id: 'daily', count: 'total', every: 1, give: { chest: 1 } };
const chests = (page) => page.locator('[part="chest"]').allTextContents();

inBrowser("the widget's prizes", () => {
  test("a prize that the app's server won is shown once, over reloads and tabs, to a token that only reads", async () => {
    const { page, daily, clock, refresh } = await embed({
      rules: { pools, goal: { amount: 5 }, rewards: [everyDay] },
      async prepare({ daily, clock, site }) {
        site.can = ['read'];
        clock.now = new Date('2025-03-11T09:00:00Z');
        await daily.grant('mei', { chest: 1 });
        clock.now = new Date('2025-03-12T10:00:00Z');
      },
    });
    const afterRefresh = () => refresh().then(() => chests(page));
    const setHidden = (value) =>
      page.evaluate((value) => void Object.defineProperty(document, 'hidden', { value, configurable: true }), value);
    // A new browser does not bring up what was won over a day ago.
    expect(await afterRefresh()).toEqual([]);

    await daily.progress('mei', 5);
    await setHidden(true);
    expect(await afterRefresh()).toEqual([]);
    await setHidden(false);
    expect(await afterRefresh()).toEqual(['From your chest 88 points']);
    expect(await afterRefresh()).toEqual(['From your chest 88 points']);
    await page.reload();
    expect(await afterRefresh()).toEqual([]);

    // What is won while the page is closed waits for the user, unless it is taken back first.
    await daily.grant('mei', { chest: 2 });
    await daily.reverse('mei', { entry: (await daily.grant('mei', { chest: 1 })).entry.id });
    clock.now = new Date('2025-03-15T10:00:00Z');
    await page.reload();
    expect(await afterRefresh()).toEqual(['From your 2 chests 176 points']);

    clock.now = new Date('2025-03-16T10:00:00Z');
    await daily.progress('mei', 5);
    expect(await afterRefresh()).toEqual(['From your chest 88 points']);
    await daily.revoke('mei', '2025-03-16');
    expect(await afterRefresh()).toEqual([]);
  });

  test('a prize whose replies are all lost is shown, and only once in a browser without storage', async () => {
    const { page, proxy, button, message, refresh, shows } = await embed({
      rules: { pools, rewards: [everyDay] },
      fakesTimers: true,
    });
    await page.evaluate(() => {
      Object.defineProperty(window, 'localStorage', {
        get() {
          throw new DOMException('Access is denied.', 'SecurityError');
        },
      });
    });
    const lost = proxy.fail(CHECK_IN, 'lose reply');
    await button.click();
    await shows('From your chest');
    await hurry(page, () => lost.hits === 4);
    await refresh();
    expect([await message.textContent(), ...(await chests(page))]).toEqual(['Checked in', 'From your chest 88 points']);
  });

  test('a chest that a make-up elsewhere has moved is not opened, and the card says so', async () => {
    const steps = [{ points: 1 }, { chest: 1 }, { points: 3 }, { points: 4 }];
    const { page, daily, button, message, refresh, shows } = await embed({
      rules: { pools, makeUp: { windowDays: 7 }, rewards: [{ id: 'round', count: 'streak', steps }] },
    });
    await shows('Today: 1 chest');
    await refresh();
    await daily.importDays([{ user: 'mei', day: '2025-03-10', mark: 'made_up' }]);
    await button.click();
    await shows('You got');
    await refresh();
    expect(await message.textContent()).toBe(
      'Checked in. You got 4 points. The reward changed after you were shown 1 chest.',
    );
    expect(await chests(page)).toEqual([]);
  });

  test("a reward that changes behind a make-up's dialog is told", async () => {
    const { daybit, day, dialog, confirm, message, shows } = await embed({ points: 5 });
    await day(10).click();
    await dialog.getByText('31 points').first().waitFor();
    await daybit.programs.put('daily', { ...RULES, rewards: [{ ...everyDay, give: { points: 1 } }] });
    await confirm.click();
    await shows('Day made up');
    expect(await message.textContent()).toBe(
      'Day made up. You got 1 point. The reward changed after you were shown 31 points.',
    );
  });
});
