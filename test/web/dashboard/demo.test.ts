import { readdirSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { startCli } from '../../support/cli.js';
import { temporaryFolder } from '../../support/storage.js';
import { until } from '../../support/until.js';
import { closeBrowser, executablePath, newPage } from '../browser.js';
import { troubleIn } from './phone.js';

/** Each page, and something of the demo's that it must show in either language. */
const PAGES = {
  overview: 'classroom',
  retention: '%',
  lifecycle: '-W',
  frequency: '%',
  funnel: '%',
  'drop-off': '%',
  'segments?within={"tag":"vip"}': 'demo-0',
  leaderboards: 'demo-0',
  'user?id=demo-you&tab=ledger': 'Sorry for the outage',
  programs: 'coupons',
  rewards: 'headphones',
  health: 'SQLite',
  subscribers: 'crm',
  keys: 'festival desk',
  audit: 'demo-guest',
};

afterAll(closeBrowser);

test.skipIf(!executablePath)(
  "the demo's link signs in, every page is accessible and fits, and its database goes on exit",
  async () => {
    const folder = temporaryFolder();
    const demo = startCli(['demo', '--port', '0'], { env: { TMPDIR: folder } });
    const [link, sample] = await until(() => demo.output.stdout.match(/http\S+/g), 150_000);
    const { origin } = new URL(link);
    for (const [locale, colorScheme, width] of [
      ['en-US', 'light', 1280],
      ['zh-CN', 'dark', 360],
    ]) {
      const page = await newPage({ locale, colorScheme, viewport: { width, height: 800 } });
      const check = async (name) => {
        await until(async () => (await page.locator('[aria-busy="true"]').count()) === 0, 30_000);
        expect(await page.locator('.notice.bad').allTextContents(), name).toEqual([]);
        expect.soft(await troubleIn(page), name).toEqual([]);
      };
      await page.goto(link);
      await page.locator('nav').waitFor();
      expect(page.url()).toBe(`${origin}/#/`);
      for (const [route, text] of Object.entries(PAGES)) {
        await page.goto(`${origin}/#/${route}`);
        await page.locator(`nav [aria-current="page"][href^="#/${route.split('?')[0]}"]`).waitFor();
        await page.locator('main').getByText(text).filter({ visible: true }).first().waitFor();
        await check(route);
      }
      await page.goto(sample);
      await page.locator('daybit-calendar button').first().waitFor();
      await check(sample);
      // The page gives this name in JSX.
      await page.getByText(/VIP ×|会员加成 ×/).waitFor();
    }
    expect(readdirSync(folder)).toHaveLength(1);
    demo.child.kill('SIGINT');
    expect((await demo.ended).code).toBe(0);
    expect(readdirSync(folder)).toEqual([]);
  },
  400_000,
);
