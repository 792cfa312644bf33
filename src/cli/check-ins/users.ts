import type { Command } from 'commander';
import type { MergeResult } from '../../index.js';
import { userField } from '../../input/fields.js';
import { change, type Input, question } from '../command.js';
import { checked, choice, userArgument } from '../flags.js';
import { listing, printJson } from '../output.js';
import { describeAmounts, describeChanges, describeDebts } from './write-results.js';

const FLAG_COMMANDS = {
  hide: 'take a user off every board',
  show: 'put a user back on the boards',
  block: 'hide a user, end their tokens, and refuse what they earn or spend',
  unblock: 'lift a block',
};

const REASON = ['--reason <text>', 'why, for the audit list'] as const;

function describeMerge({ merged, blocked, hidden, programs }: MergeResult, { from, into, dryRun }: Input): string {
  if (!merged) return `${from} has nothing to bring. Nothing changed.`;
  const lines = [dryRun ? `Would merge ${from} into ${into}. Nothing was stored.` : `Merged ${from} into ${into}.`];
  if (hidden) lines.push(`${into} ${dryRun ? 'would be' : 'is'} ${blocked ? 'blocked' : 'hidden'}.`);
  const table = listing(programs, {
    Program: (row) => row.program,
    Days: (row) => row.totalDays,
    Streak: (row) => row.streak,
    Changes: (row) => describeChanges(row.changes),
    Balances: (row) => describeAmounts(row.balances),
    Overpaid: (row) => describeDebts(row.overpaid),
  });
  return (programs.length > 0 ? [...lines, table] : lines).join('\n');
}

export function registerUsers(root: Command): void {
  const group = root.command('users').description('hide, block, merge, export or erase a user, in every program');

  for (const [call, description] of Object.entries(FLAG_COMMANDS)) {
    change(group, call, description)
      .addArgument(userArgument())
      .option(...REASON)
      .answer(
        ({ users }, { user, actor, reason }) => users[call as keyof typeof FLAG_COMMANDS](user, { actor, reason }),
        ({ hidden, blocked }, { user }) =>
          `${user} is ${blocked ? 'blocked' : hidden ? 'hidden' : 'neither hidden nor blocked'}.`,
      );
  }

  change(group, 'merge', 'join a guest to an account; safe to run again')
    .argument('<from>', "the guest's id", checked(userField))
    .argument('<into>', "the account's id", checked(userField))
    .addOption(
      choice('--balances <choice>', "whether the guest's balances come along", ['add', 'drop']).makeOptionMandatory(),
    )
    .option(...REASON)
    .option('--dry-run', 'show what would happen, and store nothing')
    .answer(
      ({ users }, { from, into, balances, ...options }) => users.merge(from, into, { balances, ...options }),
      describeMerge,
    );

  change(group, 'revoke-tokens', 'end the tokens issued to a user so far')
    .addArgument(userArgument())
    .answer(
      ({ tokens }, { user, actor }) => tokens.revoke(user, { actor }),
      (_, { user }) => `Revoked the tokens of ${user}.`,
    );

  question(group, 'export', "print what is stored about a user, without what is the staff's, as JSON")
    .addArgument(userArgument())
    .run(async ({ users }, { user }) => printJson(await users.export(user)));

  change(group, 'erase', 'remove a user and their merged guests from everything, for good')
    .addArgument(userArgument())
    .answer(
      ({ users }, { user, actor }) => users.erase(user, { actor }),
      ({ erased }, { user }) => (erased ? `Erased ${user}.` : `Nothing is stored about ${user}.`),
    );
}
