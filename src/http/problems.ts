// Every failure as an RFC 9457 problem document.
import { STATUS_CODES } from 'node:http';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { DaybitError, type ErrorCode, messageOf, UnknownName } from '../plumbing/errors.js';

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

export interface Problem {
  type: 'about:blank';
  title: string;
  status: number;
  code: ProblemCode;
  detail: string;
}

/** A failure that only HTTP knows. */
export class HttpError extends Error {
  readonly code: ProblemCode;
  readonly retryAfterSeconds: number | undefined;

  constructor(code: ProblemCode, message: string, retryAfterSeconds?: number) {
    super(message);
    this.code = code;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

const LOG_EVERY_MS = 1000;
const RECENT_MS = 10_000;

function causeOf(error: unknown, request: FastifyRequest): [ProblemCode, string] {
  if (error instanceof UnknownName && request.caller?.programs)
    return [error.code, `${error.brief} Check its name, or have it created.`];
  // What the library calls options are the fields of a body or a query here.
  if (error instanceof DaybitError) return [error.code, error.message.replace(/^options\./, '')];
  if (error instanceof HttpError) return [error.code, error.message];
  const { code, statusCode = 500 } = error as Partial<FastifyError>;
  if (code === 'FST_ERR_BAD_URL')
    return ['invalid_input', 'The path is not valid. Percent-encode ids as UTF-8, % as %25.'];
  if (code === 'FST_ERR_CTP_INVALID_JSON_BODY')
    return ['invalid_input', 'body is not valid JSON, or has the key "__proto__". Check its quotes and commas.'];
  if (statusCode === 413)
    return ['too_large', `body is larger than ${request.routeOptions.bodyLimit} bytes. Send less at a time.`];
  if (statusCode === 415) return ['unsupported_media_type', 'Send JSON, with Content-Type: application/json.'];
  if (statusCode === 404) return ['not_found', messageOf(error)];
  if (statusCode < 500) return ['invalid_input', messageOf(error)];
  return ['internal', 'The server failed. Its log has the cause.'];
}

export class Problems {
  readonly #logger: Logger;
  readonly #loggedAtMs = new Map<ProblemCode, number>();
  #lastOverload = { atMs: -Infinity, cause: '' };

  constructor(logger: Logger) {
    this.#logger = logger;
  }

  /** Also logs it, if it is the server's fault or may be an attack. */
  describe(error: unknown, request: FastifyRequest): Problem {
    const [code, cause] = causeOf(error, request);
    const status = STATUS_OF[code];
    if (code === 'overloaded') this.#lastOverload = { atMs: performance.now(), cause };
    if (status >= 500 || status === 429) this.#log(code, error, request);
    // The cause may name a database's address, which is not for the application's users.
    const isHidden = status >= 500 && request.caller?.kind !== 'key';
    const detail = isHidden ? 'The server cannot answer now. Send the same request again later.' : cause;
    return { type: 'about:blank', title: STATUS_CODES[status] as string, status, code, detail };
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
