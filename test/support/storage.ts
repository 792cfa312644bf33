// Every storage combination, and an empty database on each.

import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { describe, inject, onTestFinished } from 'vitest';
import { openDaybit } from '../../src/index.js';
import { openDatabase } from '../../src/sql/open.js';
import { tables } from '../../src/sql/tables.js';
import { createCitusDatabase } from './citus.js';
import { addPartitions, expectPartitionsKept } from './partitioned.js';
import { sqlCommand } from './servers.js';

/** The addresses of the shared servers that are running: mysql, postgres, partitioned, citus, redis, cluster. */
export const servers = inject('servers');

export const uniqueName = () => `t${randomBytes(6).toString('hex')}`;

/** Removed when the test ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'daybit-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The URL of a database without tables, on a MySQL or PostgreSQL server. */
export async function createDatabase(serverUrl) {
  const name = uniqueName();
  await sqlCommand(serverUrl, `CREATE DATABASE ${name}`);
  return `${serverUrl}/${name}`;
}

/** Making tables is slow, so a test's database is emptied and handed to the next. */
const spare = { mysql: [], postgres: [], partitioned: [], citus: [] };

/** The same on one of the shared servers. On `partitioned` it has its tables already, since Daybit would make plain ones. */
export async function createDatabaseOn(server) {
  if (server === 'citus') return createCitusDatabase(servers.citus);
  const database = await createDatabase(servers[server]);
  return server === 'partitioned' ? addPartitions(database) : database;
}

/** `partitioned` is plain PostgreSQL that stands in for Citus. */
const isPartitioned = (server) => server === 'citus' || server === 'partitioned';

async function emptyDatabase(engine) {
  if (engine === 'sqlite') return join(temporaryFolder(), 'daybit.db');
  const url = spare[engine].pop() ?? (await createDatabaseOn(engine));
  onTestFinished(async () => {
    const deletes = Object.values(tables).flatMap((table) =>
      table === tables.migrations ? [] : `DELETE FROM ${table.name}`,
    );
    if (isPartitioned(engine)) deletes.push('DELETE FROM daybit_partition_outbox');
    await sqlCommand(url, ['BEGIN', ...deletes, 'COMMIT'].join(';')).then(
      () => spare[engine].push(url),
      () => {},
    );
  });
  // These hooks run last to first, so this one sees the test's rows.
  if (engine === 'partitioned') onTestFinished(() => expectPartitionsKept(url));
  return url;
}

/** Opens Daybit, and closes it when the test ends. */
export async function open(options) {
  const daybit = await openDaybit(options);
  onTestFinished(() => daybit.close());
  return daybit;
}

/** A session on PostgreSQL that lasts until the test ends. */
export async function connectPostgres(url) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

/** Runs one statement of plain SQL on any engine, as a DBA would. */
export async function query(database, text) {
  const db = await openDatabase(database);
  const statement = { parts: [text], values: [] };
  try {
    // Citus takes a change of a table only in a message of its own, which is how a migration sends it.
    if (/^\s*alter/i.test(text)) return await db.migration(async (tx) => tx.run(statement));
    return await (/^\s*select/i.test(text) ? db.all(statement) : db.transaction(async (tx) => tx.run(statement)));
  } finally {
    await db.close();
  }
}

function storageOf(server, cache) {
  return {
    name: cache ? `${server}+${cache}` : server,
    server,
    engine: isPartitioned(server) ? 'postgres' : server,
    isPartitioned: isPartitioned(server),
    cache,
    isAvailable: (server === 'sqlite' || server in servers) && (!cache || cache in servers),
    /** Options of `openDaybit` for an empty database and Redis, which last until the test ends. */
    async fresh() {
      return {
        database: await emptyDatabase(server),
        ...(cache && { redis: servers[cache], redisPrefix: uniqueName() }),
      };
    },
  };
}

/** `npm test` has only the first, and Citus has a run of its own. What a run lacks in that way does not count as skipped. */
export const storages = [
  ...['sqlite', 'mysql', 'postgres'].flatMap((engine) =>
    [null, 'redis', 'cluster'].map((cache) => storageOf(engine, cache)),
  ),
  storageOf('partitioned', 'redis'),
  ...('citus' in servers ? [storageOf('citus', 'redis')] : []),
].filter(({ name }) => name === 'sqlite' || !inject('isQuick'));

/** For a test that is slow, or that Redis has little part in. */
export const ONE_PER_ENGINE = ['sqlite', 'mysql+redis', 'postgres+cluster', 'partitioned+redis', 'citus+redis'];

/** Each engine alone and with a Redis. Whether that is one server or a Cluster does not depend on the engine. */
export const TWO_PER_ENGINE = [...ONE_PER_ENGINE, 'sqlite+redis', 'mysql', 'postgres'];

/** A suite for each combination that is named, such as ['sqlite', 'mysql+redis']. */
export function onStorages(names, body) {
  for (const storage of storages) {
    if (names.includes(storage.name)) describe.skipIf(!storage.isAvailable)(`on ${storage.name}`, () => body(storage));
  }
}
