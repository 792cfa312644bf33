import type { FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import { z } from 'zod';
import { expecting, functionField, parse, strict, wholeNumber } from '../input/fields.js';
import { invalid } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { isExposed } from './exposure.js';
import type { RateLimits } from './guard.js';

export interface ServerOptions {
  /** Default 127.0.0.1. */
  host?: string;
  /** Default 8080; 0 picks a free one. */
  port?: number;
  /** An admin key that is not stored. Beyond loopback or behind a proxy, it needs 16 characters. */
  adminKey?: string;
  /** The origins whose pages may call the API, as `https://app.example.com`, or `*`. Default: none. */
  corsOrigins?: string[];
  /** The proxies whose X-Forwarded-For is believed: their addresses or ranges, or true for any. Default: none. */
  trustProxy?: boolean | string | string[];
  /** Default: no log. At the level `debug` it gets a line for each request. */
  logger?: Logger;
  rateLimits?: Partial<RateLimits>;
  /** Adds routes. Each must say who may call it, as `{ config: { access: 'public' } }`. */
  extend?: (app: FastifyInstance) => void;
}

const anOrigin = expecting('an origin without a path, as https://app.example.com, or *');
// This message leaves the value out, because it is a secret.
const aKey = { error: '(DAYBIT_API_KEY) must be 1 to 1,000 visible ASCII characters, without spaces.' };
const rate = wholeNumber(1, 1e9);

const serverOptions = strict({
  host: z.string(expecting('an address')).min(1, expecting('an address')).default('127.0.0.1'),
  port: wholeNumber(0, 65_535).default(8080),
  adminKey: z
    .string(aKey)
    .regex(/^[!-~]{1,1000}$/, aKey)
    .optional(),
  corsOrigins: z
    .array(
      z.string(anOrigin).regex(/^(\*|[a-z][a-z\d+.-]*:\/\/[^/?#*@\sA-Z]+)$/, anOrigin),
      expecting('a list of origins'),
    )
    .default([]),
  trustProxy: z.union([z.boolean(), z.string(), z.array(z.string())], expecting('true, or addresses')).default(false),
  logger: z.custom<Logger>().optional(),
  rateLimits: strict({ tokenPerMinute: rate.default(300), failuresPerMinute: rate.default(60) }).prefault({}),
  extend: functionField<ServerOptions['extend']>().optional(),
});

export const SHORT_ADMIN_KEY = `DAYBIT_API_KEY has fewer than ${limits.fewestAdminKeyCharacters} characters, so it can be guessed. Make one with \`openssl rand -hex 32\`, or leave it out and run \`daybit keys create\`.`;

export function hasShortKey({ adminKey }: ServerOptions): boolean {
  return adminKey !== undefined && adminKey.length < limits.fewestAdminKeyCharacters;
}

export function parseServerOptions(options: ServerOptions): z.output<typeof serverOptions> {
  const parsed = parse(serverOptions, options, 'options');
  if (hasShortKey(parsed) && isExposed(parsed)) throw invalid(SHORT_ADMIN_KEY);
  return parsed;
}
