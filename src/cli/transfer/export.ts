import { Argument, type Command, Option } from 'commander';
import type { ExportOptions } from '../../transfer/api.js';
import { sourceFields } from '../../transfer/options.js';
import { ownOption } from '../books/commands.js';
import { describePartial } from '../books/views.js';
import { withDaybit } from '../context.js';
import { UsageError } from '../exit.js';
import { dayOption } from '../flags.js';
import { tell, write } from '../output.js';
import { save } from '../save.js';
import { withFlags } from './option-flags.js';

type Format = 'csv' | 'jsonl' | 'xlsx';
type Flags = Omit<ExportOptions, 'format'> & { format?: Format; output?: string };

function formatOf(path: string): Format {
  if (/\.xlsx(\.gz)?$/i.test(path)) return 'xlsx';
  return /\.(jsonl|ndjson)(\.gz)?$/i.test(path) ? 'jsonl' : 'csv';
}

export function registerExport(program: Command): void {
  withFlags(program.command('export'), sourceFields)
    .description('write days, the ledger or users as CSV, JSON Lines or a workbook')
    .addArgument(new Argument('<what>').choices(['days', 'ledger', 'users']))
    .option('-o, --output <file>', 'may end in .gz (default: standard output)')
    .addOption(
      new Option('--format <format>', "(default: by the file's name, or csv)").choices(['csv', 'jsonl', 'xlsx']),
    )
    .addOption(dayOption('--from <day>', "the ledger's first booked day"))
    .addOption(dayOption('--to <day>', "the ledger's last booked day"))
    .addOption(ownOption())
    .action((what: 'days' | 'ledger' | 'users', flags: Flags, command: Command) => {
      const { output = '-', format = formatOf(output), ...source } = flags;
      if (what !== 'ledger' && (source.from ?? source.to ?? source.own) !== undefined)
        throw new UsageError('--from, --to and --own are only for the ledger. Leave them out.');
      if (format === 'xlsx' && output === '-' && process.stdout.isTTY)
        throw new UsageError('A workbook cannot be shown in a terminal. Name a file with -o.');
      return withDaybit(command, async ({ transfer }) => {
        const pieces: AsyncIterable<string | Uint8Array> = transfer.export(what, {
          ...source,
          format,
          onPartial: what === 'ledger' ? (wholeFrom) => tell(describePartial(wholeFrom)) : undefined,
        } as ExportOptions);
        if (output !== '-') return save(pieces, output);
        for await (const piece of pieces) await write(piece);
      });
    });
}
