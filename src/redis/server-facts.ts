import type { Connection } from './connection.js';

export interface RedisFacts {
  version: string;
  isReplica: boolean;
  evictionPolicy: string;
  /** The share of `maxmemory` in use; 0 without a limit. */
  memoryUsed: number;
  appendOnly: boolean;
  hasReplica: boolean;
  /** Its clock minus this machine's. */
  skewMs: number;
}

/** One for each primary. It reads INFO, since hosted servers often forbid CONFIG. */
export function readRedisFacts(redis: Connection): Promise<RedisFacts[]> {
  const facts = redis.primaries.map(async (primary) => {
    const info = await redis.ask(() => primary.info());
    const [seconds, microseconds] = await redis.ask(() => primary.time());
    const field = (name: string): string => new RegExp(`^${name}:(.*?)\r?$`, 'm').exec(info)?.[1] ?? '';
    return {
      version: field('valkey_version') ? `Valkey ${field('valkey_version')}` : `Redis ${field('redis_version')}`,
      isReplica: field('role') === 'slave',
      evictionPolicy: field('maxmemory_policy'),
      memoryUsed: Number(field('maxmemory')) > 0 ? Number(field('used_memory')) / Number(field('maxmemory')) : 0,
      appendOnly: field('aof_enabled') === '1',
      hasReplica: info.includes(',state=online'),
      skewMs: Number(seconds) * 1000 + Number(microseconds) / 1000 - Date.now(),
    };
  });
  return Promise.all(facts);
}
