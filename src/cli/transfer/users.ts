import type { Command } from 'commander';
import { printable } from '../../plumbing/errors.js';
import { answer, withDaybit } from '../context.js';
import { question, userArgument } from '../flags.js';
import { printJson } from '../output.js';

export function registerUsers(root: Command): void {
  const group = root.command('users').description('export or erase all that is stored about a user');

  question(group, 'export', 'print all that is stored about a user, as JSON')
    .addArgument(userArgument())
    .action(async (user: string, _flags, command: Command) => {
      await withDaybit(command, async ({ users }) => printJson(await users.export(user)));
    });

  question(group, 'erase', 'remove a user from everything, for good')
    .addArgument(userArgument())
    .action(async (user: string, _flags, command: Command) => {
      await answer(
        command,
        ({ users }) => users.erase(user),
        ({ erased }) => (erased ? `Erased ${printable(user)}.` : `Nothing is stored about ${printable(user)}.`),
      );
    });
}
