import { auditList } from '../operations/audit.js';
import { balances } from '../operations/balances.js';
import { boards } from '../operations/boards.js';
import { bookReports, books } from '../operations/books.js';
import { days } from '../operations/days.js';
import { keys } from '../operations/keys.js';
import { points } from '../operations/points.js';
import { room, rooms, serverRoom } from '../operations/presence.js';
import { reads, serverReads } from '../operations/reads.js';
import { reports, segments } from '../operations/reports.js';
import { tags } from '../operations/tags.js';
import { serverImports } from '../operations/transfer.js';
import { serverUsers, users } from '../operations/users.js';
import { webhooks } from '../operations/webhooks.js';
import { routesOf } from './operation-route.js';
import type { Route } from './route.js';
import { checkInRoutes } from './routes/check-ins.js';
import { credentialRoutes } from './routes/credentials.js';
import { estimateRoutes } from './routes/estimates.js';
import { eventRoutes } from './routes/events.js';
import { operationRoutes } from './routes/operations.js';
import { programRoutes } from './routes/programs.js';
import { queueRoutes } from './routes/queue.js';

/** Every route of the API, under its heading in the reference. */
export const routeTable: Record<string, Route[]> = {
  Writes: [...checkInRoutes, ...routesOf(days), ...routesOf(balances)],
  Points: routesOf(points),
  Reads: [...routesOf(reads), ...routesOf(serverReads)],
  Programs: programRoutes,
  Events: eventRoutes,
  Leaderboards: routesOf(boards),
  Analytics: routesOf({ ...reports, ...segments }),
  Books: [...routesOf({ ...books, ...bookReports }), ...estimateRoutes],
  Tags: routesOf(tags),
  Presence: routesOf({ ...rooms, ...room, ...serverRoom }),
  Users: [...routesOf(users), ...routesOf(serverUsers)],
  Imports: routesOf(serverImports),
  Webhooks: routesOf(webhooks),
  Queue: queueRoutes,
  Credentials: [...credentialRoutes, ...routesOf(keys), ...routesOf(auditList)],
  // These tell of an overload, so none may refuse them.
  Operations: operationRoutes.map((route) => ({ ...route, share: null })),
};
