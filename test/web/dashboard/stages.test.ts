import { expect, test } from 'vitest';
import { march } from '../browser.js';
import { troubleOnDeskAndPhone } from './phone.js';
import { describeDashboard, eventually, openDashboard, rowsOf } from './rig.js';

/** Today is the 12th. `done` and `lost` began long ago, `waits` yesterday, and `fresh` signed up today. */
async function fill({ daybit, daily }) {
  const signedUp = { done: [1], lost: [1], never: [2], waits: [11], fresh: [12] };
  await daybit.importEvents(
    'signup',
    Object.entries(signedUp).flatMap(([user, days]) => march(user, days)),
  );
  await daily.importDays([...march('done', [2, 3, 4]), ...march('lost', [2]), ...march('waits', [11])]);
  await daybit.importEvents('purchase', march('done', [5]));
  await daybit.tags.add('vip', ['done']);
}

describeDashboard('funnel and drop-off', () => {
  test('count nobody as lost whose time is not over, and keep their filters in the address', async () => {
    const { page, go, field, button, see, figure, download, focused } = await openDashboard(
      'funnel?source=signup',
      fill,
    );
    await field('Step 2').selectOption('daily');
    await button('Add step').press('Enter');
    await eventually(() => rowsOf(page)).toEqual([
      ['1. signup', '5', '100.0%', '1', '1'],
      ['2. daily (so far)', '3', '60.0%', '1', '1'],
      ['3. purchase (so far)', '1', '20.0%', '–', '–'],
    ]);
    expect([await figure('Entered'), await figure('Still have time'), await figure(/^Lost/)]).toEqual(['5', '2', '2']);
    await see('20.0% so far, 60.0% at most');
    const widths = page.locator('.funnel-bar').first().locator('i');
    expect(await widths.evaluateAll((parts) => parts.map(({ style }) => style.width))).toEqual(['60%', '20%', '20%']);
    expect(await download(button('Download CSV'))).toEqual({
      name: 'signup-daily-purchase-funnel-within-7-days-2025-02-11-to-2025-03-12.csv',
      rows: ['step,source,users,open,lost', '1,signup,5,1,1', '2,daily,3,1,1', '3,purchase,1,0,0'].map((row) =>
        row.split(','),
      ),
    });
    expect(await troubleOnDeskAndPhone(page, '目前 20.0%，最高 60.0%')).toEqual([]);

    await button('Remove step 3').press('Enter');
    await field('Time to take all steps').selectOption('On the same day');
    await eventually(async () => (await rowsOf(page))[0]).toEqual(['1. signup', '5', '100.0%', '1', '3']);
    expect(await focused()).toBe('Add step');
    expect(page.url()).toContain('steps=signup%2Cdaily&withinDays=0');
    await go('funnel?steps=signup,daily&within={"tag":"vip"}');
    await eventually(() => figure('Entered')).toBe('1');

    await go('drop-off');
    await field('How long runs are followed').selectOption('3');
    await eventually(() => rowsOf(page)).toEqual([
      ['Day 1', '3', '100.0%', '1', '1'],
      ['Day 2 (so far)', '1', '33.3%', '0', '0'],
      ['Day 3 (so far)', '1', '33.3%', '–', '–'],
    ]);
    expect(page.url()).toContain('length=3');
    const readout = () => page.getByRole('slider').getAttribute('aria-valuetext');
    expect(await readout()).toBe('Day 1: Went on or finished 1, Still have time 1, Lost 1');
    await page.getByRole('slider').press('ArrowRight');
    await eventually(readout).toBe('Day 2: Went on or finished 1, Still have time 0, Lost 0');
    const { name, rows } = await download(button('Download CSV'));
    expect([name, rows[1]]).toEqual(['daily-drop-off-over-3-days-2025-02-11-to-2025-03-12.csv', ['1', '3', '1', '1']]);
    expect(await troubleOnDeskAndPhone(page, '目前 33.3%，最高 66.7%')).toEqual([]);
  });
});
