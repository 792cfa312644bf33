// Checks a request's credential, before its body is read.
import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance, FastifyReply, FastifyRequest, onRequestHookHandler } from 'fastify';
import { hashOfKey } from '../access/keys.js';
import { type Access, type Caller, demand } from '../access/permissions.js';
import type { ApiKey } from '../access/results.js';
import type { Daybit } from '../api.js';
import { serverKeys } from '../operations/keys.js';
import { tokens } from '../operations/tokens.js';
import { DaybitError } from '../plumbing/errors.js';
import { issueAt } from '../plumbing/issues.js';
import type { Connections } from './admission/connections.js';
import { HttpError } from './problems.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Every route must have it. */
    access?: Access | 'public';
  }
  interface FastifyRequest {
    /** Null on a public route, and until the credential has been checked. */
    caller: Caller | null;
  }
}

/** Each process counts for itself. API keys have no limit. */
export interface RateLimits {
  /** Requests with one user token. Default 300. */
  tokenPerMinute: number;
  /** Requests without a valid credential from one address, before 401 becomes 429. Default 60. */
  failuresPerMinute: number;
}

/** Tokens, and as many addresses, whose counts are kept. The least recent are forgotten first. */
const COUNTED = 100_000;
export const ADMIN: Caller = {
  kind: 'key',
  id: 'DAYBIT_API_KEY',
  role: 'admin',
  label: '',
  programs: null,
  expiresAt: null,
};

function bearerOf({ headers: { authorization = '' } }: FastifyRequest): string {
  return /^bearer /i.test(authorization) ? authorization.slice(7).trimStart() : '';
}

function keyCaller({ id, role, label, programs, expiresAt }: ApiKey): Caller {
  return { kind: 'key', id, role, label, programs, expiresAt };
}

/** Gives the function that makes each route's hook. */
export async function createGuard(
  app: FastifyInstance,
  { keys, perform }: Daybit,
  adminKey: string | undefined,
  rateLimits: RateLimits,
  connections: Connections,
): Promise<(access: Access) => onRequestHookHandler> {
  await app.register(rateLimit, { global: false, timeWindow: 60_000, cache: COUNTED });
  app.decorateRequest('caller', null);
  const countFailure = app.createRateLimit({ max: rateLimits.failuresPerMinute });
  const countToken = app.createRateLimit({
    max: rateLimits.tokenPerMinute,
    keyGenerator: ({ caller }) => caller?.id ?? '',
  });
  // Hashes are compared, so the time taken tells nothing about the key.
  const adminHash = adminKey && hashOfKey(adminKey);

  function knownCaller(credential: string): Caller | null {
    const keyHash = hashOfKey(credential);
    if (keyHash === adminHash) return ADMIN;
    const key = keys.known(keyHash);
    return key && keyCaller(key);
  }

  async function identify(credential: string): Promise<Caller> {
    if (!credential)
      throw new DaybitError('unauthorized', 'Send an API key or a user token, as Authorization: Bearer <key>.');
    if (credential.includes('.'))
      return { kind: 'token', ...(await perform(tokens.verify, { token: credential, server: { adminKey } })) };
    const key = await keys.verify(credential);
    if (key) return keyCaller(key);
    const end = await perform(serverKeys.endOf, { key: credential });
    const cause = end
      ? `The API key ${end.code === 'key_revoked' ? 'was revoked' : 'expired'} at ${end.at}.`
      : 'The API key is unknown, revoked or expired.';
    throw new DaybitError('unauthorized', `${cause} Make one with \`daybit keys create\`.`, {
      issues: end ? [issueAt([], cause, end)] : [],
    });
  }

  async function limit(count: typeof countToken, request: FastifyRequest, what: string): Promise<void> {
    const counted = await count(request);
    if (counted.isAllowed || !counted.isExceeded) return;
    const { max, ttlInSeconds } = counted;
    throw new HttpError('rate_limited', `More than ${max} ${what} in a minute. Wait ${ttlInSeconds} s.`, ttlInSeconds);
  }

  async function admit(
    request: FastifyRequest,
    reply: FastifyReply,
    credential: string,
    access: Access,
  ): Promise<void> {
    // Failures are counted after the check, so valid credentials from the same address keep working.
    request.caller = await identify(credential).catch(async (error: unknown) => {
      await limit(countFailure, request, 'requests without a valid credential');
      throw error;
    });
    if (request.caller.kind === 'token') await limit(countToken, request, 'requests with this token');
    connections.noteCredential(reply.raw);
    demand(request.caller, access, request.params);
  }

  // A valid key, which is most of the traffic, passes without a promise.
  return (access) => (request, reply, done) => {
    const credential = bearerOf(request);
    request.caller = knownCaller(credential);
    if (request.caller) {
      connections.noteCredential(reply.raw);
      demand(request.caller, access, request.params);
      done();
    } else {
      admit(request, reply, credential, access).then(() => done(), done);
    }
  };
}
