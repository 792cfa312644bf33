import { type Command, Option } from 'commander';
import { sum } from '../../plumbing/collections.js';
import { printable } from '../../plumbing/errors.js';
import { question } from '../command.js';
import { withDaybit } from '../context.js';
import { counted, print, printJson } from '../output.js';
import { withProgress } from '../progress.js';

export function registerCopy(program: Command): void {
  question(program, 'copy', 'copy the whole database into an empty one, and verify it')
    .addOption(
      new Option('--to <address>', 'a mysql:// or postgres:// URL, or a SQLite path')
        .env('DAYBIT_TO')
        .makeOptionMandatory(),
    )
    .action(async (flags: { to: string; json?: boolean }, command: Command) => {
      const result = await withDaybit(command, ({ transfer }) =>
        withProgress('Copying', (onProgress) => transfer.copyTo(flags.to, { onProgress })),
      );
      const { to, rows, verified, sourceChanged } = result;
      const size = `${counted(sum(Object.values(rows)), 'row')} with ${counted(rows.daybit_users ?? 0, 'user')}`;
      if (flags.json) printJson(result);
      else print(`Copied ${size} to ${printable(to)}. Every table's checksum matches.`);
      if (sourceChanged)
        throw new Error(
          'The source took writes that the copy lacks. Stop every writer, and copy again into an empty database.',
        );
      if (!verified.ok)
        throw new Error(
          `The copy has ${counted(verified.problemCount, 'problem')} from its source. Run \`daybit verify --repair\` on it.`,
        );
    });
}
