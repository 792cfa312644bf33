import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliOn, runCli } from '../support/cli.js';
import { addDays, rowsFor } from '../support/scenario.js';
import { open, temporaryFolder } from '../support/storage.js';

async function opened() {
  const database = join(temporaryFolder(), 'daybit.db');
  const daybit = await open({ database });
  const cli = cliOn({ database });
  const withRules = async (rules, ...args) =>
    (await runCli(['program', ...args], { env: cli.env, input: JSON.stringify(rules) })).stdout;
  return { daybit, cli, withRules };
}

test('applying rules lists what can never pay, also in a dry run', async () => {
  const { withRules } = await opened();
  const rules = {
    rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 3 } }],
    boosts: [{ id: 'gold', times: 1.25 }],
  };
  const listed = '\n\nThese can never pay:\n- The boost gold adds less than 1 to points';
  expect(await withRules(rules, 'apply', 'daily', '-', '--dry-run')).toContain(listed);
  expect(await withRules(rules, 'apply', 'daily', '-')).toContain(`version 2 applies from now on.${listed}`);
  expect(JSON.parse(await withRules(rules, 'apply', 'daily', '-', '--dry-run', '--json'))).toMatchObject({
    isChanged: false,
    neverPays: [{ id: 'gold', reason: 'rounds_to_zero' }],
    restarts: [],
  });
});

test('a dry run shows each task, item, level and guarantee that changes, and which counts start again', async () => {
  const { daybit, withRules } = await opened();
  const rulesWith = (per, gold, guaranteedBy) => ({
    tasks: [{ id: 'share', give: { points: 5 }, per }],
    levels: { asset: 'growth', at: { gold } },
    pools: { chest: { prizes: [{ id: 'big', weight: 1, give: { gems: 1 }, guaranteedBy }] } },
  });
  await daybit.programs.put('daily', rulesWith('day', 100));
  const items = [
    { id: 'mug', cost: { points: 5 } },
    { id: 'cap', cost: {} },
  ];
  expect(
    (await withRules({ ...rulesWith('week', 90, 30), items }, 'apply', 'daily', '-', '--dry-run')).split('\n'),
  ).toEqual([
    'Dry run: this would be version 3 of daily.',
    '',
    '- tasks.share.per: "day"',
    '+ tasks.share.per: "week"',
    '- levels.at.gold: 100',
    '+ levels.at.gold: 90',
    '+ pools.chest.prizes.big.guaranteedBy: 30',
    '+ items.mug: {"id":"mug","cost":{"points":5}}',
    '+ items.cap: {"id":"cap","cost":{}}',
    '',
    'The task share has a new per or every, so its counts start again.',
    '',
  ]);
});

test('a dry run says which boards would start empty', async () => {
  const { daybit, withRules } = await opened();
  const board = (id, per) => ({ id, asset: 'points', per });
  await daybit.programs.put('daily', { boards: [board('kept', 'total'), board('changed', 'week')] });
  const boards = [board('added', 'week'), board('changed', 'month'), board('kept', 'total')];
  expect((await withRules({ boards }, 'apply', 'daily', '-', '--dry-run')).trim().split('\n\n').at(-1)).toBe(
    'The board added is new, so it starts empty.\nThe board changed counts something else, or in other periods, so it starts empty.',
  );
});

test('an estimate says whether everybody started at zero', async () => {
  const { daybit, withRules } = await opened();
  await daybit.program('daily').importDays(rowsFor({ mei: ['2021-02-01', '2021-03-01'] }));
  const rules = { rewards: [{ id: 'welcome', count: 'total', milestones: { 1: { points: 100 } } }] };
  const estimate = (...flags) =>
    withRules(rules, 'estimate', '-', '--from', '2021-03-01', '--to', '2021-03-31', ...flags);
  expect(await estimate()).toMatch(/paid nothing\.\nUsers start with the streaks.*--new-program/);
  expect(await estimate('--new-program')).toMatch(/welcome +points +100\n\nEverybody starts at zero/);
});

test('at-risk shows weeks with a weekGoal, and days when asked', async () => {
  const { daybit, cli } = await opened();
  // Every day is needed, so this holds on any weekday. The day begins half a day from now, so it does not end meanwhile.
  const dayStart = new Date(Date.now() + 12 * 3_600_000).toISOString().slice(11, 16);
  await daybit.programs.put('daily', { weekGoal: 7, dayStart });
  const daily = daybit.program('daily');
  const { today } = await daily.status('mei');
  await daily.importDays(rowsFor({ mei: Array.from({ length: 20 }, (_, n) => addDays(today, -1 - n)) }));
  expect(await cli.text('at-risk')).toMatch(/Weeks +User\n.* 2 +mei\n/);
  expect(await cli.text('at-risk', '--min-streak', '3')).toBe('0 streaks are at risk.\n');
  expect(await cli.text('at-risk', '--min-streak', '3', '--of', 'day')).toMatch(/Streak +User\n.* 20 +mei\n/);
});
