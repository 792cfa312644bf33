// Puts back the databases that old releases wrote. scripts/old-releases/store-databases.ts makes the files.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { migrate } from '../../src/sql/migrations.js';
import { openDatabase } from '../../src/sql/open.js';
import { addStandIns } from '../support/partitioned.js';
import { redisCommand, sqlCommand } from '../support/servers.js';
import {
  connectPostgres,
  createDatabase,
  createDatabaseOn,
  servers,
  temporaryFolder,
  uniqueName,
} from '../support/storage.js';

const fileOf = (format, server, ending) => new URL(`databases/format-${format}-${server}.${ending}`, import.meta.url);

/** The credentials that the release made, the answers that it gave, and what it left in Redis. */
export const readStored = (format, server) => JSON.parse(readFileSync(fileOf(format, server, 'json'), 'utf8'));

export function copyOfSqlite(format) {
  const database = join(temporaryFolder(), 'daybit.db');
  copyFileSync(fileOf(format, 'sqlite', 'sqlite'), database);
  return database;
}

/** A database that nothing has used, which `storage.fresh()` does not promise. */
export const newDatabase = ({ server }) =>
  server === 'sqlite' ? join(temporaryFolder(), 'daybit.db') : createDatabaseOn(server);

/** Migrates, and does nothing else that opening Daybit would. */
export async function migrateOnly(database) {
  const db = await openDatabase(database);
  await migrate(db, { mayUpgrade: true }).finally(() => db.close());
}

async function restoreSql(format, { server }, storedOn) {
  if (server === 'sqlite') return copyOfSqlite(format);
  const dump = readFileSync(fileOf(format, storedOn, 'sql'), 'utf8');
  const database = await (server === 'citus' ? createDatabaseOn(server) : createDatabase(servers[server]));
  if (server === 'citus') {
    // Citus takes a change of a table only in a message of its own.
    const client = await connectPostgres(database);
    for (const statement of dump.split(/;$/m)) await client.query(statement);
  } else await sqlCommand(database, dump.replace(/^SELECT create_distributed_table.*$/gm, ''));
  return server === 'partitioned' ? addStandIns(database) : database;
}

async function restoreRedis(keys) {
  const redisPrefix = uniqueName();
  for (const [key, command, ...values] of keys)
    await redisCommand(
      servers.redis,
      command,
      redisPrefix + key,
      ...values.map((value) => Buffer.from(value, 'base64')),
    );
  return { redis: servers.redis, redisPrefix };
}

/** Gives the options of `openDaybit` for a copy of what the release of a format wrote on this storage. */
export async function restore(format, storage) {
  const storedOn = storage.isPartitioned ? 'citus' : storage.server;
  const { credentials, answers, redis } = readStored(format, storedOn);
  const database = await restoreSql(format, storage, storedOn);
  return { options: { database, ...(storage.cache && (await restoreRedis(redis))) }, credentials, answers };
}
