// Reads another system's bitmaps and sets for an import. Their keys need not be text. Nothing here writes.
import { messageOf } from '../plumbing/errors.js';
import { type Connection, openRedis } from './connection.js';

export async function openForeignRedis(address: string | readonly string[]): Promise<Connection> {
  const redis = await openRedis(address, 'daybit');
  try {
    await redis.ask((client) => client.ping());
    // One node of a Cluster would list only its own keys, so a Cluster is opened again as one. Proxies and strict ACLs
    // refuse INFO, and count as a single server.
    const info = await redis.ask((client) => client.info('cluster').catch(() => ''));
    if (typeof address !== 'string' || !info.includes('cluster_enabled:1')) return redis;
  } catch (error) {
    redis.close();
    throw error;
  }
  redis.close();
  return openForeignRedis([address]);
}

function nullForWrongType(error: unknown): null {
  if (messageOf(error).startsWith('WRONGTYPE')) return null;
  throw error;
}

/** Part of a string, so that a key of many megabytes never holds the server up. Null for a key of another type. */
export function readBytes(redis: Connection, key: Buffer, start: number, length: number): Promise<Buffer | null> {
  return redis.ask((client) => client.getrangeBuffer(key, start, start + length - 1).catch(nullForWrongType));
}

/** A set's members, a page at a time. A member can come twice. Gives one null for a key of another type. */
export async function* scanSet(redis: Connection, key: Buffer): AsyncGenerator<Buffer[] | null> {
  let cursor = '0';
  do {
    const page = await redis.ask((client) => client.sscanBuffer(key, cursor, 'COUNT', 2000).catch(nullForWrongType));
    yield page?.[1] ?? null;
    cursor = String(page?.[0] ?? 0);
  } while (cursor !== '0');
}

/**
 * Whether a string was stored whole, as by SET or INCR, or loaded from a snapshot. SETBIT leaves the encoding `raw`.
 * False if the server will not say.
 */
export function isStoredWhole(redis: Connection, key: Buffer): Promise<boolean> {
  return redis.ask((client) =>
    client.object('ENCODING', key).then(
      (encoding) => encoding === 'int' || encoding === 'embstr',
      () => false,
    ),
  );
}
