// API keys, user tokens, and the audit list.

import type { Command } from 'commander';
import type { ApiKey, AuditPage } from '../../access/results.js';
import { abilityField, roleField } from '../../access/results.js';
import { instantTextField } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import { change, question } from '../command.js';
import { checked, choice, commaList, cursorOption, integer, limitOption, userArgument } from '../flags.js';
import { instant, listing, tell, withOlder } from '../output.js';

function describeKeys(keys: ApiKey[]): string {
  if (keys.length === 0) return 'There are no keys. `daybit keys create` makes one.';
  return listing(keys, {
    Id: ({ id }) => id,
    Role: ({ role }) => role,
    Programs: ({ programs }) => (programs ? programs.join(', ') || 'none' : 'all'),
    'Created (UTC)': ({ createdAt }) => instant(createdAt),
    'Expires (UTC)': ({ expiresAt }) => expiresAt && instant(expiresAt),
    'Revoked (UTC)': ({ revokedAt }) => revokedAt && instant(revokedAt),
    Label: ({ label }) => label,
  });
}

function describeAudit({ entries, nextCursor }: AuditPage): string {
  if (entries.length === 0) return 'No entries.';
  const nameOf = (subject: string | null): string => subject ?? '(unknown or erased)';
  const page = listing(entries, {
    'At (UTC)': ({ at }) => instant(at),
    Action: ({ action }) => action,
    Subject: ({ subject, into, label }) =>
      nameOf(subject) + (into === undefined ? '' : ` into ${nameOf(into)}`) + (label ? ` (${label})` : ''),
    Actor: ({ actor }) => actor,
    Reason: ({ reason }) => reason,
  });
  return withOlder(page, nextCursor);
}

export function registerAccess(root: Command): void {
  const group = root.command('keys').description('create, list and revoke API keys');

  change(group, 'create', 'make a key, and print it this once')
    .addOption(choice('--role <role>', 'what it may do', roleField.options).default('admin'))
    .option('--label <text>', 'what it is for')
    .option('--program <list>', 'limit it to these programs', commaList)
    .option('--expires-at <instant>', 'when it stops working, as 2027-01-01T00:00:00Z', checked(instantTextField))
    .run(async ({ keys }, { role, program: programs, ...options }, command) => {
      const made = await keys.create({ role, programs, ...options });
      command.show(made, ({ key }) => key);
      if (!command.wantsJson)
        tell(`This ${role} key has the id ${made.id}. Keep the key now: only its hash is stored.`);
    });

  question(group, 'list', 'list the keys, without their secrets').answer(({ keys }) => keys.list(), describeKeys);

  change(group, 'revoke', 'stop a key from working')
    .argument('<id>', 'an id from `daybit keys list`')
    .answer(
      ({ keys }, { id, actor }) => keys.revoke(id, { actor }),
      (_, { id }) => `Revoked ${id}.`,
    );

  question(root, 'token', "print a short-lived token for one user's browser or app")
    .addArgument(userArgument())
    .requiredOption('--can <list>', `any of ${abilityField.options.join(', ')}`, commaList)
    .option('--program <list>', 'where it holds (default: "daily", unless --room is given)', commaList)
    .option('--room <list>', 'where it may send heartbeats', commaList)
    .option('--ttl-seconds <n>', 'how long it lasts (default: 900)', integer(1, limits.tokenSeconds))
    .answer(
      ({ tokens }, { user, can, program, room: rooms, ttlSeconds }) =>
        tokens.issue({ user, can, programs: program ?? (rooms ? undefined : ['daily']), rooms, ttlSeconds }),
      ({ token }) => token,
    );
}

export function registerAudit(root: Command): void {
  question(root, 'audit', 'list the changes to rules, keys, subscribers and users, newest first')
    .addOption(limitOption(100))
    .addOption(cursorOption())
    .answer((daybit, page) => daybit.audit(page), describeAudit);
}
