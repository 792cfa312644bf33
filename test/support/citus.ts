// A Citus cluster on loopback: a coordinator and its workers.
import { execFileSync } from 'node:child_process';
import { hash, randomBytes } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { programs, sqlCommand, startPostgres } from './servers.js';

function hasExtension() {
  const pgConfig = programs.postgres && join(dirname(realpathSync(programs.postgres)), 'pg_config');
  if (!pgConfig || !existsSync(pgConfig)) return false;
  return existsSync(
    join(execFileSync(pgConfig, ['--sharedir'], { encoding: 'utf8' }).trim(), 'extension/citus.control'),
  );
}

export const hasCitus = hasExtension();

/** The settings that docs/citus.md asks for. */
const SETTINGS = ['shared_preload_libraries=citus', 'wal_level=logical', 'citus.recover_2pc_interval=1s'];

/** `url` is the coordinator's, and `urls` has that and then each worker's. */
export async function startCitus(workerCount, settings = []) {
  const nodes = await Promise.all(
    Array.from({ length: workerCount + 1 }, () => startPostgres([...SETTINGS, ...settings])),
  );
  const [coordinator, ...workers] = nodes;
  return {
    coordinator,
    workers,
    url: coordinator.url,
    urls: nodes.map(({ url }) => url),
    stop: () => Promise.all(nodes.map((node) => node.stop())),
  };
}

/** The URL of a database without tables, which is on every node and uses the first `workerCount` workers. */
export async function createCitusDatabase(urls, workerCount = urls.length - 1) {
  const name = `t${randomBytes(6).toString('hex')}`;
  const creations = urls.map(async (url) => {
    await sqlCommand(url, `CREATE DATABASE ${name}`);
    await sqlCommand(`${url}/${name}`, 'CREATE EXTENSION citus');
  });
  await Promise.all(creations);
  const database = `${urls[0]}/${name}`;
  await sqlCommand(database, `SELECT citus_set_coordinator_host('127.0.0.1', ${new URL(database).port})`);
  // Adding a worker rewrites its roles, which all its databases share, so test files take turns.
  const turn = new pg.Client(urls[0]);
  await turn.connect();
  try {
    await turn.query('SELECT pg_advisory_lock(1)');
    for (const url of urls.slice(1, workerCount + 1)) await addWorker(database, url);
  } finally {
    await turn.end();
  }
  return database;
}

export const addWorker = (database, workerUrl) =>
  sqlCommand(database, `SELECT citus_add_node('127.0.0.1', ${new URL(workerUrl).port})`);

/** Gives each user's worker, as its URL. */
export async function workersOf(database) {
  const keys = await sqlCommand(
    database,
    `SELECT number, nodeport FROM (SELECT number, partition_key FROM daybit_partitions OFFSET 0) p
      JOIN pg_dist_shard_placement ON shardid = get_shard_id_for_distribution_column('daybit_partitions', partition_key)`,
  );
  const ports = new Map(keys.map(({ number, nodeport }) => [number, nodeport]));
  return (user) => `postgres://postgres@127.0.0.1:${ports.get(Number.parseInt(hash('md5', user)[0], 16))}`;
}
