import type { Command } from 'commander';
import type { SetAsideCheckIn } from '../../index.js';
import { printable } from '../../plumbing/errors.js';
import { question } from '../command.js';
import { needingRedis } from '../context.js';
import { limitOption } from '../flags.js';
import { counted, instant, table } from '../output.js';

function describeItems(items: SetAsideCheckIn[]): string {
  if (items.length === 0) return 'No check-in is set aside.';
  const rows = items.map(({ id, acceptedAt, program, user, reason }) =>
    [id, instant(acceptedAt), program, user, reason].map(printable),
  );
  return table(['Id', 'Accepted (UTC)', 'Program', 'User', 'Reason'], rows);
}

export function registerQueue(root: Command): void {
  const group = root.command('queue').description('deal with queued check-ins that could not succeed');
  needingRedis(group, 'The intake queue is in Redis.');

  question(group, 'list', 'list the check-ins that were set aside')
    .addOption(limitOption(100))
    .answer(({ queue }, page) => queue.setAside(page), describeItems);

  question(group, 'retry', 'queue them again, as of their first instants')
    .argument('[id]', 'one of them (default: all)')
    .answer(
      ({ queue }, { id }) => queue.retry(id),
      ({ retried }) => `Queued ${counted(retried, 'check-in')} again.`,
    );

  question(group, 'discard', 'drop them for good')
    .argument('[id]', 'one of them')
    .option('--all', 'every one')
    .refuseIf(({ id, all = false }) => all === (id !== undefined), 'Give either an id or --all.')
    .answer(
      ({ queue }, { id }) => queue.discard(id ?? { all: true }),
      ({ discarded }) => `Discarded ${counted(discarded, 'check-in')}.`,
    );
}
