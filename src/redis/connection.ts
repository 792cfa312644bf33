import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { Cluster, Redis } from 'ioredis';
import { getOrAdd } from '../plumbing/collections.js';
import { DaybitError, invalid, messageOf } from '../plumbing/errors.js';
import { withoutSecrets } from '../plumbing/secrets.js';
import { withDeadline } from '../plumbing/waiting.js';
import { CONNECT_MS, createClient, isFromReplica, plainCopyOf, type RedisClient } from './client.js';
import { KeyNames } from './keys.js';

export type { RedisClient };
export type Argument = string | number | Buffer;

const REPLY_MS = 1000;
const GIVEN_CLIENT = "the application's client";

const scripts = new Map<string, { text: string; sha: string }>();

/** Reads a script from lua/. A line `--#include name` pastes in another file's shared functions. */
function readScript(name: string): string {
  const text = readFileSync(new URL(`../redis/lua/${name}.lua`, import.meta.url), 'utf8');
  return text.replace(/^--#include (\S+)$/gm, (_, included) => readScript(included));
}

function isMoved(error: unknown): boolean {
  return messageOf(error).startsWith('MOVED ');
}

/** Redis with a deadline on every command. Commands must be safe to repeat, since the client may resend them. */
export class Connection {
  readonly keys: KeyNames;
  /** Without secrets. */
  readonly address: string;
  readonly #client: RedisClient;
  readonly #ownsClient: boolean;
  #lastError: unknown;
  /** Why the server refused the URL's database. The client carries on in database 0, so it must be asked nothing. */
  #selectError: unknown;

  /** `ownAddress` is null for a client that the application gave, which Daybit must neither listen to nor close. */
  constructor(client: RedisClient, prefix: string, ownAddress: string | null) {
    this.keys = new KeyNames(prefix, client.isCluster);
    this.address = ownAddress ?? GIVEN_CLIENT;
    this.#client = client;
    this.#ownsClient = ownAddress !== null;
    if (!this.#ownsClient) return;
    client.on('error', (error: Error & { command?: { name: string } }) => {
      this.#lastError = error;
      if (error.command?.name === 'select') this.#selectError = error;
    });
    client.on('ready', () => {
      this.#lastError = undefined;
    });
    client.on('connect', () => {
      this.#selectError = undefined;
    });
  }

  /** Runs a command. Whatever goes wrong, it rejects with `unavailable`. */
  async ask<Reply>(command: (client: RedisClient) => Promise<Reply>): Promise<Reply> {
    this.#checkDatabase('unavailable');
    try {
      return await withDeadline(command(this.#client), REPLY_MS, () => new Error(`no reply in ${REPLY_MS} ms`));
    } catch (error) {
      // The client now connects again, and calls that fail meanwhile should give the same reason.
      if (this.#ownsClient && isFromReplica(error)) this.#lastError = error;
      throw new DaybitError('unavailable', `Redis at ${this.address} ${this.#explain(error)}`);
    }
  }

  /** Runs a script from lua/. Strings in the reply are Buffers. */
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

  /** The matching keys of every primary, in pages. They are Buffers, since another system's keys need not be text. */
  async *scan(pattern: string | Buffer): AsyncGenerator<Buffer[]> {
    for (const primary of this.primaries) {
      let cursor = '0';
      do {
        const reply = await this.ask(() => primary.callBuffer('scan', [cursor, 'MATCH', pattern, 'COUNT', 200]));
        const [next, keys] = reply as [Buffer, Buffer[]];
        yield keys;
        cursor = String(next);
      } while (cursor !== '0');
    }
  }

  /** Waits a moment for the first connection. A Redis that is down is no reason not to start, but a wrong URL is. */
  async ready(): Promise<void> {
    if (this.#client.status === 'ready' || this.#client.status === 'wait') return;
    await once(this.#client, 'ready', { signal: AbortSignal.timeout(CONNECT_MS) }).catch(() => {});
    this.#checkDatabase('misconfigured');
  }

  /**
   * Whether the server redirects some of these keys to other nodes, as a node of a Cluster does. INFO cannot tell: a proxy
   * in front of a Cluster may report one too, and yet must be used as a single server.
   */
  redirects(keys: readonly string[]): Promise<boolean> {
    const asking = this.ask((client) => Promise.all(keys.map((key) => client.exists(key).then(() => false, isMoved))));
    return asking.then(
      (moved) => moved.includes(true),
      () => false,
    );
  }

  close(): void {
    if (this.#ownsClient) this.#client.disconnect();
  }

  #checkDatabase(code: 'unavailable' | 'misconfigured'): void {
    // A server that is busy, or wants a password, refuses SELECT too. The client then connects again by itself.
    if (!this.#selectError || /^(BUSY|LOADING|NOAUTH) /.test(messageOf(this.#selectError))) return;
    throw new DaybitError(
      code,
      `Redis at ${this.address} refuses that database: ${messageOf(this.#selectError)}. End the URL with a number that the server has, or with none for database 0.`,
    );
  }

  #explain(error: unknown): string {
    // The client still calls itself ready while it closes a connection.
    const isConnected = this.#client.status === 'ready' && !messageOf(error).includes('enableOfflineQueue');
    const cause = isConnected ? error : (this.#lastError ?? 'not connected');
    if (isFromReplica(cause))
      return 'is a read-only replica. During a switchover, try again in a few seconds. Otherwise, give Daybit the address of the primary.';
    if (isMoved(error) && !this.#client.isCluster)
      return "is one node of a Cluster. Give a list of the nodes' URLs, or a Cluster client.";
    return `failed: ${messageOf(cause)}. Check the server, then try again.`;
  }
}

/** `redis` is a URL, the URLs of a Cluster, or the caller's own client, which stays theirs to close. */
export async function openRedis(redis: string | readonly string[] | RedisClient, prefix: string): Promise<Connection> {
  let connection: Connection;
  if (typeof redis === 'string' || !('status' in redis)) {
    connection = new Connection(await createClient(redis), prefix, [redis].flat().map(withoutSecrets).join(', '));
  } else if (redis.options.keyPrefix) {
    throw invalid('redis is a client with a keyPrefix. Give one without, and set redisPrefix.');
  } else {
    const copy = plainCopyOf(redis);
    connection = new Connection(copy ?? redis, prefix, copy && GIVEN_CLIENT);
  }
  await connection.ready().catch((error) => {
    connection.close();
    throw error;
  });
  if (typeof redis !== 'string') return connection;

  // A single URL can still lead to a node of a Cluster.
  const inCluster = new KeyNames(prefix, true);
  if (!(await connection.redirects(inCluster.lanes.map((lane) => inCluster.lane(lane))))) return connection;
  connection.close();
  return openRedis([redis], prefix);
}
