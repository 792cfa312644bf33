import { expect, test } from 'vitest';
import { march } from '../browser.js';
import { troubleOnDeskAndPhone } from './phone.js';
import { describeDashboard, eventually, openDashboard } from './rig.js';

const fill = ({ daily }) => daily.importDays([...march('mei', [3, 10]), ...march('li', [3]), ...march('omar', [11])]);

describeDashboard('addresses', () => {
  test('a parameter that cannot be honoured gives a message in either language, and does not stick', async () => {
    const { page, go, see, field, button, click, menu, focused } = await openDashboard('frequency', fill);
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
      ['user?id=mei&tab=points', 'tab'],
      ['programs?section=shop', 'section'],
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
      ['user?id=mei&tab=tasks', 'This program has no tasks and no guaranteed prize.'],
    ]) {
      await go(route);
      await see(message);
    }

    for (const damaged of ['within={"and":[{"tag"', 'within=null', 'within={"or":7}', 'last=x']) {
      await go(`frequency?${damaged}`);
      await see('This link is cut short or damaged');
      await go('frequency');
      await page.getByRole('slider').waitFor();
    }
    await go('frequency?last=7&within=[');
    await menu('Lifecycle');
    await page.getByRole('slider').waitFor();
    await go('lifecycle?last=7&to=2025-03');
    await click('Open it without that');
    await page.getByRole('slider').waitFor();
    expect(page.url()).toMatch(/lifecycle\?last=7$/);

    await field('Language').selectOption('zh-CN');
    for (const [query, text] of [
      ['from=2025-03-10&to=2025-03-01', '输入有误。 开始日期 2025-03-10 晚于结束日期 2025-03-01。'],
      ['from=1999-01-01', '输入有误。 时间范围超过 3700 天，请缩短。'],
      ['within={"tag":"gold"}', '未找到。 标签“gold”不存在。'],
      ['source=gone', '未找到。 数据源“gone”不存在。'],
    ]) {
      await go(`frequency?${query}`);
      await eventually(() => page.locator('[role=alert] > div').innerText()).toBe(text);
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
