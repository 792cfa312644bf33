// The commands that show all of a program's users together.

import { type Command, Option } from 'commander';
import { answer, blamingArguments, withDaybit } from '../context.js';
import { dayOption, limitOption, programOption, question } from '../flags.js';
import { write } from '../output.js';
import { describeEntries, describeStock } from './views.js';

function printAllEntries(command: Command, program: string, range: { from: string; to: string }): Promise<void> {
  return withDaybit(command, (daybit) =>
    blamingArguments(command, async () => {
      for await (const entry of daybit.program(program).entries(range)) await write(`${JSON.stringify(entry)}\n`);
    }),
  );
}

export function registerBooks(root: Command): void {
  question(root, 'stock', 'show how often each prize has been won, and how many are left')
    .addOption(programOption())
    .action(async ({ program }, command: Command) => {
      await answer(command, (daybit) => daybit.program(program).stock(), describeStock);
    });

  question(root, 'entries', "list every user's ledger entries of some UTC days")
    .addOption(programOption())
    .addOption(dayOption('--from <day>', 'the first day').makeOptionMandatory())
    .addOption(dayOption('--to <day>', 'the last day (default: the first)'))
    .addOption(limitOption(100))
    .option('--cursor <cursor>', 'go on where an earlier page ended')
    .addOption(new Option('--all', 'print them all, each as a line of JSON').conflicts(['limit', 'cursor', 'json']))
    .action(async ({ program, from, to = from, limit, cursor, all }, command: Command) => {
      if (all) return printAllEntries(command, program, { from, to });
      await answer(
        command,
        (daybit) => daybit.program(program).entriesPage({ from, to, limit, cursor }),
        describeEntries,
      );
    });
}
