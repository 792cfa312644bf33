// The commands that change one user.

import { Argument, type Command, InvalidArgumentError } from 'commander';
import { type Amounts, dayField, instantTextField, nameField, userField, zoneField } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import type { DaybitCommand } from '../command.js';
import { UsageError } from '../exit.js';
import { checked, dayOption, integer, readSegment } from '../flags.js';
import { excuseSegment } from './excuse-segment.js';
import { runWrite, writeCommand, writeOptionsOf } from './write-command.js';

/** Reads `points=50`, and adds it to the amounts before it. */
function readAmount(text: string, earlier: Amounts = {}): Amounts {
  const [, asset, amount] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!asset || !amount) throw new InvalidArgumentError('It must be an asset and an amount, as points=50.');
  if (Object.hasOwn(earlier, asset)) throw new InvalidArgumentError('That asset is named twice. Add the amounts up.');
  return { ...earlier, [checked(nameField)(asset)]: integer(1, limits.amount)(amount) };
}

/** The flags that say which day a call is for. */
function dated(command: Command): Command {
  return command
    .option('--at <instant>', 'when it happened, as 2026-03-04T08:00:00+08:00', checked(instantTextField))
    .option('--user-time-zone <zone>', "the user's zone from now on; with --at, for this once", checked(zoneField))
    .option('--keep-time-zone', 'keep --user-time-zone although --at is given');
}

export function registerWrites(root: Command): void {
  dated(writeCommand(root, 'check-in', 'check a user in')).action(
    (user: string, { at, userTimeZone, keepTimeZone }, command: DaybitCommand) =>
      runWrite(
        command,
        (program, options) => program.checkIn(user, { ...options, at, timeZone: userTimeZone, keepTimeZone }),
        ({ day }) => ({
          recorded: `Checked ${user} in for ${day}`,
          would: `check ${user} in for ${day}`,
          duplicate: `${day} already counts for ${user}`,
        }),
      ),
  );

  dated(writeCommand(root, 'progress', "add to a user's progress towards the day's goal"))
    .argument('<amount>', 'how much was done', integer(1, limits.amount))
    .action((user: string, amount: number, { at, userTimeZone, keepTimeZone }, command: DaybitCommand) =>
      runWrite(
        command,
        (program, options) => program.progress(user, amount, { ...options, at, timeZone: userTimeZone, keepTimeZone }),
        ({ day, entry }) => ({
          recorded: `Added ${amount} to ${day}${entry ? `, which checks ${user} in` : ` for ${user}`}`,
          would: `add ${amount} to ${day} for ${user}`,
        }),
      ),
    );

  writeCommand(root, 'goal', 'give a user their own daily goal')
    .argument('<amount>', "how much makes a day, or default for the program's", (text) =>
      text === 'default' ? text : integer(1, limits.amount)(text),
    )
    .action((user: string, amount: number | 'default', _flags, command: DaybitCommand) =>
      runWrite(
        command,
        (program, options) => program.setGoal(user, amount === 'default' ? null : amount, options),
        ({ entry }) => ({
          recorded: `Changed the goal of ${user}${entry?.kind === 'check_in' ? ', which checks them in' : ''}`,
          would: `change the goal of ${user}`,
          duplicate: `${user} has that goal already`,
        }),
      ),
    );

  writeCommand(root, 'make-up', 'make up a day that was missed')
    .argument('<day>', 'as 2026-03-04', checked(dayField))
    .option('--max-cost <amount>', 'refuse a higher cost, as points=5; can be repeated', readAmount)
    .action((user: string, day: string, { maxCost }, command: DaybitCommand) =>
      runWrite(
        command,
        (program, options) => program.makeUp(user, day, { ...options, maxCost }),
        () => ({
          recorded: `Made up ${day} for ${user}`,
          would: `make up ${day} for ${user}`,
          duplicate: `${day} already counts for ${user}`,
        }),
      ),
    );

  writeCommand(root, 'revoke', 'clear a day, and take back what it earned')
    .argument('<day>', 'as 2026-03-04', checked(dayField))
    .action((user: string, day: string, _flags, command: DaybitCommand) =>
      runWrite(
        command,
        (program, options) => program.revoke(user, day, options),
        () => ({ recorded: `Revoked ${day} for ${user}`, would: `revoke ${day} for ${user}` }),
      ),
    );

  const userOrSegment = new Argument('[user]', "the user's id, unless --segment is given").argParser(
    checked(userField),
  );
  writeCommand(root, 'excuse', 'keep streaks alive over a holiday or an outage', userOrSegment)
    .addOption(dayOption('--from <day>', 'the first day').makeOptionMandatory())
    .addOption(dayOption('--to <day>', 'the last day (default: the first)'))
    .option('--segment <json>', 'excuse every user of a segment; safe to run again', readSegment)
    .action((user: string | undefined, { from, to = from, segment }, command: DaybitCommand) => {
      if ((user === undefined) === (segment === undefined)) throw new UsageError('Give either a user or --segment.');
      if (user === undefined) return excuseSegment(command, segment, { from, to }, writeOptionsOf(command));
      const days = from === to ? from : `${from} to ${to}`;
      return runWrite(
        command,
        (program, options) => program.excuse(user, { from, to }, options),
        () => ({
          recorded: `Excused ${user} for ${days}`,
          would: `excuse ${user} for ${days}`,
          duplicate: `${user} needs no excuse for ${days}`,
        }),
      );
    });

  writeCommand(root, 'end-excuse', "clear a user's excused days from today on").action(
    (user: string, _flags, command: DaybitCommand) =>
      runWrite(
        command,
        (program, options) => program.endExcuse(user, options),
        ({ entry }) => ({
          recorded: `Cleared ${entry?.from} to ${entry?.to} for ${user}`,
          would: `clear the excused days of ${user} from today on`,
          duplicate: `${user} has no excused day from today on`,
        }),
      ),
  );

  writeCommand(root, 'grant', "add to a user's balances")
    .argument('<amounts...>', 'as points=50 freezes=1', readAmount)
    .addOption(dayOption('--last-day <day>', 'the last day on which it can be used (default: as the rules say)'))
    .action((user: string, amounts: Amounts, { lastDay }, command: DaybitCommand) =>
      runWrite(
        command,
        (program, options) => program.grant(user, amounts, { ...options, lastDay }),
        () => ({ recorded: `Granted to ${user}`, would: `grant to ${user}` }),
      ),
    );

  writeCommand(root, 'spend', "take from a user's balances, or buy something with them")
    .argument('<cost...>', 'as gems=200', readAmount)
    .option('--give <amount>', 'what it buys, as freezes=1; can be repeated', readAmount)
    .action((user: string, cost: Amounts, { give }, command: DaybitCommand) =>
      runWrite(
        command,
        (program, options) => program.spend(user, cost, { ...options, give }),
        () => ({ recorded: `Spent for ${user}`, would: `spend for ${user}` }),
      ),
    );

  writeCommand(root, 'time-zone', 'give a user their own time zone')
    .argument('<zone>', 'as Asia/Tokyo', checked(zoneField))
    .action((user: string, zone: string, _flags, command: DaybitCommand) =>
      runWrite(
        command,
        (program, options) => program.setTimeZone(user, zone, options),
        ({ status }) => ({
          recorded: `Moved ${user} to ${status.timeZone}, where it is ${status.today}`,
          would: `move ${user} to ${status.timeZone}, where it is ${status.today}`,
          duplicate: `${user} is already in ${status.timeZone}`,
        }),
      ),
    );
}
