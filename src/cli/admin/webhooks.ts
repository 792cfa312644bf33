import { type Command, Option } from 'commander';
import { nameField } from '../../input/fields.js';
import { withoutSecrets } from '../../plumbing/secrets.js';
import type { FailedDelivery, Subscriber } from '../../webhooks/results.js';
import { change, question } from '../command.js';
import { checked, commaList, limitOption, nameArgument } from '../flags.js';
import { counted, instant, listing } from '../output.js';

function describeSubscribers(subscribers: Subscriber[]): string {
  if (subscribers.length === 0) return 'No webhooks.';
  return listing(subscribers, {
    Name: ({ name }) => name,
    URL: ({ url }) => (url === null ? 'a handler in the library' : withoutSecrets(url)),
    Types: ({ types }) => types?.join(', ') ?? 'default',
    State: ({ disabledAt }) => (disabledAt ? `disabled by a 410 at ${instant(disabledAt)} UTC` : 'enabled'),
  });
}

function describeFailures(failures: FailedDelivery[]): string {
  if (failures.length === 0) return 'No failed deliveries.';
  return listing(failures, {
    Name: ({ subscriber }) => subscriber,
    Entry: ({ id }) => id,
    Type: ({ event }) => event.type,
    Attempts: ({ attempts }) => attempts,
    'Next (UTC)': ({ nextAttemptAt }) => (nextAttemptAt === null ? 'given up' : instant(nextAttemptAt)),
    Error: ({ error }) => error,
  });
}

export function registerWebhooks(root: Command): void {
  const group = root.command('webhooks').description('send ledger entries to your endpoints');

  change(group, 'put', 'add, change or enable an endpoint, and show its signing secret')
    .addArgument(nameArgument('<name>', 'a name for it'))
    .argument('[url]', 'where events are posted (default: the present one)')
    .option('--types <list>', 'the events that it gets, as check_in,make_up (default: the present ones)', commaList)
    .option('--no-types', 'go back to what a new endpoint gets: erase, and every ledger entry but opening balances')
    .option('--if-new', 'refuse a name that is in use')
    .addOption(
      new Option('--secret <secret>', 'whsec_… (default: the present one, or a new one)').env('DAYBIT_WEBHOOK_SECRET'),
    )
    .answer(
      ({ webhooks }, { name, types, ...options }) =>
        webhooks.put(name, { ...options, types: types === false ? null : types }),
      (saved, { secret }) => `${describeSubscribers([saved])}${secret ? '' : `\n\nSigning secret: ${saved.secret}`}`,
    );

  question(group, 'list', 'list the endpoints').answer(({ webhooks }) => webhooks.list(), describeSubscribers);

  change(group, 'remove', 'remove an endpoint, and drop what it has not received')
    .addArgument(nameArgument('<name>', 'the endpoint'))
    .answer(
      ({ webhooks }, { name, actor }) => webhooks.remove(name, { actor }),
      (_, { name }) => `Removed ${name}.`,
    );

  question(group, 'failed', 'list the deliveries that have failed')
    .option('--subscriber <name>', "only this endpoint's", checked(nameField))
    .addOption(limitOption(100))
    .answer(({ webhooks }, options) => webhooks.failed(options), describeFailures);

  question(group, 'retry', 'have a worker send failed and held deliveries now, and enable their endpoints')
    .argument('[id]', "one entry's id (default: all)")
    .option('--subscriber <name>', "only this endpoint's", checked(nameField))
    .answer(
      ({ webhooks }, options) => webhooks.retry(options),
      ({ retried, released }) =>
        `${counted(retried, 'delivery', 'deliveries')} will be sent again.${released ? ` The held events of ${released.join(', ')} will be sent from here.` : ''}`,
    );
}
