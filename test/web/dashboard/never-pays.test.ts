import { expect, test } from 'vitest';
import { march } from '../browser.js';
import { describeDashboard, eventually, openDashboard, rowsOf } from './rig.js';

const three = { id: 'daily', count: 'total', every: 1, give: { points: 3 } };

describeDashboard('warnings and estimates in the editor', () => {
  test('lists what can never pay as the rules are typed, in English and Chinese', async () => {
    const { page, field, see } = await openDashboard('programs?section=boosts', ({ daybit }) =>
      daybit.programs.put('daily', {
        starts: '2025-03-01',
        pools: { chest: { prizes: [{ id: 'gem', weight: 1, give: { gems: 1 } }] } },
        rewards: [three, { id: 'eve', dates: { '2025-02-28': { chests: 1 } } }],
        boosts: [{ id: 'gold', times: 1.25 }],
      }),
    );
    const listed = () => page.locator('.notice.warn li').allTextContents();
    await eventually(listed).toEqual([
      'Rule eve: The program does not run on 2025-02-28.',
      'Boost gold: It adds less than 1 to points, which is rounded down to 0.',
      'Pool chest: No rule opens it, but a rule gives an asset called chests. Check the spelling.',
    ]);
    await field('Times').fill('1.5');
    await eventually(listed).toHaveLength(2);

    await field('Times').fill('1.25');
    await field('Language').selectOption('zh-CN');
    await see('以下设置永远不会发放奖励');
    await eventually(listed).toContain('加成 gold：多发的 points 不足 1，向下取整后为 0。');
  });

  test('estimates with history or from zero, and says which', async () => {
    const { page, field, panel, see, click } = await openDashboard('programs', async ({ daybit, daily }) => {
      await daybit.programs.put('daily', {
        rewards: [three, { id: 'welcome', count: 'total', milestones: { 1: { points: 100 } } }],
      });
      await daily.importDays([{ user: 'mei', day: '2024-12-01' }, ...march('mei', [2, 3])]);
    });
    await see('Users start with the streaks and totals that they had.');
    expect((await rowsOf(panel('Estimated cost')))[0]).toEqual(['points', '6']);
    expect(await page.getByText('These can never pay').count()).toBe(0);
    await field('Users start').selectOption('zero');
    await see('Everybody starts at zero.');
    expect((await rowsOf(panel('Estimated cost')))[0]).toEqual(['points', '106']);
    await click('New program');
    await field('Program id').waitFor();
    await see('Everybody starts at zero.');
  });
});
