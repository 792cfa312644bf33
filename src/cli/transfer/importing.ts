// The flags and the action that every import shares.

import { statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import type { Transfer } from '../../api.js';
import { nameField, zoneField } from '../../input/fields.js';
import { type AnswerOptions, UndecidedImport } from '../../transfer/questions.js';
import { conditionField } from '../../transfer/where.js';
import { type DaybitCommand, question } from '../command.js';
import { withDaybit } from '../context.js';
import { checked, choice } from '../flags.js';
import { print, printJson } from '../output.js';
import { withProgress } from '../progress.js';
import { asMeant, refuse, repeated } from './repeat.js';
import { type Outcome, printSummary } from './summary.js';

export function addSourceFlags<Some extends Command>(command: Some): Some {
  const event = new Option('--event <name>', 'an event, in place of a program').argParser(checked(nameField));
  return command
    .option('--program <id>', 'the program (default: "daily")', checked(nameField))
    .addOption(event.conflicts('program'));
}

export function importCommand(program: Command, name: string, description: string): DaybitCommand {
  return question(program, name, description)
    .option('--skip-bad-rows', 'import the good rows and report the others')
    .option('--dry-run', 'check everything, show the plan and a few rows, and store nothing');
}

/** The flags that choose rows. */
export function addRowFlags(command: DaybitCommand): DaybitCommand {
  const conditions = (text: string, earlier: string[] = []): string[] => [...earlier, checked(conditionField)(text)];
  return command
    .option('--where <condition>', 'import only rows with COLUMN=VALUE or COLUMN!=VALUE; repeatable', conditions)
    .option('--all-rows', "keep the rows that a column seems to rule out, or a sheet's filter hides");
}

/** The flags that turn a written date or instant into a day. */
export function addDateFlags(command: DaybitCommand, fromZone: string): DaybitCommand {
  return command
    .addOption(choice('--date-order <order>', 'for dates such as 3/4/26', ['mdy', 'dmy', 'ymd']))
    .option('--from-zone <zone>', fromZone, checked(zoneField))
    .option('--own-offset', "take each instant's date as written, not in the source's zone");
}

/** The same, for rows whose time and zone can have columns of their own. */
export function addTimeFlags(command: DaybitCommand, fromZone: string): DaybitCommand {
  return addDateFlags(command, fromZone)
    .option('--time-column <column>', 'the time of day, where it is apart from the date')
    .option('--zone-column <column>', "each row's own time zone");
}

function withAnswer(given: AnswerOptions, answer: AnswerOptions): AnswerOptions {
  return { ...given, ...answer, ...(answer.where && { where: [...(given.where ?? []), ...answer.where] }) };
}

/** After the answers the input is read again, which a pipe does not allow. */
function canAsk(file?: string): boolean {
  const isPipe = file !== undefined && (file === '-' || !statSync(file).isFile());
  return process.stdin.isTTY && process.stdout.isTTY && !isPipe;
}

/**
 * Gives a command the action that runs an import, with its flags as the options. It does not use `answer`, because a bad file
 * is a failure and not wrong usage.
 */
export function importWith<Summary extends Outcome, Options>(
  command: DaybitCommand,
  run: (transfer: Transfer, options: Options) => Promise<Summary>,
  describe: (summary: Summary) => string[][],
): void {
  async function attempt(answers: AnswerOptions): Promise<void> {
    const given = JSON.parse(JSON.stringify(command.input), (_, it) => (typeof it === 'string' ? asMeant(it) : it));
    try {
      const summary = await withDaybit(command, ({ transfer }) =>
        withProgress('Importing', (onProgress) =>
          run(transfer, { ...withAnswer(given, answers), onProgress } as Options),
        ),
      );
      if (command.wantsJson) printJson(summary);
      else printSummary(summary, describe(summary));
    } catch (error) {
      if (!(error instanceof UndecidedImport)) throw error;
      if (command.wantsJson || !canAsk(given.file)) return refuse(error, command.wantsJson);
      const { ask } = await import('./ask.js');
      for (const question of error.questions) answers = withAnswer(answers, await ask(question));
      const again = repeated(answers);
      print(['', ...again.notes, 'To repeat these answers:', `  ${again.command}`, ''].join('\n'));
      return attempt(answers);
    }
  }
  command.action(() => attempt({}));
}
