// The commands that change one user.

import { Argument, type Command } from 'commander';
import { dayField, instantTextField, userField, zoneField } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import type { DaybitCommand } from '../command.js';
import { checked, dayOption, integer, readSegment } from '../flags.js';
import { excuseSegment } from './excuse-segment.js';
import { maxCostOption, readAmount, writeCommand, writing } from './write-command.js';

/** The flags that say which day a call is for. */
function dated(command: DaybitCommand): DaybitCommand {
  return command
    .option('--at <instant>', 'when it happened, as 2026-03-04T08:00:00+08:00', checked(instantTextField))
    .option('--user-time-zone <zone>', "the user's zone from now on; with --at, for this once", checked(zoneField))
    .option('--keep-time-zone', 'keep --user-time-zone although --at is given');
}

export function registerWrites(root: Command): void {
  dated(writeCommand(root, 'check-in', 'check a user in')).run(
    writing(
      (program, { user, userTimeZone, ...options }) => program.checkIn(user, { ...options, timeZone: userTimeZone }),
      ({ user }, { day }) => ({
        recorded: `Checked ${user} in for ${day}`,
        would: `check ${user} in for ${day}`,
        duplicate: `${day} already counts for ${user}`,
      }),
    ),
  );

  dated(writeCommand(root, 'progress', "add to a user's progress towards the day's goal"))
    .argument('<amount>', 'how much was done', integer(1, limits.amount))
    .run(
      writing(
        (program, { user, amount, userTimeZone, ...options }) =>
          program.progress(user, amount, { ...options, timeZone: userTimeZone }),
        ({ user, amount }, { day, entry }) => ({
          recorded: `Added ${amount} to ${day}${entry ? `, which checks ${user} in` : ` for ${user}`}`,
          would: `add ${amount} to ${day} for ${user}`,
        }),
      ),
    );

  writeCommand(root, 'goal', 'give a user their own daily goal')
    .argument('<amount>', "how much makes a day, or default for the program's", (text) =>
      text === 'default' ? text : integer(1, limits.amount)(text),
    )
    .run(
      writing(
        (program, { user, amount, ...options }) => program.setGoal(user, amount === 'default' ? null : amount, options),
        ({ user }, { entry }) => ({
          recorded: `Changed the goal of ${user}${entry?.kind === 'check_in' ? ', which checks them in' : ''}`,
          would: `change the goal of ${user}`,
          duplicate: `${user} has that goal already`,
        }),
      ),
    );

  writeCommand(root, 'make-up', 'make up a day that was missed')
    .argument('<day>', 'as 2026-03-04', checked(dayField))
    .addOption(maxCostOption())
    .run(
      writing(
        (program, { user, day, ...options }) => program.makeUp(user, day, options),
        ({ user, day }) => ({
          recorded: `Made up ${day} for ${user}`,
          would: `make up ${day} for ${user}`,
          duplicate: `${day} already counts for ${user}`,
        }),
      ),
    );

  writeCommand(root, 'make-up-days', 'make up several missed days, all or none')
    .argument('<days...>', 'as 2026-03-03 2026-03-04', (day, earlier: string[] = []) => [
      ...earlier,
      checked(dayField)(day),
    ])
    .addOption(maxCostOption())
    .run(
      writing(
        (program, { user, days, ...options }) => program.makeUpDays(user, days, options),
        ({ user }, { day, entries = [] }) => ({
          recorded: `Made up ${entries.map((entry) => entry.day).join(', ') || 'the missed days'} for ${user}`,
          would: `make up the missed days for ${user}`,
          duplicate: `These days already count for ${user}`,
          refusedDay: day,
        }),
      ),
    );

  writeCommand(root, 'revoke', 'clear a day, and take back what it earned')
    .argument('<day>', 'as 2026-03-04', checked(dayField))
    .run(
      writing(
        (program, { user, day, ...options }) => program.revoke(user, day, options),
        ({ user, day }) => ({ recorded: `Revoked ${day} for ${user}`, would: `revoke ${day} for ${user}` }),
      ),
    );

  const userOrSegment = new Argument('[user]', "the user's id, unless --segment is given").argParser(
    checked(userField),
  );
  const excuseUser = writing(
    (program, { user, from, to = from, ...options }) => program.excuse(user, { from, to }, options),
    ({ user, from, to = from }) => {
      const days = from === to ? from : `${from} to ${to}`;
      return {
        recorded: `Excused ${user} for ${days}`,
        would: `excuse ${user} for ${days}`,
        duplicate: `${user} needs no excuse for ${days}`,
      };
    },
  );
  writeCommand(root, 'excuse', 'keep streaks alive over a holiday or an outage', userOrSegment)
    .addOption(dayOption('--from <day>', 'the first day').makeOptionMandatory())
    .addOption(dayOption('--to <day>', 'the last day (default: the first)'))
    .option('--segment <json>', 'excuse every user of a segment; safe to run again', readSegment)
    .refuseIf(
      ({ user, segment }) => (user === undefined) === (segment === undefined),
      'Give either a user or --segment.',
    )
    .run((daybit, input, command) => (input.user === undefined ? excuseSegment : excuseUser)(daybit, input, command));

  writeCommand(root, 'end-excuse', "clear a user's excused days from today on").run(
    writing(
      (program, { user, ...options }) => program.endExcuse(user, options),
      ({ user }, { entry }) => ({
        recorded: `Cleared ${entry?.from} to ${entry?.to} for ${user}`,
        would: `clear the excused days of ${user} from today on`,
        duplicate: `${user} has no excused day from today on`,
      }),
    ),
  );

  writeCommand(root, 'grant', "add to a user's balances")
    .argument('<amounts...>', 'as points=50 freezes=1', readAmount)
    .addOption(dayOption('--last-day <day>', 'the last day on which it can be used (default: as the rules say)'))
    .run(
      writing(
        (program, { user, amounts, ...options }) => program.grant(user, amounts, options),
        ({ user }) => ({ recorded: `Granted to ${user}`, would: `grant to ${user}` }),
      ),
    );

  writeCommand(root, 'spend', "take from a user's balances, or buy something with them")
    .argument('<cost...>', 'as gems=200', readAmount)
    .option('--give <amount>', 'what it buys, as freezes=1; can be repeated', readAmount)
    .option('--even-if-blocked', 'also from a blocked user')
    .run(
      writing(
        (program, { user, cost, ...options }) => program.spend(user, cost, options),
        ({ user }) => ({ recorded: `Spent for ${user}`, would: `spend for ${user}` }),
      ),
    );

  writeCommand(root, 'time-zone', 'give a user their own time zone')
    .argument('<zone>', 'as Asia/Tokyo', checked(zoneField))
    .run(
      writing(
        (program, { user, zone, ...options }) => program.setTimeZone(user, zone, options),
        ({ user }, { status }) => ({
          recorded: `Moved ${user} to ${status.timeZone}, where it is ${status.today}`,
          would: `move ${user} to ${status.timeZone}, where it is ${status.today}`,
          duplicate: `${user} is already in ${status.timeZone}`,
        }),
      ),
    );
}
