// Subscribers to events, and their failed deliveries.

import { z } from 'zod';
import {
  type ActorOptions,
  expecting,
  failingWith,
  flagField,
  functionField,
  hasAtMost,
  nameField,
} from '../input/fields.js';
import { text, whole } from '../input/shapes.js';
import type { EntryKind, EventType } from '../rules/results.js';
import { failedDeliveries, retryDeliveries } from '../webhooks/backlog.js';
import { isLinkLocal } from '../webhooks/link-local.js';
import {
  type EraseEvent,
  eventTypeField,
  type FailedDelivery,
  failedDeliveryShape,
  type LedgerEvent,
  type Subscriber,
  subscriberShape,
  type WebhookEvent,
} from '../webhooks/results.js';
import { addHandler, describeSubscriber, putEndpoint, removeSubscriber } from '../webhooks/subscribers.js';
import { actor, pageLimit } from './fields.js';
import type { Methods } from './methods.js';
import { type Given, operation } from './operation.js';

// These two messages leave the value out, because it is or may hold a secret.
const aUrl = failingWith(() => [
  'must be an http:// or https:// URL of at most 2,000 characters, without a user or password.',
  { code: 'url' },
]);
const aSecret = { error: 'must be whsec_ followed by 24 to 64 bytes in base64. Leave it out to have one made.' };
const notLinkLocal = { error: 'is a link-local address. Give the address of your own endpoint.' };
const someTypes = expecting('a list of event types, as ["check_in"]');

function isEndpoint(address: string): boolean {
  const url = hasAtMost(2000, address) && URL.parse(address);
  return !!url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}

export const webhookOptions = {
  /** A new subscriber needs it. */
  url: z
    .string(aUrl)
    .refine(isEndpoint, aUrl)
    .refine((url) => !isLinkLocal(URL.parse(url)?.hostname ?? ''), notLinkLocal)
    .optional(),
  /**
   * `whsec_` and base64, as Standard Webhooks has it. Default: the subscriber's present secret, or a new one. For 24
   * hours after a change, events are signed with both.
   */
  secret: z
    .string(aSecret)
    .regex(/^whsec_(?:[A-Za-z\d+/]{4}){8,21}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/, aSecret)
    .optional(),
  /** Null for the default, which a new subscriber starts with: `erase`, and every ledger entry but opening balances. */
  types: z.array(eventTypeField, someTypes).min(1, someTypes).max(100, someTypes).nullish(),
  /** A name in use is then a `version_conflict`, unless that subscriber has the given `url`, `secret` and `types`, as after a lost reply. */
  ifNew: flagField
    .optional()
    .describe('Refuses a name in use with 412, unless that subscriber has the given `url`, `secret` and `types`.'),
  actor,
};
/** What is left out stays as it is. */
export interface WebhookOptions extends Given<typeof webhookOptions> {}

const released = z
  .array(text)
  .describe('The subscribers whose events were held, because the database has another address.');

export const webhooks = {
  list: operation({
    run: async ({ store }) => (await store.catalogs.latest()).subscribers.map(describeSubscriber),
    result: z.array(subscriberShape),
    http: {
      id: 'listWebhooks',
      method: 'GET',
      path: '/v1/webhooks',
      summary: 'Every subscriber',
      answers: { 200: 'By name, without secrets.' },
      // A URL may hold a secret.
      access: { role: 'admin' },
    },
  }),

  /** Adds or changes an endpoint, and enables it. This is the only call that gives its secret. */
  put: operation({
    input: { name: nameField, ...webhookOptions },
    positional: (name: string) => ({ name }),
    run: putEndpoint,
    result: subscriberShape.extend({ secret: text }),
    http: {
      id: 'putWebhook',
      method: 'PUT',
      path: '/v1/webhooks/{name}',
      summary: 'Add or change an endpoint',
      description:
        'What is left out stays as it is. A new one needs `url`. `types: null` brings back the default types.',
      answers: { 200: 'The only answer that holds the secret.' },
      access: { role: 'admin' },
    },
  }),

  handle: operation({
    input: {
      name: nameField,
      handler: functionField<(event: WebhookEvent) => unknown>(),
      types: webhookOptions.types,
      actor,
    },
    positional: (name: string, handler: (event: WebhookEvent) => unknown) => ({ name, handler }),
    run: addHandler,
  }),

  /** Also drops what it has not received. */
  remove: operation({
    input: { name: nameField, actor },
    positional: (name: string) => ({ name }),
    run: removeSubscriber,
    http: {
      id: 'removeWebhook',
      method: 'DELETE',
      path: '/v1/webhooks/{name}',
      summary: 'Remove a subscriber, and what it has not received',
      answers: { 204: 'Removed.' },
      access: { role: 'admin' },
    },
  }),

  failed: operation({
    input: { subscriber: nameField.optional(), limit: pageLimit(100) },
    run: ({ store }, { subscriber, limit }) => failedDeliveries(store, subscriber, limit),
    result: z.array(failedDeliveryShape),
    http: {
      id: 'failedDeliveries',
      method: 'GET',
      path: '/v1/deliveries/failed',
      summary: 'Deliveries that have failed at least once',
      answers: { 200: 'Those that were given up come first.' },
      access: { role: 'read' },
      share: 'query',
    },
  }),

  /**
   * Sends failed deliveries again now: all, one subscriber's, or one entry's. Enables their endpoints, and ends their
   * pauses. Without an `id`, it also releases the events that are held because the database has another address, and
   * `released` then names their subscribers.
   */
  retry: operation({
    input: { subscriber: nameField.optional(), id: nameField.optional() },
    run: ({ store }, { subscriber, id }) => retryDeliveries(store, subscriber, id),
    result: z.object({ retried: whole, released: released.optional() }),
    http: {
      id: 'retryDeliveries',
      method: 'POST',
      path: '/v1/deliveries/retry',
      summary: "Send failed deliveries again: all, one subscriber's, or one entry's",
      answers: { 200: 'How many are due now.' },
      access: { role: 'admin' },
    },
  }),
};

/**
 * Subscribers get the entries that are written from then on. A worker delivers them. Two methods are typed by hand,
 * since the type of their events depends on what the subscriber asked for.
 */
export interface Webhooks extends Omit<Methods<typeof webhooks>, 'handle' | 'failed'> {
  /**
   * Has this process's worker call `handler` with each event, and again later if it throws. The subscription is stored:
   * events wait while no process handles them, until it is removed.
   */
  handle(
    name: string,
    handler: (event: LedgerEvent) => unknown,
    options: ActorOptions & { types: Exclude<EntryKind, 'erase'>[] },
  ): Promise<Subscriber>;
  handle(
    name: string,
    handler: (event: LedgerEvent | EraseEvent) => unknown,
    options?: ActorOptions & { types?: EntryKind[] | null },
  ): Promise<Subscriber>;
  handle(
    name: string,
    handler: (event: WebhookEvent) => unknown,
    options: ActorOptions & { types: EventType[] },
  ): Promise<Subscriber>;
  /**
   * Deliveries that have failed at least once, those given up first. `limit` is 100 by default. Where a subscriber names
   * `streak_lost`, ask for `failed<WebhookEvent>`.
   */
  failed<Event extends WebhookEvent = LedgerEvent | EraseEvent>(options?: {
    subscriber?: string;
    limit?: number;
  }): Promise<FailedDelivery<Event>[]>;
}
