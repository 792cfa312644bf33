import { expect, test } from 'vitest';
import { march } from '../browser.js';
import { troubleOnDeskAndPhone } from './phone.js';
import { describeDashboard, eventually, openDashboard } from './rig.js';

/** Today is Wednesday the 12th. */
async function fill({ daybit, daily }) {
  await daybit.programs.put('daily', { rewards: [{ id: 'day', count: 'total', every: 1, give: { gems: 1 } }] });
  await daily.importDays([...march('mei', [9, 10, 11]), ...march('li', [3, 5, 10, 12]), ...march('omar', [4])]);
  await daily.grant('omar', { gems: 50 });
  await daily.grant('li', { gems: 500, stars: 1 });
}

describeDashboard('segment builder', () => {
  test('has fields for every kind of segment, and its relative days move with the calendar', async () => {
    const { page, clock, field, button, click, focused, go } = await openDashboard('segments', fill);
    const shows = (...users) =>
      eventually(async () => (await page.locator('.user-list li').allTextContents()).sort()).toEqual(users);
    const inAddress = () => JSON.parse(new URLSearchParams(page.url().split('?')[1]).get('within')).and;

    await click('Add condition');
    await field('Fewest active days').fill('3');
    await shows('li', 'mei');
    await field('How days are counted').selectOption('days in a row');
    await shows('mei');
    await field('Condition').selectOption('streak');
    await field('At most').fill('2');
    await shows('li');
    await field('Condition').selectOption('balance');
    await field('At least').fill('10');
    await field('At most').fill('100');
    await shows('omar');
    expect(inAddress()).toEqual([{ balance: 'daily', asset: 'gems', atLeast: 10, atMost: 100 }]);

    // A bound of 0 is refused, and not dropped.
    await field('At most').fill('0');
    await page.getByRole('alert').getByText('Give a whole number from 1').waitFor();
    await button('Remove condition').press('Enter');
    expect(await focused()).toBe('Add condition');

    await click('Add condition');
    await field('Days').selectOption('Days ago');
    await field('From, in days ago').fill('8');
    await field('To, in days ago').fill('8');
    await shows('omar');
    await field('Days').selectOption('Since a date');
    expect(await field('From').inputValue()).toBe('2025-03-04');
    await field('From').fill('2025-03-12');
    await shows('li');

    // Active this week and not yesterday, opened again on the next day.
    await field('Days').selectOption('This week');
    await click('Add condition');
    await field('Days').nth(1).selectOption('Yesterday');
    await field('Include or exclude').nth(1).selectOption('not');
    expect(inAddress()).toEqual([{ active: 'daily', on: 'this_week' }, { not: { active: 'daily', on: 'yesterday' } }]);
    await shows('li');
    clock.now = new Date('2025-03-13T10:00:00Z');
    await page.reload();
    await shows('mei');

    // What only an address can say is shown and kept.
    const written = [
      { active: 'daily', on: '2025-W10', inARow: 1 },
      { firstSeen: 'daily', from: '2025-03-01', to: 'yesterday' },
      { balance: 'daily', asset: 'stars' },
    ];
    await go(`segments?within=${JSON.stringify({ and: written })}`);
    await shows('li');
    expect(await field('Days').first().locator(':checked').textContent()).toBe('2025 W10');
    await click('Add condition');
    expect(inAddress().slice(0, 3)).toEqual(written);
    expect(await troubleOnDeskAndPhone(page, '1 位用户')).toEqual([]);
  });
});
