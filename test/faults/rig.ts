import { onTestFinished } from 'vitest';
import { startRedis } from '../support/servers.js';
import { createDatabase, servers } from '../support/storage.js';
import { until } from '../support/until.js';
import { Load } from './load.js';
import { serve } from './processes.js';

/** Whether the servers that these tests start for themselves are installed and wanted. */
export const has = (...names) => names.every((name) => name in servers);

/** A server that this test alone uses, and may therefore kill. */
export async function own(starting) {
  const server = await starting;
  onTestFinished(() => server.stop());
  return server;
}

/** Two Daybit servers under load. `second` changes how the second reaches the storage. */
export async function underLoad(storage, { second = {}, load, ...how } = {}) {
  const pair = await Promise.all([serve(storage, how), serve({ ...storage, ...second }, how)]);
  return { pair, load: await Load.start(pair, load) };
}

export async function mysqlWithOwnRedis(settings) {
  const redis = await own(startRedis(settings));
  return { redis, storage: { database: await createDatabase(servers.mysql), redis: redis.url } };
}

export const healthOf = async (server) => (await server.send('GET', '/v1/health')).body;

/** Waits until all that was written has been folded and, with Redis, until every server answers from it. */
export function untilCalm(pair) {
  const isCalm = ({ outbox, redis, queue }) => outbox.rows === 0 && (!redis || (redis.trusted && queue.waiting === 0));
  return until(async () => (await Promise.all(pair.map(healthOf))).every(isCalm), 60_000);
}
