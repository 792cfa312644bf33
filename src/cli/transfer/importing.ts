// The flags and the summary that every import shares.

import { type Command, Option } from 'commander';
import type { Transfer } from '../../api.js';
import { nameField, zoneField } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import type { ImportSummary } from '../../transfer/api.js';
import { conditionField } from '../../transfer/where.js';
import { type DaybitCommand, question } from '../command.js';
import { withDaybit } from '../context.js';
import { checked } from '../flags.js';
import { counted, figure, print, printJson, table, tell } from '../output.js';
import { withProgress } from '../progress.js';

export function addSourceFlags<Some extends Command>(command: Some): Some {
  return command
    .addOption(new Option('--program <id>', 'the program (default: "daily")').argParser(checked(nameField)))
    .addOption(
      new Option('--event <name>', 'an event, in place of a program')
        .argParser(checked(nameField))
        .conflicts('program'),
    );
}

export function importCommand(program: Command, name: string, description: string): DaybitCommand {
  return question(program, name, description)
    .option('--skip-bad-rows', 'import the good rows and report the others')
    .option('--dry-run', 'read and check everything, and store nothing');
}

export function fromZoneOption(description: string): Option {
  return new Option('--from-zone <zone>', description).argParser(checked(zoneField));
}

export function whereOption(): Option {
  return new Option('--where <condition>', 'import only rows with COLUMN=VALUE or COLUMN!=VALUE; repeatable').argParser(
    (text, earlier: string[] = []) => [...earlier, checked(conditionField)(text)],
  );
}

type Outcome = Pick<ImportSummary, 'understood' | 'added' | 'erased' | 'skipped' | 'badRows'>;

/**
 * Gives a command the action that runs an import, with its flags as the options. It does not use `answer`, because a bad file
 * is a failure and not wrong usage.
 */
export function importWith<Summary extends Outcome, Options>(
  command: DaybitCommand,
  run: (transfer: Transfer, options: Options) => Promise<Summary>,
  describe: (summary: Summary) => string[][],
): void {
  command.action(async () => {
    const summary = await withDaybit(command, ({ transfer }) =>
      withProgress('Importing', (onProgress) => run(transfer, { ...command.input, onProgress } as Options)),
    );
    if (command.wantsJson) printJson(summary);
    else printSummary(summary, describe(summary));
  });
}

function printSummary({ understood, badRows, skipped, erased, added }: Outcome, figures: string[][]): void {
  for (const { where, problem } of badRows) tell(`skipped ${where}: ${problem}`);
  if (skipped > badRows.length) tell(`skipped ${counted(skipped - badRows.length, 'more row')}`);
  const label = (name: string): string =>
    name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (letter) => letter.toUpperCase());
  const lines = Object.entries(understood).map(([name, value]) => [label(name), printable(value)]);
  lines.push(...figures);
  if (erased) lines.push(['Skipped for an erasure', figure(erased)]);
  if (skipped > 0) lines.push(['Skipped', figure(skipped)]);
  print(table([], lines));
  if (added === null) print('Dry run: nothing was stored.');
}

export function describeDays({ source, timeZone, from, to, rows, users, added }: ImportSummary): string[][] {
  return [
    ['Into', source],
    ['Time zone', timeZone],
    ['Range', from ? `${from} to ${to}` : 'none'],
    ['Rows', figure(rows)],
    ['Users', figure(users)],
    ...(added === null ? [] : [['Days added', figure(added)]]),
  ];
}
