// Makes an ioredis client from Daybit's URLs.
import { isIP } from 'node:net';
import { type ConnectionOptions, checkServerIdentity } from 'node:tls';
import type { Cluster, Redis } from 'ioredis';
import { invalid, messageOf, quote } from '../plumbing/errors.js';
import { withoutSecrets } from '../plumbing/secrets.js';

export type RedisClient = Redis | Cluster;

export const CONNECT_MS = 2000;
/** When a reply is awaited and no byte comes for this long, the client drops the connection and makes a new one. */
const SILENCE_MS = 3000;

/** A command fails at once rather than wait for a connection: SQL can answer instead. */
const OPTIONS = {
  connectTimeout: CONNECT_MS,
  socketTimeout: SILENCE_MS,
  maxRetriesPerRequest: 0,
  disconnectTimeout: 100,
};

/**
 * The only options of a URL that are passed to the client: those for reaching the server and signing in. Some others change
 * the shape of replies, and since the client reads them as text, even `stringNumbers=false` would turn that option on.
 */
const CONNECTION_OPTIONS = [
  'db',
  'username',
  'password',
  'tls',
  'family',
  'path',
  'connectionName',
  'clientInfoTag',
  'disableClientInfo',
  'connectTimeout',
  'socketTimeout',
  'commandTimeout',
];

/** With these a client gives replies in the shapes that Daybit reads. */
const PLAIN_REPLIES = { stringNumbers: false, replyMapping: 'legacy', enableAutoPipelining: false } as const;

function retry(attempt: number): number {
  return Math.min(100 * attempt, 500);
}

/** The code is looked for anywhere, since Redis before 7 puts it in the middle of a script's error. */
export function isFromReplica(error: unknown): boolean {
  return /\b(READONLY|MASTERDOWN) /.test(messageOf(error));
}

function parseAddress(address: string, isCluster: boolean): URL {
  const url = URL.parse(address);
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || withoutSecrets(address).endsWith('…')) {
    throw invalid(
      'redis is not a valid URL. Write redis://host:6379 or rediss://user:password@host:6379, and percent-encode the password.',
    );
  }
  // In these two cases the client would silently use database 0.
  if (!/^\/?(\d+\/?)?$/.test(url.pathname))
    throw invalid('redis has a path that is not the number of a database. Write redis://host:6379/0, or no path.');
  if (isCluster && /[1-9]/.test(url.pathname))
    throw invalid('redis names a database, and a Cluster has only database 0. Take it out, and set redisPrefix.');

  if (url.searchParams.get('keyPrefix') && !isCluster)
    throw invalid('redis has the option "keyPrefix". Take it out, and set redisPrefix.');

  // The client ignores options like `ssl=true`, and would send the password in the clear. It obeys only `tls`, and not
  // for a Cluster.
  for (const [name, value] of url.protocol === 'redis:' ? url.searchParams : []) {
    if (/ssl|tls/i.test(name) && !/^(false|0|)$/i.test(value) && (isCluster || !url.searchParams.has('tls')))
      throw invalid(`redis has the option ${quote(name)}, which does not turn TLS on. Start the URL with rediss://.`);
  }
  return url;
}

/**
 * Many Clusters announce their nodes by IP address, while their certificates hold only the name in the URL. So a node
 * that is reached by address may show a certificate for one of the given names.
 */
function clusterTls(givenHosts: string[]): ConnectionOptions {
  return {
    checkServerIdentity(host, certificate) {
      const fitsGivenHost = isIP(host) && givenHosts.some((given) => !checkServerIdentity(given, certificate));
      return fitsGivenHost ? undefined : checkServerIdentity(host, certificate);
    },
  };
}

function changesReplies(options: Partial<Record<keyof typeof PLAIN_REPLIES, unknown>> = {}): boolean {
  return Boolean(options.stringNumbers || options.replyMapping === 'resp3' || options.enableAutoPipelining);
}

/**
 * A copy of the application's client, without the settings that reshape replies or let a replica answer. Null if the client
 * has no such setting, and can be used as it is.
 */
export function plainCopyOf(client: RedisClient): RedisClient | null {
  if (!client.isCluster) {
    const { options, condition } = client as Redis;
    if (!changesReplies(options)) return null;
    // The application may have chosen its database with SELECT.
    return (client as Redis).duplicate({ ...PLAIN_REPLIES, db: condition?.select ?? options.db, lazyConnect: false });
  }
  const { options } = client as Cluster;
  if (!changesReplies(options) && !changesReplies(options.redisOptions) && options.scaleReads === 'master') return null;
  return (client as Cluster).duplicate([], {
    scaleReads: 'master',
    enableAutoPipelining: false,
    lazyConnect: false,
    redisOptions: { ...options.redisOptions, ...PLAIN_REPLIES },
  });
}

/** A list of URLs stands for a Cluster. */
export async function createClient(addresses: string | readonly string[]): Promise<RedisClient> {
  const urls = [addresses].flat().map((address) => parseAddress(address, typeof addresses !== 'string'));
  const url = urls[0] as URL;
  const { username, password, protocol } = url;
  const { Cluster, Redis } = await import('ioredis');
  if (typeof addresses === 'string') {
    const options = [...url.searchParams];
    const asksForResp2 = url.searchParams.get('protocol') === '2';
    url.search = String(new URLSearchParams(options.filter(([name]) => CONNECTION_OPTIONS.includes(name))));
    return new Redis(url.href, {
      ...OPTIONS,
      protocol: asksForResp2 ? 2 : 3,
      enableOfflineQueue: false,
      retryStrategy: retry,
      // After a switchover the address leads to the new primary, but an open connection stays with the old one.
      reconnectOnError: isFromReplica,
    });
  }

  const nodes = urls.map(({ hostname, port }) => ({
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || 6379),
  }));
  const usesTls = protocol === 'rediss:';
  return new Cluster(nodes, {
    enableOfflineQueue: false,
    clusterRetryStrategy: retry,
    slotsRefreshInterval: 2000,
    maxRedirections: 4,
    // The client would turn each name into an IP address before it connects, and check the certificate against that.
    ...(usesTls && { dnsLookup: (name, found) => found(null, name) }),
    redisOptions: {
      ...OPTIONS,
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || undefined,
      tls: usesTls ? clusterTls(nodes.map(({ host }) => host)) : undefined,
    },
  });
}
