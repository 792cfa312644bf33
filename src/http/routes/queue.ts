// Without Redis there is no queue, so nothing is ever set aside.
import { z } from 'zod';
import { expecting, flagField, strict } from '../../input/fields.js';
import type { SetAsideCheckIn } from '../../members/queue-api.js';
import { pageLimit } from '../requests.js';
import { route } from '../route.js';
import { instant, text, whole } from '../shapes.js';

const itemId = z.string(expecting('the id of an item that was set aside')).optional();
const retryBody = strict({ id: itemId.describe('Default: every item.') });
const discardBody = strict({ id: itemId, all: flagField.optional().describe('In place of `id`: every item.') }).refine(
  ({ id, all = false }) => all === (id === undefined),
  { error: 'must have either an id, or "all": true to drop every item.' },
);
const setAside = z.object({
  id: text,
  reason: text,
  program: text,
  user: text,
  acceptedAt: instant,
}) satisfies z.ZodType<SetAsideCheckIn>;

export const queueRoutes = [
  route({
    id: 'listSetAside',
    share: 'query',
    method: 'GET',
    path: '/v1/queue/set-aside',
    summary: 'Queued check-ins that could not succeed',
    access: { role: 'read' },
    query: strict({ limit: pageLimit.describe('Default 100.') }),
    answers: { 200: ['Oldest first.', z.array(setAside)] },
    handle: ({ daybit, services, query }) => (services.hasRedis ? daybit.queue.setAside(query) : []),
  }),
  route({
    id: 'retrySetAside',
    method: 'POST',
    path: '/v1/queue/retry',
    summary: 'Queue them again, as of their first instants',
    access: { role: 'admin' },
    body: retryBody,
    answers: { 200: ['How many were queued.', z.object({ retried: whole })] },
    handle: ({ daybit, services, body }) => (services.hasRedis ? daybit.queue.retry(body.id) : { retried: 0 }),
  }),
  route({
    id: 'discardSetAside',
    method: 'POST',
    path: '/v1/queue/discard',
    summary: 'Drop one, or all',
    access: { role: 'admin' },
    body: discardBody,
    answers: { 200: ['How many were dropped.', z.object({ discarded: whole })] },
    handle: ({ daybit, services, body }) =>
      services.hasRedis ? daybit.queue.discard(body.id ?? { all: true }) : { discarded: 0 },
  }),
];
