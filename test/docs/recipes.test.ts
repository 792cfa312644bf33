// The code blocks of docs/recipes, run against real servers. Only their addresses are changed. `npm run build` comes first.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import Database from 'better-sqlite3';
import { Webhook } from 'standardwebhooks';
import { build } from 'vite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { binary } from '../support/cli.js';
import { freePort } from '../support/servers.js';
import { open, temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';
import { executablePath, newPage, serve } from '../web/browser.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const DAYBIT = 'http://127.0.0.1:8080';
const MINUTE_MS = 60_000;

/** A page's code blocks by language, and those that start with a file's name by that name. */
function recipe(name, addresses) {
  const pattern = new RegExp(Object.keys(addresses).join('|'), 'g');
  const text = readFileSync(join(root, 'docs/recipes', name), 'utf8').replace(pattern, (found) => addresses[found]);
  const blocks = [...text.matchAll(/```(\w+)\n(.*?)```/gs)].map(([, language, code]) => ({ language, code }));
  const files = Object.fromEntries(
    blocks.flatMap(({ code }) => {
      const file = /^(?:\/\/|#|<!--) (\S+\.\w+)\s/.exec(code)?.[1];
      return file ? [[file, code]] : [];
    }),
  );
  return { files, blocksIn: (wanted) => blocks.filter(({ language }) => language === wanted).map(({ code }) => code) };
}

function projectWith(files) {
  const folder = temporaryFolder();
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  for (const [name, code] of Object.entries(files)) writeFileSync(join(folder, name), code);
  return folder;
}

/** Runs a script until the test ends, with `npx daybit` standing for this build. */
function shell(script, cwd, env = {}) {
  const child = spawn('sh', ['-ec', `npx() { shift; node "$BINARY" "$@"; }\n${script}`], {
    cwd,
    env: { PATH: process.env.PATH, BINARY: binary, ...env },
    detached: true,
  });
  const run = { output: '', isOver: false, ended: once(child, 'close').finally(() => (run.isOver = true)) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (run.output += text));
  onTestFinished(async () => {
    // The whole group, since the shell's children are the servers.
    if (!run.isOver) process.kill(-child.pid, 'SIGKILL');
    await run.ended;
  });
  return run;
}

async function outputOf(run) {
  expect((await run.ended)[0], run.output).toBe(0);
  return run.output;
}

async function listening(run, port) {
  await until(() => run.isOver || fetch(`http://127.0.0.1:${port}`), 60_000);
  expect(run.isOver, run.output).toBe(false);
}

/** Daybit with a clock that the test sets, and the site of the first hour, where a session is its user's id. */
async function serveWithSite(page = {}) {
  const [served, port] = [await serve(), await freePort()];
  const { key } = await served.daybit.keys.create({ role: 'write' });
  const signedIn = "user = request.headers.authorization?.slice(7) ?? request.headers.cookie ?? 'mei'";
  const { files } = recipe('first-hour.md', { [DAYBIT]: served.url, 3000: port, "user = 'mei'": signedIn });
  await listening(shell('node site.mjs', projectWith({ ...files, ...page }), { SITE_KEY: key }), port);
  const advance = (minutes) => (served.clock.now = new Date(served.clock.now.getTime() + minutes * MINUTE_MS));
  return { ...served, advance, site: `http://127.0.0.1:${port}` };
}

test('every link in the recipes leads to a file', () => {
  const folder = join(root, 'docs/recipes');
  const text = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  const links = [...text.join('').matchAll(/\]\(([^)#]+)/g)].map(([, path]) => path);
  expect(links).toContain('../rules.md');
  for (const path of links) expect(() => readFileSync(join(folder, path))).not.toThrow();
});

test('a wallet is paid once for an event that arrives twice, and not for one with another signature', async () => {
  const [port, database] = [await freePort(), join(temporaryFolder(), 'daybit.db')];
  const { daybit, daily } = await serve({ database, now: () => new Date() });
  const { files, blocksIn } = recipe('wallet.md', { 4000: port });
  const [subscribe, checkIn] = blocksIn('sh');
  const folder = projectWith(files);
  await listening(shell(subscribe, folder, { DAYBIT_DATABASE: database }), port);
  await outputOf(shell(checkIn, folder, { DAYBIT_DATABASE: database }));
  daybit.startWorker();

  const wallet = new Database(join(folder, 'wallet.db'));
  onTestFinished(() => void wallet.close());
  const points = () => wallet.prepare("SELECT points FROM wallets WHERE user = 'mei'").pluck().get();
  await until(() => points() === 10);

  const deliver = async (entry, secret) => {
    const [body, now] = [JSON.stringify({ data: { user: 'mei', entry } }), new Date()];
    const headers = {
      'webhook-id': entry.id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Webhook(secret).sign(entry.id, now, body),
    };
    return (await fetch(`http://127.0.0.1:${port}`, { method: 'POST', headers, body })).status;
  };
  const [entry] = (await daily.ledger('mei')).entries;
  // Without a new secret, `put` keeps and shows the present one.
  const { secret } = await daybit.webhooks.put('wallet', { url: `http://127.0.0.1:${port}` });
  expect(await deliver(entry, secret)).toBe(204);
  expect(await deliver({ ...entry, id: 'another' }, `whsec_${btoa('another secret')}`)).toBe(401);
  expect(points()).toBe(10);

  await daily.revoke('mei', entry.day);
  await until(() => points() === 0);
});

/** Daybit with the wallet's receiver subscribed. `expectMatch` delivers all events, and gives the users' points. */
async function mirroredInWallet(rules, users) {
  const [port, database] = [await freePort(), join(temporaryFolder(), 'daybit.db')];
  const clock = { now: new Date('2026-03-01T12:00:00Z') };
  const daybit = await open({ database, now: () => clock.now });
  await daybit.programs.put('daily', { assets: { points: { expires: { days: 5 } } }, ...rules });
  const { files, blocksIn } = recipe('wallet.md', { 4000: port });
  const folder = projectWith(files);
  await listening(shell(blocksIn('sh')[0], folder, { DAYBIT_DATABASE: database }), port);
  const wallet = new Database(join(folder, 'wallet.db'));
  onTestFinished(() => void wallet.close());
  const daily = daybit.program('daily');
  async function expectMatch() {
    const worker = daybit.startWorker();
    await until(async () => (await daybit.health()).webhooks.pending === 0);
    await worker.stop();
    const inWallet = wallet.prepare('SELECT points FROM wallets WHERE user = ?').pluck();
    const balances = (await Promise.all(users.map((user) => daily.status(user)))).map(
      ({ balances }) => balances.points ?? 0,
    );
    expect(users.map((user) => inWallet.get(user) ?? 0)).toEqual(balances);
    return balances;
  }
  return { daybit, daily, clock, wallet, expectMatch };
}

test('a wallet that names no types matches the balances through openings, merges, expiries and erasures', async () => {
  const rewards = [
    { id: 'daily', count: 'total', every: 1, give: { points: 10 } },
    { id: 'third', count: 'streak', milestones: { 3: { points: 100 } } },
  ];
  const users = ['mei', 'guest', 'dropped', 'away'];
  const { daybit, daily, clock, wallet, expectMatch } = await mirroredInWallet({ rewards }, users);
  wallet.exec("INSERT INTO wallets VALUES ('mei', 500)");
  await daily.openBalances('mei', { points: 500 }, { lastDay: '2026-12-31' });
  for (const [index, present] of [users, ['guest', 'mei'], ['guest']].entries()) {
    clock.now = new Date(`2026-03-0${index + 1}T12:00:00Z`);
    for (const user of present) await daily.checkIn(user);
  }
  await daybit.users.merge('guest', 'mei', { balances: 'add' });
  await daybit.users.merge('dropped', 'mei', { balances: 'drop' });
  expect((await expectMatch()).slice(1)).toEqual([0, 0, 10]);

  clock.now = new Date('2026-03-20T12:00:00Z');
  await daybit.archive();
  expect((await expectMatch()).map(Boolean)).toEqual([true, false, false, false]);
  await daybit.users.erase('mei');
  expect(await expectMatch()).toEqual([0, 0, 0, 0]);
});

test('a wallet matches the balances through tasks, purchases, reversals and debts', async () => {
  const rules = { tasks: [{ id: 'order', give: { points: 1 } }], items: [{ id: 'mug', cost: { points: 80 } }] };
  const { daily, clock, expectMatch } = await mirroredInWallet(rules, ['mei']);
  await daily.completeTask('mei', 'order', { times: 100, idempotencyKey: 'order' });
  await daily.buy('mei', 'mug', { idempotencyKey: 'cart' });
  expect(await expectMatch()).toEqual([20]);
  expect((await daily.reverse('mei', { key: 'order' }, { times: 70 })).status.overpaid).toMatchObject([{ amount: 50 }]);
  await daily.grant('mei', { points: 10 });
  expect(await expectMatch()).toEqual([0]);

  // The refund's points have lapsed: 40 repay the debt, and 40 expire.
  clock.now = new Date('2026-03-20T12:00:00Z');
  await daily.reverse('mei', { key: 'cart' });
  await daily.grant('mei', { points: 7 });
  expect(await expectMatch()).toEqual([7]);
});

test('an order is kept once and cancelled by its reversal, in whatever order the events arrive', async () => {
  const { files, blocksIn } = recipe('orders.md', { 'orders.db': ':memory:' });
  const { db, keepOrder, takeOpenOrders } = await import(join(projectWith(files), 'orders.mjs'));
  onTestFinished(() => void db.close());
  const daybit = await open({ database: ':memory:' });
  await daybit.programs.put('daily', { items: ['mug', 'badge'].map((id) => ({ id, cost: { points: 10 } })) });
  const events = [];
  const keep = (event) => {
    events.push(event);
    keepOrder(event);
  };
  await new Function('daybit', 'keepOrder', `return (async () => {${blocksIn('js')[1]}})()`)(daybit, keep);
  const daily = daybit.program('daily');
  const states = () => db.prepare('SELECT user, state FROM orders ORDER BY user').raw().all().join(' ');
  const buy = async (user, item) => {
    await daily.grant(user, { points: 10 });
    await daily.buy(user, item, { idempotencyKey: 'cart' });
  };

  for (const user of ['early', 'late', 'part']) await buy(user, 'mug');
  await buy('other', 'badge');
  await daily.reverse('early', { key: 'cart' });
  await daily.reverse('part', { key: 'cart' }, { amounts: { points: 4 } });
  await until(() => events.length === 6);
  expect(
    takeOpenOrders()
      .map(({ user }) => user)
      .sort(),
  ).toEqual(['late', 'part']);
  await daily.reverse('late', { key: 'cart' });
  await until(() => events.length === 7);
  for (const event of events) keepOrder(event);
  expect([states(), takeOpenOrders()]).toEqual(['early,cancelled late,recall part,sent', []]);

  db.exec('DELETE FROM orders');
  for (const event of events.toSorted((a, b) => b.type.localeCompare(a.type))) keepOrder(event);
  expect(states()).toBe('early,cancelled late,cancelled part,open');
});

test('a mini-program checks in whoever is signed in, with wx.request mapped onto fetch', async () => {
  const { url, site, advance, daily } = await serveWithSite();
  const { files } = recipe('wechat.md', { 'https://app.example.com': site, 'https://daybit.example.com': url });
  let session = 'mei';
  const wx = {
    getStorageSync: () => session,
    request: ({ url, method, header, success, fail }) =>
      fetch(url, { method, headers: { 'content-type': 'application/json', ...header } })
        .then(async (response) => ({ statusCode: response.status, data: await response.json() }))
        .then(success, fail),
  };
  const module = {};
  new Function('wx', 'module', files['daybit.js'])(wx, module);
  let page;
  const Page = (definition) => (page = { ...definition, setData: (changes) => Object.assign(page.data, changes) });
  new Function('Page', 'require', files['pages/check-in/index.js'])(Page, () => module.exports);

  await page.onShow();
  expect(page.data).toMatchObject({ message: '', status: { streak: 0, checkedInToday: false } });
  await page.checkIn();
  expect(page.data).toMatchObject({ message: '签到成功', status: { streak: 1, checkedInToday: true } });
  await page.checkIn();
  expect(page.data).toMatchObject({ message: '今天已经签过了', status: { balances: { points: 10 } } });
  advance(24 * 60);
  await page.checkIn();
  expect(page.data).toMatchObject({ message: '签到成功', status: { streak: 2 } });

  session = 'bo';
  await page.checkIn();
  expect(page.data).toMatchObject({ message: '签到成功', status: { user: 'bo', streak: 1 } });
  expect((await daily.status('bo')).checkedInToday).toBe(true);
  session = 'li';
  const late = page.onShow();
  session = '';
  await late;
  expect(page.data.status).toBeNull();
});

describe.skipIf(!executablePath)('in Chromium', () => {
  test('the first hour ends with a check-in that the rules paid', async () => {
    const [daybitPort, sitePort] = [await freePort(), await freePort()];
    const { files, blocksIn } = recipe('first-hour.md', { 8080: daybitPort, 3000: sitePort });
    const [startDaybit, startSite, showStatus] = blocksIn('sh');
    const folder = projectWith(files);
    await listening(shell(startDaybit, folder), daybitPort);
    await listening(shell(startSite, folder), sitePort);
    const page = await newPage();
    await page.goto(`http://127.0.0.1:${sitePort}`);
    await page.getByRole('button', { name: 'Check in', exact: true }).click();
    await page.getByText('You got 1 point.').waitFor();
    expect(await outputOf(shell(showStatus, folder))).toMatch(/Streak +1 day.*Balances +1 point/s);
  });

  test('taps made offline count for their own days, once, although an answer is lost', async () => {
    const { daybit, daily, url } = await serve();
    const { files } = recipe('offline.md', { [DAYBIT]: url });
    const env = { SITE_KEY: (await daybit.keys.create({ role: 'write' })).key };
    const recordTap = new Function('process', `return ${files['record-tap.mjs'].replace(/^.*?export /s, '')}`)({ env });
    let [loseAnswer, signedIn] = [false, 'mei'];
    const site = createServer(async (request, response) => {
      if (request.url === '/taps.mjs')
        return response.setHeader('content-type', 'text/javascript').end(files['taps.mjs']);
      if (request.url !== '/taps') return response.setHeader('content-type', 'text/html').end('<title>App</title>');
      const result = await recordTap(signedIn, await json(request)).catch(() => null);
      if (!result) return response.writeHead(503).end();
      return loseAnswer ? response.destroy() : response.end(JSON.stringify(result));
    }).listen(0, '127.0.0.1');
    await once(site, 'listening');
    onTestFinished(() => void site.close());

    const page = await newPage({ timezoneId: 'Asia/Tokyo' });
    await page.goto(`http://127.0.0.1:${site.address().port}`);
    await page.evaluate("import('/taps.mjs').then((taps) => void Object.assign(window, taps))");
    await page.context().setOffline(true);
    // It is already the next day in Tokyo at these times. The server's clock says 2025-03-12T10:00Z.
    for (const at of ['2025-03-10T20:00Z', '2025-03-01T20:00Z', '2025-03-11T20:00Z']) {
      await page.clock.setFixedTime(at);
      expect(await page.evaluate("tap('mei'), sync('mei')")).toEqual([]);
    }
    await page.context().setOffline(false);
    // Bo signs in on the same device, and gets none of Mei's taps.
    signedIn = 'bo';
    expect([await page.evaluate("sync('bo')"), await page.evaluate("sync('mei')")]).toEqual([[], []]);
    expect((await daily.status('bo')).totalDays).toBe(0);
    signedIn = 'mei';
    loseAnswer = true;
    expect(await page.evaluate("sync('mei')")).toEqual([]);
    loseAnswer = false;
    expect(await page.evaluate("sync('mei')")).toMatchObject([
      { outcome: 'recorded', day: '2025-03-11', replayed: true },
      { outcome: 'refused', reason: 'too_late' },
      { outcome: 'recorded', day: '2025-03-12', replayed: false },
    ]);
    expect(await page.evaluate("sync('mei')")).toEqual([]);
    expect(await daily.status('mei')).toMatchObject({ streak: 2, timeZone: 'Asia/Tokyo', balances: { points: 20 } });
  });

  test('the React components check in, on preact/compat', async () => {
    const { url, site, advance, daily } = await serveWithSite({ 'index.html': '<title>App</title>' });
    const { files, blocksIn } = recipe('react.md', { [DAYBIT]: url });
    const main = `
      import { createRoot } from 'preact/compat/client';
      import { Calendar } from './Calendar.jsx';
      import { CheckInButton } from './CheckInButton.jsx';
      const app = createRoot(document.querySelector('main'));
      window.showCalendar = () => app.render(<Calendar onCheckIn={({ day }) => (document.title = day)} />);
      window.signIn = (user) => {
        document.cookie = user;
        app.render(<CheckInButton user={user} />);
      };
      signIn('mei');`;
    const folder = projectWith({ ...files, 'main.jsx': main });
    const [{ output }] = await build({
      configFile: false,
      root: folder,
      logLevel: 'warn',
      resolve: { alias: { react: 'preact/compat' } },
      build: {
        write: false,
        lib: { entry: join(folder, 'main.jsx'), formats: ['iife'], name: 'app', fileName: 'app' },
      },
    });
    const page = await newPage();
    await page.goto(site);
    await page.setContent(`${blocksIn('html')[0]}<main></main>`);
    await Promise.all([page.waitForResponse(/users\/mei$/), page.addScriptTag({ content: output[0].code })]);
    const checkIn = page.getByRole('button', { name: 'Check in', exact: true });

    advance(20); // Past the token's 15 minutes.
    await checkIn.click();
    await page.getByRole('button', { name: 'Day 1 done', disabled: true }).waitFor();

    await page.evaluate("signIn('bo')");
    await checkIn.click();
    await until(async () => (await daily.status('bo')).checkedInToday);

    advance(24 * 60);
    await page.evaluate('showCalendar()');
    await checkIn.click();
    await until(async () => (await page.title()) === '2025-03-13');
  });
});
