// The commands that ask about one user.

import type { Command } from 'commander';
import { monthField } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { History, LedgerEntry, LedgerPage, Status } from '../../rules/results.js';
import { question, userQuestion } from '../command.js';
import { checked, cursorOption, dayOption, limitOption, programOption, userList } from '../flags.js';
import { type Cell, counted, figure, instant, listing, paint, table, withOlder } from '../output.js';
import { drawMonth } from './month-grid.js';
import {
  describeAmounts,
  describeChanges,
  describeDebts,
  describeGoal,
  describeLevel,
  describeTask,
} from './write-results.js';

/** A cycle with more steps than this is shown without its row of boxes. */
const MOST_BOXES = 31;
/** How many of a status's expiries are listed. Points that expire day by day can have hundreds. */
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

function describeStatuses(statuses: Status[]): string {
  return listing(statuses, {
    User: (status) => status.user,
    Today: (status) => (status.checkedInToday ? 'yes' : 'no'),
    Streak: (status) => status.streak,
    Longest: (status) => status.longestStreak,
    Total: (status) => status.totalDays,
    Balances: (status) => describeAmounts(status.balances),
  });
}

/** One row for each field. A row with nothing to say is left out. */
function describeStatus(status: Status): string {
  const { goal, week, makeUp, level } = status;
  const today = status.checkedInToday ? paint('green', 'checked in') : 'not checked in';
  const rows: Cell[][] = [
    ['User', `${printable(status.user)}${status.blocked ? ' (blocked)' : status.hidden ? ' (hidden)' : ''}`],
    ['Today', `${status.today} in ${status.timeZone}, ${today}`],
    ["Today's place", status.place && figure(status.place)],
    ["Today's goal", goal && describeGoal(goal)],
    ['Streak', counted(status.streak, 'day')],
    ['Longest streak', counted(status.longestStreak, 'day')],
    ['This week', week && `${week.done} of ${counted(week.goal, 'day')}`],
    ['Weekly streak', week && `${counted(week.streak, 'week')}; the longest is ${figure(week.longest)}`],
    ['This month', counted(status.monthDays, 'day')],
    ['Total', counted(status.totalDays, 'day')],
    ['Last day', status.lastDay ?? 'none'],
    ['Balances', describeAmounts(status.balances)],
    ['Level', level && describeLevel(level)],
    ['Expiring', describeExpiring(status.expiring)],
    ['Overpaid', describeDebts(status.overpaid)],
    ['Next check-in', describeChanges(status.nextRewards) || 'pays nothing'],
    ...status.cycles.map((cycle) => [`Cycle ${cycle.rule}`, describeCycle(cycle)]),
    ['Make-up', makeUp && describeMakeUp(makeUp)],
    ...status.tasks.map((task) => [`Task ${task.id}`, describeTask(task)]),
    ...status.guarantees.map(({ pool, prize, within }) => [
      `Pool ${pool}`,
      `${prize} within ${counted(within, 'draw')}`,
    ]),
  ];
  const filled = rows.filter(([, text]) => text);
  return table([], filled);
}

function describeHistory({ count, firstDay, lastDay, runs }: History): string {
  if (count === 0) return 'No day counts.';
  const rows = runs.map(({ from, to, length }) => [from, to, length]);
  const summary = `${counted(count, 'day')} in ${counted(runs.length, 'run')}, from ${firstDay} to ${lastDay}.`;
  return `${table(['From', 'To', 'Days'], rows)}\n\n${summary}`;
}

/** A change of goal can have changes too, since any write may spend freezes. */
function describeEffects({ goal, changes }: LedgerEntry): string {
  const newGoal = goal !== undefined && `goal ${goal === null ? 'default' : figure(goal)}`;
  return [newGoal, describeChanges(changes)].filter(Boolean).join(', ');
}

/** What an entry is about: its days and its place, its task or item, and the entry that it reverses. */
function describeSubject({ day, place, from, to, task, times, item, quantity, reverses }: LedgerEntry): string {
  const parts = [
    from ? `${from} to ${to}` : place ? `${day}, place ${figure(place)}` : day,
    (task ?? item) && `${task ?? item} × ${figure(times ?? quantity ?? 1)}`,
  ];
  return [...parts, reverses && `entry ${reverses}`].filter(Boolean).join(' of ');
}

function describeLedger({ entries, nextCursor }: LedgerPage): string {
  if (entries.length === 0) return 'No entries.';
  const page = listing(entries, {
    'At (UTC)': ({ at }) => instant(at),
    Entry: ({ id }) => id,
    Kind: ({ kind }) => kind,
    For: describeSubject,
    Changes: describeEffects,
    Note: ({ note, privateNote }) => [note, privateNote && `(private: ${privateNote})`].filter(Boolean).join(' '),
    Actor: ({ actor }) => actor,
    Key: ({ key }) => key,
  });
  return withOlder(page, nextCursor);
}

export function registerReads(root: Command): void {
  userQuestion(root, 'status', "show a user's streak, balances, level, tasks and next rewards").answer(
    (daybit, { program, user }) => daybit.program(program).status(user),
    describeStatus,
  );

  question(root, 'statuses', `show up to ${limits.usersPerRead} users, one on each line`)
    .argument('<users...>', 'their ids', userList)
    .addOption(programOption())
    .answer((daybit, { program, users }) => daybit.program(program).statuses(users), describeStatuses);

  userQuestion(root, 'calendar', "draw a user's month")
    .argument('[month]', "as 2026-03 (default: the user's present month)", checked(monthField))
    .run(async (daybit, { program, user, month }, command) => {
      const { weekStart } = (await daybit.programs.get(program)).rules;
      command.show(await daybit.program(program).calendar(user, month), (calendar) => drawMonth(calendar, weekStart));
    });

  userQuestion(root, 'history', "list a user's runs of days")
    .addOption(dayOption('--from <day>', 'the first day'))
    .addOption(dayOption('--to <day>', 'the last day'))
    .answer((daybit, { program, user, ...range }) => daybit.program(program).history(user, range), describeHistory);

  userQuestion(root, 'ledger', "list a user's ledger, newest first")
    .addOption(limitOption(50))
    .addOption(cursorOption())
    .answer((daybit, { program, user, ...page }) => daybit.program(program).ledger(user, page), describeLedger);
}
