// The commands that compare or list a program's users.

import { type Command, Option } from 'commander';
import type { Daybit } from '../../api.js';
import type { Leaderboard, UserRank } from '../../index.js';
import { dayField, monthField, userField } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { BOARDS } from '../../rules/boards/board-rule.js';
import type { Status } from '../../rules/results.js';
import { STREAK_UNITS, type StreakUnit } from '../../rules/views/risk.js';
import { type DaybitCommand, type Input, question } from '../command.js';
import { checked, choice, integer, programOption, userArgument, userList } from '../flags.js';
import { type Cell, counted, csv, figure, instant, paint, print, printJsonList, table, write } from '../output.js';
import { addRowFlags, saveRows } from '../rows.js';

interface BoardAnswer<Result> {
  ask(daybit: Daybit, input: Input): Promise<Result>;
  describe(result: Result, input: Input): string;
  /** For CSV and workbooks, with the header first. */
  rows(result: Result, input: Input): Cell[][];
}

function boardCommand<Result>(
  root: Command,
  name: string,
  description: string,
  answer: BoardAnswer<Result>,
): DaybitCommand {
  return addRowFlags(question(root, name, description))
    .argument('<board>', `${BOARDS.join(', ')}, today, or the id of a board in the program's rules`)
    .addOption(programOption())
    .option('--month <month>', 'for a board of months (default: the present one)', checked(monthField))
    .option('--week <day>', 'for a board of weeks: any day in it (default: today)', checked(dayField))
    .run(async (daybit, { csv: wantsCsv, xlsx, ...input }, command) => {
      const result = await answer.ask(daybit, input);
      if (wantsCsv) print(csv(answer.rows(result, input)));
      else if (xlsx) print(await saveRows(name, answer.rows(result, input), xlsx));
      else command.show(result, () => answer.describe(result, input));
    });
}

/** What a board's scores count. Null on a board of amounts. */
function unitOf(board: string): 'day' | 'week' | null {
  if (board === 'week_streak') return 'week';
  return BOARDS.some((builtIn) => builtIn === board) ? 'day' : null;
}

const leaderboard: BoardAnswer<Leaderboard> = {
  ask: (daybit, { program, board, ...page }) => daybit.program(program).leaderboard(board, page),
  describe({ total, entries }, { board }) {
    const summary = `${counted(total, 'user has', 'users have')} a ${board === 'today' ? 'place' : 'score'}.`;
    if (entries.length === 0) return summary;
    const heading = { day: 'Days', week: 'Weeks', amount: 'Score' }[unitOf(board) ?? 'amount'];
    const header = board === 'today' ? ['Place', 'User'] : ['Rank', 'User', heading];
    const rows = entries.map(({ rank, user, score }) => [rank, printable(user), score].slice(0, header.length));
    return `${table(header, rows)}\n\n${summary}`;
  },
  rows: ({ entries }) => [['rank', 'user', 'score'], ...entries.map(({ rank, user, score }) => [rank, user, score])],
};

const rank: BoardAnswer<UserRank | null> = {
  ask: (daybit, { program, board, user, ...period }) => daybit.program(program).rank(board, user, period),
  describe(own, { board, user }) {
    if (!own) return `${printable(user)} has no ${board === 'today' ? 'place today' : 'score on this board'}.`;
    const unit = unitOf(board);
    const score = unit ? counted(own.score, unit) : `a score of ${figure(own.score)}`;
    const standing = board === 'today' ? `place ${figure(own.rank)} today` : `rank ${figure(own.rank)}, with ${score}`;
    return `${printable(user)} has ${standing}. That is ahead of ${figure(own.ahead)} of ${counted(own.total, 'user')}.`;
  },
  rows: (own, { user }) => [
    ['rank', 'user', 'score', 'total', 'ahead'],
    ...(own ? [[own.rank, user, own.score, own.total, own.ahead]] : []),
  ],
};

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
  boardCommand(root, 'leaderboard', 'list the best users', leaderboard)
    .option('--limit <n>', 'how many to list (default: 100, or all of --among)', integer(1, limits.listedRanks))
    .option('--offset <n>', 'how many places to skip', integer(0, limits.listedRanks))
    .addOption(
      new Option('--around <user>', 'the page that has this user in its middle')
        .argParser(checked(userField))
        .conflicts('offset'),
    )
    .option('--among <users...>', 'rank only these users', userList);

  boardCommand(root, 'rank', "show a user's place on a board", rank).addArgument(userArgument());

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
