import { expect, test } from 'vitest';
import { march } from '../browser.js';
import { troubleOnDeskAndPhone } from './phone.js';
import { describeDashboard, eventually, openDashboard, rowsOf } from './rig.js';

async function fill({ daybit, daily, clock }) {
  const today = clock.now;
  clock.now = new Date('2025-03-05T10:00:00Z');
  const boards = [{ id: 'earners', asset: 'points', per: 'week' }];
  await daybit.programs.put('daily', { weekStart: 'sunday', weekGoal: 2, places: true, boards });
  await daybit.programs.put('plain', {});
  await daily.grant('li', { points: 1200 });
  clock.now = today;
  await daily.importDays([...march('mei', [2, 3, 8]), ...march('li', [4])]);
  await daily.grant('mei', { points: 7 });
  for (const user of ['omar', 'mei']) await daily.checkIn(user);
}

describeDashboard('leaderboards', () => {
  test("offers a program's own boards, with the periods that they keep", async () => {
    const { page, go, click, button, see, download } = await openDashboard('leaderboards?board=week', fill);
    const shows = (...rows) => eventually(async () => (await rowsOf(page)).map((row) => row.join(' '))).toEqual(rows);
    const tabs = () => page.locator('.tabs button').allTextContents();
    const week = page.getByRole('combobox', { name: 'Week' });
    await see('Week · 2025-03-09 – 03-15 (so far)');
    const always = ['Streak', 'Week', 'Month', 'Longest', 'Total'];
    expect(await tabs()).toEqual([...always, 'Weekly streak', 'Today', 'earners']);
    expect(await week.locator('option').count()).toBe(13);
    await week.selectOption('2025-03-02 – 03-08');
    await shows('1 mei 3', '2 li 1');
    expect(page.url()).toContain('board=week&week=2025-03-02');
    expect((await download(button('Download CSV'))).name).toBe('daily-week-2025-03-02-to-2025-03-08.csv');

    await click('Today');
    await shows('1 omar', '2 mei');
    await click('earners');
    await shows('1 mei 7');
    await week.selectOption({ index: 1 });
    await shows('1 li 1,200');
    expect(await troubleOnDeskAndPhone(page, '获得的 points')).toEqual([]);

    for (const [query, message] of [
      ['board=earners&week=2025-02-20', 'This board keeps no scores for 2025-02-20.'],
      ['board=streak&month=2025-02', 'This link is cut short or damaged, in: month.'],
      ['board=best', 'daily has no board “best”.'],
      ['program=plain&board=week_streak', 'plain has no weekly goal this week, so it has no board of weekly streaks.'],
    ]) {
      await go(`leaderboards?${query}`);
      await see(message);
    }
    expect([await tabs(), await page.locator('table').count()]).toEqual([always, 0]);
  });
});
