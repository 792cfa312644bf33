import { expect, test } from 'vitest';
import { march } from '../browser.js';
import { describeDashboard, eventually, openDashboard, rowsOf } from './rig.js';

async function fill({ daybit, daily }) {
  await daily.importDays([...march('=1+1', [10]), ...march('mei', [10, 12]), ...march('li', [3, 10])]);
  await daybit.tags.add('vip', ['mei']);
}
const VIP = 'within={"tag":"vip"}';

describeDashboard('reports', () => {
  test('tiles, charts, downloads and the count of a segment stay fresh together, also past midnight', async () => {
    const { page, daybit, daily, clock, panel, button, figure, see, go, refresh, download } = await openDashboard(
      'overview?last=7',
      fill,
    );
    const chart = () => page.getByRole('slider', { name: 'Daily active users' }).getAttribute('aria-valuetext');
    expect([await figure('today'), await chart()]).toEqual(['1', 'Mar 12, 2025 (so far): Users 1']);
    await daily.checkIn('li');
    await refresh();
    await eventually(async () => [await figure('today'), await chart()]).toEqual([
      '2',
      'Mar 12, 2025 (so far): Users 2',
    ]);
    const { name, rows } = await download(button('Download CSV', panel('Daily active users')));
    expect([name, rows.at(-1)]).toEqual([
      'daily-active-by-day-2025-03-06-to-2025-03-12.csv',
      ['2025-03-12', '2', 'false'],
    ]);
    clock.now = new Date('2025-03-13T00:00:01Z');
    await refresh();
    await eventually(chart).toBe('Mar 13, 2025 (so far): Users 0');

    await go(`segments?${VIP}`);
    await see('1 user');
    await daybit.tags.add('vip', ['li']);
    await refresh();
    await see('2 users');
  });

  test('shows no old figures under new headings, and says when periods grow past the range', async () => {
    const { page, button, click, see, hold, download } = await openDashboard(
      'retention?by=day&from=2025-03-04&to=2025-03-10',
      fill,
    );
    await see('Day 1');
    const release = hold(/^POST \S+retention/);
    await click('Week');
    await see('Whole weeks are counted, so this covers 2025-03-03 to 2025-03-12.');
    expect([await page.locator('table').count(), await button('Download CSV').isDisabled()]).toEqual([0, true]);
    release();
    await see('Week 1');
    expect((await download(button('Download CSV'))).name).toBe(
      'daily-retention-of-new-users-for-12-periods-by-week-2025-03-03-to-2025-03-12.csv',
    );
    await page.getByLabel('Weeks begin on').selectOption('sunday');
    await see('so this covers 2025-03-02 to 2025-03-12.');
    await page.getByRole('rowheader', { name: '2025-03-09' }).waitFor();
  });

  test('a date can be typed digit by digit while the page refreshes', async () => {
    const { page, field, refresh } = await openDashboard('frequency', fill);
    await field('From').focus();
    for (const digits of ['122520', '2', '4']) {
      await page.keyboard.type(digits);
      await Promise.all([page.waitForResponse(/v1\/sources/), refresh()]);
    }
    expect(await field('From').inputValue()).toBe('2024-12-25');
    expect(page.url()).toContain('from=2024-12-25&to=2025-03-12');
  });

  test('"online" follows the filter, and the menu keeps the filters, with a range that is relative', async () => {
    const { page, field, panel, figure, menu, see } = await openDashboard(`overview?${VIP}`, async (served) => {
      await fill(served);
      await served.daybit.track('purchase', 'mei');
      for (const user of ['mei', 'li']) await served.daybit.presence('app').heartbeat(user);
    });
    expect((await rowsOf(panel('Who is online')))[0]).toEqual(['app', '1', '2']);
    expect(await figure('Online now')).toBe('1');
    await field('Source').selectOption('purchase');
    await field('Range').selectOption('7');
    await menu('Health');
    await menu('Lifecycle');
    await see('Within a segment');
    expect(Object.fromEntries(new URLSearchParams(page.url().split('?')[1]))).toEqual({
      source: 'purchase',
      last: '7',
      within: '{"tag":"vip"}',
    });
  });

  test('retention keeps its headings in view out to day 30', async () => {
    const days = Array.from({ length: 60 }, (_, index) =>
      new Date(Date.UTC(2025, 2, 12 - index)).toJSON().slice(0, 10),
    );
    const { page } = await openDashboard('retention?by=day', ({ daily }) =>
      daily.importDays(days.map((day) => ({ user: day, day }))),
    );
    await page.locator('.heat tbody tr').nth(30).locator('td').last().scrollIntoViewIfNeeded();
    for (const heading of [page.getByRole('columnheader', { name: 'Day 30' }), page.getByRole('rowheader').nth(30)]) {
      const isOnTop = await heading.evaluate((cell) => {
        const { x, y, width, height } = cell.getBoundingClientRect();
        return cell.ownerDocument.elementFromPoint(x + width / 2, y + height / 2) === cell;
      });
      expect(isOnTop).toBe(true);
    }
  });

  test('builds a segment of the last days and downloads its users, with formulas kept as text', async () => {
    const { daybit, page, field, button, click, see, go, download } = await openDashboard('segments', fill);
    await click('Add condition');
    await see('3 users');
    await click('Add condition');
    await field('Condition').nth(1).selectOption('tag');
    await field('Include or exclude').nth(1).selectOption('not');
    await page.reload();
    await see('2 users');
    expect(decodeURIComponent(page.url())).toContain('{"active":"daily","from":"-29d","to":"today"}');
    const { name, rows } = await download(button('Download CSV'));
    expect([name, rows.flat().sort()]).toEqual(['segment-2025-03-12.csv', ["'=1+1", 'li', 'user']]);

    await daybit.program('daily').checkIn(' =2+2');
    await daybit.flush();
    await go('leaderboards?board=month&month=2025-03');
    await see('Month · Mar 2025');
    const board = await download(button('Download CSV'));
    expect([board.name, board.rows.flat()]).toEqual(['daily-month-2025-03.csv', expect.arrayContaining(["' =2+2"])]);
  });

  test('deletes an event and a tag whose names are typed again', async () => {
    const { daybit, button, dialog, field, click, confirm, see } = await openDashboard('segments', async (served) => {
      await fill(served);
      await served.daybit.track('purchse', 'mei');
    });
    for (const name of ['purchse', 'vip']) {
      await click(`Delete ${name}`);
      await field('Type its name again').fill(`${name}x`);
      expect(await button('Delete', dialog).isDisabled()).toBe(true);
      await field('Type its name again').fill(name);
      await confirm('Delete');
      await see(`Deleted ${name}.`);
    }
    expect([(await daybit.sources()).map(({ name }) => name), await daybit.tags.list()]).toEqual([['daily'], []]);
  });
});
