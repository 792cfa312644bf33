// The commands that compare or list a program's users.

import { Argument, type Command, Option } from 'commander';
import type { Leaderboard, UserRank } from '../../index.js';
import { monthField, userField } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { Status } from '../../rules/results.js';
import { STREAK_UNITS, type StreakUnit } from '../../rules/views/risk.js';
import { BOARDS } from '../../rules/views/scores.js';
import { type DaybitCommand, type Input, question } from '../command.js';
import { checked, choice, integer, programOption, userArgument, userList } from '../flags.js';
import { counted, figure, instant, paint, print, printJsonList, table, write } from '../output.js';

function boardCommand(root: Command, name: string, description: string): DaybitCommand {
  return question(root, name, description)
    .addArgument(new Argument('<board>', 'what is compared').choices(BOARDS))
    .addOption(programOption())
    .option('--month <month>', 'for the month board (default: the present one)', checked(monthField));
}

function describeBoard({ total, entries }: Leaderboard, { board }: Input): string {
  const summary = `${counted(total, 'user has', 'users have')} a score.`;
  if (entries.length === 0) return summary;
  const rows = entries.map(({ rank, user, score }) => [rank, printable(user), score]);
  return `${table(['Rank', 'User', board === 'week_streak' ? 'Weeks' : 'Days'], rows)}\n\n${summary}`;
}

function describeRank(place: UserRank | null, { board, user }: Input): string {
  if (!place) return `${user} has no score on this board.`;
  const score = counted(place.score, board === 'week_streak' ? 'week' : 'day');
  return `${user} has rank ${figure(place.rank)}, with ${score}. That is ahead of ${figure(place.ahead)} of ${counted(place.total, 'user')}.`;
}

/** The list can have millions of rows, so each is printed as it comes, in columns of a fixed width. */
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
    .answer((daybit, { program, board, ...page }) => daybit.program(program).leaderboard(board, page), describeBoard);

  boardCommand(root, 'rank', "show a user's place on a board")
    .addArgument(userArgument())
    .answer(
      (daybit, { program, board, user, month }) => daybit.program(program).rank(board, user, { month }),
      describeRank,
    );

  question(root, 'at-risk', 'list the users whose streak is about to break')
    .addOption(programOption())
    .option('--within-hours <n>', 'whose day ends this soon', integer(1, limits.atRiskHours), 24)
    .option('--min-streak <n>', 'whose streak has at least so many days, or weeks', integer(1, limits.counter))
    .addOption(choice('--of <unit>', 'which streak (default: week with a weekGoal, otherwise day)', STREAK_UNITS))
    .run((daybit, { program, withinHours, minStreak, of }, { wantsJson }) => {
      const statuses = daybit.program(program).atRisk({ withinHours, minStreak, of });
      return wantsJson ? printJsonList(statuses) : printAtRisk(statuses, of);
    });
}
