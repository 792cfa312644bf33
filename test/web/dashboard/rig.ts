// The dashboard, signed in, behind a proxy that can lose and hold replies.
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { startProxy } from '../../faults/proxy.js';
import { storages } from '../../support/storage.js';
import { closeBrowser, executablePath, newContext, newTab, serve } from '../browser.js';

/** These tests are slow, so they run once: on MySQL with Redis if those servers were started. */
const storage = storages.find(({ name, isAvailable }) => name === 'mysql+redis' && isAvailable) ?? storages[0];

const PATIENCE_MS = 30_000;

/** Opening a window is slow, so a file's tests share one. Each starts with empty storage. */
let context;

export function describeDashboard(name, body) {
  describe.skipIf(!executablePath)(`the dashboard's ${name}, in Chromium on ${storage.name}`, () => {
    beforeAll(async () => {
      context = await newContext();
      context.setDefaultTimeout(PATIENCE_MS);
      await context.clock.install();
      // The window would close with its last tab.
      await context.newPage();
    });
    afterAll(closeBrowser);
    body();
  });
}

/** `fill` puts data in first. The server's today is 2025-03-12, a Wednesday. */
export async function openDashboard(route, fill = () => {}, { key: keyOptions, library } = {}) {
  const served = await serve(library ?? (await storage.fresh()));
  await fill(served);
  await served.daybit.flush();
  const { key } = await served.daybit.keys.create({ role: 'admin', label: 'desk', ...keyOptions });
  const proxy = await startProxy(served.url);
  const page = await newTab(context);
  await page.addInitScript(
    `if (!sessionStorage.opened) { localStorage.clear(); localStorage['daybit.key'] = '${key}'; sessionStorage.opened = 1; }`,
  );
  const go = (to) => page.goto(`${proxy.url}#/${to}`);
  await go(route);
  const button = (name, scope = page) => scope.getByRole('button', { name, exact: true });
  const dialog = page.getByRole('dialog');
  return {
    ...served,
    key,
    page,
    proxy,
    dialog,
    go,
    button,
    click: (name) => button(name).click(),
    confirm: (name) => button(name, dialog).click(),
    see: (text, scope = page) => scope.getByText(text).first().waitFor(),
    field: (label, scope = page) => scope.getByLabel(label, { exact: true }),
    menu: (name) => page.locator('nav').getByRole('link', { name }).click(),
    panel: (title) => page.locator('section', { has: page.getByRole('heading', { name: title }) }),
    figure: (name) => page.locator('.figures > div', { hasText: name }).locator('.figure').first().textContent(),
    focused: () => page.evaluate('document.activeElement.textContent'),

    /** Lets the page's next refresh come. */
    async refresh() {
      await served.daybit.flush();
      await page.clock.fastForward(15_000);
    },

    /** Replies to requests that match hang until the function that this gives is called. */
    hold(pattern) {
      let release;
      const held = new Promise((resolve) => (release = resolve));
      proxy.onRequest = (text) => (pattern.test(text) ? held : undefined);
      return release;
    },

    /** The server gets the requests that match, and the browser no reply, until the function that this gives is called. */
    loseReplies(pattern) {
      proxy.onRequest = (text) => pattern.test(text) && 'drop reply';
      return () => (proxy.onRequest = () => {});
    },

    async download(trigger) {
      const [file] = await Promise.all([page.waitForEvent('download'), trigger.click()]);
      return { name: file.suggestedFilename(), rows: parse(readFileSync(await file.path()), { bom: true }) };
    },
  };
}

/** Like `expect`, for what the page will come to show. */
export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });

/** The text of each cell, row by row. */
export async function rowsOf(scope) {
  await scope.locator('tbody tr').first().waitFor();
  return scope
    .locator('tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim())));
}
