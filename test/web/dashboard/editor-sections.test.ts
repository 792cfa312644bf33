import { expect, test } from 'vitest';
import { axeViolations } from '../browser.js';
import { openEditor, tenADay } from './editor-rig.js';
import { PHONE, troubleIn } from './phone.js';
import { describeDashboard, eventually, rowsOf } from './rig.js';

const shop = {
  rewards: [tenADay, { id: 'week', count: 'streak', milestones: { 3: { points: 5 }, 7: { chest: 1 } } }],
  boosts: [{ id: 'member', times: 2, level: 'silver', rules: ['order', 'daily'] }],
  pools: { 'a.chest': { prizes: [{ id: 'big', weight: 1, give: { gems: 1 }, guaranteedBy: 30 }] } },
  tasks: [{ id: 'order', give: { growth: 1, points: 1 }, per: 'month', limit: 200 }],
  items: ['mug', 'tote', 'pin', 'cap', 'pen'].map((id) => ({ id, cost: { points: 500 } })),
  levels: { asset: 'growth', at: { silver: 100, gold: 1000 } },
  boards: [{ id: 'earners', asset: 'points', per: 'month' }],
  makeUp: { windowDays: 7 },
  rest: { dates: ['2025-10-01'] },
  assets: { points: { expires: { years: 1 } } },
};

describeDashboard('tabs of rules', () => {
  test('adds tasks, items, levels, guarantees and boards, and names them in the dialog and the versions', async () => {
    const before = { rewards: [tenADay], tasks: [{ id: 'order', give: { points: 1 } }] };
    const { dialog, panel, tab, enter, click, confirm, see, saved, changes } = await openEditor(before, {
      route: 'programs?section=tasks',
    });
    await enter('Task order', { Gives: '1 growth', 'Times done': '2', Most: '9', Counts: { label: 'Every week' } });
    await tab('Shop');
    await click('Add item');
    await enter('Item item1', { 'The buyer': '1 chest1', Stock: '20', 'Per user': '1', To: '2025-12-31' });
    await tab('Levels');
    await click('Add level');
    await tab('Boosts');
    await click('Add boost');
    await enter('Boost boost1', { 'Only from': { label: 'level1' }, order: true, growth: true });
    await tab('Prizes');
    await click('Add pool');
    await enter('Prize prize1', { Guaranteed: '30' });
    await tab('Boards');
    await click('Add board');
    await enter('', { 'Number each': true });
    await click('Save');
    const rows = await changes();
    expect(rows).toEqual([
      'Boost boost1 added',
      'Times | – | 2',
      'Only from the level | – | level1',
      'Only these rules and tasks | – | order',
      'Only these assets | – | growth',
      'Pool chest1 added',
      'If a prize is sold out | – | Nothing',
      'Pool chest1 › Prize prize1 added',
      'Prize | – | 1-10 points',
      'Weight | – | 1',
      'Guaranteed by draw | – | 30',
      'Task order',
      'Gives | 1 points | 1 growth',
      'Times done for a payment | 1 | 2',
      'Most payments | No limit | 9',
      'Counts start again | Never | Every week',
      'Item item1 added',
      'Price | – | 100 points',
      'The buyer gets | – | 1 chest1',
      'Stock | – | 20',
      'Per user | – | 1',
      'To | – | 2025-12-31',
      'Asset that decides the level | – | growth',
      'Level level1 added',
      'Begins at | – | 100',
      'Board board1 added',
      'Ranks by | – | Earnings',
      'Asset | – | points',
      'Scores start again | – | Every month',
      'Number each day’s check-ins | No | Yes',
    ]);
    expect(await dialog.locator('.warnings li').allTextContents()).toEqual([
      'Task order: Everyone’s counts start again.',
      'Board board1: It starts empty.',
    ]);
    await confirm('Save and apply');
    await see('Version 3');
    expect(await saved()).toEqual({
      rewards: [tenADay],
      boosts: [{ id: 'boost1', times: 2, level: 'level1', rules: ['order'], assets: ['growth'] }],
      pools: { chest1: { prizes: [{ id: 'prize1', weight: 1, give: { points: [1, 10] }, guaranteedBy: 30 }] } },
      tasks: [{ id: 'order', give: { growth: 1 }, every: 2, limit: 9, per: 'week' }],
      items: [
        { id: 'item1', cost: { points: 100 }, give: { chest1: 1 }, stock: { total: 20, perUser: 1 }, to: '2025-12-31' },
      ],
      levels: { asset: 'growth', at: { level1: 100 } },
      boards: [{ id: 'board1', asset: 'points', per: 'month' }],
      places: true,
    });

    await tab('Versions');
    expect((await rowsOf(panel('Versions')))[0][3]).toBe(
      'Boost boost1 (added), Pool chest1 (added), Pool chest1 › Prize prize1 (added), Task order and 5 more',
    );
    await click('Show version 3');
    expect(await changes()).toEqual(rows);
  });

  test('errors land on their fields in either language, mark their tabs, and go when they are mended', async () => {
    const { page, field, tab, enter, click, state, wrongFields, tabMarks } = await openEditor(shop, {
      fill: ({ daily }) => daily.checkIn('mei'),
    });
    await enter('Rule week', { 'On reaching': '7' });
    await enter('Rule daily', { Gives: '1,000 points', Every: '1o' });
    await eventually(wrongFields).toEqual([
      'Every: Give a number, in digits only.',
      'Gives: Write it like this: 10 points, 1 freezes',
      'On reaching: “7” is there twice. Change or remove one.',
    ]);
    await click('Discard');
    expect([await wrongFields(), await state()]).toEqual([[], 'Saved']);

    await enter('Rule week', { Gives: '2000000000 points' });
    await tab('Prizes');
    await enter('Prize big', { Guaranteed: '0' });
    await tab('Tasks');
    await enter('Task order', { From: '2025-05-02', To: '2025-05-01' });
    await tab('Levels');
    await enter('Level gold', { 'Level id': 'go ld' });
    await click('Save');
    // Save leads to the first of them.
    await eventually(wrongFields).toEqual(['Gives: Give a whole number from 1 to 1000000000.']);
    expect(await page.evaluate('document.activeElement.value')).toBe('2000000000 points');
    expect(await state()).toBe('To mend: Rule week › On reaching 3, Task order › To, Level go ld and 1 more');
    expect(await tabMarks()).toEqual(['Rewards', 'Prizes', 'Tasks', 'Levels'].map((name) => `${name} has an error`));
    await enter('Rule week', { Gives: '6 points' });
    expect(await wrongFields()).toEqual([]);
    await field('Language').selectOption('zh-CN');
    for (const [name, problem] of [
      ['奖池', '保底次数: 请填写 1 到 100000 之间的整数。'],
      ['任务', '结束日期: 开始日期 2025-05-02 晚于结束日期 2025-05-01。'],
      ['等级', '等级 ID: 名称为 1 到 64 个字符，只能包含文字、数字和 _ - . :，不能有空格。'],
    ]) {
      await tab(name);
      await eventually(wrongFields).toEqual([problem]);
    }
    await click('放弃修改');

    // Parts that cannot work together, one of them in a box that is folded.
    await enter('等级 gold', { 门槛: '100' });
    await enter('', { 计算等级的资产: 'points' });
    await eventually(wrongFields).toEqual(['门槛: 与等级“silver”的门槛相同，请设置不同的门槛。']);
    await tab('商城');
    expect(await wrongFields()).toEqual(Array(5).fill('价格: points 用于计算等级，不能被消耗。'));
    await click('放弃修改');

    // What only a dry run can know.
    await tab('连签');
    await field('每周起始日').selectOption('sunday');
    await eventually(wrongFields).toEqual(['每周起始日: 活动有签到记录后就不能再更改。']);
  });

  test('every tab works by keyboard and on a phone, in Chinese and dark, and is in the address', async () => {
    const { page, field, box, tab, click, focused } = await openEditor(shop, { route: 'programs?section=items' });
    // A long list begins folded, and the focus follows what is added and removed.
    await box('Item tote').getByText('Price: 500 points').waitFor();
    expect(await field('Price').count()).toBe(0);
    await page.getByRole('button', { name: 'Add item' }).press('Enter');
    await eventually(() => page.evaluate('document.activeElement.value')).toBe('item1');
    await page.getByRole('button', { name: 'Remove: Item mug' }).press('Enter');
    await eventually(focused).toBe('Item tote');
    expect(await axeViolations(page, '.rules')).toEqual([]);

    await field('Language').selectOption('zh-CN');
    await page.emulateMedia({ colorScheme: 'dark' });
    await page.setViewportSize(PHONE);
    await tab('奖励');
    for (const section of 'boosts pools tasks items levels boards streaks days wallet versions rewards'.split(' ')) {
      await page.keyboard.press('ArrowRight');
      await page.locator(`#tab-${section}[aria-selected=true]:focus`).waitFor();
      await page.locator('#section [aria-busy]').waitFor({ state: 'detached' });
      expect(page.url()).toContain(`section=${section}`);
      expect(await troubleIn(page, '.sections, #section'), section).toEqual([]);
    }
    await click('保存');
    await page.getByRole('dialog').waitFor();
    expect(await troubleIn(page, 'dialog')).toEqual([]);
  });
});
