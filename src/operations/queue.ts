// The operator's view of the queue of check-ins.

import { z } from 'zod';
import { expecting, strict } from '../input/fields.js';
import { whole } from '../input/shapes.js';
import { setAsideShape } from '../members/queue-results.js';
import { pageLimit } from './fields.js';
import { operation } from './operation.js';

const anId = expecting('the id of an item that was set aside');
export const itemId = z.string(anId).regex(/^\d{1,15}-\d{1,15}$/, anId);
const oneOrAll = z.union(
  [itemId, strict({ all: z.literal(true) })],
  expecting('the id of an item that was set aside, or { all: true } to drop every item'),
);

export const queue = {
  /** Oldest first. `limit` is 100 by default. */
  setAside: operation({
    input: { limit: pageLimit(100) },
    run: ({ queue }, { limit }) => queue.listSetAside(limit),
    result: z.array(setAsideShape),
    http: {
      id: 'listSetAside',
      method: 'GET',
      path: '/v1/queue/set-aside',
      summary: 'Queued check-ins that could not succeed',
      answers: { 200: 'Oldest first.' },
      access: { role: 'read' },
      share: 'query',
    },
  }),

  /** Queues items that were set aside again, as of their first instants: one, or all. */
  retry: operation({
    input: { id: itemId.optional().describe('Default: every item.') },
    positional: (id?: string) => ({ id }),
    run: async ({ queue }, { id }) => ({ retried: await queue.retry(id) }),
    result: z.object({ retried: whole }),
    http: {
      id: 'retrySetAside',
      method: 'POST',
      path: '/v1/queue/retry',
      summary: 'Queue them again, as of their first instants',
      answers: { 200: 'How many were queued.' },
      access: { role: 'admin' },
    },
  }),

  /** Drops one for good, or all. */
  discard: operation({
    input: { id: oneOrAll },
    positional: (which: string | { all: true }) => ({ id: which }),
    run: async ({ queue }, { id }) => ({ discarded: await queue.discard(typeof id === 'string' ? id : undefined) }),
    result: z.object({ discarded: whole }),
    http: {
      id: 'discardSetAside',
      method: 'POST',
      path: '/v1/queue/discard',
      summary: 'Drop one, or all',
      answers: { 200: 'How many were dropped.' },
      access: { role: 'admin' },
    },
  }),
};
