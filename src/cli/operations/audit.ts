import type { Command } from 'commander';
import type { AuditPage } from '../../access/api.js';
import { printable } from '../../plumbing/errors.js';
import { answer } from '../context.js';
import { limitOption, question } from '../flags.js';
import { instant, table } from '../output.js';

function describeAudit({ entries, nextCursor }: AuditPage): string {
  if (entries.length === 0) return 'No entries.';
  const nameOf = (subject: string | null): string => (subject === null ? '(unknown or erased)' : printable(subject));
  const rows = entries.map(({ at, actor, action, subject, into }) => [
    instant(at),
    action,
    into === undefined ? nameOf(subject) : `${nameOf(subject)} into ${nameOf(into)}`,
    printable(actor ?? ''),
  ]);
  const more = nextCursor === null ? '' : `\n\nFor older entries, add --cursor ${nextCursor}`;
  return table(['At (UTC)', 'Action', 'Subject', 'Actor'], rows) + more;
}

export function registerAudit(root: Command): void {
  question(root, 'audit', 'list the changes to rules, keys, subscribers and users, newest first')
    .addOption(limitOption(100))
    .option('--cursor <cursor>', 'go on where an earlier page ended')
    .action(async ({ limit, cursor }, command: Command) => {
      await answer(command, (daybit) => daybit.audit({ limit, cursor }), describeAudit);
    });
}
