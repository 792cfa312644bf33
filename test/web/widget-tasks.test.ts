// <daybit-tasks> shows what each task pays, how far the user is, and until when.
import { expect, test } from 'vitest';
import { expectUsable, textsOf } from './widget-looks.js';
import { embed, hurry, inBrowser } from './widget-rig.js';

const rules = {
  tasks: [
    { id: 'inviteFriend', give: { points: 100 }, limit: 10 },
    { id: 'review', give: { points: 20, chest: 1 }, per: 'week', every: 3, limit: 2 },
    { id: 'order', give: { points: 10 }, per: 'month', to: '2025-03-20' },
    { id: 'share', give: { points: 5 }, per: 'day', limit: 1 },
    { id: 'fill_in_profile', give: { points: 50 }, limit: 1, to: '2025-03-12' },
    { id: 'later', give: { points: 1 }, from: '2025-04-01' },
  ],
  pools: { chest: { prizes: [{ id: 'gem', weight: 1, give: { gems: 1 } }] } },
  boosts: [{ id: 'gold', times: 1.5, rules: ['order'] }],
};

inBrowser('the task list', () => {
  test("it has the server's word on each task, the team's names and links, and starts again at midnight", async () => {
    const rig = await embed({
      tag: 'daybit-tasks',
      rules,
      fakesTimers: true,
      async prepare({ daily }) {
        for (const [task, times] of Object.entries({ inviteFriend: 3, review: 4, order: 2, share: 1 }))
          await daily.completeTask('mei', task, { times });
      },
    });
    const { page, element, clock, text } = rig;
    await element.evaluate((tasks) => {
      tasks.taskNames = { review: 'Write <b>reviews</b>' };
      tasks.boostNames = { gold: 'Gold member' };
      tasks.innerHTML = '<a slot="review" href="#review">Write</a><a slot="share" href="#share">Share</a>';
    });
    expect(await textsOf(rig, 'task')).toEqual([
      ['Invite friend', '+100 points each time', '3 / 10', '7 left'],
      [
        'Write <b>reviews</b>',
        '+1 chest, 20 points for doing it 3 times',
        '1 / 3',
        '1 reward left · Starts again on March 17',
      ],
      ['Order', '+15 points each time (with Gold member)', 'Done twice · Last day March 20'],
      ['Share', '+5 points', 'Done', 'Starts again tomorrow'],
      ['Fill in profile', '+50 points', 'Today is the last day'],
    ]);
    // A task that is done leads nowhere.
    expect(await page.getByRole('link').allTextContents()).toEqual(['Write']);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await page.waitForURL(/#review$/);

    await expectUsable(rig);
    expect((await textsOf(rig, 'task'))[1].slice(1)).toEqual([
      '完成 3 次得 1 个宝箱、20 积分',
      '1 / 3',
      '还可获得 1 次奖励 · 3月17日重置',
    ]);

    clock.now = new Date('2025-03-13T00:00:01Z');
    await page.clock.fastForward('14:00:01');
    await hurry(page, async () => !(await text()).includes('Fill in profile'));
    expect(await page.getByRole('link').allTextContents()).toEqual(['Write', 'Share']);
  });

  test('it tells of a debt, a block, an outage and an empty list', async () => {
    const { daybit, daily, page, element, proxy, refresh, text } = await embed({ tag: 'daybit-tasks', rules });
    await element.evaluate((tasks) => {
      tasks.innerHTML = '<a slot="order" href="#order">Go</a>';
    });
    const { entry } = await daily.completeTask('mei', 'inviteFriend');
    await daily.spend('mei', { points: 70 });
    await daily.reverse('mei', { entry: entry.id });
    await daybit.users.block('mei');
    await refresh();
    expect(await text()).toMatch(/Tasks are turned off for your account.You owe 70 points/);
    expect(await page.getByRole('link').count()).toBe(0);

    await daybit.programs.put('daily', {});
    const down = proxy.fail(/\/tasks$/, 500);
    await refresh();
    expect(await text()).toMatch(/Invite friend.*Tasks are not available right now. What you see may be out of date/);
    down.end();
    await refresh();
    expect(await text()).toContain('There are no tasks right now.');
  });
});
