// <daybit-statement> explains each of a user's balances, line by line.
import { expect, test } from 'vitest';
import { expectUsable, textsOf } from './widget-looks.js';
import { embed, hasFocus, inBrowser } from './widget-rig.js';

const rules = {
  timeZone: 'Asia/Shanghai',
  makeUp: { windowDays: 7, cost: { points: 5 } },
  rewards: [{ id: 'base', count: 'total', every: 1, give: { points: 10 } }],
  tasks: [{ id: 'order', give: { points: 1 } }],
  items: [{ id: 'tote', cost: { points: 150 }, give: { gems: 1 } }],
};

async function live({ daily, clock }) {
  clock.now = new Date('2025-03-10T17:30:00Z');
  const notes = { note: '<b>Sorry</b> for the wait', privateNote: 'Angry caller' };
  await daily.grant('mei', { points: 7 }, { lastDay: '2025-03-11', ...notes });
  clock.now = new Date('2025-03-12T10:00:00Z');
  await daily.checkIn('mei');
  await daily.makeUp('mei', '2025-03-10');
  const order = await daily.completeTask('mei', 'order', { times: 349 });
  await daily.buy('mei', 'tote', { quantity: 2 });
  await daily.reverse('mei', { entry: order.entry.id }, { times: 139 });
  await daily.reverse('mei', { entry: order.entry.id }, { times: 10 });
  await daily.grant('mei', { points: 30 });
  await daily.grant('mei', { gems: 4 }, { lastDay: '2025-04-30' });
}

inBrowser('the statement', () => {
  test("each line is in the user's words and zone, with debts, expiries and only the public notes", async () => {
    const rig = await embed({ tag: 'daybit-statement', rules, prepare: live });
    const { page, element, text } = rig;
    await element.evaluate((statement) => {
      statement.itemNames = { tote: 'Tote bag' };
    });
    const now = 'March 12, 18:00';
    // A balance of zero is not in the status, and still has its statement.
    expect(await textsOf(rig, 'balances')).toEqual([['0', 'points', '6', 'gems']]);
    expect(await textsOf(rig, 'line')).toEqual([
      ['Received', '0', '30 points in, of which 30 repaid a debt', now, 'Balance 0'],
      ['Taken back: Order × 10', '0', 'You then owed 85 points', now, 'Balance 0'],
      ['Taken back: Order × 139', '−64', 'You then owed 75 points', now, 'Balance 0'],
      ['Purchase: Tote bag × 2', '−300', now, 'Balance 64'],
      ['Order × 349', '+349', now, 'Balance 364'],
      ['Make-up: March 10', '+5', '10 points in, 5 points out', now, 'Balance 15'],
      ['Check-in', '+10', now, 'Balance 10'],
      ['Expired', '−7', 'The last day was March 11', now, 'Balance 0'],
      ['Received', '+7', '<b>Sorry</b> for the wait', 'March 11, 01:30', 'Balance 7'],
    ]);
    expect(await text()).toContain('You owe 55 points');
    expect(await text()).not.toMatch(/Angry|expire after/);

    await page.keyboard.press('Tab');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    const gems = page.getByRole('button', { name: '6 gems', pressed: true });
    await gems.waitFor();
    expect(await hasFocus(gems)).toBe(true);
    expect(await text()).toMatch(/4 gems will expire after April 30.Received\+4.*Tote bag × 2\+2/);
    expect(await text()).not.toContain('You owe');

    await page.getByRole('button', { name: '0 points' }).click();
    await rig.shows('You owe 55');
    await expectUsable(rig);
    expect((await textsOf(rig, 'line'))[3]).toEqual(['兑换：Tote bag × 2', '−300', '3月12日 18:00', '余额 64']);
  });

  test('it pages by keyboard, through a failure, and keeps its pages when a line is added', async () => {
    const rig = await embed({
      tag: 'daybit-statement',
      attributes: 'token-url="/token" asset="gems"',
      async prepare({ daily }) {
        for (let line = 0; line < 45; line++) await daily.grant('mei', { gems: 1 });
      },
    });
    const { page, proxy, daily, refresh, shows } = rig;
    const [lines, more] = [page.locator('[part="line"]'), page.getByRole('button', { name: 'Show more' })];
    const balances = async () => (await textsOf(rig, 'line')).map((texts) => Number(texts.at(-1).split(' ')[1]));
    const down = (from, count) => Array.from({ length: count }, (_, index) => from - index);
    expect(await balances()).toEqual(down(45, 20));

    await more.press('Enter');
    await lines.nth(39).waitFor();
    expect(await hasFocus(lines.nth(20))).toBe(true);
    await daily.grant('mei', { gems: 1 });
    await refresh();
    expect(await balances()).toEqual(down(46, 41));

    const broken = proxy.fail(/cursor=/, 400);
    await more.click();
    await shows('Your statement is not available right now.');
    broken.end();
    await page.getByRole('button', { name: 'Try again' }).click();
    await lines.nth(45).waitFor();
    expect([await balances(), await more.count()]).toEqual([down(46, 46), 0]);
  });
});
