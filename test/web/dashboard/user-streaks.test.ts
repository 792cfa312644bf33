// Explaining and mending a user's streaks, and the changes that the audit list keeps.
import { expect, test } from 'vitest';
import { axeViolations, march } from '../browser.js';
import { cutOff, PHONE, troubleIn } from './phone.js';
import { describeDashboard, eventually, openDashboard, rowsOf } from './rig.js';

describeDashboard("page of a user's streaks", () => {
  test('explains a revoked day and a broken weekly streak, mends with a dry run, and ends a long excuse', async () => {
    const rewards = [
      { id: 'day', count: 'total', every: 1, give: { points: 10 } },
      { id: 'pair', count: 'streak', milestones: { 2: { points: 20 } } },
      { id: 'weeks', count: 'week_streak', milestones: { 2: { points: 10 } } },
    ];
    const { page, daily, button, dialog, panel, field, click, confirm, see } = await openDashboard(
      'user?id=mei',
      async ({ daybit, daily, clock }) => {
        const today = clock.now;
        await daybit.programs.put('daily', { weekGoal: 2, rewards });
        for (const day of ['02-24', '02-26', '03-03', '03-04', '03-10', '03-11']) {
          clock.now = new Date(`2025-${day}T10:00:00Z`);
          await daily.checkIn('mei');
          if (day === '03-04') await daily.revoke('mei', '2025-03-04', { actor: 'Ana', privateNote: 'a script' });
        }
        clock.now = today;
        await daily.excuse('mei', { from: '2025-03-12', to: '2025-09-30' });
      },
    );
    const revoked = '2025-03-04 was revoked by Ana at 2025-03-04 10:00 (a script).';
    await see(`a streak of 1 day ended because ${revoked}`, panel('Runs'));
    await see(
      `a streak of 1 week ended because the week 2025-03-03 – 03-09 has 1 of the 2 days that it needed. ${revoked}`,
    );
    await page.getByRole('img', { name: /^Mar 2025.*Revoked 1 day/ }).waitFor();
    expect(await rowsOf(panel('Weekly'))).toEqual([
      ['2025-03-10 – 10-05', '1', 'unbroken'],
      ['2025-02-24 – 03-02', '1', '1 of 2 daysMend'],
    ]);
    await page.setViewportSize(PHONE);
    await eventually(() => cutOff(page)).toEqual([]);
    expect(await axeViolations(page)).toEqual([]);

    await see('Excused through 2025-09-30');
    await click('End the excuse');
    await see('2 days → 2 days', dialog);
    await confirm('End the excuse');
    await see('The excuse has ended.');
    await button('End the excuse').waitFor({ state: 'detached' });
    expect((await daily.calendar('mei', '2025-09')).days.at(-1).mark).toBe('future');

    await click('Mend 2025-03-03 – 03-09');
    await see('1 week → 2 weeks', dialog);
    await see('+10 points', dialog);
    expect(await troubleIn(page, 'dialog')).toEqual([]);
    await field('To').fill('2025-03-03');
    await see('There is nothing to change', dialog);
    await confirm('Cancel');

    await click('Ledger');
    expect((await rowsOf(panel('Ledger'))).find((row) => row[1] === 'Revoke')[3]).toBe(
      '−40 points day −10, pair −20, weeks −10',
    );
  });

  test('tells of the debt that a mended streak leaves, and of a block that a merge passes on, with reasons', async () => {
    const rewards = [{ id: 'start', count: 'streak', milestones: { 1: { points: 50 } } }];
    const { page, dialog, field, click, confirm, see, menu } = await openDashboard(
      'user?id=guest',
      async ({ daybit, daily }) => {
        await daybit.programs.put('daily', { rewards });
        await daily.checkIn('guest', { at: '2025-03-10T12:00:00Z' });
        await daily.checkIn('guest');
        await daily.importDays(march('mei', [1]));
      },
    );
    await click('Mend 2025-03-11');
    await eventually(() => dialog.locator('.preview').innerText()).toMatch(/New debt\s+50 points.*1 day → 2 days/s);
    await confirm('Excuse');
    await see('The streak is 2 days. The user owes 50 points.');

    for (const [name, reason] of [
      ['Hide', 'looks odd'],
      ['Block', '刷分'],
    ]) {
      await click(name);
      await field('Reason, for the audit list').fill(reason);
      await confirm(name);
    }
    await see('The user is blocked.');
    await page.setViewportSize(PHONE);
    await click('Merge');
    await field('Into the user').fill('mei');
    await page.getByRole('combobox', { name: 'balances' }).selectOption('add');
    await see('After the merge, mei is blocked.', dialog);
    await field('Reason, for the audit list').fill('刷'.repeat(86));
    await confirm('Merge');
    await see('A reason has at most 256 bytes', dialog);
    expect(await troubleIn(page, 'dialog')).toEqual([]);
    await field('Reason, for the audit list').fill('ticket 7');
    await confirm('Merge');
    await see('Merged into mei, who is now blocked.');
    await menu('Audit');
    await see('ticket 7');
    expect((await rowsOf(page)).slice(0, 5).map((row) => row.slice(1))).toEqual([
      ['Blocked a user', 'mei', 'desk', ''],
      ['Hid a user', 'mei', 'desk', ''],
      ['Merged users', 'guest → mei', 'desk', 'ticket 7'],
      ['Blocked a user', 'guest', 'desk', '刷分'],
      ['Hid a user', 'guest', 'desk', 'looks odd'],
    ]);
    expect(await troubleIn(page)).toEqual([]);
  });
});
