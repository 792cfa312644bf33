import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { Cluster, Redis } from 'ioredis';
import { getOrAdd } from '../core/collections.js';
import { DaybitError, invalid, messageOf } from '../core/errors.js';
import { withoutSecrets } from '../core/secrets.js';
import { withDeadline } from '../core/waiting.js';
import { Keys } from './keys.js';

export type RedisClient = Redis | Cluster;
export type Argument = string | number | Buffer;

const REPLY_MS = 1000;
const CONNECT_MS = 2000;
/** After this long without a byte, the connection is given up and made anew. */
const SILENCE_MS = 3000;

const scripts = new Map<string, { text: string; sha: string }>();

/** A script of lua/. It can start with `--#include name` lines, which paste in shared functions. */
function readScript(name: string): string {
  const text = readFileSync(new URL(`lua/${name}.lua`, import.meta.url), 'utf8');
  return text.replace(/^--#include (\S+)$/gm, (_, included) => readScript(included));
}

/** Redis with a deadline on every command. Each must be safe to repeat, since a client may send it again. */
export class Connection {
  readonly keys: Keys;
  /** Without secrets. */
  readonly address: string;
  readonly #client: RedisClient;
  readonly #ownsClient: boolean;
  #lastError: unknown;

  constructor(client: RedisClient, prefix: string, ownAddress: string | null) {
    this.keys = new Keys(prefix, client.isCluster);
    this.address = ownAddress ?? "the application's client";
    this.#client = client;
    this.#ownsClient = ownAddress !== null;
    if (!this.#ownsClient) return;
    client.on('error', (error) => {
      this.#lastError = error;
    });
  }

  /** Every failure is `unavailable`. */
  async ask<Reply>(command: (client: RedisClient) => Promise<Reply>): Promise<Reply> {
    try {
      return await withDeadline(command(this.#client), REPLY_MS, () => new Error(`no reply in ${REPLY_MS} ms`));
    } catch (error) {
      const cause = this.#client.status === 'ready' ? error : (this.#lastError ?? 'not connected');
      throw new DaybitError(
        'unavailable',
        `Redis at ${this.address} failed: ${messageOf(cause)}. Check the server, then try again.`,
      );
    }
  }

  /** Strings in the reply are Buffers. */
  run<Reply>(name: string, keys: readonly string[], args: readonly Argument[]): Promise<Reply> {
    const { text, sha } = getOrAdd(scripts, name, () => {
      const text = readScript(name);
      return { text, sha: createHash('sha1').update(text).digest('hex') };
    });
    return this.ask((client) =>
      client.callBuffer('evalsha', [sha, keys.length, ...keys, ...args]).catch((error) => {
        if (!messageOf(error).startsWith('NOSCRIPT')) throw error;
        return client.callBuffer('eval', [text, keys.length, ...keys, ...args]);
      }),
    ) as Promise<Reply>;
  }

  get primaries(): Redis[] {
    return this.#client.isCluster ? (this.#client as Cluster).nodes('master') : [this.#client as Redis];
  }

  async *scan(pattern: string): AsyncGenerator<string[]> {
    for (const primary of this.primaries) {
      let cursor = '0';
      do {
        const [next, keys] = await this.ask(() => primary.scan(cursor, 'MATCH', pattern, 'COUNT', 200));
        yield keys;
        cursor = next;
      } while (cursor !== '0');
    }
  }

  /** Waits a moment for the first connection. A Redis that is down is no reason not to start. */
  async ready(): Promise<void> {
    if (this.#client.status === 'ready' || this.#client.status === 'wait') return;
    await once(this.#client, 'ready', { signal: AbortSignal.timeout(CONNECT_MS) }).catch(() => {});
  }

  close(): void {
    if (this.#ownsClient) this.#client.disconnect();
  }
}

function parseAddress(address: string): URL {
  const url = URL.parse(address);
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || withoutSecrets(address).endsWith('…')) {
    throw invalid(
      'redis is not a valid URL. Write redis://host:6379 or rediss://user:password@host:6379, and percent-encode the password.',
    );
  }
  return url;
}

async function createClient(addresses: string | readonly string[]): Promise<RedisClient> {
  const urls = [addresses].flat().map(parseAddress);
  const { Cluster, Redis } = await import('ioredis');
  const retry = (attempt: number): number => Math.min(100 * attempt, 500);
  // A command fails at once rather than wait for a connection: SQL can answer instead.
  const options = {
    connectTimeout: CONNECT_MS,
    socketTimeout: SILENCE_MS,
    maxRetriesPerRequest: 0,
    disconnectTimeout: 100,
  };
  if (typeof addresses === 'string')
    return new Redis(addresses, { ...options, enableOfflineQueue: false, retryStrategy: retry });

  const { username, password, protocol } = urls[0] as URL;
  return new Cluster(
    urls.map(({ hostname, port }) => ({ host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || 6379) })),
    {
      enableOfflineQueue: false,
      clusterRetryStrategy: retry,
      slotsRefreshInterval: 2000,
      maxRedirections: 4,
      redisOptions: {
        ...options,
        username: decodeURIComponent(username) || undefined,
        password: decodeURIComponent(password) || undefined,
        tls: protocol === 'rediss:' ? {} : undefined,
      },
    },
  );
}

/** `redis` is a URL, the URLs of a Cluster, or the caller's own client, which stays theirs to close. */
export async function openRedis(redis: string | readonly string[] | RedisClient, prefix: string): Promise<Connection> {
  let connection: Connection;
  if (typeof redis === 'string' || !('status' in redis)) {
    connection = new Connection(await createClient(redis), prefix, [redis].flat().map(withoutSecrets).join(', '));
  } else if (redis.options.keyPrefix) {
    throw invalid('redis is a client with a keyPrefix. Give one without, and set redisPrefix.');
  } else connection = new Connection(redis, prefix, null);
  await connection.ready();
  return connection;
}
