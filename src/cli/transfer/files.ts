import { type Command, Option } from 'commander';
import { nameField, userField } from '../../input/fields.js';
import type { FileInput, ImportBalancesOptions, ImportFileOptions } from '../../transfer/api.js';
import { fileOptions } from '../../transfer/options.js';
import type { DaybitCommand } from '../command.js';
import { checked, choice, programOption } from '../flags.js';
import { addDateFlags, addRowFlags, addSourceFlags, addTimeFlags, importCommand, importWith } from './importing.js';
import { describeBalances, describeDays } from './summary.js';

type WithFile<Options> = Options & { file: string };

const inputOf = (file: string): FileInput => (file === '-' ? process.stdin : file);

function fileCommand(program: Command, name: string, description: string): DaybitCommand {
  return addRowFlags(importCommand(program, name, description))
    .argument('<file>', 'CSV, TSV, space-aligned text, JSON, JSON Lines or .xlsx; may be .gz; - for standard input')
    .option('--user-column <column>', 'a header, a number from 1, or a path into JSON such as properties.id')
    .option('--sheet <name>', "a workbook's sheet, by name or number (default: the only one with data)")
    .option('--encoding <name>', 'such as gbk or windows-1252 (default: UTF-8)')
    .option('--delimiter <character>', 'what stands between cells (default: found from the file)');
}

export function registerFileImports(program: Command): void {
  const days = addSourceFlags(fileCommand(program, 'import', 'import past days from a file'));
  importWith(
    addTimeFlags(days, "the zone of times without an offset (default: the source's)")
      .addOption(
        new Option('--user <id>', "whose days they are, in one person's file")
          .argParser(checked(userField))
          .conflicts('userColumn'),
      )
      .addOption(choice('--layout <layout>', '(default: found from the file)', ['rows', 'day-columns', 'user-columns']))
      .option('--date-column <column>', 'a header, or a number from 1')
      .option('--month <yyyy-mm>', "for days without a month (default: the title's)", checked(fileOptions.month)),
    (transfer, { file, ...options }: WithFile<ImportFileOptions>) => transfer.importFile(inputOf(file), options),
    describeDays,
  );

  const balances = fileCommand(program, 'import-balances', 'open the balances that users had in an older system, once');
  importWith(
    addDateFlags(balances, "the zone of times without an offset (default: the program's)")
      .addOption(programOption())
      .option('--amount-column <column>', 'a header, or a number from 1')
      .addOption(choice('--decimal-mark <mark>', 'for amounts such as 1.250', ['point', 'comma']))
      .option('--last-day-column <column>', "the last day of each row's amount, or none")
      .option('--add-up', "add up a user's rows of one asset and last day")
      .option('--asset <name>', `(default: the file's asset column, or "points")`, checked(nameField)),
    (transfer, { file, ...options }: WithFile<ImportBalancesOptions>) =>
      transfer.importBalances(inputOf(file), options),
    describeBalances,
  );
}
