import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { executablePath, march, newPage, seriousViolations, serve } from './browser.js';

/** The widget on a page of another origin, under a strict policy. Its first token is no good. */
async function embed() {
  const served = await serve();
  const { daybit, daily, url } = served;
  const steps = [{ points: 1 }, { points: 2 }, { points: 30 }];
  await daybit.programs.put('daily', {
    makeUp: { windowDays: 7, cost: { points: 5 } },
    rewards: [{ id: 'round', count: 'streak', steps }],
  });
  await daily.importDays(march('mei', [9, 11]));
  const site = createServer(async (request, response) => {
    if (request.url === '/token') {
      const token = await daybit.tokens.issue({
        user: 'mei',
        programs: ['daily'],
        can: ['read', 'check_in', 'make_up'],
      });
      return response.end(JSON.stringify(token));
    }
    response.setHeader('content-type', 'text/html');
    response.setHeader(
      'content-security-policy',
      `default-src 'none'; img-src 'self'; script-src ${url}; connect-src 'self' ${url}`,
    );
    response.end(`<!doctype html><html lang="en"><title>Site</title><script src="${url}/widget.js"></script>
      <daybit-calendar token="expired" token-url="/token"></daybit-calendar>`);
  }).listen(0, '127.0.0.1');
  await once(site, 'listening');
  onTestFinished(() => void site.close());
  const page = await newPage();
  await page.goto(`http://127.0.0.1:${site.address().port}`);
  const button = page.getByRole('button', { name: 'Check in', exact: true });
  await button.waitFor();
  return { ...served, page, button };
}

test('the widget is under 25 kB gzipped', () => {
  expect(gzipSync(readFileSync('dist/web/widget.js')).length).toBeLessThan(25_000);
});

describe.skipIf(!executablePath)('the widget, in Chromium', () => {
  test('a double tap sends one check-in and emits its result', async () => {
    const { page, button, daily } = await embed();
    const posts = [];
    page.on('request', (request) => request.method() === 'POST' && posts.push(request.url()));
    const detail = await button.evaluate((element) => {
      element.click();
      element.click();
      return new Promise((resolve) => document.addEventListener('daybit-check-in', (event) => resolve(event.detail)));
    });
    await page.locator('[data-day="2025-03-12"][data-mark="checked"]').waitFor();
    expect(detail).toMatchObject({ outcome: 'recorded', day: '2025-03-12' });
    expect(posts).toHaveLength(1);
    expect((await daily.status('mei')).balances).toEqual({ points: 2 });
    expect(await seriousViolations(page)).toEqual([]);
  });

  test('a reply that is lost at midnight is asked for again, and does not earn the next day', async () => {
    const { page, button, daily, clock } = await embed();
    const loseReply = async (route) => {
      await route.fetch();
      clock.now = new Date('2025-03-13T00:00:01Z');
      await route.abort();
    };
    await page.route('**/check-ins', loseReply, { times: 1 });
    await button.click();
    await page.getByText('You got 2 points').waitFor();
    expect(await daily.status('mei')).toMatchObject({ lastDay: '2025-03-12', checkedInToday: false });
  });

  test("the day turns by the server's clock while the page is open", async () => {
    const { page, button, daily, clock } = await embed();
    expect(await page.getByRole('timer').textContent()).toMatch(/ (14:00|13:5\d):\d\d$/);
    clock.now = new Date('2025-03-12T23:59:59Z');
    await button.click();
    await page.locator('[data-day="2025-03-12"][data-mark="checked"]').waitFor();
    clock.now = new Date('2025-03-13T00:00:01Z');
    await button.click();
    await page.getByText('You got 30 points').waitFor();
    expect((await daily.status('mei')).lastDay).toBe('2025-03-13');
  });

  test('takes getToken however late it is set, and assetNames and week-start', async () => {
    const { page, button } = await embed();
    await page.locator('daybit-calendar').evaluate(async (first) => {
      const element = document.createElement('daybit-calendar');
      element.setAttribute('week-start', 'sunday');
      first.replaceWith(element);
      await new Promise((resolve) => element.addEventListener('daybit-error', resolve));
      element.getToken = async () => (await (await fetch('/token')).json()).token;
      element.assetNames = { points: ['coin', 'coins'] };
    });
    await button.click();
    await page.getByText('You got 2 coins').waitFor();
    expect(await page.getByRole('columnheader').first().textContent()).toBe('Sun');
    expect(await page.locator('td:first-child [data-day]').first().getAttribute('data-day')).toBe('2025-03-02');
  });

  test('takes a getToken that was set before its script ran', async () => {
    const { page, button, url } = await embed();
    await page.route('**/widget.js', (route) => route.abort(), { times: 1 });
    await page.reload();
    await page.locator('daybit-calendar').evaluate((element) => {
      element.removeAttribute('token-url');
      element.getToken = async () => (await (await fetch('/token')).json()).token;
    });
    await page.addScriptTag({ url: `${url}/widget.js` });
    await button.click();
    await page.getByText('You got 2 points').waitFor();
  });

  test('a make-up is not charged a price that rose after it was shown', async () => {
    const { page, daybit, daily } = await embed();
    await daily.grant('mei', { points: 50 });
    await page.getByRole('button', { name: /^March 10/ }).click();
    await page.getByRole('dialog').getByText('1 → 3 days').waitFor();
    await daybit.programs.put('daily', { makeUp: { windowDays: 7, cost: { points: 6 } } });
    await page.getByRole('button', { name: 'Confirm' }).click();
    await page.getByText('The price has changed').waitFor();
    expect((await daily.status('mei')).balances).toEqual({ points: 50 });
  });

  test('a make-up shows its cost and effect before it is confirmed', async () => {
    const { page, daily } = await embed();
    const [day, dialog] = [page.getByRole('button', { name: /^March 10/ }), page.getByRole('dialog')];
    await day.click();
    await dialog.getByText('The balance is too low').waitFor();
    await page.keyboard.press('Escape');
    await daily.grant('mei', { points: 5 });
    await day.press('Enter');
    await dialog.getByText('1 → 3 days').waitFor();
    expect(await dialog.textContent()).toContain('Cost5 pointsYou get31 points');
    expect((await daily.status('mei')).streak).toBe(1);
    expect(await seriousViolations(page)).toEqual([]);
    await dialog.getByRole('button', { name: 'Confirm' }).click();
    await page.locator('[data-day="2025-03-10"][data-mark="made_up"]').waitFor();
    expect(await daily.status('mei')).toMatchObject({ streak: 3, balances: { points: 31 } });
  });
});
