import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fill } from '../../src/cli/demo/fill.js';
import { open, temporaryFolder } from '../support/storage.js';

const YOU = 'demo-you';

async function demoAt(instant, timeZone, headcount) {
  const database = join(temporaryFolder(), 'demo.db');
  await fill({ database, timeZone, startedMs: Date.parse(instant), headcount });
  const daybit = await open({ database, now: () => new Date(instant) });
  const daily = daybit.program('daily');
  const status = await daily.status(YOU);
  const dayOf = (ago) => new Date(Date.parse(status.today) - ago * 86_400_000).toISOString().slice(0, 10);
  const books = (by) => daybit.analytics.rewards({ program: 'daily', from: dayOf(29), to: dayOf(0), by });
  return { daybit, daily, status, dayOf, books };
}

test.each([
  ['the first second of a Monday and a month', '2027-02-28T16:00:00Z', 'Asia/Shanghai'],
  ['the last second of a year', '2028-01-01T10:59:59Z', 'Pacific/Pago_Pago'],
  ['a Sunday on which the clocks go forward', '2027-03-14T15:00:00Z', 'America/New_York'],
  ['the week after a day without a midnight', '2027-09-09T12:00:00Z', 'America/Santiago'],
])("the demo's visitor has the same things to do in %s", async (_, instant, timeZone) => {
  const { daybit, daily, status, dayOf } = await demoAt(instant, timeZone, 20);
  expect(status).toMatchObject({
    streak: 2,
    level: { id: 'silver', next: { id: 'gold', missing: 320 } },
    guarantees: [{ prize: 'jackpot', within: 3 }],
  });
  expect(Object.fromEntries(status.tasks.map(({ id, done }) => [id, done]))).toEqual({
    share: 0,
    review: 1,
    invite: 2,
    profile: 1,
    order: 680,
  });
  expect(status.expiring.filter(({ asset }) => asset === 'points').length).toBeGreaterThan(2);
  expect(Object.fromEntries((await daily.items(YOU)).map(({ id, refusal }) => [id, refusal]))).toEqual({
    draw: null,
    coupon: null,
    freeze: null,
    tote: 'limit_reached',
    mug: null,
    speaker: 'insufficient_balance',
  });
  const mended = await daily.makeUpDays(YOU, [dayOf(4), dayOf(3)], { dryRun: true });
  expect(mended).toMatchObject({ outcome: 'recorded', cost: { points: 40 }, status: { streak: 72 } });
  expect((await daybit.program('festival').status(YOU)).nextRewards).toEqual(
    expect.arrayContaining([
      { rule: 'lanterns', asset: 'chest', amount: 1 },
      { rule: 'festival', asset: 'points', amount: 20 },
    ]),
  );
});

test("the demo's crowd fills every report, soundly, and in the same way each time", async () => {
  const start = () => demoAt('2027-03-20T04:00:00Z', 'Asia/Shanghai', 300);
  const { daybit, daily, dayOf, books } = await start();
  const [points] = (await books('month')).filter(({ period, asset }) => period === '2027-03' && asset === 'points');
  for (const figure of ['opening', 'issued', 'refunded', 'spent', 'expired', 'takenBack'])
    expect(points[figure], figure).toBeGreaterThan(0);
  expect(Object.keys(points.byRule)).toEqual(expect.arrayContaining(['share', 'order', 'weekend', 'lanterns']));
  expect(Object.keys(points.byItem)).toEqual(expect.arrayContaining(['draw', 'tote', 'mug']));

  for (const [board, options] of [
    ['today'],
    ['shoppers'],
    ['earners', { week: dayOf(7) }],
    ['week', { week: dayOf(70) }],
  ])
    expect((await daily.leaderboard(board, options)).entries.length, board).toBeGreaterThan(5);
  for (const segment of [
    { streak: 'daily', atLeast: 7 },
    { balance: 'daily', asset: 'points', atLeast: 300 },
  ])
    expect(await daybit.analytics.count(segment)).toBeGreaterThan(5);
  const sources = ['signup', 'daily', 'lesson', 'purchase'];
  const { steps } = await daybit.analytics.funnel({ steps: sources, from: dayOf(89), to: dayOf(0) });
  for (const [index, { users }] of steps.slice(1).entries()) {
    expect(users).toBeGreaterThan(0);
    expect(users).toBeLessThan(steps[index].users);
  }

  expect((await daybit.verify()).problems).toEqual([]);
  for (const { id, rules } of await daybit.programs.list())
    expect((await daybit.programs.put(id, rules, { dryRun: true })).neverPays).toEqual([]);
  expect(await (await start()).books('day')).toEqual(await books('day'));
});
