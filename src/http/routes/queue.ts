// Without Redis the library's calls on the queue fail. A dashboard asks any server, so here nothing is set aside then.

import { queue } from '../../operations/queue.js';
import { invalid } from '../../plumbing/errors.js';
import { routesOf } from '../operation-route.js';

export const queueRoutes = routesOf(queue, {
  setAside: { respond: ({ services }, _input, run) => (services.hasRedis ? run() : []) },
  retry: { respond: ({ services }, _input, run) => (services.hasRedis ? run() : { retried: 0 }) },
  discard: {
    needsBody: true,
    respond({ services }, { id, all = false }, run) {
      if (all !== (id === undefined)) throw invalid('body must have either an id, or "all": true to drop every item.');
      return services.hasRedis ? run() : { discarded: 0 };
    },
  },
});
