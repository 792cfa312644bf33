import { z } from 'zod';
import type { Health } from '../../maintenance/api.js';
import { route } from '../route.js';
import { text, whole } from '../shapes.js';

const ok = z.boolean();
const lagSeconds = z.number();
const verdict = z.object({ ok });

const health = z.object({
  ok,
  sql: z.object({ ok, engine: z.enum(['sqlite', 'mysql', 'postgres']), address: text, error: text.optional() }),
  redis: z.object({ ok, trusted: z.boolean(), address: text, error: text.optional() }).nullable(),
  timeZone: text,
  users: whole,
  waitingWrites: whole,
  outbox: z.object({ rows: whole, lagSeconds }).nullable(),
  queue: z.object({ waiting: whole, setAside: whole, lagSeconds }).nullable(),
  webhooks: z.object({ pending: whole, givenUp: whole, lagSeconds }).nullable(),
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
    answers: { 200: ['SQL answers. Redis need not.', verdict], 503: ['SQL does not answer.', verdict] },
    async handle({ services, reply }) {
      const { ok } = await services.health();
      if (!ok) reply.code(503);
      return { ok };
    },
  }),
  route({
    id: 'health',
    method: 'GET',
    path: '/v1/health',
    summary: 'Connections and every lag',
    access: { role: 'read' },
    answers: { 200: ['Also when `ok` is false.', health] },
    handle: ({ services }) => services.health(),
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
