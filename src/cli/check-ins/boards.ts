// The commands that compare or list a program's users.

import { Argument, type Command, Option } from 'commander';
import type { Leaderboard } from '../../boards/api.js';
import { monthField, userField } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { Status } from '../../rules/results.js';
import { STREAK_UNITS, type StreakUnit } from '../../rules/views/risk.js';
import { BOARDS, type Board } from '../../rules/views/scores.js';
import { answer, blamingArguments, withDaybit } from '../context.js';
import { checked, integer, programOption, question, userArgument, userList } from '../flags.js';
import { counted, figure, instant, paint, print, printJsonList, table, write } from '../output.js';

function boardCommand(root: Command, name: string, description: string): Command {
  return question(root, name, description)
    .addArgument(new Argument('<board>', 'what is compared').choices(BOARDS))
    .addOption(programOption())
    .addOption(
      new Option('--month <month>', 'for the month board (default: the present one)').argParser(checked(monthField)),
    );
}

function describeBoard(board: Board, { total, entries }: Leaderboard): string {
  const summary = `${counted(total, 'user has', 'users have')} a score.`;
  const rows = entries.map(({ rank, user, score }) => [rank, printable(user), score]);
  return rows.length === 0
    ? summary
    : `${table(['Rank', 'User', board === 'week_streak' ? 'Weeks' : 'Days'], rows)}\n\n${summary}`;
}

/** The list can be millions long, so it has fixed columns, with the only wide one last. */
async function printAtRisk(statuses: AsyncIterable<Status>, of: StreakUnit | undefined): Promise<void> {
  let count = 0;
  for await (const { user, streak, week, nextDayAt } of statuses) {
    const [title, length] = week && of !== 'day' ? [' Weeks', week.streak] : ['Streak', streak];
    if (count++ === 0) print(paint('bold', `Day ends (UTC)       ${title}  User`));
    await write(`${instant(nextDayAt)}  ${figure(length).padStart(6)}  ${printable(user)}\n`);
  }
  print(`${count > 0 ? '\n' : ''}${counted(count, 'streak is', 'streaks are')} at risk.`);
}

export function registerBoards(root: Command): void {
  boardCommand(root, 'leaderboard', 'list the best users')
    .option('--limit <n>', 'how many to list (default: 100, or all of --among)', integer(1, limits.listedRanks))
    .option('--offset <n>', 'how many places to skip', integer(0, limits.listedRanks))
    .addOption(
      new Option('--around <user>', 'the page that has this user in its middle')
        .argParser(checked(userField))
        .conflicts('offset'),
    )
    .option('--among <users...>', 'rank only these users', userList)
    .action(async (board: Board, { program, month, limit, offset, around, among }, command: Command) => {
      await answer(
        command,
        (daybit) => daybit.program(program).leaderboard(board, { month, limit, offset, around, among }),
        (page) => describeBoard(board, page),
      );
    });

  boardCommand(root, 'rank', "show a user's place on a board")
    .addArgument(userArgument())
    .action(async (board: Board, user: string, { program, month }, command: Command) => {
      await answer(
        command,
        (daybit) => daybit.program(program).rank(board, user, { month }),
        (rank) =>
          rank
            ? `${printable(user)} has rank ${figure(rank.rank)}, with ${counted(rank.score, board === 'week_streak' ? 'week' : 'day')}. That is ahead of ${figure(rank.ahead)} of ${counted(rank.total, 'user')}.`
            : `${printable(user)} has no score on this board.`,
      );
    });

  question(root, 'at-risk', 'list the users whose streak is about to break')
    .addOption(programOption())
    .option('--within-hours <n>', 'whose day ends this soon', integer(1, limits.atRiskHours), 24)
    .option('--min-streak <n>', 'whose streak has at least so many days, or weeks', integer(1, limits.counter))
    .addOption(
      new Option('--of <unit>', 'which streak (default: week with a weekGoal, otherwise day)').choices(STREAK_UNITS),
    )
    .action(({ program, withinHours, minStreak, of, json }, command: Command) =>
      withDaybit(command, (daybit) =>
        blamingArguments(command, () => {
          const statuses = daybit.program(program).atRisk({ withinHours, minStreak, of });
          return json ? printJsonList(statuses) : printAtRisk(statuses, of);
        }),
      ),
    );
}
