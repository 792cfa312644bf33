// The demo's sample page, on the demo's own programs and routes.
import { expect, onTestFinished, test } from 'vitest';
import { daily, festival, study } from '../../src/cli/demo/programs.js';
import { addSampleRoutes } from '../../src/cli/demo/sample.js';
import { startServer } from '../../src/http/server.js';
import { open } from '../support/storage.js';
import { axeViolations, executablePath, newPage } from './browser.js';

test.skipIf(!executablePath)('the sample page does tasks, keeps its menu, and says when a button fails', async () => {
  const now = new Date('2027-03-17T12:00:00Z');
  const dayOf = (ago) => new Date(now.getTime() - ago * 86_400_000).toISOString().slice(0, 10);
  const daybit = await open({ database: ':memory:', now: () => now });
  for (const [id, rules] of Object.entries({ daily, study, festival: festival(dayOf) }))
    await daybit.programs.put(id, rules);
  await daybit.program('festival').importDays([1, 2, 5, 6, 7].map((ago) => ({ user: 'demo-you', day: dayOf(ago) })));
  const server = await startServer(daybit, { port: 0, extend: (app) => addSampleRoutes(app, daybit) });
  onTestFinished(() => server.close());
  const page = await newPage({ colorScheme: 'dark', viewport: { width: 360, height: 800 } });
  const shows = (tag, text) => page.locator(`daybit-${tag}`).getByText(text).first().waitFor();
  await page.goto(`${server.url}/demo`);

  // A task goes through the site's server, and every element then shows it, by the site's names.
  await page.getByRole('button', { name: 'Spend ¥200' }).press('Enter');
  await shows('calendar', '100 growth to Silver');
  await shows('tasks', 'Done 200 times');
  await shows('statement', 'Shopping, per ¥1');
  await shows('shop', 'Tote bag');
  expect((await daybit.program('daily').status('demo-you')).balances).toEqual({ points: 200, growth: 200 });
  await page.getByRole('button', { name: '简体中文' }).click();
  await shows('shop', '帆布袋');
  const texts = await page.locator('[part="card"]').allInnerTexts();
  expect(texts).toEqual(Array(4).fill(expect.not.stringMatching(/[a-z]/i)));
  expect(await axeViolations(page)).toEqual([]);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);

  // The campaign has a boost and a chest.
  const menu = page.getByRole('combobox', { name: '日历显示的活动' });
  await menu.selectOption('festival');
  await shows('calendar', '节日加倍 ×2');
  await shows('calendar', /^今日可得.*1 个宝箱/);

  // After Back, the menu and the calendar still agree.
  await menu.selectOption('study');
  await page.getByRole('link', { name: '在控制台查看该用户' }).click();
  await page.waitForURL(/#/);
  await page.goBack();
  await shows('calendar', '再完成 20 XP');
  expect(await menu.inputValue()).toBe('study');

  const lesson = page.getByRole('button', { name: '+10 XP' });
  await page.context().setOffline(true);
  await lesson.click();
  const failure = page.locator('.column > [role="alert"]');
  expect(await failure.textContent()).toBe('没有响应，请确认演示仍在运行。');
  await page.context().setOffline(false);
  await lesson.click();
  await shows('calendar', '再完成 10 XP');
  expect(await failure.count()).toBe(0);
  await daybit.users.block('demo-you');
  await lesson.click();
  expect(await failure.textContent()).toBe('该账号已被封禁。');
});
