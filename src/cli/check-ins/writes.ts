// The commands that change one user.
import { Argument, type Command, InvalidArgumentError } from 'commander';
import type { Program } from '../../api.js';
import type { WriteOptions } from '../../check-ins/api.js';
import {
  type Amounts,
  dayField,
  idempotencyKeyField,
  instantTextField,
  nameField,
  noteField,
  userField,
  zoneField,
} from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import type { WriteResult } from '../../rules/results.js';
import { answer } from '../context.js';
import { UsageError } from '../exit.js';
import { checked, dayOption, integer, programOption, question, readSegment, userArgument } from '../flags.js';
import { excuseSegment } from './excuse-segment.js';
import { describeWrite, type Wording } from './write-results.js';

/** Reads `points=50`, and adds it to the amounts before it. */
function readAmount(text: string, earlier: Amounts = {}): Amounts {
  const [, asset, amount] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!asset || !amount) throw new InvalidArgumentError('It must be an asset and an amount, as points=50.');
  if (Object.hasOwn(earlier, asset)) throw new InvalidArgumentError('That asset is named twice. Add the amounts up.');
  return { ...earlier, [checked(nameField)(asset)]: integer(1, limits.amount)(amount) };
}

function writeCommand(parent: Command, name: string, description: string, user = userArgument()): Command {
  return question(parent, name, description)
    .addArgument(user)
    .addOption(programOption())
    .option('--idempotency-key <key>', 'the same key gives the first answer again', checked(idempotencyKeyField))
    .option('--note <text>', 'kept in the ledger entry', checked(noteField));
}

function writeOptionsOf(command: Command): WriteOptions {
  const { idempotencyKey, note } = command.opts<WriteOptions>();
  return { idempotencyKey, note };
}

async function runWrite(
  command: Command,
  call: (program: Program, options: WriteOptions) => Promise<WriteResult>,
  wording: (result: WriteResult) => Wording,
): Promise<void> {
  const { outcome } = await answer(
    command,
    (daybit) => call(daybit.program(command.opts().program), writeOptionsOf(command)),
    (result) => describeWrite(result, wording(result)),
  );
  if (outcome === 'refused') process.exitCode = 1;
}

export function registerWrites(root: Command): void {
  writeCommand(root, 'check-in', 'check a user in')
    .option('--at <instant>', 'when it happened, as 2026-03-04T08:00:00+08:00', checked(instantTextField))
    .option('--user-time-zone <zone>', "the user's zone from now on; with --at, for this once", checked(zoneField))
    .option('--keep-time-zone', 'keep --user-time-zone although --at is given')
    .action((user: string, { at, userTimeZone, keepTimeZone }, command: Command) =>
      runWrite(
        command,
        (program, options) => program.checkIn(user, { ...options, at, timeZone: userTimeZone, keepTimeZone }),
        ({ day }) => ({ recorded: `Checked ${user} in for ${day}`, duplicate: `${day} already counts for ${user}` }),
      ),
    );

  writeCommand(root, 'make-up', 'make up a day that was missed')
    .argument('<day>', 'as 2026-03-04', checked(dayField))
    .option('--dry-run', 'give the same answer, and store nothing')
    .option('--max-cost <amount>', 'refuse a higher cost, as points=5; can be repeated', readAmount)
    .action((user: string, day: string, { dryRun, maxCost }, command: Command) =>
      runWrite(
        command,
        (program, options) => program.makeUp(user, day, { ...options, dryRun, maxCost }),
        () => ({
          recorded: dryRun ? `Dry run: this would make up ${day} for ${user}` : `Made up ${day} for ${user}`,
          duplicate: `${day} already counts for ${user}`,
        }),
      ),
    );

  writeCommand(root, 'revoke', 'clear a day, and take back what it earned')
    .argument('<day>', 'as 2026-03-04', checked(dayField))
    .option('--dry-run', 'give the same answer, and store nothing')
    .action((user: string, day: string, { dryRun }, command: Command) =>
      runWrite(
        command,
        (program, options) => program.revoke(user, day, { ...options, dryRun }),
        () => ({ recorded: dryRun ? `Dry run: this would revoke ${day} for ${user}` : `Revoked ${day} for ${user}` }),
      ),
    );

  const userOrSegment = new Argument('[user]', "the user's id, unless --segment is given").argParser(
    checked(userField),
  );
  writeCommand(root, 'excuse', 'keep streaks alive over a holiday or an outage', userOrSegment)
    .addOption(dayOption('--from <day>', 'the first day').makeOptionMandatory())
    .addOption(dayOption('--to <day>', 'the last day (default: the first)'))
    .option('--segment <json>', 'excuse every user of a segment; safe to run again', readSegment)
    .action((user: string | undefined, { from, to = from, segment }, command: Command) => {
      if ((user === undefined) === (segment === undefined)) throw new UsageError('Give either a user or --segment.');
      if (user === undefined) return excuseSegment(command, segment, { from, to }, writeOptionsOf(command));
      const days = from === to ? from : `${from} to ${to}`;
      return runWrite(
        command,
        (program, options) => program.excuse(user, { from, to }, options),
        () => ({ recorded: `Excused ${user} for ${days}`, duplicate: `${user} needs no excuse for ${days}` }),
      );
    });

  writeCommand(root, 'grant', "add to a user's balances")
    .argument('<amounts...>', 'as points=50 freezes=1', readAmount)
    .addOption(dayOption('--last-day <day>', 'the last day on which it can be used (default: as the rules say)'))
    .action((user: string, amounts: Amounts, { lastDay }, command: Command) =>
      runWrite(
        command,
        (program, options) => program.grant(user, amounts, { ...options, lastDay }),
        () => ({ recorded: `Granted to ${user}` }),
      ),
    );

  writeCommand(root, 'spend', "take from a user's balances, or buy something with them")
    .argument('<cost...>', 'as gems=200', readAmount)
    .option('--give <amount>', 'what it buys, as freezes=1; can be repeated', readAmount)
    .action((user: string, cost: Amounts, { give }, command: Command) =>
      runWrite(
        command,
        (program, options) => program.spend(user, cost, { ...options, give }),
        () => ({ recorded: `Spent for ${user}` }),
      ),
    );

  writeCommand(root, 'time-zone', 'give a user their own time zone')
    .argument('<zone>', 'as Asia/Tokyo', checked(zoneField))
    .action((user: string, zone: string, _flags, command: Command) =>
      runWrite(
        command,
        (program, options) => program.setTimeZone(user, zone, options),
        ({ status }) => ({
          recorded: `Moved ${user} to ${status.timeZone}, where it is ${status.today}`,
          duplicate: `${user} is already in ${status.timeZone}`,
        }),
      ),
    );
}
