// The command that shows a user's statement.

import type { Command } from 'commander';
import type { Statement, StatementLine } from '../../books/statement.js';
import { nameField } from '../../input/fields.js';
import { userQuestion } from '../command.js';
import { checked, cursorOption, limitOption } from '../flags.js';
import { instant, listing, withOlder } from '../output.js';

/** The task, the item, or the rules that paid or took back the asset. */
function describeCause({ entry: { task, item, changes } }: StatementLine, asset: string): string {
  const rules = changes.flatMap((change) => (change.asset === asset ? (change.rule ?? []) : []));
  return task ?? item ?? [...new Set(rules)].join(', ');
}

function describeStatement({ lines, nextCursor }: Statement, asset: string): string {
  const page = listing(lines, {
    'At (UTC)': ({ entry }) => instant(entry.at),
    Program: ({ program }) => program,
    Kind: ({ entry }) => entry.kind,
    For: (line) => describeCause(line, asset),
    Amount: ({ amount }) => amount,
    Balance: ({ balance }) => balance,
    Note: ({ entry }) => entry.note,
  });
  if (lines.length > 0) return withOlder(page, nextCursor);
  return withOlder('', nextCursor) || `No entries have moved ${asset}.`;
}

export function registerStatement(root: Command): void {
  userQuestion(root, 'statement', "list what moved one of a user's balances, newest first")
    .option('--asset <name>', 'the asset', checked(nameField), 'points')
    .addOption(limitOption(50))
    .addOption(cursorOption())
    .run(async (daybit, { program, user, asset, limit, cursor }, command) => {
      const statement = await daybit.program(program).statement(user, { asset, limit, cursor });
      command.show(statement, (page) => describeStatement(page, asset));
    });
}
