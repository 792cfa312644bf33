import { createWriteStream } from 'node:fs';
import { lstat, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { Argument, type Command, Option } from 'commander';
import type { ExportOptions } from '../../transfer/api.js';
import { withDaybit } from '../context.js';
import { write } from '../output.js';
import { addSourceFlags } from './importing.js';

/** The file gets its name only when it is whole, so that a failure leaves an earlier export as it was. */
async function save(pieces: AsyncIterable<string>, path: string): Promise<void> {
  const writeTo = (file: string): Promise<void> =>
    /\.gz$/i.test(path)
      ? pipeline(pieces, createGzip(), createWriteStream(file))
      : pipeline(pieces, createWriteStream(file));
  // A link, a pipe or a device is written to, never replaced.
  if (
    await lstat(path).then(
      (found) => !found.isFile(),
      () => false,
    )
  )
    return writeTo(path);
  const partial = `${path}.${process.pid}.partial`;
  try {
    await writeTo(partial);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

export function registerExport(program: Command): void {
  addSourceFlags(program.command('export'))
    .description('write days, the ledger or users as CSV or JSON Lines')
    .addArgument(new Argument('<what>').choices(['days', 'ledger', 'users']))
    .option('-o, --output <file>', 'may end in .gz (default: standard output)')
    .addOption(new Option('--format <format>', "(default: by the file's name, or csv)").choices(['csv', 'jsonl']))
    .action((what: 'days' | 'ledger' | 'users', flags: ExportOptions & { output?: string }, command: Command) =>
      withDaybit(command, async ({ transfer }) => {
        const { output = '-', ...options } = flags;
        const format = options.format ?? (/\.(jsonl|ndjson)(\.gz)?$/i.test(output) ? 'jsonl' : 'csv');
        const pieces = transfer.export(what, { ...options, format });
        if (output !== '-') return save(pieces, output);
        for await (const piece of pieces) await write(piece);
      }),
    );
}
