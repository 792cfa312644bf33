import { type Command, Option } from 'commander';
import { nameField, userField } from '../../input/fields.js';
import type { FileInput, ImportBalancesOptions, ImportFileOptions } from '../../transfer/api.js';
import type { DaybitCommand } from '../command.js';
import { checked, programOption } from '../flags.js';
import { figure } from '../output.js';
import { addSourceFlags, describeDays, fromZoneOption, importCommand, importWith, whereOption } from './importing.js';

type WithFile<Options> = Options & { file: string };

const inputOf = (file: string): FileInput => (file === '-' ? process.stdin : file);

function fileCommand(program: Command, name: string, description: string): DaybitCommand {
  return importCommand(program, name, description)
    .argument('<file>', 'CSV, TSV, space-aligned text, JSON, JSON Lines or .xlsx; may be .gz; - for standard input')
    .option('--user-column <column>', 'a header, a number from 1, or a path into JSON such as properties.id')
    .addOption(whereOption())
    .option('--sheet <name>', "a workbook's sheet, by name or number (default: the only one with data)")
    .option('--encoding <name>', 'such as gbk or windows-1252 (default: UTF-8)')
    .option('--delimiter <character>', 'what stands between cells (default: found from the file)');
}

export function registerFileImports(program: Command): void {
  importWith(
    addSourceFlags(fileCommand(program, 'import', 'import past days from a file'))
      .addOption(
        new Option('--user <id>', "whose days they are, in one person's file")
          .argParser(checked(userField))
          .conflicts('userColumn'),
      )
      .addOption(
        new Option(
          '--layout <layout>',
          'a row for each check-in, or a column for each day or user (default: found from the file)',
        ).choices(['rows', 'day-columns', 'user-columns']),
      )
      .option('--date-column <column>', 'a header, or a number from 1')
      .option('--time-column <column>', 'the time of day, where it is apart from the date')
      .addOption(new Option('--date-order <order>', 'for dates such as 3/4/26').choices(['mdy', 'dmy', 'ymd']))
      .option('--own-offset', "take each instant's date as written, not in the source's zone")
      .addOption(fromZoneOption("the zone of times without an offset (default: the source's)")),
    (transfer, { file, ...options }: WithFile<ImportFileOptions>) => transfer.importFile(inputOf(file), options),
    describeDays,
  );

  importWith(
    fileCommand(program, 'import-balances', 'open the balances that users had in an older system, once')
      .addOption(programOption())
      .option('--amount-column <column>', 'a header, or a number from 1')
      .option('--asset <name>', `(default: the file's asset column, or "points")`, checked(nameField)),
    (transfer, { file, ...options }: WithFile<ImportBalancesOptions>) =>
      transfer.importBalances(inputOf(file), options),
    ({ source, rows, totals, added }) => [
      ['Into', source],
      ['Rows', figure(rows)],
      ...Object.entries(totals).map(([asset, total]) => [`Total ${asset}`, figure(total)]),
      ...(added === null ? [] : [['Balances opened', figure(added)]]),
    ],
  );
}
