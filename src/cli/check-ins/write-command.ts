// What the commands that change one user share.

import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Daybit, Program, WriteResult } from '../../index.js';
import { type Amounts, idempotencyKeyField, nameField, noteField } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import { change, type DaybitCommand, type Input } from '../command.js';
import { checked, integer, programOption, userArgument } from '../flags.js';
import { describeWrite, type Wording } from './write-results.js';

/** Reads `points=50`, and adds it to the amounts before it. */
export function readAmount(text: string, earlier: Amounts = {}): Amounts {
  const [, asset, amount] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!asset || !amount) throw new InvalidArgumentError('It must be an asset and an amount, as points=50.');
  if (Object.hasOwn(earlier, asset)) throw new InvalidArgumentError('That asset is named twice. Add the amounts up.');
  return { ...earlier, [checked(nameField)(asset)]: integer(1, limits.amount)(amount) };
}

export function maxCostOption(): Option {
  return new Option('--max-cost <amount>', 'refuse a higher cost in all, as points=5; can be repeated').argParser(
    readAmount,
  );
}

export function writeCommand(parent: Command, name: string, description: string, user = userArgument()): DaybitCommand {
  return change(parent, name, description)
    .addArgument(user)
    .addOption(programOption())
    .option('--idempotency-key <key>', 'the same key gives the first answer again', checked(idempotencyKeyField))
    .option('--note <text>', 'kept in the ledger entry', checked(noteField))
    .option('--private-note <text>', "kept there too, where the user's token cannot read it", checked(noteField))
    .option('--dry-run', 'give the same answer, and store nothing');
}

/** The action of such a command, for its `run`. A refusal makes the exit code 1. */
export function writing(
  call: (program: Program, input: Input) => Promise<WriteResult>,
  wording: (input: Input, result: WriteResult) => Wording,
): (daybit: Daybit, input: Input, command: DaybitCommand) => Promise<void> {
  return async (daybit, { program, ...input }, command) => {
    const result = await call(daybit.program(program), input);
    command.show(result, () => describeWrite(result, wording(input, result), input.dryRun));
    if (result.outcome === 'refused') process.exitCode = 1;
  };
}
