import { expect, onTestFinished, test } from 'vitest';
import { startProxy } from '../../faults/proxy.js';
import { startReceiver } from '../../support/receiver.js';
import { programs, startRedis } from '../../support/servers.js';
import { createDatabase, servers } from '../../support/storage.js';
import { until } from '../../support/until.js';
import { axeViolations } from '../browser.js';
import { describeDashboard, eventually, openDashboard, rowsOf } from './rig.js';

const webhooksLine = (page) => page.locator('.lines > div', { hasText: 'Webhooks' }).innerText();

describeDashboard('Health page', () => {
  test('webhooks that fail are not fine, and a list that is cut says so, as does a key that cannot retry', async () => {
    const fill = async ({ daybit, daily }) => {
      const receiver = Object.assign(await startReceiver(), { status: 500 });
      await daybit.webhooks.put('crm', { url: receiver.url });
      await Promise.all(Array.from({ length: 105 }, (_, index) => daily.checkIn(`900000000000000${index}`)));
      daybit.startWorker({ webhookRetryDelaysMs: [3_600_000] });
      await until(async () => (await daybit.health()).webhooks.failing === 105, 60_000);
    };
    const { page, panel, button, see } = await openDashboard('health', fill, { key: { role: 'write' } });
    await see('Webhooks are failing.');
    expect(await webhooksLine(page)).toMatch(/105 failing\s+Needs a look/);
    await see('These are the first 100 of at least 105');
    expect(await rowsOf(panel('Failed webhooks'))).toHaveLength(100);
    const { width, height } = await page.locator('a.user').first().boundingBox();
    expect(width).toBeGreaterThan(height);
    await see('Retrying takes a key with the role admin. This one has the role write.');
    expect(await button('Retry all now').isDisabled()).toBe(true);
  });

  test('after a retry, says that nothing has failed only once it knows', async () => {
    let answer = () => Promise.reject(new Error('Refused. '.repeat(20)));
    const { page, click, see } = await openDashboard('health', async ({ daybit, daily }) => {
      await daybit.webhooks.handle('crm', () => answer());
      await daily.checkIn('mei');
      daybit.startWorker({ webhookRetryDelaysMs: [] });
      await until(async () => (await daybit.webhooks.failed()).length === 1);
    });
    await see('1 given up');
    expect(await axeViolations(page)).toEqual([]);
    let accept;
    const accepted = new Promise((resolve) => (accept = resolve));
    answer = () => accepted;
    await click('Retry all now');
    await see('How that went is not known yet');
    expect(await webhooksLine(page)).toContain('Not known yet');
    accept();
    await see('No delivery has failed');
    expect(await webhooksLine(page)).toContain('Fine');
  });

  test.skipIf(!servers.mysql)('opens while SQL is down, and says so', async () => {
    const sql = await startProxy(await createDatabase(servers.mysql));
    const { page, see } = await openDashboard('health', undefined, { library: { database: sql.url, onError() {} } });
    await see('Check-ins are being recorded');
    sql.cut();
    await eventually(async () => {
      await page.reload();
      await see('Failed webhooks');
      return page.locator('main').innerText();
    }).toMatch(/Check-ins cannot be recorded.*The deliveries cannot be read/s);
    sql.restore();
  });

  test.skipIf(!programs.redis)('G3: works while Redis is down, and says so', async () => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    const fill = ({ daily }) => daily.checkIn('mei').then(redis.kill);
    const { page, go, see } = await openDashboard('overview', fill, { library: { redis: redis.url } });
    await page.getByRole('slider', { name: 'Daily active users' }).waitFor();
    await see('0 yesterday');
    expect((await page.locator('.figure').allTextContents()).slice(0, 2)).toEqual(['1', '–']);
    await go('user?id=mei');
    await see('checked in today');
    await go('health');
    await see(`Redis at ${redis.url} failed`);
  });
});
