// The shop shows what the server offers, and nobody pays twice or more than they were shown.
import { expect, test } from 'vitest';
import { expectUsable, textsOf } from './widget-looks.js';
import { centreOf, embed, hasFocus, hurry, inBrowser } from './widget-rig.js';

const BUY = ({ line, body }) => line.endsWith('/purchases') && !body.dryRun;
const pools = { chest: { prizes: [{ id: 'gems', weight: 1, give: { gems: 88 } }] } };
const card = { id: 'card', cost: { points: 50 }, give: { makeUpCards: 1 } };
const luckyDraw = { id: 'luckyDraw', cost: { points: 10 }, give: { chest: 1 } };

async function openShop(items, { prepare = () => {}, ...options } = {}) {
  const rig = await embed({
    tag: 'daybit-shop',
    rules: { pools, maxFreezes: 1, items },
    points: 120,
    async prepare(rig) {
      rig.site.can = ['read', 'buy'];
      await prepare(rig);
    },
    ...options,
  });
  return {
    ...rig,
    buy: (name) => rig.element.getByRole('button', { name: `Buy ${name}` }),
    stock: (items) => rig.daybit.programs.put('daily', { pools, maxFreezes: 1, items }),
  };
}

inBrowser('the shop', () => {
  test('each item has its price, what it gives, what is left and why it cannot be bought', async () => {
    const items = [
      { ...card, stock: { total: 3 }, to: '2025-03-20' },
      { id: 'tote', cost: { points: 300, gems: 2 } },
      { id: 'mug', cost: { points: 1 }, stock: { total: 1 } },
      { id: 'gift', cost: {}, give: { freezes: 1 }, stock: { perUser: 1 } },
      { id: 'shield', cost: { points: 1 }, give: { freezes: 1 } },
      { id: 'later', cost: {}, from: '2025-03-13' },
    ];
    const rig = await openShop(items, {
      async prepare({ daily }) {
        await daily.grant('lin', { points: 1 });
        await daily.buy('lin', 'mug');
        await daily.buy('mei', 'gift');
      },
    });
    const { element, daybit, site, buy, message, refresh, stock, text, sent } = rig;
    await element.evaluate((shop) => {
      shop.itemNames = { tote: '<b>Canvas</b> tote with a name that is much too long for one line' };
    });
    expect(await textsOf(rig, 'item')).toEqual([
      ['Card', '50 points', 'You get 1 make-up card', '3 left · Last day March 20', 'Buy'],
      [
        '<b>Canvas</b> tote with a name that is much too long for one line',
        expect.stringMatching(/^(?=.*300 points)(?=.*2 gems)/),
        expect.stringMatching(/^You are (?=.*180 points)(?=.*2 gems).* short\.$/),
        'Buy',
      ],
      ['Mug', '1 point', 'Sold out.', 'Buy'],
      ['Gift', 'Free', 'You get 1 freeze', 'You have bought as many as allowed.', 'Buy'],
      ['Shield', '1 point', 'You get 1 freeze', 'You cannot hold any more.', 'Buy'],
    ]);
    expect(await textsOf(rig, 'balances')).toEqual([['120 points', '0 gems']]);
    await buy('Mug').dispatchEvent('click');
    await expectUsable(rig);
    expect(await text()).toContain('已兑完');
    expect(sent(/purchases/)).toEqual([]);
    await element.evaluate((shop) => shop.setAttribute('lang', 'en'));

    await daybit.users.block('mei');
    await refresh();
    expect(await message.textContent()).toBe('The shop is turned off for your account.');
    expect(await buy('Card').isDisabled()).toBe(true);

    await daybit.users.unblock('mei');
    site.can = ['read'];
    await refresh();
    expect(await element.getByRole('button').count()).toBe(0);
    expect(await text()).toMatch(/50 points.*You cannot buy on this page/);

    await stock([]);
    await refresh();
    expect(await textsOf(rig, 'card')).toEqual([['Shop', 'Nothing is on sale right now.']]);
  });

  test('the price comes first, two taps charge once, and a draw opens its chest once', async () => {
    const rig = await openShop([card, luckyDraw], { fakesTimers: true });
    const { page, element, buy, dialog, confirm, message, refresh, heard, sent, pointsOf } = rig;
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 10_000);
    await buy('Lucky draw').click();
    await dialog.waitFor();
    expect(await dialog.getByRole('definition').allTextContents()).toEqual(['10 points', '1 chest', '110 points']);
    const spot = await centreOf(confirm);
    await page.mouse.click(...spot);
    expect(sent(BUY)).toEqual([]);

    await page.clock.runFor(600);
    await page.mouse.click(...spot);
    await page.mouse.click(...spot);
    await message.getByText('Bought “Lucky draw”. You got 88 gems.').waitFor();
    await page.mouse.click(...spot);
    await page.clock.resume();
    await refresh();
    expect(sent(/purchases/).map(({ body }) => body)).toEqual([
      { item: 'luckyDraw', dryRun: true },
      { item: 'luckyDraw', maxCost: { points: 10 } },
    ]);
    expect([await pointsOf('mei'), await textsOf(rig, 'balances')]).toEqual([110, [['110 points']]]);
    expect(await heard('buy')).toMatchObject([{ outcome: 'recorded', entry: { item: 'luckyDraw' } }]);
    expect(await element.locator('[part="chest"]').allTextContents()).toEqual(['From your chest 88 gems']);

    await page.reload();
    await buy('Card').waitFor();
    await refresh();
    expect(await element.locator('[part="chest"]').count()).toBe(0);
  });

  test('a debt is told on the shelf, in the dialog and after the purchase', async () => {
    const swap = { id: 'swap', cost: { points: 10 }, give: { gems: 20 } };
    const rig = await openShop([swap, { id: 'ring', cost: { gems: 10 } }], {
      async prepare({ daily }) {
        const { entry } = await daily.grant('mei', { gems: 15 });
        await daily.spend('mei', { gems: 15 });
        await daily.reverse('mei', { entry: entry.id });
      },
    });
    const { buy, dialog, confirm, shows, text } = rig;
    expect(await text()).toMatch(/You owe 15 gems.*Ring10 gemsYou are 25 gems short/);
    await buy('Swap').click();
    expect(await dialog.locator('dl').textContent()).toContain('You get20 gemsGoes to your debt15 gems');
    await confirm.click();
    await shows('Bought “Swap”. You got 20 gems, of which 15 gems repaid a debt.');
    await shows('You are 5 gems short');
    expect(await text()).not.toContain('You owe');
  });

  test('by keyboard, it tells what changes behind its dialog: the price, the goods, the stock and the item', async () => {
    const rig = await openShop([card, luckyDraw]);
    const { page, element, buy, stock, dialog, confirm, message, heard, pointsOf } = rig;
    const confirmAfter = async (items) => {
      await confirm.click({ trial: true });
      await stock(items);
      await confirm.press('Enter');
    };
    await buy('Card').press('Enter');
    await confirmAfter([{ ...card, cost: { points: 60 } }, luckyDraw]);
    await dialog.getByText('The price has changed. Nothing was charged.').waitFor();
    expect([await pointsOf('mei'), await dialog.getByRole('definition').first().textContent()]).toEqual([
      120,
      '60 points',
    ]);
    await confirm.click({ trial: true });
    await expectUsable(rig);
    await element.evaluate((shop) => shop.setAttribute('lang', 'en'));

    await confirmAfter([{ ...card, cost: { points: 60 }, give: { gems: 1 } }, luckyDraw]);
    await message
      .getByText('Bought “Card”. You got 1 gems. The reward changed after you were shown 1 make-up card.')
      .waitFor();
    expect(await hasFocus(buy('Card'))).toBe(true);

    await page.keyboard.press('Enter');
    await confirmAfter([{ ...card, stock: { total: 1 } }, luckyDraw]);
    await message.getByText('Sold out.').waitFor();
    expect((await heard('refused')).map(({ reason }) => reason)).toEqual(['price_changed', 'sold_out']);

    await buy('Lucky draw').press('Enter');
    await confirmAfter([card]);
    await message.getByText('This item is no longer on sale.').waitFor();
    await buy('Lucky draw').waitFor({ state: 'detached' });
    expect(await hasFocus(element.locator('[part="card"]'))).toBe(true);
    expect(await heard('error')).toMatchObject([{ code: 'not_found' }]);
    expect(await pointsOf('mei')).toBe(60);
  });

  test('a purchase without an answer is settled under its key, also after a reload', async () => {
    const rig = await openShop([card, luckyDraw], { fakesTimers: true });
    const { page, proxy, buy, confirm, message, refresh, shows, heard, sent, pointsOf } = rig;
    const checkAgain = page.getByRole('button', { name: 'Check again' });

    // It is recorded, and then Daybit goes down.
    await buy('Lucky draw').click();
    await confirm.click({ trial: true });
    proxy.fail(BUY, 'lose reply', { times: 1 });
    const down = proxy.fail(/v1/, 503);
    await confirm.click();
    await hurry(page, () => checkAgain.isVisible());
    expect(await message.textContent()).toMatch(/^Not sure yet whether “Lucky draw” was bought/);
    down.end();
    await page.reload();
    await shows('Bought “Lucky draw”. You got 88 gems.');
    await shows('From your chest');
    expect([await pointsOf('mei'), sent(BUY).length, (await heard('buy')).length]).toEqual([110, 4, 1]);

    // It never arrives. Only a tap sends it again.
    const dropped = proxy.fail(BUY, 'drop request');
    await buy('Card').click();
    await confirm.click();
    await hurry(page, () => checkAgain.isVisible());
    dropped.end();
    await page.reload();
    await checkAgain.waitFor();
    await refresh();
    expect(await pointsOf('mei')).toBe(110);
    await checkAgain.click();
    await shows('Bought “Card”. You got 1 make-up card.');
    expect(await pointsOf('mei')).toBe(60);
    expect(new Set(sent(BUY).map(({ key }) => key)).size).toBe(2);

    await page.reload();
    await buy('Card').waitFor();
    await refresh();
    expect(await message.textContent()).toBe('');
  });

  test('tapping Buy again after a lost reply brings the answer, and no second offer', async () => {
    const { page, proxy, buy, dialog, confirm, shows, pointsOf } = await openShop([card], { fakesTimers: true });
    await buy('Card').click();
    await confirm.click({ trial: true });
    proxy.fail(BUY, 'lose reply');
    // Without a read of the rules, the shop does not look the purchase up by itself.
    proxy.fail(/^GET .*programs\/daily$/, 503);
    await confirm.click();
    await hurry(page, () => page.getByRole('button', { name: 'Check again' }).isVisible());
    await buy('Card').click();
    await shows('Bought “Card”');
    expect([await dialog.isVisible(), await pointsOf('mei')]).toEqual([false, 70]);
  });

  test('a tap that failed meanwhile does not hide that a purchase was recorded', async () => {
    const { page, proxy, buy, confirm, message, shows, heard } = await openShop([card], { fakesTimers: true });
    await buy('Card').click();
    await confirm.click({ trial: true });
    proxy.fail(BUY, 'lose reply', { times: 1 });
    const down = proxy.fail(/v1/, 'drop request');
    await confirm.click();
    await hurry(page, () => page.getByRole('button', { name: 'Check again' }).isVisible());
    await buy('Card').click();
    await shows('No connection. Please try again.');
    down.end();
    await hurry(page, async () => (await heard('buy')).length > 0);
    expect(await message.textContent()).toBe('Bought “Card”. You got 1 make-up card.');
  });

  test('a purchase that never arrived is not sent by "Try again", and does not hold up other items', async () => {
    const rig = await openShop([card, luckyDraw], { fakesTimers: true });
    const { page, element, site, proxy, buy, stock, confirm, shows, sent, pointsOf } = rig;
    const checkAgain = page.getByRole('button', { name: 'Check again' });
    const dropped = proxy.fail(BUY, 'drop request');
    await buy('Card').click();
    await confirm.click();
    await hurry(page, () => checkAgain.isVisible());
    dropped.end();

    // While the next token is slow, the shop shows nothing of the purchase.
    await element.evaluate((shop) => {
      shop.getToken = () => window.token ?? new Promise(() => {});
      void shop.refresh();
    });
    const tryAgain = page.getByRole('button', { name: 'Try again' });
    await hurry(page, () => tryAgain.isVisible());
    await page.evaluate((token) => void Object.assign(window, { token }), await site.tokenFor('mei'));
    await tryAgain.press('Enter');
    await checkAgain.waitFor();
    expect(sent(BUY)).toHaveLength(4);

    await stock([luckyDraw]);
    await buy('Lucky draw').click();
    await confirm.click();
    await shows('Bought “Lucky draw”');
    expect(await pointsOf('mei')).toBe(110);
  });
});
