import { type Command, Option } from 'commander';
import type { ImportRedisOptions, ImportSqlOptions } from '../../transfer/api.js';
import { redisOptions, sqlOptions } from '../../transfer/options.js';
import type { DaybitCommand } from '../command.js';
import { redisAddress } from '../context.js';
import { choice, dayOption, integer } from '../flags.js';
import { addRowFlags, addSourceFlags, addTimeFlags, importCommand, importWith } from './importing.js';
import { describeDays } from './summary.js';

function addLegacyFlags(command: DaybitCommand, from: string, layouts: string[]): DaybitCommand {
  return addSourceFlags(command)
    .addOption(new Option('--from <address>', from).env('DAYBIT_FROM').makeOptionMandatory())
    .addOption(new Option('--layout <layout>', 'how the days are stored').choices(layouts).makeOptionMandatory());
}

export function registerLegacyImports(program: Command): void {
  const redis = importCommand(program, 'import-redis', "import past days from a home-made check-in's bitmaps or sets");
  importWith(
    addLegacyFlags(redis, 'the old Redis, or any node of its Cluster', redisOptions.layout.options)
      .requiredOption('--key <pattern>', "such as 'sign:{user}:{yyyy}{mm}'; for bitmapist, the name of its event")
      .option('--first-bit <0|1>', 'user-month, user-year, user-since: the offset of the first day', integer(0, 1))
      .addOption(dayOption('--since <day>', 'user-since: the first day'))
      .addOption(choice('--shared-bit <day>', 'since-2020: the day of a bit that is both', ['31st', '1st', 'both'])),
    (transfer, options: ImportRedisOptions) =>
      transfer.importRedis({ ...options, from: redisAddress(String(options.from)) }),
    describeDays,
  );

  const sql = importCommand(program, 'import-sql', 'import past days from the table of a home-made check-in');
  addLegacyFlags(sql, 'a SQLite path, or a mysql:// or postgres:// URL', sqlOptions.layout.options);
  importWith(
    addTimeFlags(addRowFlags(sql), "check-in: the old server's zone")
      .requiredOption('--table <name>', 'a table or a view')
      .option('--user-column <name>', '(default: "user_id")')
      .option('--date-column <name>', 'check-in: a date, a timestamp or Unix time')
      .option('--year-column <name>', 'where the year has a column of its own')
      .option('--month-column <name>', 'such as 202603, or 3 beside a year (default for user-month: "month")')
      .option('--day-column <name>', 'check-in: the day of the month')
      .option('--bits-column <name>', 'user-month: BIT, an integer, or text of 0 and 1 (default: "bit_log")')
      .addOption(new Option('--bit-order <end>', 'user-month: where day 1 is').choices(['lowest', 'leftmost']))
      .option('--first-bit <0|1>', 'user-month: 1 if the first place at that end is unused', integer(0, 1)),
    (transfer, options: ImportSqlOptions) => transfer.importSql(options),
    describeDays,
  );
}
