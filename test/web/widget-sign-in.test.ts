// The widget shows and pays the user who is signed in to the page, and nobody else.
import { expect, test } from 'vitest';
import { until } from '../support/until.js';
import { CHECK_IN, embed, hurry, inBrowser, MAKE_UP } from './widget-rig.js';

const setGetToken = (element, url) =>
  element.evaluate((calendar, url) => {
    calendar.getToken = async () => (await (await fetch(url)).json()).token;
  }, url);

inBrowser("the widget's user", () => {
  test.each([
    ['refresh()', ({ refresh }) => refresh()],
    ['a new getToken', ({ element }) => setGetToken(element, '/token?user=lin')],
    ['a new token-url', ({ element }) => element.evaluate((one) => one.setAttribute('token-url', '/token?again'))],
    ['a return to the tab', ({ page }) => page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')))],
  ])('after %s, it is the one who has signed in since', async (_, tell) => {
    const rig = await embed({ attributes: '', points: 50, waits: false });
    const { element, site, button, shows, text, pointsOf } = rig;
    await element.evaluate(
      (calendar, token) => {
        calendar.setAttribute('token', token);
        calendar.setAttribute('token-url', '/token');
      },
      await site.tokenFor('mei'),
    );
    await shows('50 points');
    site.user = 'lin';
    await tell(rig);
    await shows('0 days in all');
    expect(await text()).not.toContain('50 points');
    await button.click();
    await shows('You got 1 point.');
    expect([await pointsOf('mei'), await pointsOf('lin')]).toEqual([50, 1]);
  });

  test('refresh() resolves with the new user on screen, and closes the offer made to the last one', async () => {
    const { site, day, dialog, refresh, text } = await embed({ points: 50 });
    await day(10).click();
    await dialog.waitFor();
    site.user = 'lin';
    await refresh();
    expect(await text()).toContain('0 days in all');
    expect(await dialog.isVisible()).toBe(false);
  });

  test('a tap that comes while the user is changing pays neither', async () => {
    const { element, proxy, button, shows, sent } = await embed();
    const held = proxy.fail(/v1\/me/, 'hold reply');
    await setGetToken(element, '/token?user=lin');
    await button.click();
    held.end();
    await shows('0 days in all');
    expect(sent(CHECK_IN)).toEqual([]);
  });

  test("a token that expires and comes back as another user's does not buy for either", async () => {
    const { site, clock, daily, day, confirm, shows, sent, pointsOf } = await embed({ points: 50 });
    await daily.grant('lin', { points: 50 });
    await day(10).click();
    await confirm.click({ trial: true });
    site.user = 'lin';
    clock.now = new Date('2025-03-12T12:00:00Z');
    await confirm.click();
    await shows('0 days in all');
    expect(sent(MAKE_UP)).toHaveLength(1);
    expect([await pointsOf('mei'), await pointsOf('lin')]).toEqual([50, 50]);
  });

  test("the last user's late reply is not shown or emitted", async () => {
    const { page, site, proxy, button, refresh, heard, text } = await embed();
    const held = proxy.fail(CHECK_IN, 'hold reply');
    await button.click();
    await until(() => held.hits === 1);
    site.user = 'lin';
    await refresh();
    await Promise.all([page.waitForResponse(/check-ins/), held.end()]);
    await refresh();
    expect(await text()).not.toContain('You got');
    expect(await heard('check-in')).toEqual([]);
  });

  test("the last user's write is not retried", async () => {
    const { page, site, proxy, button, refresh, shows, pointsOf } = await embed({ fakesTimers: true });
    const dropped = proxy.fail(CHECK_IN, 'drop request');
    await button.click();
    await shows('Not sure yet');
    site.user = 'lin';
    await refresh();
    dropped.end();
    await page.clock.runFor(5000);
    await refresh();
    expect([await pointsOf('mei'), await pointsOf('lin')]).toEqual([0, 0]);
  });

  test('signing out clears the card, by refresh(), by getToken and by the token attribute', async () => {
    const { element, site, refresh, shows, text } = await embed({ points: 50 });
    const isSignedOut = async (words = 'Please sign in again.') => {
      await shows('Please sign in');
      expect(await text()).toBe(`${words}Try again`);
    };
    site.user = null;
    await refresh();
    await isSignedOut();

    await setGetToken(element, '/token?user=mei');
    await shows('50 points');
    await element.evaluate((calendar) => {
      calendar.getToken = () => null;
    });
    await isSignedOut();

    await element.evaluate((calendar, token) => calendar.setAttribute('token', token), await site.tokenFor('mei'));
    await shows('50 points');
    await element.evaluate((calendar) => calendar.removeAttribute('token'));
    await isSignedOut('Please sign in.');
  });

  test('the card outlasts an outage of the token route or of Daybit, and catches up by itself', async () => {
    const { page, site, proxy, daily, refresh, heard, text } = await embed({ points: 50, fakesTimers: true });
    site.answerToken = (response) => response.writeHead(502).end();
    await refresh();
    expect(await text()).toMatch(/50 points.*not available right now. What you see may be out of date/);
    expect(await heard('error')).toEqual([{ code: 'token_failed', message: 'token-url answered 502.' }]);

    await daily.grant('mei', { points: 5 });
    // Another ability makes another token, which Daybit must be asked about.
    site.can = ['read'];
    const down = proxy.fail(/v1\/me/, 503);
    site.answerToken = undefined;
    await hurry(page, async () => (await heard('error')).length === 2);
    expect(await text()).toContain('50 points');
    down.end();
    await hurry(page, async () => (await text()).includes('55 points'));
    expect(await text()).not.toContain('out of date');
  });

  test('a getToken that throws may mean a user who has left: nobody is shown until it gives a token', async () => {
    const { page, element, site, shows, text } = await embed({ points: 50, fakesTimers: true });
    await element.evaluate((calendar) => {
      calendar.getToken = () => window.token ?? Promise.reject(new Error('login_required'));
    });
    await shows('not available');
    expect(await text()).not.toContain('50 points');
    await page.evaluate((token) => Object.assign(window, { token }) && null, await site.tokenFor('mei'));
    await hurry(page, async () => (await text()).includes('50 points'));
  });

  test("a user's card goes while the next token is slow, and comes back only if that is theirs", async () => {
    const { page, element, site, shows, text } = await embed({ points: 50, fakesTimers: true });
    for (const [user, card] of [
      ['mei', '50 points'],
      ['lin', '0 days in all'],
    ]) {
      await element.evaluate((calendar) => {
        calendar.getToken = () => new Promise((resolve) => (window.answer = resolve));
      });
      await page.clock.runFor(1000);
      expect(await text()).toBe('Loading…');
      await page.evaluate((token) => window.answer(token), await site.tokenFor(user));
      await shows(card);
    }
  });

  test('a visitor who has never signed in is not told to do so again', async () => {
    const { shows, text } = await embed({ waits: false, prepare: ({ site }) => Object.assign(site, { user: null }) });
    await shows('Please sign in');
    expect(await text()).toBe('Please sign in.Try again');
  });

  test('a page that sets getToken on every event causes no loop, and loses no open offer', async () => {
    const { page, element, site, day, dialog, refresh, heard } = await embed({ points: 50 });
    await day(10).click();
    await dialog.waitFor();
    await element.evaluate(
      (calendar, token) => {
        window.token = token;
        const render = () => {
          calendar.getToken = () => window.token;
        };
        for (const type of ['daybit-status', 'daybit-error']) calendar.addEventListener(type, render);
      },
      await site.tokenFor('mei'),
    );
    await refresh();
    await dialog.getByRole('button', { name: 'Cancel' }).click();
    expect(await heard('status')).toHaveLength(2);

    await page.evaluate('token = null');
    await refresh();
    expect(await heard('error')).toHaveLength(1);
  });

  test('a redirect to a sign-in page means "sign in", and one to a token is followed', async () => {
    const { site, refresh, message, heard, text } = await embed({ points: 50 });
    for (const location of ['/sign-in', `${site.otherOrigin}/sign-in`]) {
      site.answerToken = (response) => response.writeHead(302, { location }).end();
      await refresh();
      expect(await message.textContent()).toBe('Please sign in again.');
    }
    const redirected = { code: 'unauthorized', message: expect.stringContaining('redirect') };
    expect(await heard('error')).toEqual([redirected, redirected]);

    site.answerToken = (response) => response.writeHead(308, { location: '/token/' }).end();
    await refresh();
    expect(await text()).toContain('50 points');
  });

  test('an API key is refused', async () => {
    const { daybit, element, shows, heard } = await embed();
    const { key } = await daybit.keys.create({ role: 'write' });
    await element.evaluate((calendar, key) => calendar.setAttribute('token', key), key);
    await shows('not available');
    expect(await heard('error')).toMatchObject([{ code: 'forbidden' }]);
  });
});
