// The element: how a page loads it and sets it up, and the daily check-in.
import { expect, test } from 'vitest';
import { CHECK_IN, embed, inBrowser } from './widget-rig.js';

inBrowser('the widget', () => {
  test('a double tap sends one check-in and emits its result', async () => {
    const { button, day, sent, heard, pointsOf } = await embed({ attributes: 'token="expired" token-url="/token"' });
    await button.evaluate((element) => {
      element.click();
      element.click();
    });
    await day(12, 'checked').waitFor();
    expect(await heard('check-in')).toMatchObject([{ outcome: 'recorded', day: '2025-03-12' }]);
    expect(sent(CHECK_IN)).toHaveLength(1);
    expect(await pointsOf('mei')).toBe(2);
  });

  test('a success is taken off the card once its day has been revoked', async () => {
    const { button, daily, message, refresh, shows } = await embed();
    await button.click();
    await shows('You got');
    await refresh();
    expect(await message.textContent()).toBe('Checked in. You got 2 points.');
    await daily.revoke('mei', '2025-03-12');
    await refresh();
    expect(await message.textContent()).toBe('');
  });

  test("the day turns by the server's clock while the page is open", async () => {
    const { page, button, daily, clock, day, shows } = await embed();
    expect(await page.getByRole('timer').textContent()).toMatch(/ (14:00|13:5\d):\d\d$/);
    clock.now = new Date('2025-03-12T23:59:59Z');
    await button.click();
    await day(12, 'checked').waitFor();
    clock.now = new Date('2025-03-13T00:00:01Z');
    await button.click();
    await shows('You got 30 points');
    expect((await daily.status('mei')).lastDay).toBe('2025-03-13');
  });

  test('takes getToken however late it is set, and assetNames and week-start', async () => {
    const { page, element, button, shows } = await embed({ attributes: 'week-start="sunday"', waits: false });
    await shows('Please sign in');
    await element.evaluate((calendar) => {
      calendar.getToken = async () => (await (await fetch('/token')).json()).token;
      calendar.assetNames = { points: ['coin', 'coins'] };
    });
    await button.click();
    await shows('You got 2 coins');
    expect(await page.getByRole('columnheader').first().textContent()).toBe('Sun');
    expect(await page.locator('td:first-child [data-day]').first().getAttribute('data-day')).toBe('2025-03-02');
  });

  test('takes properties that were set before its script ran, and ones that replace them', async () => {
    const { page, element, proxy, site, shows } = await embed({ script: () => '', attributes: '', waits: false });
    const signIn = async (user) =>
      element.evaluate(
        (calendar, token) => {
          calendar.getToken = () => token;
        },
        await site.tokenFor(user),
      );
    await signIn('mei');
    const callPoints = (points) =>
      element.evaluate((calendar, points) => {
        calendar.assetNames = { points };
      }, points);
    await callPoints('coins');
    await page.addScriptTag({ url: `${proxy.url}/widget.js` });
    await shows('2 days in all');
    await shows('Today: 2 coins');
    await callPoints('stars');
    await shows('Today: 2 stars');
    await signIn('lin');
    await shows('0 days in all');
  });

  test('finds its server when it is loaded as a module, whatever other widget.js the page has', async () => {
    const script = (url) => `<script type="text/plain" src="/another/widget.js"></script>
      <script type="module" src="${url}?v=1"></script>`;
    const { button, shows } = await embed({ script });
    await button.click();
    await shows('You got 2 points');
  });

  test('a token that may only read gets no button and no make-ups', async () => {
    const { page } = await embed({
      points: 50,
      prepare: ({ site }) => {
        site.can = ['read'];
      },
    });
    const names = await page.getByRole('button').evaluateAll((all) => all.map((button) => button.ariaLabel));
    expect(names).toEqual(['Previous month', 'Next month']);
  });
});
