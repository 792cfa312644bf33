// The widget on a site of another origin, under a strict policy. It reaches a real Daybit through a proxy that can fail.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { chromium } from 'playwright-core';
import { beforeAll, describe, expect, onTestFinished } from 'vitest';
import { findProgram } from '../support/servers.js';
import { executablePath, march, serve } from './browser.js';
import { startFlakyProxy } from './flaky-proxy.js';

const isFirefox = process.env.DAYBIT_TEST_BROWSER === 'firefox';

async function launch() {
  if (!isFirefox) return chromium.launch({ executablePath, args: ['--disable-quic'] });
  const firefoxPath = findProgram(['firefox', 'firefox-esr']);
  if (!firefoxPath) throw new Error('DAYBIT_TEST_BROWSER=firefox needs firefox or firefox-esr on the PATH.');
  // Playwright 1.66 needs emulation.setMediaFeaturesOverride, which Firefox lacks as of 157, so this is an older one.
  const { firefox } = await import('playwright-core-for-firefox');
  // This channel is an ordinary Firefox, which Playwright drives over WebDriver BiDi.
  return firefox.launch({ channel: 'moz-firefox', executablePath: firefoxPath });
}

let browser;
/** A new page costs more than most tests, so a suite has two: one with real timers, and one whose timers it can move. */
const pages = new Map();

export function inBrowser(subject, body) {
  describe.skipIf(!isFirefox && !executablePath)(`${subject}, in ${isFirefox ? 'Firefox' : 'Chromium'}`, () => {
    beforeAll(async () => {
      pages.clear();
      browser = await launch();
      return () => browser.close();
    });
    body();
  });
}

async function newPage(fakesTimers) {
  const page = await browser.newPage({ viewport: { width: 360, height: 800 } });
  if (fakesTimers) await page.clock.install();
  await page.addInitScript(() => {
    window.heard = [];
    for (const type of ['status', 'check-in', 'make-up', 'buy', 'refused', 'error'])
      document.addEventListener(`daybit-${type}`, ({ detail }) => window.heard.push({ type, detail }));
    window.problems = [];
    for (const type of ['error', 'unhandledrejection', 'securitypolicyviolation'])
      addEventListener(type, (event) => window.problems.push(`${event.message ?? event.reason ?? event.blockedURI}`));
  });
  return page;
}

/** The test fails if the page throws or breaks its Content-Security-Policy. */
async function borrowPage(fakesTimers) {
  if (!pages.has(fakesTimers)) pages.set(fakesTimers, await newPage(fakesTimers));
  const page = pages.get(fakesTimers);
  onTestFinished(async () => {
    await page.evaluate(() => document.body.replaceChildren());
    if (fakesTimers) await page.clock.resume();
    expect(await page.evaluate(() => window.problems)).toEqual([]);
  });
  return page;
}

export const RULES = {
  makeUp: { windowDays: 7, cost: { points: 5 } },
  rewards: [{ id: 'round', count: 'streak', steps: [{ points: 1 }, { points: 2 }, { points: 30 }] }],
};
export const CHECK_IN = /^POST .*check-ins/;
export const READ = /^GET .*\/users\//;
export const MAKE_UP = ({ line, body }) => line.endsWith('/make-ups') && !body.dryRun;
export const DRY_RUN = ({ body }) => body?.dryRun === true;

/** `user` is who is signed in. `answerToken(response)`, if set, answers /token instead. `otherOrigin` is the same site. */
async function startSite(daybit, daybitUrl, html) {
  const site = {
    user: 'mei',
    can: ['read', 'check_in', 'make_up'],
    answerToken: undefined,
    tokenFor: async (user) =>
      (await daybit.tokens.issue({ user, programs: ['daily'], can: site.can, ttlSeconds: 3600 })).token,
  };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, site.url);
    if (pathname === '/token' && site.answerToken) return site.answerToken(response);
    if (pathname.startsWith('/token')) {
      const user = searchParams.get('user') ?? site.user;
      return user ? response.end(JSON.stringify({ token: await site.tokenFor(user) })) : response.writeHead(401).end();
    }
    const policy = `default-src 'none'; img-src 'self'; script-src ${daybitUrl}; connect-src 'self' ${daybitUrl} ${site.otherOrigin}`;
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': policy });
    response.end(html);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return Object.assign(site, { url: `http://127.0.0.1:${port}`, otherOrigin: `http://localhost:${port}` });
}

/**
 * Today is 12 March 2025, and mei has checked in on the given `days` of that month. `prepare` runs before the page
 * opens. With `fakesTimers`, `page.clock` moves the page's time. Unless `waits` is false, it resolves once the element
 * shows.
 */
export async function embed({
  rules = RULES,
  days = [9, 11],
  points = 0,
  tag = 'daybit-calendar',
  attributes = 'token-url="/token"',
  script = (url) => `<script src="${url}"></script>`,
  prepare = () => {},
  fakesTimers = false,
  waits = true,
} = {}) {
  const served = await serve();
  const { daybit, daily, clock } = served;
  // Rest days hold only from the day on which they are saved.
  const { now } = clock;
  clock.now = new Date('2025-01-01T10:00:00Z');
  await daybit.programs.put('daily', rules);
  clock.now = now;
  await daily.importDays(march('mei', days));
  if (points > 0) await daily.grant('mei', { points });
  const proxy = await startFlakyProxy(served.url);
  const site = await startSite(
    daybit,
    proxy.url,
    `<!doctype html><html lang="en"><title>Site</title>${script(`${proxy.url}/widget.js`)}
    <${tag} ${attributes}></${tag}>`,
  );
  const page = await borrowPage(fakesTimers);
  const element = page.locator(tag);
  const dialog = page.getByRole('dialog');
  const rig = {
    ...served,
    proxy,
    site,
    page,
    element,
    dialog,
    button: page.getByRole('button', { name: 'Check in', exact: true }),
    confirm: dialog.getByRole('button', { name: 'Confirm' }),
    message: page.getByRole('status'),
    /** A day of March 2025. */
    day: (day, mark) =>
      page.locator(`[data-day="2025-03-${String(day).padStart(2, '0')}"]${mark ? `[data-mark="${mark}"]` : ''}`),
    shows: (text) => page.getByText(text).waitFor(),
    text: () => element.locator('[part="card"]').textContent(),
    heard: (type) => page.evaluate((type) => heard.filter((one) => one.type === type).map((one) => one.detail), type),
    refresh: () => element.evaluate((calendar) => calendar.refresh()),
    sent: (which) => proxy.requests.filter(which instanceof RegExp ? ({ line }) => which.test(line) : which),
    pointsOf: async (user) => (await daily.status(user)).balances.points ?? 0,
  };
  await prepare(rig);
  await page.goto(site.url);
  if (waits) await element.locator('.card:not(.blank)').waitFor();
  return rig;
}

/** Moves the page's timers on, a second at a time, until something holds. */
export async function hurry(page, condition) {
  for (let seconds = 0; !(await condition()); seconds++) {
    expect(seconds, `Still false: ${condition}`).toBeLessThan(300);
    await page.clock.runFor(1000);
  }
}

export async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

export const hasFocus = (locator) => locator.evaluate((element) => element.getRootNode().activeElement === element);
