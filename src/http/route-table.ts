import { balances } from '../operations/balances.js';
import { days } from '../operations/days.js';
import { reads, serverReads } from '../operations/reads.js';
import { serverImports } from '../operations/transfer.js';
import { serverUsers, users } from '../operations/users.js';
import { routesOf } from './operation-route.js';
import type { Route } from './route.js';
import { analyticsRoutes } from './routes/analytics.js';
import { boardRoutes } from './routes/boards.js';
import { bookRoutes } from './routes/books.js';
import { checkInRoutes } from './routes/check-ins.js';
import { credentialRoutes } from './routes/credentials.js';
import { eventRoutes } from './routes/events.js';
import { operationRoutes } from './routes/operations.js';
import { presenceRoutes } from './routes/presence.js';
import { programRoutes } from './routes/programs.js';
import { queueRoutes } from './routes/queue.js';
import { tagRoutes } from './routes/tags.js';
import { webhookRoutes } from './routes/webhooks.js';

/** Every route of the API, under its heading in the reference. */
export const routeTable: Record<string, Route[]> = {
  Writes: [...checkInRoutes, ...routesOf(days), ...routesOf(balances)],
  Reads: [...routesOf(reads), ...routesOf(serverReads)],
  Programs: programRoutes,
  Events: eventRoutes,
  Leaderboards: boardRoutes,
  Analytics: analyticsRoutes,
  Books: bookRoutes,
  Tags: tagRoutes,
  Presence: presenceRoutes,
  Users: [...routesOf(users), ...routesOf(serverUsers)],
  Imports: routesOf(serverImports),
  Webhooks: webhookRoutes,
  Queue: queueRoutes,
  Credentials: credentialRoutes,
  // These tell of an overload, so none may refuse them.
  Operations: operationRoutes.map((route) => ({ ...route, share: null })),
};
