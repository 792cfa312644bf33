// What the commands that change one user share.

import type { Command } from 'commander';
import type { Program } from '../../api.js';
import type { WriteOptions } from '../../index.js';
import { idempotencyKeyField, noteField } from '../../input/fields.js';
import type { WriteResult } from '../../rules/results.js';
import { change, type DaybitCommand } from '../command.js';
import { checked, programOption, userArgument } from '../flags.js';
import { describeWrite, type Wording } from './write-results.js';

export function writeCommand(parent: Command, name: string, description: string, user = userArgument()): Command {
  return change(parent, name, description)
    .addArgument(user)
    .addOption(programOption())
    .option('--idempotency-key <key>', 'the same key gives the first answer again', checked(idempotencyKeyField))
    .option('--note <text>', 'kept in the ledger entry', checked(noteField))
    .option('--private-note <text>', "kept there too, where the user's token cannot read it", checked(noteField))
    .option('--dry-run', 'give the same answer, and store nothing');
}

export function writeOptionsOf(command: Command): WriteOptions {
  const { idempotencyKey, note, privateNote, actor, dryRun } = command.opts<WriteOptions>();
  return { idempotencyKey, note, privateNote, actor, dryRun };
}

export function runWrite(
  command: DaybitCommand,
  call: (program: Program, options: WriteOptions) => Promise<WriteResult>,
  wording: (result: WriteResult) => Wording,
): Promise<void> {
  return command.open(async (daybit) => {
    const result = await call(daybit.program(command.input.program), writeOptionsOf(command));
    command.show(result, () => describeWrite(result, wording(result), command.input.dryRun));
    if (result.outcome === 'refused') process.exitCode = 1;
  });
}
