import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startCli } from '../support/cli.js';
import { programs, startRedis } from '../support/servers.js';
import { temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';
import { executablePath, march, newPage, seriousViolations, serve } from './browser.js';

async function signIn(route, fill = () => {}, options = {}) {
  const served = await serve(options);
  await fill(served);
  await served.daybit.flush();
  const { key } = await served.daybit.keys.create({ role: 'admin' });
  const page = await newPage();
  await page.goto(`${served.url}/#/${route}`);
  await page.getByLabel('API key').fill(key);
  await page.keyboard.press('Enter');
  return { ...served, page, click: (name) => page.getByRole('button', { name, exact: true }).click() };
}

describe.skipIf(!executablePath)('the dashboard, in Chromium', () => {
  test("edits a program with a preview, and will not overwrite someone else's version", async () => {
    const { page, daybit, click } = await signIn('programs');
    await page.getByLabel('Gives').fill('7 gems');
    await page.getByText('210 gems').waitFor();
    await click('Save');
    await page.getByText('Version 2').waitFor();
    expect((await daybit.programs.get('daily')).rules.rewards[0].give).toEqual({ gems: 7 });

    const theirs = await daybit.programs.put('daily', { maxFreezes: 9 });
    await page.getByLabel('Gives').fill('8 gems');
    await click('Save');
    await click('Drop my changes and load it');
    await page.getByText('Version 3').waitFor();
    expect(await daybit.programs.get('daily')).toEqual(theirs);
  });

  test('saving a program keeps what the form has no fields for', async () => {
    const rule = { id: 'gift', from: '2025-03-01', to: '2025-03-31', firstDays: 7, count: 'total', every: 1 };
    const shared = {
      pools: { chest: { prizes: [{ id: 'few', weight: 1, give: { points: [1, 3] }, stock: { total: 5 } }] } },
      boosts: [{ id: 'weekend', times: 2, weekdays: ['sat'] }],
      rewards: [{ ...rule, give: { points: 10 } }],
    };
    const programs = {
      daily: { ...shared, assets: { points: { expires: { days: 7 } } } },
      guest: { ...shared, wallet: 'daily' },
    };
    const { page, daybit, click } = await signIn('programs', async ({ daybit }) => {
      for (const [id, rules] of Object.entries(programs)) await daybit.programs.put(id, rules);
    });
    for (const [id, rules] of Object.entries(programs)) {
      const { version } = await daybit.programs.get(id);
      await page.getByLabel('Program', { exact: true }).selectOption(id);
      await page.getByText(`Version ${version}`).waitFor();
      await page.getByLabel('Gives').fill('1 chest');
      await click('Save');
      await page.getByText(`Version ${version + 1}`).waitFor();
      const rewards = [{ ...rule, give: { chest: 1 } }];
      expect((await daybit.programs.get(id)).rules).toMatchObject({ ...rules, rewards });
    }
  });

  test('creates a program, and will not take the id of another', async () => {
    const { page, daybit, click } = await signIn('programs');
    await click('New program');
    await page.getByLabel('Gives').fill('3 gems');
    await page.getByLabel('Program id').fill('daily');
    await click('Save');
    await page.getByText('a program with this id exists').waitFor();
    await page.getByLabel('Program id').fill('春节');
    await click('Save');
    await page.getByText('Version 1').waitFor();
    expect(await page.getByLabel('Program', { exact: true }).inputValue()).toBe('春节');
    expect((await daybit.programs.list()).map(({ id, rules }) => [id, rules.rewards[0].give])).toEqual([
      ['daily', { points: 10 }],
      ['春节', { gems: 3 }],
    ]);
  });

  test('lists a failed webhook, and retries it', async () => {
    const user = '9000000000000000123';
    let isBroken = true;
    const { page, click } = await signIn('health', async ({ daybit, daily }) => {
      await daybit.webhooks.handle('crm', () => isBroken && Promise.reject(new Error('Refused. '.repeat(20))));
      await daily.checkIn(user);
      daybit.startWorker({ webhookRetryDelaysMs: [] });
      await until(async () => (await daybit.webhooks.failed()).length === 1);
    });
    await page.getByText('1 given up').waitFor();
    const { width, height } = await page.getByRole('link', { name: user }).boundingBox();
    expect(width).toBeGreaterThan(height);
    expect(await seriousViolations(page)).toEqual([]);
    isBroken = false;
    await click('Retry all now');
    await page.getByText('No delivery has failed').waitFor();
  });

  test.skipIf(!programs.redis)('G3: works while Redis is down, and says so', async () => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    const fill = ({ daily }) => daily.checkIn('mei').then(redis.kill);
    const { page, url } = await signIn('overview', fill, { redis: redis.url });
    await page.getByRole('slider', { name: 'Daily active users' }).waitFor();
    await page.getByText('0 yesterday').waitFor();
    expect((await page.locator('.figure').allTextContents()).slice(0, 2)).toEqual(['1', '–']);
    await page.goto(`${url}/#/user?id=mei`);
    await page.getByText('checked in today').waitFor();
    await page.goto(`${url}/#/health`);
    await page.getByText(`Redis at ${redis.url} failed`).waitFor();
  });

  test('builds a segment and downloads its users, with formulas kept as text', async () => {
    const { page, click } = await signIn('segments', async ({ daybit, daily }) => {
      await daily.importDays(['=1+1', 'mei', 'li'].flatMap((user) => march(user, [10])));
      await daybit.tags.add('vip', ['mei']);
    });
    await click('Add condition');
    await page.getByText('3 users').waitFor();
    await click('Add condition');
    await page.getByLabel('Condition', { exact: true }).nth(1).selectOption('tag');
    await page.getByLabel('Include or exclude').nth(1).selectOption('not');
    await page.reload();
    await page.getByText('2 users').waitFor();
    const [download] = await Promise.all([page.waitForEvent('download'), click('Download CSV')]);
    expect(
      readFileSync(await download.path(), 'utf8')
        .trim()
        .split('\r\n')
        .sort(),
    ).toEqual([`"'=1+1"`, 'li', 'user']);
  });

  test('explains and mends a broken streak, and shows ids and notes as text', async () => {
    const user = '<img src=x onerror=alert(1)>/?#';
    const { page, daily, click } = await signIn('leaderboards', ({ daily }) =>
      daily.importDays(march(user, [6, 7, 8, 11])),
    );
    await page.getByRole('link', { name: user }).click();
    await page.getByText('a streak of 3 days ended because 2025-03-09').waitFor();
    await click('Mend 2025-03-09 – 03-10');
    await page.getByLabel('Note').fill(user);
    await page.keyboard.press('Enter');
    await page.getByText('The streak is 4 days').waitFor();
    await page.getByRole('cell', { name: user }).waitFor();
    expect(await page.locator('main img').count()).toBe(0);

    await click('Grant');
    await page.getByLabel('Amounts').fill('50 points');
    await page.keyboard.press('Enter');
    await page.getByRole('cell', { name: '+50 points' }).waitFor();
    await click('Revoke');
    await page.getByRole('dialog').getByLabel('Day').fill('2025-03-06');
    await page.getByLabel('Note').press('Enter');
    await page.getByText('The streak is 3 days').waitFor();
    // The day was imported, so it paid nothing and its revoke takes nothing.
    expect(await daily.status(user)).toMatchObject({ streak: 3, balances: { points: 50 } });
  });

  test("the demo's link signs in, every page is accessible and fits, and its database goes on exit", async () => {
    const folder = temporaryFolder();
    const demo = startCli(['demo', '--port', '0'], { env: { TMPDIR: folder } });
    const [link, sample] = await until(() => demo.output.stdout.match(/http\S+/g), 90_000);
    const { origin } = new URL(link);
    const routes = [
      'overview',
      'retention',
      'lifecycle',
      'frequency',
      'segments?within={"tag":"vip"}',
      'leaderboards',
      'user?id=demo-you',
      'programs',
      'health',
    ];
    for (const [locale, colorScheme, width] of [
      ['en-US', 'light', 1280],
      ['zh-CN', 'dark', 360],
    ]) {
      const page = await newPage({ locale, colorScheme, viewport: { width, height: 800 } });
      await page.goto(link);
      expect(page.url()).toBe(`${origin}/#/`);
      for (const url of [...routes.map((route) => `${origin}/#/${route}`), sample]) {
        await page.goto(url);
        await page
          .locator(url === sample ? '.streak' : `nav [aria-current="page"][href="${new URL(url).hash.split('?')[0]}"]`)
          .waitFor();
        await until(async () => (await page.locator('[aria-busy="true"]').count()) === 0, 30_000);
        expect(await page.locator('.notice.bad').allTextContents(), url).toEqual([]);
        expect(await page.evaluate('document.documentElement.scrollWidth'), url).toBeLessThanOrEqual(width);
        expect.soft(await seriousViolations(page), url).toEqual([]);
      }
    }
    expect(readdirSync(folder)).toHaveLength(1);
    demo.child.kill('SIGINT');
    expect((await demo.ended).code).toBe(0);
    expect(readdirSync(folder)).toEqual([]);
  });
});
