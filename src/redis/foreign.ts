// Reads another system's bitmaps. Nothing here writes.
import { messageOf } from '../core/errors.js';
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

/** As SETBIT counts them: offset 0 is the top bit of the first byte. */
export function offsetsIn(bytes: Buffer): number[] {
  const offsets: number[] = [];
  for (let index = 0; index < bytes.length; index++) {
    for (let rest = bytes[index] as number; rest !== 0; rest &= 0x7fffffff >>> Math.clz32(rest))
      offsets.push(8 * index + Math.clz32(rest) - 24);
  }
  return offsets;
}
