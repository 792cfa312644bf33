// A user's statement and tasks, and the corrections that move their balances.
import { expect, test } from 'vitest';
import { until } from '../../support/until.js';
import { axeViolations } from '../browser.js';
import { PHONE, troubleIn } from './phone.js';
import { describeDashboard, eventually, openDashboard, rowsOf } from './rig.js';

const SHOP = {
  wallet: 'daily',
  tasks: [{ id: 'order', give: { points: 1, growth: 1 }, per: 'month', limit: 5000 }],
  items: [
    { id: 'card', cost: { points: 50 }, give: { cards: 1 } },
    { id: 'draw', cost: { points: 50 }, give: { bag: 1 } },
  ],
  levels: { asset: 'growth', at: { silver: 300, gold: 3000 } },
  pools: {
    bag: { prizes: [{ id: 'coins', weight: 1, give: { points: 54 } }] },
    chest: {
      prizes: [
        { id: 'coin', weight: 999, give: { points: 1 } },
        { id: 'phone', weight: 1, give: { phones: 1 }, guaranteedBy: 30 },
      ],
    },
  },
};

/** Leaves Mei with 348 points, of which `daily` has paid 30. */
async function fillWallet({ daybit, daily }) {
  await daybit.programs.put('shop', SHOP);
  await daily.checkIn('mei');
  await daily.grant('mei', { points: 20 }, { note: 'Sorry' });
  await daybit.program('shop').completeTask('mei', 'order', { times: 368 });
  await daybit.program('shop').buy('mei', 'card');
}

const linesOf = async (panel) => (await rowsOf(panel('Statement'))).map((row) => row.slice(2).join(' = '));

describeDashboard("page of a user's points", () => {
  test('shows the statement of a shared wallet, tasks, level and guarantees, and reverses tasks and purchases', async () => {
    const { page, daybit, daily, dialog, panel, figure, field, click, confirm, see, go } = await openDashboard(
      'user?id=mei&tab=statement',
      fillWallet,
    );
    expect([await figure('points'), await linesOf(panel)]).toEqual([
      '348',
      ['−50 = 348', '+368 = 398', '+20 = 30', '+10 = 10'],
    ]);

    // These are entries of another program than the page's.
    await click('Reverse Task: order × 368 +368 growth, +368 points');
    await confirm('A part');
    await field('Times (up to 368)').fill('100');
    await see('silver → None yet', dialog);
    await see('−100 growth', dialog);
    await confirm('Reverse');
    await see('partly reversed, 268 times left');
    await click('Reverse Purchase: card −50 points, +1 cards');
    await see('+50 points', dialog);
    await confirm('Reverse');
    await see('Reversed. Balances: −1 cards, +50 points.');
    await eventually(async () => (await linesOf(panel)).slice(0, 2)).toEqual(['+50 = 298', '−100 = 248']);
    expect(await panel('Statement').getByRole('button', { name: 'Reverse Purchase' }).count()).toBe(0);
    await field('Asset of the statement').selectOption('growth');
    await eventually(() => linesOf(panel)).toEqual(['−100 = 268', '+368 = 368']);

    await daybit.program('shop').grant('mei', { chest: 1 });
    const [{ within }] = (await daybit.program('shop').status('mei')).guarantees;
    for (let points = 1; points <= 6; points++) await daily.grant('mei', { points });
    await go('user?id=mei&program=shop&tab=tasks');
    await see('32 growth to silver');
    expect([await rowsOf(panel('Tasks')), await rowsOf(panel('Guaranteed'))]).toEqual([
      [['order', '1 points, 1 growth each time', '2025-03-31', '268', '268', '4,732']],
      [['chest', 'phone', String(within), 'No limit']],
    ]);
    expect(await axeViolations(page)).toEqual([]);
    await daily.grant('mei', { points: 7 });
    await click('Statement');
    await eventually(async () => (await linesOf(panel)).length).toBe(12);
    await click('Older');
    await eventually(async () => (await linesOf(panel)).at(-1)).toBe('+10 = 10');

    // A colleague reverses one of the two assets first. The statement then stays with the other, of which nothing is left.
    const { entry } = await daily.grant('li', { cards: 1, points: 5 });
    await daily.grant('li', { gems: 1 });
    await go('user?id=li&tab=statement');
    await page.getByRole('button', { name: /^Reverse Grant .*cards/ }).click();
    await confirm('A part');
    await field('cards (up to 1)').fill('1');
    await field('points (up to 5)').fill('5');
    await see('−5 points', dialog);
    await daily.reverse('li', { entry: entry.id }, { amounts: { cards: 1 } });
    await confirm('Reverse');
    await see('leaves 0 points', dialog.locator('.preview', { hasNotText: 'cards' }));
    await confirm('Reverse');
    await eventually(() => linesOf(panel)).toEqual(['−5 = 0', '+5 = 5']);

    await daily.grant('omar', { points: 50 });
    await daybit.program('shop').buy('omar', 'draw');
    await go('user?id=omar&tab=statement');
    await click('Reverse Purchase: draw +4 points');
    await see('−50 points, +54 points', dialog);
    await see('It bought a draw, which cannot be returned.', dialog);
  });

  test('reverses a grant that was nearly all spent: a part once after a lost reply, then the rest with its debt', async () => {
    let grant;
    const { page, daily, button, dialog, panel, field, click, confirm, see, loseReplies } = await openDashboard(
      'user?id=mei&tab=ledger',
      async ({ daily }) => {
        grant = { entry: (await daily.grant('mei', { points: 1000 })).entry.id };
        await daily.spend('mei', { points: 990 });
      },
    );
    const facts = async () => (await dialog.locator('dl').allInnerTexts()).join(' ').replace(/\s+/g, ' ');
    await click('Reverse Grant +1,000 points');
    await eventually(facts).toMatch(
      /Left to reverse 1,000 points Balances −10 points leaves 0 points New debt 990 points/,
    );
    await confirm('A part');
    await field('points (up to 1,000)').fill('1001');
    await see('That is more than is left of the entry', dialog);
    await field('points (up to 1,000)').fill('4');
    await see('−4 points', dialog);
    const restore = loseReplies(/^POST \S+reversals.*idempotency-key/is);
    await confirm('Reverse');
    await until(async () => {
      await page.clock.fastForward(3000);
      return button('Send again').isVisible();
    });
    restore();
    await confirm('Send again');
    await see('That had already gone through, and was not done again. Reversed. Balances: −4 points.');
    await see('partly reversed, 996 points left');

    await click('Reverse Grant +1,000 points');
    await see('990 points', dialog);
    await daily.reverse('mei', grant, { amounts: { points: 1 } });
    await confirm('Reverse');
    await see('Nothing was done: the figures have changed', dialog);
    await eventually(facts).toMatch(
      /Left to reverse 995 points Balances −5 points leaves 0 points New debt 990 points/,
    );
    await confirm('Reverse');
    await see('Reversed. Balances: −5 points. The user owes 990 points.');
    await see('balance, owes 990');

    await click('Reverse Spend −990 points');
    await eventually(facts).toMatch(/Balances No change Debt repaid 990 points/);
    await confirm('Reverse');
    await eventually(async () => (await rowsOf(panel('Ledger'))).map((row) => [row[1], row[3]])).toEqual([
      ['Reversal', '0 points Reversal +990, debt repaid −990'],
      ['Reversal', '−5 points'],
      ['Reversal', '−1 points'],
      ['Reversal', '−4 points'],
      ['Spendreversed', '−990 points'],
      ['Grantreversed', '+1,000 points'],
    ]);

    const { entry } = await daily.grant('mei', { points: 30 });
    await daily.spend('mei', { points: 30 });
    await daily.reverse('mei', { entry: entry.id });
    await click('Grant');
    await eventually(facts).toMatch(/Holds now 0 points Owes 30 points The grant repays this first/);
    await field('Amount').fill('50');
    await confirm('Grant');
    await see('Granted 50 points. Of that, 30 points repaid a debt.');
  });

  test('on a phone, in Chinese and dark, by keyboard: nothing is off the screen, and a blocked user loses points by hand', async () => {
    const { page, daily, button, dialog, field, click, see, focused } = await openDashboard(
      'user?id=mei&program=shop',
      async (served) => {
        await fillWallet(served);
        await served.daybit.users.block('mei');
      },
    );
    await page.setViewportSize(PHONE);
    await field('Theme').selectOption('dark');
    await field('Language').selectOption('zh-CN');
    const expectSound = async (selector) => expect(await troubleIn(page, selector)).toEqual([]);
    for (const [tab, text] of [
      ['任务与保底', 'phone'],
      ['流水', '兑换：card'],
      ['明细', '活动 daily'],
    ]) {
      await click(tab);
      await see(text);
      await expectSound('main');
    }

    await button('冲正 发放 +20 points').press('Enter');
    await button('部分').press('Enter');
    await page.keyboard.press('Tab');
    await page.keyboard.type('5');
    await see('之后为 343 points', dialog);
    await expectSound('dialog');
    await page.keyboard.press('Escape');
    await eventually(focused).toBe('冲正');

    await button('扣减').press('Enter');
    await page.keyboard.type('349');
    await see('该用户只有 348 points', dialog);
    expect(await field('资产').locator('option').allTextContents()).not.toContain('growth');
    await page.keyboard.press('Backspace');
    await see('之后为 314 points', dialog);
    await expectSound('dialog');
    await page.keyboard.press('Enter');
    await see('已扣减。余额变动：−34 points。');
    await eventually(focused).toBe('扣减');
    expect((await daily.status('mei', { consistent: true })).balances.points).toBe(314);
  });
});
