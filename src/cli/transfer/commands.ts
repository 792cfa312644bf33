import { Argument, type Command } from 'commander';
import type { FileInput, ImportRedisOptions, ImportSqlOptions } from '../../transfer/api.js';
import { balanceOptions, fileOptions, redisOptions, sqlOptions } from '../../transfer/options.js';
import { question } from '../command.js';
import { redisAddress } from '../context.js';
import { registerCopy } from './copy.js';
import { registerExport } from './export.js';
import { importWith } from './importing.js';
import { withFlags } from './option-flags.js';
import { asMeant } from './repeat.js';

const FORMATS = 'CSV, TSV, space-aligned text, JSON, JSON Lines or .xlsx; may be .gz; - for standard input';

const inputOf = (file: string): FileInput => (file === '-' ? process.stdin : file);

export function registerTransfer(program: Command): void {
  const file = new Argument('<file>', FORMATS).argParser(asMeant);

  const days = question(program, 'import', 'import past days from a file');
  importWith(withFlags(days.addArgument(file), fileOptions), (transfer, { file, ...options }) =>
    transfer.importFile(inputOf(file), options),
  );

  const balances = question(program, 'import-balances', 'open the balances that users had in an older system, once');
  importWith(withFlags(balances.addArgument(file), balanceOptions), (transfer, { file, ...options }) =>
    transfer.importBalances(inputOf(file), options),
  );

  const redis = question(program, 'import-redis', "import past days from a home-made check-in's bitmaps or sets");
  importWith(withFlags(redis, redisOptions), (transfer, options) =>
    transfer.importRedis({ ...(options as ImportRedisOptions), from: redisAddress(options.from) }),
  );

  const sql = question(program, 'import-sql', 'import past days from the table of a home-made check-in');
  importWith(withFlags(sql, sqlOptions), (transfer, options) => transfer.importSql(options as ImportSqlOptions));

  registerExport(program);
  registerCopy(program);
}
