import type { AddressInfo } from 'node:net';
import { setFlagsFromString } from 'node:v8';
import cors from '@fastify/cors';
import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import {
  type FastifyInstance,
  type FastifyRequest,
  fastify,
  type onRequestHookHandler,
  type onSendHookHandler,
} from 'fastify';
import { type Logger, pino } from 'pino';
import type { Daybit } from '../api.js';
import type { Health } from '../maintenance/results.js';
import { DaybitError, messageOf, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { coalesced } from '../plumbing/waiting.js';
import { Admission } from './admission/admission.js';
import { Connections } from './admission/connections.js';
import { acceptJson } from './body.js';
import { Drain } from './drain.js';
import { createGuard } from './guard.js';
import { createMetrics, type Metrics } from './metrics.js';
import { OneWriteResponse } from './one-write-response.js';
import { openApiDocument } from './openapi.js';
import { hasShortKey, parseServerOptions, type ServerOptions, SHORT_ADMIN_KEY } from './options.js';
import { registerPages } from './pages.js';
import { HttpError, Problems } from './problems.js';
import { addRoute, type Services } from './route.js';
import { routeTable } from './route-table.js';

export type { ServerOptions };

export interface Server {
  url: string;
  /** Stops listening, and resolves once the requests that were accepted have their answers. Daybit stays open. */
  close(): Promise<void>;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The route's label in metrics and logs. Default: its URL pattern. */
    id?: string;
  }
  interface FastifyRequest {
    startedAtMs: number;
  }
}

/** With Node's 511, a burst of new connections loses some, and their clients try again only seconds later. */
const PENDING_CONNECTIONS = 4096;

/**
 * Under load, most of a request's objects outlive a collection of young garbage while they wait for their commit. V8 then
 * takes their kind for long-lived and makes them in the old generation, which costs a tenth of the processor's time.
 * Only the command line starts a server, so the process is Daybit's own to set up.
 */
function keepRequestsYoung(): void {
  setFlagsFromString('--no-allocation-site-pretenuring');
}

function sharedHealth(daybit: Daybit): () => Promise<Health> {
  let latest: Health;
  const ask = coalesced(async () => {
    latest = await daybit.health();
  });
  return () => ask().then(() => latest);
}

const startClock: onRequestHookHandler = (request, _reply, done) => {
  request.startedAtMs = performance.now();
  done();
};

function observer(route: string, { requests }: Metrics, logger: Logger, drain: Drain): onSendHookHandler {
  return (request, reply, payload, done) => {
    const [status, ms] = [reply.statusCode, performance.now() - request.startedAtMs];
    requests.observe({ route, status }, ms / 1000);
    // The path stays out, because a caller may have put a key in it.
    if (logger.isLevelEnabled('debug')) logger.debug({ route, status, ms, caller: request.caller?.id }, 'request');
    if (drain.hasBegun) reply.header('connection', 'close');
    done(null, payload);
  };
}

function noSuchRoute({ method, url }: FastifyRequest): never {
  throw new HttpError('not_found', `There is no route ${method} ${quote(url.split('?')[0])}. /docs lists them.`);
}

/** The reference at /docs and /openapi.json. */
async function registerReference(app: FastifyInstance): Promise<void> {
  let document: object | undefined;
  // Making it takes a while, so that waits for the first reader.
  const read = (): object => (document ??= openApiDocument());
  await app.register(swagger, { mode: 'static', specification: { document: { openapi: '3.1.0' } as never } });
  await app.register(swaggerUi, {
    routePrefix: '/docs',
    theme: { title: 'Daybit API' },
    uiConfig: { layout: 'BaseLayout', validatorUrl: null },
    transformSpecification: read,
  });
  app.get('/openapi.json', read);
}

export async function startServer(daybit: Daybit, options: ServerOptions = {}): Promise<Server> {
  const {
    host,
    port,
    adminKey,
    corsOrigins,
    trustProxy,
    rateLimits,
    extend,
    logger = pino({ enabled: false }),
  } = parseServerOptions(options);
  keepRequestsYoung();
  if (hasShortKey(options)) logger.warn(SHORT_ADMIN_KEY);

  const [problems, health] = [new Problems(logger), sharedHealth(daybit)];
  const metrics = createMetrics(() => daybit.stats(), health);
  const services: Services = {
    daybit,
    adminKey,
    hasRedis: (await health()).redis !== null,
    health,
    metrics: metrics.registry,
    problems,
    refusedRecently: () => problems.refusedRecently(),
    batchSources: new Set(),
  };

  // Fastify gets no logger: it would make a child of it for every request.
  const app = fastify({
    trustProxy,
    bodyLimit: limits.bodyBytes,
    requestTimeout: limits.requestMs,
    // Node looks for requests that are past their time only this often, and by default every 30 s.
    http: { connectionsCheckingInterval: 500, ServerResponse: OneWriteResponse },
    return503OnClosing: false,
    // As long as Node lets a request line be, so that the library refuses a long id in its own words.
    routerOptions: { maxParamLength: 16_384 },
    frameworkErrors(error, request, reply) {
      // These come before any hook.
      const origin = corsOrigins.find((allowed) => allowed === '*' || allowed === request.headers.origin);
      if (origin) reply.header('access-control-allow-origin', origin);
      problems.send(error, request, reply);
    },
  });
  const drain = new Drain(app);
  app.decorateRequest('startedAtMs', 0);
  app.setErrorHandler((error, request, reply) => problems.send(error, request, reply));
  acceptJson(app);
  if (corsOrigins.length > 0) {
    await app.register(cors, {
      origin: corsOrigins,
      methods: ['GET', 'HEAD', 'POST', 'PUT', 'DELETE'],
      allowedHeaders: ['Authorization', 'Content-Type', 'Idempotency-Key', 'If-Match', 'If-None-Match', 'Prefer'],
      exposedHeaders: ['Date', 'ETag', 'Preference-Applied', 'Retry-After'],
      maxAge: 7200,
    });
  }
  app.setNotFoundHandler(noSuchRoute);

  // The pages hold no data and are public. Every route after them must say who may call it.
  await registerPages(app);
  await registerReference(app);
  const guard = await createGuard(app, daybit, adminKey, rateLimits, new Connections(app.server));
  app.addHook('onRoute', (route) => {
    const { access, id = route.url } = route.config ?? {};
    if (!access) {
      const cure = "Give it { config: { access } }, with 'public' or a role.";
      throw new DaybitError('misconfigured', `${route.method} ${route.url} does not say who may call it. ${cure}`);
    }
    route.onRequest = [startClock, access === 'public' ? [] : guard(access), route.onRequest ?? []].flat();
    route.onSend = [route.onSend ?? [], observer(id, metrics, logger, drain)].flat();
  });
  const admission = new Admission(app.server, problems);
  for (const route of Object.values(routeTable).flat()) addRoute(app, services, admission, route);
  app.route({
    method: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
    url: '/v1/*',
    config: { access: { role: 'read', can: 'any' }, id: 'unknown' },
    handler: noSuchRoute,
  });
  extend?.(app);

  await app.ready();
  await app.listen({ host, port, backlog: PENDING_CONNECTIONS }).catch(async (cause: unknown) => {
    await drain.close();
    const message = `Cannot listen on ${host}, port ${port}: ${messageOf(cause)}. Choose another host or port.`;
    throw new DaybitError('misconfigured', message, { cause });
  });
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
  return { url, close: () => drain.close() };
}
