// Over HTTP an event can also be recorded for a batch of users.

import { strict } from '../../input/fields.js';
import { events, liveCounts, trackedShape, trackFields } from '../../operations/events.js';
import { limits } from '../../plumbing/limits.js';
import { batchOf } from '../batches.js';
import { routesOf } from '../operation-route.js';
import { type Call, type Route, route } from '../route.js';

export const eventRoutes: Route[] = [
  ...routesOf({ ...events, ...liveCounts }),
  route({
    id: 'trackBatch',
    method: 'POST',
    path: '/v1/events/{event}',
    summary: `Record an event for up to ${limits.batchItems} users`,
    access: { role: 'write' },
    ...batchOf('EventItem', strict(trackFields), trackedShape, async (item, call: Call<{ event: string }>) => {
      const result = await call.daybit.perform(events.track, { ...item, ...call.params });
      return { status: result.first ? 201 : 200, result };
    }),
  }),
];
