import { expect, test } from 'vitest';
import { march } from '../browser.js';
import { cutOff, PHONE, troubleIn } from './phone.js';
import { describeDashboard, eventually, openDashboard, rowsOf } from './rig.js';

describeDashboard('tables and downloads', () => {
  test('no table is cut off on a phone, "Last month" moves on, and the error of a download goes away', async () => {
    const { page, clock, go, field, button, click, refresh, loseReplies, focused } = await openDashboard(
      'keys',
      ({ daily }) => daily.importDays([...march('mei', [3, 10]), { user: 'li', day: '2025-02-28' }]),
    );
    const layout = () => page.locator('.scroller').first().getAttribute('data-layout');
    expect(await layout()).toBe('roomy');
    await page.setViewportSize(PHONE);
    await eventually(layout).toBe('stacked');
    expect(await troubleIn(page, '.scroller')).toEqual([]);

    await go('frequency');
    await field('Range').selectOption('Last month');
    const range = async () => [await field('From').inputValue(), await field('To').inputValue()];
    await eventually(range).toEqual(['2025-02-01', '2025-02-28']);
    expect([await rowsOf(page), await cutOff(page)]).toEqual([[['1 day', '1', '100.0%', '100.0%']], []]);
    clock.now = new Date('2025-04-01T00:00:01Z');
    await refresh();
    await eventually(range).toEqual(['2025-03-01', '2025-03-31']);

    await go('segments?within={"active":"daily","last":90}');
    await page.getByRole('link', { name: 'mei' }).waitFor();
    loseReplies(/segments\/users.*"limit":1000/s);
    const failure = page.locator('.download-failure');
    await click('Download CSV');
    await failure.waitFor();
    expect(await cutOff(page)).toEqual([]);
    await button('Dismiss').press('Enter');
    await failure.waitFor({ state: 'detached' });
    expect(await focused()).toBe('Download CSV');
    await click('Download CSV');
    await failure.waitFor();
    await field('Days').selectOption('Last 7 days');
    await failure.waitFor({ state: 'detached' });
  });
});
