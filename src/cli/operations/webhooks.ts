import { type Command, Option } from 'commander';
import { nameField } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import { withoutSecrets } from '../../plumbing/secrets.js';
import type { FailedDelivery, Subscriber } from '../../webhooks/api.js';
import { answer } from '../context.js';
import { change, checked, commaList, limitOption, nameArgument, question } from '../flags.js';
import { counted, instant, table } from '../output.js';

function describeSubscribers(subscribers: Subscriber[]): string {
  if (subscribers.length === 0) return 'No webhooks.';
  const rows = subscribers.map(({ name, url, types, disabledAt }) => [
    name,
    url === null ? 'a handler in the library' : printable(withoutSecrets(url)),
    types?.join(', ') ?? 'default',
    disabledAt ? `disabled by a 410 at ${instant(disabledAt)} UTC` : 'enabled',
  ]);
  return table(['Name', 'URL', 'Types', 'State'], rows);
}

function describeFailures(failures: FailedDelivery[]): string {
  if (failures.length === 0) return 'No failed deliveries.';
  const rows = failures.map(({ subscriber, id, event, attempts, nextAttemptAt, error }) => [
    subscriber,
    id,
    event.type,
    attempts,
    nextAttemptAt === null ? 'given up' : instant(nextAttemptAt),
    printable(error),
  ]);
  return table(['Name', 'Entry', 'Type', 'Attempts', 'Next (UTC)', 'Error'], rows);
}

export function registerWebhooks(root: Command): void {
  const group = root.command('webhooks').description('send ledger entries to your endpoints');

  change(group, 'put', 'add, change or enable an endpoint, and show its signing secret')
    .addArgument(nameArgument('<name>', 'a name for it'))
    .argument('[url]', 'where events are posted (default: the present one)')
    .option('--types <list>', 'the events that it gets, as check_in,make_up (default: the present ones)', commaList)
    .option('--no-types', 'go back to what a new endpoint gets: erase, and every ledger entry but opening balances')
    .addOption(
      new Option('--secret <secret>', 'whsec_… (default: the present one, or a new one)').env('DAYBIT_WEBHOOK_SECRET'),
    )
    .action(async (name: string, url: string | undefined, { types, secret, actor }, command: Command) => {
      await answer(
        command,
        ({ webhooks }) => webhooks.put(name, { url, types: types === false ? null : types, secret, actor }),
        (saved) => `${describeSubscribers([saved])}${secret ? '' : `\n\nSigning secret: ${saved.secret}`}`,
      );
    });

  question(group, 'list', 'list the endpoints').action(async (_flags, command: Command) => {
    await answer(command, ({ webhooks }) => webhooks.list(), describeSubscribers);
  });

  change(group, 'remove', 'remove an endpoint, and drop what it has not received')
    .addArgument(nameArgument('<name>', 'the endpoint'))
    .action(async (name: string, { actor }, command: Command) => {
      await answer(
        command,
        ({ webhooks }) => webhooks.remove(name, { actor }),
        () => `Removed ${name}.`,
      );
    });

  question(group, 'failed', 'list the deliveries that have failed')
    .option('--subscriber <name>', "only this endpoint's", checked(nameField))
    .addOption(limitOption(100))
    .action(async ({ subscriber, limit }, command: Command) => {
      await answer(command, ({ webhooks }) => webhooks.failed({ subscriber, limit }), describeFailures);
    });

  question(group, 'retry', 'have a worker send failed and held deliveries now, and enable their endpoints')
    .argument('[id]', "one entry's id (default: all)")
    .option('--subscriber <name>', "only this endpoint's", checked(nameField))
    .action(async (id: string | undefined, { subscriber }, command: Command) => {
      await answer(
        command,
        ({ webhooks }) => webhooks.retry({ subscriber, id }),
        ({ retried, released }) =>
          `${counted(retried, 'delivery', 'deliveries')} will be sent again.${released ? ` The held events of ${released.join(', ')} will be sent from here.` : ''}`,
      );
    });
}
