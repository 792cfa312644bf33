import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { Command } from 'commander';
import { userProblem } from '../../input/fields.js';
import { batchesOf } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import { type DaybitCommand, deleteCommand, question } from '../command.js';
import { nameArgument, userArgument, userList } from '../flags.js';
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

/** Calls `change` for each batch of the users, or of standard input if none is named, and adds up what it returns. */
async function inBatches(users: string[], change: (batch: string[]) => Promise<number>): Promise<number> {
  let changed = 0;
  for await (const batch of batchesOf(users.length > 0 ? users : usersOnStandardInput(), limits.usersPerCall)) {
    changed += await change(batch);
  }
  return changed;
}

function changeCommand(group: Command, name: string, description: string): DaybitCommand {
  return question(group, name, description)
    .addArgument(nameArgument('<tag>', 'the tag'))
    .argument('[users...]', 'their ids (default: standard input, one on each line)', userList)
    .refuseIf(
      ({ users }) => users.length === 0 && process.stdin.isTTY,
      'Name the users, or pipe in one id on each line.',
    );
}

export function registerTags(root: Command): void {
  const group = root.command('tags').description('add, remove, list and delete tags');

  changeCommand(group, 'add', 'give users a tag').answer(
    async ({ tags }, { tag, users }) => ({
      added: await inBatches(users, async (batch) => (await tags.add(tag, batch)).added),
    }),
    ({ added }, { tag }) => `Added ${tag} to ${counted(added, 'user')}.`,
  );

  changeCommand(group, 'remove', 'take a tag from users').answer(
    async ({ tags }, { tag, users }) => ({
      removed: await inBatches(users, async (batch) => (await tags.remove(tag, batch)).removed),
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
