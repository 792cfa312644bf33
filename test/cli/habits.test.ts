import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliOn, runCli } from '../support/cli.js';
import { temporaryFolder } from '../support/storage.js';

test('goals, support and deleting work from the command line', async () => {
  const cli = cliOn({ database: join(temporaryFolder(), 'daybit.db') });
  const input =
    'goal: { amount: 20, unit: XP }\nweekGoal: 1\nweekStart: saturday\nrewards: [{ id: daily, count: total, every: 1, give: { points: 5 } }]';
  const apply = async (...flags) =>
    (await runCli(['program', 'apply', 'daily', '-', ...flags], { env: cli.env, input })).stdout;
  expect(await apply('--dry-run')).toMatch(
    /^Dry run: this would be version 2.*\n- rewards.daily.give.points: 10\n\+ rewards.daily.give.points: 5\n.*\+ weekGoal: 1/s,
  );
  expect(await apply('--actor', 'growth')).toMatch(/^Changed daily: version 2/);
  expect(await cli.text('progress', 'guest', '25')).toMatch(/checks guest in.*25 of 20 XP/s);
  const merge = (...flags) => cli.text('users', 'merge', 'guest', 'mei', '--balances', 'add', ...flags);
  expect(await merge('--dry-run')).toMatch(
    /^Would merge guest into mei. Nothing was stored.\n.*daily +1 +1 +\+5 points/s,
  );
  expect(await merge('--reason', 'her old phone')).toMatch(/^Merged guest into mei.\n/);
  expect(await cli.text('calendar', 'mei', '2020-03')).toMatch(/\nSa +Su.*Fr\n {7}1· +2·/);
  await cli.text('goal', 'mei', '30');
  expect(await cli.text('ledger', 'mei')).toMatch(/set_goal +goal 30\n/);
  expect(await cli.text('leaderboard', 'week_streak', '--among', 'guest', 'mei')).toMatch(/Weeks\n +1 +mei +1\n/);
  expect(await cli.text('users', 'block', 'mei', '--actor', 'fraud', '--reason', '刷分')).toBe('mei is blocked.\n');
  expect(await cli.json('spend', 'mei', 'points=2', '--even-if-blocked')).toMatchObject({
    status: { balances: { points: 3 } },
  });
  expect(await cli.text('status', 'mei')).toMatch(/mei \(blocked\).*This week +1 of 1 day/s);
  expect(await cli.text('program', 'delete', 'daily', '--confirm', 'daily')).toBe('Deleted daily.\n');
  expect(await cli.text('audit')).toMatch(
    /program_deleted +daily\n.*user_blocked +mei +fraud +刷分\n.*guest into mei +her old phone\n.*program_saved +daily +growth/,
  );
});
