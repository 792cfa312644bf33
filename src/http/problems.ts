// Every failure as an RFC 9457 problem document.

import { STATUS_CODES } from 'node:http';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { z } from 'zod';
import { Forbidden } from '../access/permissions.js';
import { named, object, text, whole } from '../input/shapes.js';
import {
  DaybitError,
  describeIssue,
  type ErrorCode,
  invalid,
  invalidField,
  messageOf,
  renamingFields,
} from '../plumbing/errors.js';
import type { Issue, IssuePath } from '../plumbing/issues.js';

export type ProblemCode =
  ErrorCode | 'forbidden' | 'too_large' | 'unsupported_media_type' | 'rate_limited' | 'internal';

/** 409 is not here: it means a refused write and nothing else. */
export const STATUS_OF: Record<ProblemCode, number> = {
  invalid_input: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  version_conflict: 412,
  too_large: 413,
  unsupported_media_type: 415,
  idempotency_conflict: 422,
  rate_limited: 429,
  internal: 500,
  misconfigured: 500,
  damaged: 500,
  overloaded: 503,
  unavailable: 503,
  closed: 503,
  outcome_unknown: 504,
};

/** For the OpenAPI document. `code` is no enum there, so that a generated client accepts the codes of later releases. */
const issueShape = object({
  code: z.string().meta({ example: 'whole_number' }),
  path: z.array(z.union([z.string(), z.int()])).meta({
    description: 'Where the field is in the request. Empty where no single field is at fault.',
    example: ['body', 'amounts', 'points'],
  }),
  values: z.record(z.string(), z.unknown()).describe('Limits, names and the value at fault, as the code has them.'),
  message: z.string().describe("In English, without the field's name."),
}) as z.ZodType as z.ZodType<Issue>;

export const problemShape = named(
  'Problem',
  object({
    type: z.literal('about:blank'),
    title: text,
    status: whole,
    code: z.enum(Object.keys(STATUS_OF) as ProblemCode[]),
    detail: text.describe('The cause and the cure.'),
    issues: z.array(issueShape),
  }),
);
export type Problem = z.infer<typeof problemShape>;

/** A failure that only HTTP knows. */
export class HttpError extends Error {
  readonly code: ProblemCode;
  readonly issues: Issue[] = [];
  readonly retryAfterSeconds: number | undefined;

  constructor(code: ProblemCode, message: string, retryAfterSeconds?: number) {
    super(message);
    this.code = code;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

const LOG_EVERY_MS = 1000;
const RECENT_MS = 10_000;

function fromFastify(error: unknown, request: FastifyRequest): DaybitError | HttpError {
  const { code, statusCode = 500 } = error as Partial<FastifyError>;
  if (code === 'FST_ERR_BAD_URL') return invalid('The path is not valid. Percent-encode ids as UTF-8, % as %25.');
  if (code === 'FST_ERR_CTP_INVALID_JSON_BODY')
    return invalidField('body', 'is not valid JSON, or has the key "__proto__". Check its quotes and commas.');
  if (statusCode === 413)
    return new HttpError(
      'too_large',
      `body is larger than ${request.routeOptions.bodyLimit} bytes. Send less at a time.`,
    );
  if (statusCode === 415)
    return new HttpError('unsupported_media_type', 'Send JSON, with Content-Type: application/json.');
  if (statusCode === 404) return new HttpError('not_found', messageOf(error));
  if (statusCode < 500) return invalid(messageOf(error));
  return new HttpError('internal', 'The server failed. Its log has the cause.');
}

/** The fields of the library's arguments `options` and `target` are those of a body or a query here. */
function withoutOptions(path: IssuePath): IssuePath {
  return (path[0] === 'options' || path[0] === 'target') && path.length > 1 ? path.slice(1) : path;
}

/** Where the request has a field that the library named. Empty if the request does not have it. */
function placeInRequest(path: IssuePath, { body, query, params }: FastifyRequest): IssuePath {
  const [name = ''] = path;
  if (name === 'body') return path;
  const field = name === 'query' ? path.slice(1) : path;
  for (const [part, fields] of Object.entries({ body, query, path: params }))
    if (Object.hasOwn(Object(fields), field[0] ?? '')) return [part, ...field];
  // The route that saves a program takes its rules as the whole body, and its id in the path.
  if (name === 'id' && Object.hasOwn(Object(params), 'program')) return ['path', 'program'];
  if (name === 'rules') return ['body', ...path.slice(1)];
  return name === 'query' ? path : [];
}

/** The name of a field in a problem's `detail`, as `body.times` for `options.times`. */
function asSent(path: IssuePath, request: FastifyRequest): IssuePath {
  const field = withoutOptions(path);
  return field !== path && Object.hasOwn(Object(request.body), field[0] ?? '') ? ['body', ...field] : field;
}

function causeOf(error: unknown, request: FastifyRequest): Pick<Problem, 'code' | 'detail' | 'issues'> {
  const isOurs = error instanceof DaybitError || error instanceof HttpError || error instanceof Forbidden;
  const known = isOurs ? error : fromFastify(error, request);
  const { code, message, issues } = renamingFields(known, (path) => asSent(path, request)) as typeof known;
  // The library's message lists the names that exist, which a caller who is limited to some programs may not know.
  const hidesNames = issues[0]?.code === 'unknown_name' && request.caller?.programs;
  return {
    code,
    detail: hidesNames ? `${issues[0]?.message} Check its name, or have it created.` : message,
    issues: issues.map((issue) => {
      const path = placeInRequest(issue.path, request);
      return { ...issue, path, message: path.length > 0 ? issue.message : describeIssue(issue) };
    }),
  };
}

export class Problems {
  readonly #logger: Logger;
  readonly #loggedAtMs = new Map<ProblemCode, number>();
  #lastOverload = { atMs: -Infinity, cause: '' };

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  /** The problem that this caller may see. It also logs the error, if that is the server's fault or a rate limit. */
  describe(error: unknown, request: FastifyRequest): Problem {
    const cause = causeOf(error, request);
    const { code } = cause;
    const status = STATUS_OF[code];
    if (code === 'overloaded') this.#lastOverload = { atMs: performance.now(), cause: cause.detail };
    if (status >= 500 || status === 429) this.#log(code, error, request);
    // The cause may name a database's address, which is not for the application's users.
    const isHidden = status >= 500 && request.caller?.kind !== 'key';
    const hidden = { code, detail: 'The server cannot answer now. Send the same request again later.', issues: [] };
    return { type: 'about:blank', title: STATUS_CODES[status] as string, status, ...(isHidden ? hidden : cause) };
  }

  send(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
    const problem = this.describe(error, request);
    const retryAfter = problem.status > 500 ? 1 : error instanceof HttpError && error.retryAfterSeconds;
    if (retryAfter) reply.header('retry-after', retryAfter);
    if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
    reply.code(problem.status).type('application/problem+json').send(problem);
  }

  /** A sentence for operators, or null if nothing was refused as `overloaded` in the last 10 s. */
  refusedRecently(): string | null {
    const { atMs, cause } = this.#lastOverload;
    if (performance.now() - atMs >= RECENT_MS) return null;
    return `Requests were refused as overloaded in the last ${RECENT_MS / 1000} s. The latest was told: ${cause}`;
  }

  /** One line a second for each code, so that an outage under load does not fill the disk. */
  #log(code: ProblemCode, error: unknown, { method, routeOptions, ip }: FastifyRequest): void {
    const atMs = performance.now();
    if (atMs - (this.#loggedAtMs.get(code) ?? -Infinity) < LOG_EVERY_MS) return;
    this.#loggedAtMs.set(code, atMs);
    // The error itself stays out: a driver's error carries the statement and its values.
    const stack = code === 'internal' ? (error as Error).stack : undefined;
    const level = code === 'rate_limited' ? 'warn' : 'error';
    this.#logger[level]({ code, method, route: routeOptions.url, ip, stack }, messageOf(error));
  }
}
