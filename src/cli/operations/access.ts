import { type Command, Option } from 'commander';
import { abilityField, roleField } from '../../access/options.js';
import { instantTextField } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { answer } from '../context.js';
import { change, checked, commaList, integer, question, userArgument } from '../flags.js';
import { instant, table, tell } from '../output.js';

export function registerAccess(root: Command): void {
  const keys = root.command('keys').description('create, list and revoke API keys');

  change(keys, 'create', 'make a key, and print it this once')
    .addOption(new Option('--role <role>', 'what it may do').choices(roleField.options).default('admin'))
    .option('--label <text>', 'what it is for')
    .option('--program <list>', 'limit it to these programs', commaList)
    .option('--expires-at <instant>', 'when it stops working, as 2027-01-01T00:00:00Z', checked(instantTextField))
    .action(async ({ role, label, program: programs, expiresAt, actor, json }, command: Command) => {
      const { id } = await answer(
        command,
        (daybit) => daybit.keys.create({ role, label, programs, expiresAt, actor }),
        ({ key }) => key,
      );
      if (!json) tell(`This ${role} key has the id ${id}. Keep the key now: only its hash is stored.`);
    });

  question(keys, 'list', 'list the keys, without their secrets').action(async (_flags, command: Command) => {
    await answer(
      command,
      (daybit) => daybit.keys.list(),
      (all) => {
        if (all.length === 0) return 'There are no keys. `daybit keys create` makes one.';
        return table(
          ['Id', 'Role', 'Programs', 'Created (UTC)', 'Expires (UTC)', 'Revoked (UTC)', 'Label'],
          all.map((key) => [
            key.id,
            key.role,
            key.programs ? key.programs.join(', ') || 'none' : 'all',
            instant(key.createdAt),
            key.expiresAt && instant(key.expiresAt),
            key.revokedAt && instant(key.revokedAt),
            printable(key.label),
          ]),
        );
      },
    );
  });

  change(keys, 'revoke', 'stop a key from working')
    .argument('<id>', 'an id from `daybit keys list`')
    .action(async (id: string, { actor }, command: Command) => {
      await answer(
        command,
        (daybit) => daybit.keys.revoke(id, { actor }),
        () => `Revoked ${id}.`,
      );
    });

  question(root, 'token', "print a short-lived token for one user's browser or app")
    .addArgument(userArgument())
    .requiredOption('--can <list>', `any of ${abilityField.options.join(', ')}`, commaList)
    .option('--program <list>', 'where it holds (default: "daily", unless --room is given)', commaList)
    .option('--room <list>', 'where it may send heartbeats', commaList)
    .option('--ttl-seconds <n>', 'how long it lasts (default: 900)', integer(1, limits.tokenSeconds))
    .action(async (user: string, { can, program, room: rooms, ttlSeconds }, command: Command) => {
      const programs = program ?? (rooms ? undefined : ['daily']);
      await answer(
        command,
        (daybit) => daybit.tokens.issue({ user, can, programs, rooms, ttlSeconds }),
        ({ token }) => token,
      );
    });
}
