// Makes the pictures in docs/images from the demo, in both languages.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { launchOptions } from '../test/web/chromium.js';

const SUFFIXES = { 'en-US': '', 'zh-CN': '.zh-CN' };
const ELEMENTS = {
  widget: 'daybit-calendar',
  tasks: 'daybit-tasks',
  shop: 'daybit-shop',
  statement: 'daybit-statement',
};

const { values } = parseArgs({
  options: { to: { type: 'string', default: 'docs/images' }, 'time-zone': { type: 'string', default: 'UTC' } },
});

async function visit(browser: Browser, url: string, options: BrowserContextOptions): Promise<Page> {
  const page = await browser.newPage({ timezoneId: values['time-zone'], reducedMotion: 'reduce', ...options });
  await page.goto(url, { waitUntil: 'networkidle' });
  await page.locator('[aria-busy="true"]').first().waitFor({ state: 'detached' });
  return page;
}

async function photograph(browser: Browser, dashboard: string, sample: string): Promise<void> {
  for (const [locale, suffix] of Object.entries(SUFFIXES)) {
    const pathOf = (name: string): string => `${values.to}/${name}${suffix}.png`;
    const desk = await visit(browser, dashboard, { locale, viewport: { width: 1280, height: 900 } });
    await desk.locator('canvas').first().waitFor();
    await desk.screenshot({ path: pathOf('dashboard') });

    const phone = await visit(browser, sample, {
      locale,
      viewport: { width: 384, height: 1600 },
      deviceScaleFactor: 1.5,
    });
    await phone.evaluate("document.documentElement.style.background = 'none'");
    // Its first page is several screens long.
    await phone.evaluate(
      "document.querySelector('daybit-statement').style.cssText = 'max-height: 620px; overflow: hidden'",
    );
    for (const [name, tag] of Object.entries(ELEMENTS))
      await phone.locator(tag).screenshot({ path: pathOf(name), omitBackground: true });
  }
}

const args = ['dist/cli/main.js', 'demo', '--port', '0', '--time-zone', values['time-zone']];
const demo = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
process.once('exit', () => demo.kill());
const links: string[] = [];
for await (const line of createInterface(demo.stdout)) if (links.push(...(line.match(/http\S+/g) ?? [])) === 2) break;
const [dashboard, sample] = links;
if (!dashboard || !sample) throw new Error('The demo did not start.');

const browser = await chromium.launch(launchOptions);
try {
  await photograph(browser, dashboard, sample);
} finally {
  await browser.close();
  demo.kill();
}
