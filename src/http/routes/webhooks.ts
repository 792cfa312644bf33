import { z } from 'zod';
import { nameField, strict } from '../../input/fields.js';
import type { FailedDelivery, Subscriber, WebhookEvent } from '../../webhooks/api.js';
import { eventTypeField, webhookFields } from '../../webhooks/webhooks.js';
import { actor, actorQuery, asActor } from '../actors.js';
import { pageLimit } from '../requests.js';
import { route } from '../route.js';
import { eraseEvent, instant, ledgerEvent, streakLostEvent, text, whole } from '../shapes.js';

const subscriber = z.object({
  name: text,
  url: text.nullable().describe('Null for a handler in the library.'),
  types: z.array(eventTypeField).nullable().describe('Null for `erase` and every ledger entry but opening balances.'),
  disabledAt: instant.optional().describe('When it answered 410. Its events wait until a PUT or a retry enables it.'),
}) satisfies z.ZodType<Subscriber>;

const failedDelivery = z.object({
  subscriber: text,
  id: text,
  attempts: whole,
  error: text,
  nextAttemptAt: instant.nullable().describe('Null once it has been given up.'),
  event: z.union([ledgerEvent, streakLostEvent, eraseEvent]),
}) satisfies z.ZodType<FailedDelivery<WebhookEvent>>;

const released = z
  .array(text)
  .describe('The subscribers whose events were held, because the database has another address.');

export const webhookRoutes = [
  route({
    id: 'listWebhooks',
    method: 'GET',
    path: '/v1/webhooks',
    summary: 'Every subscriber',
    // A URL may hold a secret.
    access: { role: 'admin' },
    answers: { 200: ['By name, without secrets.', z.array(subscriber)] },
    handle: ({ daybit }) => daybit.webhooks.list(),
  }),
  route({
    id: 'putWebhook',
    method: 'PUT',
    path: '/v1/webhooks/{name}',
    summary: 'Add or change an endpoint',
    description: 'What is left out stays as it is. A new one needs `url`. `types: null` brings back the default types.',
    access: { role: 'admin' },
    body: strict({ ...webhookFields, actor }),
    answers: { 200: ['The only answer that holds the secret.', subscriber.extend({ secret: text })] },
    handle: ({ daybit, caller, params, body }) => daybit.webhooks.put(params.name, asActor(caller, body)),
  }),
  route({
    id: 'removeWebhook',
    method: 'DELETE',
    path: '/v1/webhooks/{name}',
    summary: 'Remove a subscriber, and what it has not received',
    access: { role: 'admin' },
    query: actorQuery,
    answers: { 204: ['Removed.'] },
    handle: ({ daybit, caller, params, query }) => daybit.webhooks.remove(params.name, asActor(caller, query)),
  }),
  route({
    id: 'failedDeliveries',
    method: 'GET',
    path: '/v1/deliveries/failed',
    share: 'query',
    summary: 'Deliveries that have failed at least once',
    access: { role: 'read' },
    query: strict({ subscriber: nameField.optional(), limit: pageLimit.describe('Default 100.') }),
    answers: { 200: ['Those that were given up come first.', z.array(failedDelivery)] },
    handle: ({ daybit, query }) => daybit.webhooks.failed(query),
  }),
  route({
    id: 'retryDeliveries',
    method: 'POST',
    path: '/v1/deliveries/retry',
    summary: "Send failed deliveries again: all, one subscriber's, or one entry's",
    access: { role: 'admin' },
    body: strict({ subscriber: nameField.optional(), id: nameField.optional() }),
    answers: { 200: ['How many are due now.', z.object({ retried: whole, released: released.optional() })] },
    handle: ({ daybit, body }) => daybit.webhooks.retry(body),
  }),
];
