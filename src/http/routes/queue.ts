// Without Redis the library's calls on the queue fail. A dashboard asks any server, so here nothing is set aside then.

import { flagField, strict } from '../../input/fields.js';
import { itemId, queue } from '../../operations/queue.js';
import { routesOf } from '../operation-route.js';

export const queueRoutes = routesOf(queue, {
  setAside: { respond: ({ services }, _input, run) => (services.hasRedis ? run() : []) },
  retry: { respond: ({ services }, _input, run) => (services.hasRedis ? run() : { retried: 0 }) },
  discard: {
    body: strict({ id: itemId.optional(), all: flagField.optional().describe('In place of `id`: every item.') }).refine(
      ({ id, all = false }) => all === (id === undefined),
      { error: 'must have either an id, or "all": true to drop every item.' },
    ),
    respond: ({ services }, _input, run) => (services.hasRedis ? run() : { discarded: 0 }),
  },
});
