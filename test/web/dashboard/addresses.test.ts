import { expect, test } from 'vitest';
import { march } from '../browser.js';
import { troubleOnDeskAndPhone } from './phone.js';
import { describeDashboard, eventually, openDashboard } from './rig.js';

const fill = ({ daily }) => daily.importDays([...march('mei', [3, 10]), ...march('li', [3]), ...march('omar', [11])]);

describeDashboard('addresses', () => {
  test('a parameter that cannot be honoured gives a message, and no other figures', async () => {
    const { page, go, see, button, focused } = await openDashboard('frequency', fill);
    for (const [route, damaged] of [
      ['overview?from=2025-02-30', 'from'],
      ['rewards?by=year', 'by'],
      ['lifecycle?weekStart=mon', 'weekStart'],
      ['retention?cohort=all', 'cohort'],
      ['retention?mode=later', 'mode'],
      ['frequency?form=2025-03-01', 'form'],
      ['frequency?last=7&last=30', 'last'],
      ['frequency?range=last_month&to=2025-03-01', 'to'],
      ['segments?within={"active":"daily","on":"2025-02-30"}', 'within'],
      ['funnel?steps=daily', 'steps'],
      ['overview?within=', 'within'],
      ['leaderboards?week=2025-13-01', 'week'],
      ['segments?within={"or":[{"tag":"a"}],"tag":"b"}', 'within'],
      ['drop-off?length=1', 'length'],
    ]) {
      await go(route);
      await see(`This link is cut short or damaged, in: ${damaged}.`);
    }
    await see('length=1');
    expect(await troubleOnDeskAndPhone(page, '链接不完整')).toEqual([]);
    await button('Open it without that').press('Enter');
    await page.getByRole('slider').waitFor();
    expect(await focused()).toBe('Drop-off');

    for (const [route, message] of [
      ['frequency?program=gone', /There is no .* “gone”/],
      ['leaderboards?source=lost', 'There is no program “lost”.'],
      ['leaderboards?within={"tag":"vip"}', 'Your segment does not apply here.'],
    ]) {
      await go(route);
      await see(message);
    }
  });

  test('an unfinished period says "so far", and each file of retention has its own name and the mean', async () => {
    const { page, go, see, field, button, download } = await openDashboard('retention?from=2025-03-03&periods=1', fill);
    const cohorts = () => page.getByRole('rowheader').allTextContents();
    await eventually(cohorts).toEqual(['Mean', '2025-W10', '2025-W11 (so far)']);
    const { name, rows } = await download(button('Download CSV'));
    expect([name, ...rows.map(String)]).toEqual([
      'daily-retention-of-new-users-for-1-periods-by-week-2025-03-03-to-2025-03-12.csv',
      'cohort,size,complete_periods,returned_0,returned_1,share_0,share_1',
      '2025-W10,2,1,2,1,1,0.5',
      '2025-W11,1,0,1,,1,',
      'mean,,,,,1,',
    ]);
    await field('Cohort').selectOption('any');
    await field('When').selectOption('on_or_after');
    expect((await download(button('Download CSV'))).name).toMatch(/^daily-retention-of-active-users-then-or-later-/);
    await go('frequency');
    await see('Today is not over, so these are the figures so far.');
    await go('lifecycle');
    await see('2025-W11 (so far)');
  });
});
