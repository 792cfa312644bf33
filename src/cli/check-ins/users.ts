import { type Command, Option } from 'commander';
import type { MergeResult } from '../../index.js';
import { userField } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import { answer, withDaybit } from '../context.js';
import { change, checked, question, userArgument } from '../flags.js';
import { printJson, table } from '../output.js';
import { describeAmounts, describeChanges, describeDebts } from './write-results.js';

const FLAG_COMMANDS = {
  hide: 'take a user off every board',
  show: 'put a user back on the boards',
  block: 'hide a user, end their tokens, and refuse what they earn or spend',
  unblock: 'lift a block',
};

function describeMerge(
  { merged, blocked, hidden, programs }: MergeResult,
  from: string,
  into: string,
  dryRun = false,
): string {
  if (!merged) return `${from} has nothing to bring. Nothing changed.`;
  const lines = [dryRun ? `Would merge ${from} into ${into}. Nothing was stored.` : `Merged ${from} into ${into}.`];
  if (hidden) lines.push(`${into} ${dryRun ? 'would be' : 'is'} ${blocked ? 'blocked' : 'hidden'}.`);
  const rows = programs.map(({ program, totalDays, streak, changes, balances, overpaid }) => [
    program,
    totalDays,
    streak,
    describeChanges(changes),
    describeAmounts(balances),
    describeDebts(overpaid),
  ]);
  if (rows.length > 0) lines.push(table(['Program', 'Days', 'Streak', 'Changes', 'Balances', 'Overpaid'], rows));
  return lines.join('\n');
}

export function registerUsers(root: Command): void {
  const group = root.command('users').description('hide, block, merge, export or erase a user, in every program');

  for (const [call, description] of Object.entries(FLAG_COMMANDS)) {
    change(group, call, description)
      .addArgument(userArgument())
      .action(async (user: string, { actor }, command: Command) => {
        await answer(
          command,
          ({ users }) => users[call as keyof typeof FLAG_COMMANDS](user, { actor }),
          ({ hidden, blocked }) =>
            `${printable(user)} is ${blocked ? 'blocked' : hidden ? 'hidden' : 'neither hidden nor blocked'}.`,
        );
      });
  }

  change(group, 'merge', 'join a guest to an account; safe to run again')
    .argument('<from>', "the guest's id", checked(userField))
    .argument('<into>', "the account's id", checked(userField))
    .addOption(
      new Option('--balances <choice>', "whether the guest's balances come along")
        .choices(['add', 'drop'])
        .makeOptionMandatory(),
    )
    .option('--dry-run', 'show what would happen, and store nothing')
    .action(async (from: string, into: string, { balances, dryRun, actor }, command: Command) => {
      await answer(
        command,
        ({ users }) => users.merge(from, into, { balances, dryRun, actor }),
        (result) => describeMerge(result, printable(from), printable(into), dryRun),
      );
    });

  change(group, 'revoke-tokens', 'end the tokens issued to a user so far')
    .addArgument(userArgument())
    .action(async (user: string, { actor }, command: Command) => {
      await answer(
        command,
        ({ tokens }) => tokens.revoke(user, { actor }),
        () => `Revoked the tokens of ${printable(user)}.`,
      );
    });

  question(group, 'export', "print what is stored about a user, without what is the staff's, as JSON")
    .addArgument(userArgument())
    .action(async (user: string, _flags, command: Command) => {
      await withDaybit(command, async ({ users }) => printJson(await users.export(user)));
    });

  change(group, 'erase', 'remove a user and their merged guests from everything, for good')
    .addArgument(userArgument())
    .action(async (user: string, { actor }, command: Command) => {
      await answer(
        command,
        ({ users }) => users.erase(user, { actor }),
        ({ erased }) => (erased ? `Erased ${printable(user)}.` : `Nothing is stored about ${printable(user)}.`),
      );
    });
}
