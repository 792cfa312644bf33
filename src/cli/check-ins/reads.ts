// The commands that ask about one user.

import type { Command } from 'commander';
import type { Daybit } from '../../api.js';
import { monthField } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { Calendar, Change, History, LedgerPage, Status } from '../../rules/results.js';
import type { WeekStart } from '../../time/days.js';
import { answer } from '../context.js';
import { checked, dayOption, limitOption, programOption, question, userList, userQuestion } from '../flags.js';
import { type Cell, counted, figure, instant, paint, table } from '../output.js';
import { drawMonth } from './month-grid.js';
import { describeAmounts, describeChanges, describeDebts, describeGoal } from './write-results.js';

/** A longer cycle is shown as a figure alone. */
const MOST_BOXES = 31;
/** Points that lapse day by day can have hundreds of last days. */
const MOST_EXPIRING = 3;

function describeCycle({ steps, done, until }: Status['cycles'][number]): string {
  const boxes = `${paint('green', '■'.repeat(done))}${'□'.repeat(steps.length - done)} `;
  return `${steps.length <= MOST_BOXES ? boxes : ''}${done} of ${steps.length}${until ? `, until ${until}` : ''}`;
}

function describeMakeUp({ cost, left }: NonNullable<Status['makeUp']>): string {
  return `costs ${describeAmounts(cost)}${left === null ? '' : `; ${figure(left)} left this month`}`;
}

function describeExpiring(expiring: Status['expiring']): string {
  const parts = expiring
    .slice(0, MOST_EXPIRING)
    .map(({ asset, amount, lastDay }) => `${figure(amount)} ${asset} after ${lastDay}`);
  if (expiring.length > MOST_EXPIRING) parts.push(`and ${figure(expiring.length - MOST_EXPIRING)} more (see --json)`);
  return parts.join(', ');
}

function weekRows({ goal, done, streak, longest }: NonNullable<Status['week']>): Cell[][] {
  return [
    ['This week', `${done} of ${counted(goal, 'day')}`],
    ['Weekly streak', `${counted(streak, 'week')}; the longest is ${figure(longest)}`],
  ];
}

function describeStatuses(statuses: Status[]): string {
  const rows = statuses.map(({ user, checkedInToday, streak, longestStreak, totalDays, balances }) => [
    printable(user),
    checkedInToday ? 'yes' : 'no',
    streak,
    longestStreak,
    totalDays,
    describeAmounts(balances),
  ]);
  return table(['User', 'Today', 'Streak', 'Longest', 'Total', 'Balances'], rows);
}

function describeStatus(status: Status): string {
  const rows: Cell[][] = [
    ['User', `${printable(status.user)}${status.blocked ? ' (blocked)' : status.hidden ? ' (hidden)' : ''}`],
    [
      'Today',
      `${status.today} in ${status.timeZone}, ${status.checkedInToday ? paint('green', 'checked in') : 'not checked in'}`,
    ],
    ...(status.goal ? [["Today's goal", describeGoal(status.goal)]] : []),
    ['Streak', counted(status.streak, 'day')],
    ['Longest streak', counted(status.longestStreak, 'day')],
    ...(status.week ? weekRows(status.week) : []),
    ['This month', counted(status.monthDays, 'day')],
    ['Total', counted(status.totalDays, 'day')],
    ['Last day', status.lastDay ?? 'none'],
    ['Balances', describeAmounts(status.balances)],
    ...(status.expiring.length > 0 ? [['Expiring', describeExpiring(status.expiring)]] : []),
    ...(status.overpaid.length > 0 ? [['Overpaid', describeDebts(status.overpaid)]] : []),
    ['Next check-in', describeChanges(status.nextRewards) || 'pays nothing'],
    ...status.cycles.map((cycle) => [`Cycle ${cycle.rule}`, describeCycle(cycle)]),
  ];
  if (status.makeUp) rows.push(['Make-up', describeMakeUp(status.makeUp)]);
  return table([], rows);
}

function describeHistory({ count, firstDay, lastDay, runs }: History): string {
  if (count === 0) return 'No day counts.';
  const rows = runs.map(({ from, to, length }) => [from, to, length]);
  const summary = `${counted(count, 'day')} in ${counted(runs.length, 'run')}, from ${firstDay} to ${lastDay}.`;
  return `${table(['From', 'To', 'Days'], rows)}\n\n${summary}`;
}

/** Like any write, a change of goal can spend freezes too. */
function describeNewGoal(goal: number | null, changes: Change[]): string {
  return [`goal ${goal === null ? 'default' : figure(goal)}`, describeChanges(changes)].filter(Boolean).join(', ');
}

function describeLedger({ entries, nextCursor }: LedgerPage): string {
  if (entries.length === 0) return 'No entries.';
  const rows = entries.map(({ at, kind, day, from, to, goal, changes, actor = '', note, privateNote }) => [
    instant(at),
    kind,
    from ? `${from} to ${to}` : day,
    goal === undefined ? describeChanges(changes) : describeNewGoal(goal, changes),
    printable([note, privateNote && `(private: ${privateNote})`].filter(Boolean).join(' ')),
    printable(actor),
  ]);
  const more = nextCursor === null ? '' : `\n\nFor older entries, add --cursor ${nextCursor}`;
  return table(['At (UTC)', 'Kind', 'Day', 'Changes', 'Note', 'Actor'], rows) + more;
}

export function registerReads(root: Command): void {
  userQuestion(root, 'status', "show a user's streak, balances and next rewards").action(
    async (user: string, { program }, command: Command) => {
      await answer(command, (daybit) => daybit.program(program).status(user), describeStatus);
    },
  );

  question(root, 'statuses', `show up to ${limits.usersPerRead} users, one on each line`)
    .argument('<users...>', 'their ids', userList)
    .addOption(programOption())
    .action(async (users: string[], { program }, command: Command) => {
      await answer(command, (daybit) => daybit.program(program).statuses(users), describeStatuses);
    });

  userQuestion(root, 'calendar', "draw a user's month")
    .argument('[month]', "as 2026-03 (default: the user's present month)", checked(monthField))
    .action(async (user: string, month: string | undefined, { program }, command: Command) => {
      let weekStart: WeekStart | undefined;
      const ask = async (daybit: Daybit): Promise<Calendar> => {
        ({ weekStart } = (await daybit.programs.get(program)).rules);
        return daybit.program(program).calendar(user, month);
      };
      await answer(command, ask, (calendar) => drawMonth(calendar, weekStart));
    });

  userQuestion(root, 'history', "list a user's runs of days")
    .addOption(dayOption('--from <day>', 'the first day'))
    .addOption(dayOption('--to <day>', 'the last day'))
    .action(async (user: string, { program, from, to }, command: Command) => {
      await answer(command, (daybit) => daybit.program(program).history(user, { from, to }), describeHistory);
    });

  userQuestion(root, 'ledger', "list a user's ledger, newest first")
    .addOption(limitOption(50))
    .option('--cursor <cursor>', 'go on where an earlier page ended')
    .action(async (user: string, { program, limit, cursor }, command: Command) => {
      await answer(command, (daybit) => daybit.program(program).ledger(user, { limit, cursor }), describeLedger);
    });
}
