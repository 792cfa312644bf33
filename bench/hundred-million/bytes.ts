// The room that the users take in SQL and in Redis.
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Redis } from 'ioredis';
import { KeyNames, SLOT_RECORDS } from '../../dist/redis/keys.js';
import { print, whole } from '../measure.js';

/** Smaller tables count only in the sum. */
const LISTED_BYTES = 1e6;

const sumOf = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

/** The size of each table's file. Counting the rows would take minutes, and the server's own figures are estimates. */
export function tableBytes({ folder }) {
  const tables = join(folder, 'data', 'large');
  const files = readdirSync(tables).filter((name) => name.endsWith('.ibd'));
  return Object.fromEntries(files.map((name) => [basename(name, '.ibd'), statSync(join(tables, name)).size]));
}

export function printSqlBytes(servers, users) {
  const tables = tableBytes(servers);
  const listed = Object.entries(tables).filter(([, bytes]) => bytes >= LISTED_BYTES);
  const rows = [...listed, ['all tables', sumOf(Object.values(tables))]];
  print(`MariaDB's files, with indexes, for ${whole(users)} users`, [
    ['', 'MB', 'bytes a user'],
    ...rows.map(([name, bytes]) => [name, whole(bytes / 1e6), (bytes / users).toFixed(1)]),
  ]);
}

export async function printRedisBytes(title, { large }) {
  const redis = new Redis(large.redis, { enableAutoPipelining: true });
  let [buckets, records, bitmapBytes] = [0, 0, 0];
  for await (const keys of redis.scanStream({ count: 5000 })) {
    const counting = keys.map(async (key) => {
      const { kind, source } = KeyNames.parse(key) ?? {};
      if (kind === 'day') {
        const bytes = await redis.memory('USAGE', key);
        bitmapBytes += bytes;
      } else if (kind === 'bucket' && source !== SLOT_RECORDS) {
        const fields = await redis.hlen(key);
        buckets++;
        // One field holds the bucket's generation.
        records += fields - 1;
      }
    });
    await Promise.all(counting);
  }
  const memory = await redis.info('memory');
  redis.disconnect();
  const [used, atStart, clients] = ['used_memory', 'used_memory_startup', 'mem_clients_normal'].map((name) =>
    Number(new RegExp(`^${name}:(\\d+)`, 'm').exec(memory)[1]),
  );
  const bytes = used - atStart - clients;
  print(title, [
    ['MB in all', whole(bytes / 1e6)],
    ['MB of those in day bitmaps', whole(bitmapBytes / 1e6)],
    ['users whose records it holds', whole(records)],
    ['of those in a bucket', (records / buckets).toFixed(1)],
    ['bytes for each, without the bitmaps', ((bytes - bitmapBytes) / records).toFixed(1)],
  ]);
}
