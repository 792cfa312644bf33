import { type Command, Option } from 'commander';
import { batchesOf } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import { type DaybitCommand, deleteCommand, type Input, question } from '../command.js';
import { nameArgument, userArgument, userList } from '../flags.js';
import { counted } from '../output.js';

/** Calls `change` for each batch of the users, or of standard input if none is named, and adds up what it returns. */
async function inBatches({ users, ...options }: Input, change: (batch: string[]) => Promise<number>): Promise<number> {
  async function changeAll(all: Iterable<string> | AsyncIterable<string>): Promise<number> {
    let changed = 0;
    for await (const batch of batchesOf(all, limits.usersPerCall)) changed += await change(batch);
    return changed;
  }
  return users.length > 0
    ? changeAll(users)
    : (await import('./piped-users.js')).withPipedUsers(process.stdin, options, changeAll);
}

function changeCommand(group: Command, name: string, description: string): DaybitCommand {
  return question(group, name, description)
    .addArgument(nameArgument('<tag>', 'the tag'))
    .argument('[users...]', 'their ids (default: standard input, one on each line or as a table)', userList)
    .option('--user-column <column>', 'in a table on standard input: a header, or a number from 1')
    .addOption(new Option('--plain', 'take each line as one id, whatever it looks like').conflicts('userColumn'))
    .option('--encoding <name>', 'of standard input, such as gbk (default: UTF-8)')
    .refuseIf(
      ({ users }) => users.length === 0 && process.stdin.isTTY,
      'Name the users, or pipe in one id on each line.',
    );
}

export function registerTags(root: Command): void {
  const group = root.command('tags').description('add, remove, list and delete tags');

  changeCommand(group, 'add', 'give users a tag').answer(
    async ({ tags }, { tag, ...input }) => ({
      added: await inBatches(input, async (batch) => (await tags.add(tag, batch)).added),
    }),
    ({ added }, { tag }) => `Added ${tag} to ${counted(added, 'user')}.`,
  );

  changeCommand(group, 'remove', 'take a tag from users').answer(
    async ({ tags }, { tag, ...input }) => ({
      removed: await inBatches(input, async (batch) => (await tags.remove(tag, batch)).removed),
    }),
    ({ removed }, { tag }) => `Removed ${tag} from ${counted(removed, 'user')}.`,
  );

  deleteCommand(group, 'delete', 'take a tag from everyone, and remove it', ({ tags }, tag, options) =>
    tags.delete(tag, options),
  );

  question(group, 'of', "list a user's tags")
    .addArgument(userArgument())
    .answer(
      ({ tags }, { user }) => tags.of(user),
      (names, { user }) => names.join('\n') || `${user} has no tags.`,
    );

  question(group, 'list', 'list every tag').answer(
    ({ tags }) => tags.list(),
    (names) => names.join('\n') || 'No tags.',
  );
}
