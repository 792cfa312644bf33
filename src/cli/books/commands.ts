// The commands that show all of a program's users together.

import { type Command, Option } from 'commander';
import { question } from '../command.js';
import { cursorOption, dayOption, limitOption, programOption } from '../flags.js';
import { tell, write } from '../output.js';
import { describeEntries, describePartial, describeSales, describeStock } from './views.js';

export function ownOption(): Option {
  return new Option('--own', "leave out the wallet's other programs");
}

export function registerBooks(root: Command): void {
  question(root, 'stock', 'show how often each prize has been won, and how many are left')
    .addOption(programOption())
    .answer((daybit, { program }) => daybit.program(program).stock(), describeStock);

  question(root, 'sales', 'show how many of each item have been sold, and how many are left')
    .addOption(programOption())
    .answer((daybit, { program }) => daybit.program(program).sales(), describeSales);

  question(root, 'entries', "list every user's ledger entries that the rewards report has on some days")
    .addOption(programOption())
    .addOption(dayOption('--from <day>', 'the first day').makeOptionMandatory())
    .addOption(dayOption('--to <day>', 'the last day (default: the first)'))
    .addOption(ownOption())
    .addOption(limitOption(100))
    .addOption(cursorOption())
    .addOption(new Option('--all', 'print them all, each as a line of JSON').conflicts(['limit', 'cursor', 'json']))
    .run(async (daybit, { program: id, from, to = from, own, all, ...page }, command) => {
      const program = daybit.program(id);
      if (!all) return command.show(await program.entriesPage({ from, to, own, ...page }), describeEntries);
      const onPartial = (wholeFrom: string): void => tell(describePartial(wholeFrom));
      for await (const entry of program.entries({ from, to, own, onPartial }))
        await write(`${JSON.stringify(entry)}\n`);
    });
}
