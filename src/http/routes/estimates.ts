// An estimate can take minutes, so over HTTP it stops with the next page of users once nobody waits for it.

import { estimates } from '../../operations/books.js';
import { invalid } from '../../plumbing/errors.js';
import { routesOf } from '../operation-route.js';
import type { Route } from '../route.js';

export const estimateRoutes: Route[] = routesOf(estimates, {
  estimate: {
    respond({ request }, input, run) {
      input.onProgress = (): void => {
        if (request.socket.destroyed) throw invalid('The client has left.');
      };
      return run();
    },
  },
});
