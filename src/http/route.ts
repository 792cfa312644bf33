// A route as the server, the access check and the OpenAPI document read it. Most are made from an operation, by
// operation-route.ts. Those that are no call of the library are written with `route`.
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Registry } from 'prom-client';
import type { z } from 'zod';
import type { Access, Caller } from '../access/permissions.js';
import type { Daybit } from '../api.js';
import { parse, strict } from '../input/fields.js';
import { normalizeJson } from '../input/lenient-json.js';
import type { Health } from '../maintenance/results.js';
import { limits } from '../plumbing/limits.js';
import type { Admission, ShareName } from './admission/admission.js';
import type { Problems } from './problems.js';

/** What all calls to one server share. */
export interface Services {
  daybit: Daybit;
  adminKey: string | undefined;
  hasRedis: boolean;
  /** Callers at the same time share one answer. */
  health(): Promise<Health>;
  metrics: Registry;
  problems: Problems;
  /** A sentence while this server has refused requests for overload in the last 10 s. */
  refusedRecently(): string | null;
  /** The programs and events that a batch has written to. */
  batchSources: Set<string>;
}

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & ParamsOf<Rest>
  : unknown;

export interface Call<Params = unknown, Query = unknown, Body = unknown> {
  daybit: Daybit;
  services: Services;
  /** Null on a public route, whose handler has no use for it. */
  caller: Caller;
  /** As they came: the library checks names and ids. */
  params: Params;
  query: Query;
  body: Body;
  request: FastifyRequest;
  reply: FastifyReply;
}

export type HeaderName = 'Idempotency-Key' | 'Prefer' | 'If-Match' | 'If-None-Match';

/** A description, the shape of the body if there is one, and its type unless that is JSON. */
export type Answer = [description: string, shape?: z.ZodType, mediaType?: string];

export interface Route<Path extends string = string, Query = unknown, Body = unknown> {
  /** The OpenAPI operation, and the label in metrics. */
  id: string;
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  path: Path;
  summary: string;
  description?: string;
  access: Access | 'public';
  /** Lets more callers as far as the body. The handler must then demand `access` of whoever asks for no dry run. */
  dryRunAccess?: Access;
  headers?: HeaderName[];
  /** Marks the header as required in OpenAPI. */
  needsIdempotencyKey?: boolean;
  /** Without it, any query parameter is an error. */
  query?: z.ZodType<Query>;
  /** An absent body is `{}`, as is `[]`. Without it, any key is an error. An optional field that is null is absent. */
  body?: z.ZodType<Body>;
  /** Refuses an absent body, although `{}` is a valid one. */
  needsBody?: boolean;
  /** A body for OpenAPI. */
  example?: object;
  bodyBytes?: number;
  /** Default: `lookup` for a GET. Otherwise none, which leaves single writes to the library's own limit. */
  share?: ShareName | null;
  /** By status, without problems. They are documented and tested, but not checked at run time. */
  answers: Record<number, Answer>;
  /** The status is the lowest in `answers` unless this sets another. */
  handle(call: Call<ParamsOf<Path>, Query, Body>): unknown;
}

/** Infers the types of a handler's parameters, query and body. */
export function route<Path extends string, Query, Body>(declaration: Route<Path, Query, Body>): Route {
  return declaration;
}

const nothing = strict({});

export function addRoute(app: FastifyInstance, services: Services, admission: Admission, declared: Route): void {
  const { id, method, path, access, query = nothing, body = nothing, bodyBytes = limits.bodyBytes } = declared;
  const { share = method === 'GET' ? 'lookup' : null } = declared;
  const status = Number(Object.keys(declared.answers)[0]);
  const absent = declared.needsBody ? undefined : {};
  app.route({
    method,
    url: path.replace(/\{(\w+)\}/g, ':$1'),
    bodyLimit: bodyBytes,
    config: { access: declared.dryRunAccess ?? access, id },
    onRequest: admission.beforeBody(share, bodyBytes),
    onSend: admission.beforeAnswer(method === 'GET' || share === 'query'),
    handler(request, reply) {
      const call: Call = {
        daybit: services.daybit,
        services,
        caller: request.caller as Caller,
        params: request.params,
        query: parse(query, request.query, 'query'),
        body: parse(body, request.body === undefined ? absent : normalizeJson(body, request.body), 'body'),
        request,
        reply: reply.code(status),
      };
      return share ? admission.run(share, request, () => declared.handle(call)) : declared.handle(call);
    },
  });
}
