// A real Chromium, and a real server on loopback whose clock the test sets.
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { startServer } from '../../src/http/server.js';
import { open } from '../support/storage.js';
import { launchOptions } from './chromium.js';

export const { executablePath } = launchOptions;

let browser;

/** Test files share this module, so the one that comes next starts a browser again. */
export async function closeBrowser() {
  await browser?.close();
  browser = undefined;
}
afterAll(closeBrowser);

/** A window with storage of its own. */
export async function newContext(options = {}) {
  browser ??= await chromium.launch(launchOptions);
  return browser.newContext({ locale: 'en-US', ...options });
}

/** The test fails if the page throws or breaks its Content-Security-Policy. */
export async function newTab(context) {
  const page = await context.newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (line) => /Content.Security.Policy/i.test(line.text()) && problems.push(line.text()));
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  return page;
}

/** A tab in a window of its own. */
export async function newPage(options = {}) {
  const context = await newContext(options);
  onTestFinished(() => context.close());
  return newTab(context);
}

export async function serve(options = {}) {
  const clock = { now: new Date('2025-03-12T10:00:00Z') };
  const daybit = await open({ database: ':memory:', now: () => clock.now, ...options });
  const extend = (app) =>
    app.server.prependListener('request', (_, response) => response.setHeader('date', clock.now.toUTCString()));
  const server = await startServer(daybit, { port: 0, corsOrigins: ['*'], extend });
  onTestFinished(() => server.close());
  return { daybit, daily: daybit.program('daily'), clock, url: server.url };
}

export const march = (user, days) => days.map((day) => ({ user, day: `2025-03-${String(day).padStart(2, '0')}` }));

/** All that axe finds, of any impact: in the whole page, or in what a selector matches. */
export async function axeViolations(page, selector) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(
    (within) => globalThis.axe.run(within ?? document, { resultTypes: ['violations'] }),
    selector,
  );
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
