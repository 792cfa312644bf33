import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { Command } from 'commander';
import { userProblem } from '../../input/fields.js';
import { batchesOf } from '../../plumbing/collections.js';
import { printable } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { answer } from '../context.js';
import { deleteCommand } from '../deleting.js';
import { UsageError } from '../exit.js';
import { nameArgument, question, userArgument, userList } from '../flags.js';
import { counted } from '../output.js';

async function* usersOnStandardInput(): AsyncGenerator<string> {
  const text = Readable.toWeb(process.stdin).pipeThrough(new TextDecoderStream('utf-8', { fatal: true }));
  const cure = 'Running the command again is safe.';
  let number = 0;
  try {
    for await (const line of createInterface({ input: Readable.fromWeb(text), crlfDelay: Infinity })) {
      number++;
      if (line.trim() === '') continue;
      const problem = userProblem(line);
      if (problem) throw new Error(`The user on line ${number} ${problem} ${cure}`);
      yield line;
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw new Error(`Standard input is not UTF-8 text. Save it as UTF-8. ${cure}`);
  }
}

/** Calls `change` for each batch of users, and adds up what it gives. */
async function changeInBatches(users: string[], change: (batch: string[]) => Promise<number>): Promise<number> {
  let changed = 0;
  for await (const batch of batchesOf(users.length > 0 ? users : usersOnStandardInput(), limits.usersPerCall)) {
    changed += await change(batch);
  }
  return changed;
}

function changeCommand(group: Command, name: string, description: string): Command {
  return question(group, name, description)
    .addArgument(nameArgument('<tag>', 'the tag'))
    .argument('[users...]', 'their ids (default: standard input, one on each line)', userList)
    .hook('preAction', ({ args }) => {
      if (args.length < 2 && process.stdin.isTTY)
        throw new UsageError('Name the users, or pipe in one id on each line.');
    });
}

export function registerTags(root: Command): void {
  const group = root.command('tags').description('add, remove, list and delete tags');

  changeCommand(group, 'add', 'give users a tag').action(
    async (tag: string, users: string[], _flags, command: Command) => {
      await answer(
        command,
        async ({ tags }) => ({
          added: await changeInBatches(users, async (batch) => (await tags.add(tag, batch)).added),
        }),
        ({ added }) => `Added ${tag} to ${counted(added, 'user')}.`,
      );
    },
  );

  changeCommand(group, 'remove', 'take a tag from users').action(
    async (tag: string, users: string[], _flags, command: Command) => {
      await answer(
        command,
        async ({ tags }) => ({
          removed: await changeInBatches(users, async (batch) => (await tags.remove(tag, batch)).removed),
        }),
        ({ removed }) => `Removed ${tag} from ${counted(removed, 'user')}.`,
      );
    },
  );

  deleteCommand(group, 'delete', 'take a tag from everyone, and remove it', ({ tags }, tag, options) =>
    tags.delete(tag, options),
  );

  question(group, 'of', "list a user's tags")
    .addArgument(userArgument())
    .action(async (user: string, _flags, command: Command) => {
      await answer(
        command,
        ({ tags }) => tags.of(user),
        (names) => names.join('\n') || `${printable(user)} has no tags.`,
      );
    });

  question(group, 'list', 'list every tag').action(async (_flags, command: Command) => {
    await answer(
      command,
      ({ tags }) => tags.list(),
      (names) => names.join('\n') || 'No tags.',
    );
  });
}
