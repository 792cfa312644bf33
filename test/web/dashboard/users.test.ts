import { expect, test } from 'vitest';
import { until } from '../../support/until.js';
import { axeViolations, march } from '../browser.js';
import { describeDashboard, eventually, openDashboard, rowsOf } from './rig.js';

const checkInMei = ({ daily }) => daily.checkIn('mei');
const balancesOf = async (daily, user = 'mei') => (await daily.status(user, { consistent: true })).balances;

describeDashboard('Users page', () => {
  test('explains and mends a broken streak, and shows ids and notes as text', async () => {
    const user = '<img src=x onerror=alert(1)>/?#';
    const { page, panel, click, see, focused } = await openDashboard('leaderboards', ({ daily }) =>
      daily.importDays(march(user, [6, 7, 8, 11])),
    );
    await page.getByRole('link', { name: user }).click();
    await see('a streak of 3 days ended because 2025-03-09');
    await click('Mend 2025-03-09 – 03-10');
    await page.getByLabel('Note, which').fill(user);
    await page.getByLabel('Private note').fill('<b>ours</b>');
    await see('1 day → 4 days');
    await page.keyboard.press('Enter');
    await see('The streak is 4 days');
    // The button that opened the dialog has gone with the gap.
    await eventually(focused).toContain('The streak is 4 days');
    await click('Ledger');
    expect((await rowsOf(panel('Ledger')))[0].slice(1)).toEqual([
      'Excuse',
      '2025-03-09 – 03-10',
      '',
      'desk',
      `${user}private <b>ours</b>`,
    ]);
    expect(await page.locator('main img').count()).toBe(0);
  });

  test('reads again when the same id is looked up, and shows no old balance meanwhile', async () => {
    const { page, daily, click, see, figure, hold } = await openDashboard('user?id=mei', checkInMei);
    expect(await figure('points')).toBe('10');
    await daily.grant('mei', { points: 50 });
    const release = hold(/^GET \S+users\/mei/);
    await click('Look up');
    await see('Loading…');
    expect(await page.locator('.figure').count()).toBe(0);
    release();
    expect(await figure('points')).toBe('60');
  });

  test('warns of a user who was never seen, and pays one only if that is meant', async () => {
    const { page, daybit, dialog, field, click, confirm, see, go, figure } = await openDashboard(
      'user',
      async (served) => {
        await checkInMei(served);
        await served.daybit.track('purchase', 'li');
      },
    );
    await field('User id').fill('mei ');
    await click('Look up');
    await see('This user has never been seen');
    await click('Grant');
    await see('Holds now');
    await field('Amount').fill('50');
    await confirm('Grant');
    expect(await dialog.locator('input:invalid').getAttribute('type')).toBe('checkbox');
    await confirm('Cancel');
    await page.getByRole('link', { name: 'mei', exact: true }).click();
    expect(await figure('points')).toBe('10');
    expect(await page.locator('.notice').count()).toBe(0);
    expect((await daybit.users.export('mei ')).programs).toEqual([]);
    await go('user?id=li');
    await see('This user has nothing in this program');
  });

  test('shows what a revoke takes first, and does not take an amount that was not shown', async () => {
    const { page, daily, dialog, field, click, confirm, see, focused } = await openDashboard('user?id=mei', checkInMei);
    await click('Revoke');
    await see('−10 points', dialog);
    await field('Day').fill('2025-03-01');
    await see('That day has no check-in', dialog);
    await field('Day').fill('2025-03-12');
    await see('−10 points', dialog);
    // Only the dry run before the write fails, so nothing is in doubt.
    await page.route(/dryRun/, (route) => route.abort(), { times: 1 });
    await confirm('Revoke');
    await see('Nothing was done: the server did not answer.', dialog);
    expect(await dialog.getByText('Not sure yet').count()).toBe(0);
    await page.route(/check-ins\/2025-03-12$/, (route) => route.fulfill({ status: 429 }), { times: 1 });
    await confirm('Revoke');
    await see('Too many requests', dialog);
    await daily.spend('mei', { points: 4 });
    await confirm('Revoke');
    await see('Nothing was done: the figures have changed');
    await see('−6 points', dialog);
    expect(await dialog.locator('dl').innerText()).toMatch(/New debt\s+4 points/);
    expect(await balancesOf(daily)).toEqual({ points: 6 });
    await confirm('Revoke');
    await see('The streak is 0 days. Balances: −6 points. The user owes 4 points.');
    await eventually(focused).toBe('Revoke');
  });

  test("grants only the program's assets, and tells the truth about freezes that do not fit", async () => {
    const { page, daily, button, dialog, field, click, confirm, see, focused } = await openDashboard(
      'user?id=mei',
      checkInMei,
    );
    await click('Grant');
    await field('Asset').selectOption('freezes');
    expect(await field('Asset').locator('option').allTextContents()).toEqual(['points', 'freezes']);
    expect(await axeViolations(page)).toEqual([]);
    await field('Amount').fill('1');
    await daily.grant('mei', { freezes: 2 });
    await confirm('Grant');
    await see('Nothing was given. The user can hold no more freezes.');
    await eventually(focused).toBe('Grant');

    await click('Grant');
    await field('Asset').selectOption('freezes');
    await see('Nothing can be given: a user holds at most 2 freezes');
    expect(await button('Grant', dialog).isDisabled()).toBe(true);
    await page.keyboard.press('Escape');
    await eventually(focused).toBe('Grant');
  });

  test('a grant whose reply is lost or hangs, or whose retry is turned away, is "not sure yet", offers no Cancel, and pays once', async () => {
    const { page, daily, dialog, button, field, click, confirm, see, figure, hold, loseReplies } = await openDashboard(
      'user?id=mei',
      checkInMei,
    );
    const grant = async (amount) => {
      await click('Grant');
      await see('Holds now');
      await field('Amount').fill(amount);
      await confirm('Grant');
    };
    const restore = loseReplies(/^POST \S+grants/);
    await grant('50');
    await until(async () => {
      await page.clock.fastForward(3000);
      return button('Send again').isVisible();
    });
    await see('Not sure yet', dialog);
    expect([await button('Cancel').count(), await field('Amount').isDisabled()]).toEqual([0, true]);
    await confirm('Close');
    await see('Not sure yet');
    expect(await figure('points')).toBe('60');
    restore();
    await grant('50');
    await see('That had already gone through, and was not done again');

    const release = hold(/^POST \S+grants/);
    await grant('7');
    await see('Sending…');
    await confirm('Close');
    await see('Not sure yet');
    release();
    await see('Granted 7 points');
    expect(await balancesOf(daily)).toEqual({ points: 67 });

    let tries = 0;
    await page.route(/grants$/, (route) =>
      tries++ === 0 ? route.fetch().then(() => route.abort()) : route.fulfill({ status: 429 }),
    );
    await grant('3');
    await confirm('Send again');
    await see('Too many requests', dialog);
    await see('Not sure yet', dialog);
    expect([await button('Cancel').count(), await field('Amount').isDisabled()]).toEqual([0, true]);
    await page.unrouteAll();
    await confirm('Send again');
    await see('That had already gone through');
    expect(await balancesOf(daily)).toEqual({ points: 70 });
  });

  test('counts as missed neither excused days nor those after a campaign', async () => {
    const { daybit, panel, button, click, see } = await openDashboard('user?id=mei', async ({ daybit, daily }) => {
      await daybit.programs.put('daily', { ends: '2025-03-08' });
      await daily.importDays(march('mei', [1, 7, 8]));
      await daily.excuse('mei', { from: '2025-03-03', to: '2025-03-04' });
    });
    expect(await rowsOf(panel('Runs'))).toEqual([
      ['2025-03-07 – 03-08', '2', 'outside the campaign'],
      ['2025-03-01', '1', '3 daysMend'],
    ]);
    await see('a streak of 1 day ended because 2025-03-02');
    await panel('Days')
      .getByRole('img', { name: /^Feb 2025.*Missed 0 days/ })
      .waitFor();
    await daybit.programs.put('daily', { ends: '2025-03-10' });
    await click('Look up');
    await button('Mend 2025-03-09 – 03-10').waitFor();
  });

  test('shows debts, what was withheld and what expires', async () => {
    const { dialog, panel, click, see } = await openDashboard('user?id=mei&tab=ledger', async ({ daily }) => {
      await daily.checkIn('mei', { at: '2025-03-10T12:00:00Z' });
      await daily.checkIn('mei', { at: '2025-03-11T12:00:00Z' });
      await daily.spend('mei', { points: 17 });
      await daily.revoke('mei', '2025-03-11');
      await daily.revoke('mei', '2025-03-10');
      await daily.checkIn('mei');
      await daily.grant('mei', { coupons: 2 }, { lastDay: '2025-03-20' });
      await daily.grant('mei', { coupons: 3 }, { lastDay: '2025-03-21' });
    });
    await see('10 points withheld', panel('Ledger'));
    await click('Statement');
    expect(await rowsOf(panel('Debts'))).toEqual([['daily', 'points', '7']]);
    expect(await rowsOf(panel('What expires'))).toEqual([
      ['2025-03-20', 'coupons', '2'],
      ['2025-03-21', 'coupons', '3'],
    ]);
    await see('In all: 5 coupons.', panel('What expires'));
    await click('Merge');
    await see('1 day, 5 coupons, owes 7 points', dialog);
  });

  test('shows the goal and the week, and counts no rest day as missed', async () => {
    const { panel, figure } = await openDashboard('user?id=mei&program=study', async ({ daybit }) => {
      await daybit.programs.put('study', { goal: { amount: 20 }, rest: { weekdays: ['sat', 'sun'] }, weekGoal: 3 });
      await daybit.program('study').importDays(march('mei', [6, 11]));
      await daybit.program('study').progress('mei', 12);
    });
    expect([await figure('goal'), await figure('This week')]).toEqual(['12 / 20', '1 / 3']);
    expect((await rowsOf(panel('Runs')))[1]).toEqual(['2025-03-06', '1', '2 daysMend']);
  });

  test('hides, blocks and merges a user', async () => {
    const { page, daily, button, dialog, field, click, confirm, see, focused } = await openDashboard(
      'user?id=guest',
      async ({ daybit, daily }) => {
        await daybit.programs.put('spring', { wallet: 'daily' });
        await daybit.program('spring').checkIn('guest');
        await daily.checkIn('guest');
        await daily.importDays(march('mei', [10, 11]));
      },
    );
    for (const [name, next, state] of [
      ['Hide', 'Show', { hidden: true, blocked: false }],
      ['Show', 'Hide', { hidden: false, blocked: false }],
      ['Block', 'Unblock', { hidden: true, blocked: true }],
      ['Unblock', 'Block', { hidden: false, blocked: false }],
    ]) {
      await click(name);
      await confirm(name);
      await button(next).waitFor();
      await eventually(focused).toBe(next);
      expect(await daily.status('guest', { consistent: true })).toMatchObject(state);
    }
    await click('Merge');
    await field('Into the user').fill('Mei');
    await see('That id has never been seen', dialog);
    await field('Into the user').fill('mei');
    await see('2 days', dialog);
    expect(await button('Merge', dialog).isDisabled()).toBe(true);
    await page.getByRole('combobox', { name: 'balances' }).selectOption('add');
    await eventually(async () => (await dialog.locator('.preview dd').allTextContents()).sort()).toEqual([
      '1 day, wallet of daily',
      '3 days, 10 points',
    ]);
    await confirm('Merge');
    await see('Merged into mei.');
    await see('This user was part of a merge');
    expect(await daily.status('mei', { consistent: true })).toMatchObject({ streak: 3, balances: { points: 10 } });
  });

  test('tells a read key why its buttons are off, and how much a spend took back of a grant', async () => {
    const fill = async ({ daily }) => {
      await daily.importDays(march('mei', [9, 11]));
      const { entry } = await daily.grant('mei', { points: 1000 });
      await daily.spend('mei', { points: 990 });
      await daily.spend('mei', { points: 10 }, { privateNote: `[takes back ${entry.id}]` });
    };
    const { button, click, see } = await openDashboard('user?id=mei', fill, { key: { role: 'read' } });
    await see('Changing a user takes a key with the role write. This one has the role read.');
    for (const name of ['Excuse', 'Grant', 'Revoke', 'Block', 'Merge', 'Mend 2025-03-10'])
      expect(await button(name).isDisabled(), name).toBe(true);
    await click('Ledger');
    expect(await button('Reverse Spend −990 points').isDisabled()).toBe(true);
    await see('taken back: −10 points');
    expect(await button('Reverse Grant +1,000 points').count()).toBe(0);
  });
});
