import { z } from 'zod';
import { text } from '../../input/shapes.js';
import { type Health, problemCodeShape } from '../../maintenance/results.js';
import { maintenance } from '../../operations/maintenance.js';
import { routesOf } from '../operation-route.js';
import { route, type Services } from '../route.js';

const verdict = z.object({ ok: z.boolean() });
const readiness = verdict.extend({
  problems: z.array(problemCodeShape).optional().describe('Left out when all is well. `/v1/health` has the details.'),
});

/** The library's health, with what only the server knows. */
async function healthOf(services: Services): Promise<Health> {
  const [found, detail] = [await services.health(), services.refusedRecently()];
  return detail === null ? found : { ...found, problems: [...found.problems, { code: 'overloaded', detail }] };
}

export const operationRoutes = [
  route({
    id: 'isAlive',
    method: 'GET',
    path: '/healthz',
    summary: 'Whether the process answers',
    access: 'public',
    answers: { 200: ['It does, whatever the state of SQL and Redis.', verdict] },
    handle: () => ({ ok: true }),
  }),
  route({
    id: 'isReady',
    method: 'GET',
    path: '/readyz',
    summary: 'Whether check-ins can be recorded',
    access: 'public',
    answers: {
      200: ['SQL takes writes. Other things may be wrong.', readiness],
      503: ['SQL takes no writes.', readiness],
    },
    async handle({ services, reply }) {
      const { ok, problems } = await healthOf(services);
      if (!ok) reply.code(503);
      // The details can name a server, and this route is public.
      return problems.length === 0 ? { ok } : { ok, problems: [...new Set(problems.map(({ code }) => code))] };
    },
  }),
  ...routesOf(maintenance, { health: { respond: ({ services }) => healthOf(services) } }),
  route({
    id: 'metrics',
    method: 'GET',
    path: '/metrics',
    summary: 'Metrics for Prometheus',
    access: { role: 'read' },
    answers: { 200: ["This process's metrics.", text, 'text/plain'] },
    handle({ services: { metrics }, reply }) {
      reply.type(metrics.contentType);
      return metrics.metrics();
    },
  }),
];
