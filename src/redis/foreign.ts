// Reads another system's bitmaps. Nothing here writes.
import { messageOf } from '../plumbing/errors.js';
import { type Connection, openRedis } from './connection.js';

export async function openForeignRedis(address: string | readonly string[]): Promise<Connection> {
  const redis = await openRedis(address, 'daybit');
  try {
    await redis.ask((client) => client.ping());
    // One node of a Cluster would answer SCAN with its own keys alone. Proxies and strict ACLs refuse INFO.
    const info = await redis.ask((client) => client.info('cluster').catch(() => ''));
    if (typeof address !== 'string' || !info.includes('cluster_enabled:1')) return redis;
  } catch (error) {
    redis.close();
    throw error;
  }
  redis.close();
  return openForeignRedis([address]);
}

/** Part of a string, so that a key of many megabytes never holds the server up. Null for a key of another type. */
export function readBytes(redis: Connection, key: string, start: number, length: number): Promise<Buffer | null> {
  return redis.ask((client) =>
    client.getrangeBuffer(key, start, start + length - 1).catch((error) => {
      if (messageOf(error).startsWith('WRONGTYPE')) return null;
      throw error;
    }),
  );
}
