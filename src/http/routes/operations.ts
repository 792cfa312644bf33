import { z } from 'zod';
import type { Health } from '../../maintenance/api.js';
import { route, type Services } from '../route.js';
import { text, whole } from '../shapes.js';

const ok = z.boolean();
const lagSeconds = z.number();
const verdict = z.object({ ok });

const problemCode = z.enum([
  'sql_down',
  'worker_down',
  'writes_failing',
  'clock_wrong',
  'lock_held',
  'user_locked',
  'overloaded',
  'outbox_stuck',
  'recounting',
  'damaged',
  'not_durable',
  'redis_down',
  'no_worker',
  'webhooks_held',
  'webhooks_failing',
]);
const readiness = verdict.extend({
  problems: z.array(problemCode).optional().describe('Left out when all is well. `/v1/health` has the details.'),
});

/** The library's health, with what only the server knows. */
async function healthOf(services: Services): Promise<Health> {
  const [found, detail] = [await services.health(), services.refusedRecently()];
  return detail === null ? found : { ...found, problems: [...found.problems, { code: 'overloaded', detail }] };
}

const health = z.object({
  ok,
  problems: z.array(z.object({ code: problemCode, detail: text })),
  sql: z.object({ ok, engine: z.enum(['sqlite', 'mysql', 'postgres']), address: text, error: text.optional() }),
  redis: z.object({ ok, trusted: z.boolean(), address: text, error: text.optional() }).nullable(),
  timeZone: text,
  users: whole,
  waitingWrites: whole,
  outbox: z.object({ rows: whole, lagSeconds }).nullable(),
  queue: z.object({ waiting: whole, setAside: whole, lagSeconds }).nullable(),
  webhooks: z.object({ pending: whole, failing: whole, givenUp: whole, lagSeconds }).nullable(),
  archive: z.object({ through: text.nullable(), lagMonths: whole }),
}) satisfies z.ZodType<Health>;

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
  route({
    id: 'health',
    method: 'GET',
    path: '/v1/health',
    summary: 'Connections and every lag',
    access: { role: 'read' },
    answers: { 200: ['Also when `ok` is false.', health] },
    handle: ({ services }) => healthOf(services),
  }),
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
