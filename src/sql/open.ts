import { invalid } from '../plumbing/errors.js';
import { withoutSecrets } from '../plumbing/secrets.js';
import type { Database, Engine } from './database.js';
import { hasPartitions } from './partition-tables.js';
import { requireFitPostgres } from './postgres-fitness.js';
import { ServerDatabase } from './server.js';

const ENGINES = new Map<string, Engine>([
  ['mysql', 'mysql'],
  ['mariadb', 'mysql'],
  ['postgres', 'postgres'],
  ['postgresql', 'postgres'],
]);

export function engineOf(address: string): Engine {
  // Without these checks, a mistyped URL would become the name of a new SQLite file.
  const scheme = /^([a-z][a-z\d+]+):/i.exec(address)?.[1];
  if (scheme === undefined && /(^|[\s;])(host|server|password|pwd)\s*=/i.test(address))
    throw invalid('database is a list of settings. Write it as a URL, such as postgres://user:password@host/name.');
  if (scheme === undefined) return 'sqlite';
  const engine = ENGINES.get(scheme.toLowerCase());
  if (!engine)
    throw invalid(`database cannot start with "${scheme}:". Give a SQLite path, a mysql:// URL or a postgres:// URL.`);
  if (!address.startsWith(`${scheme}://`) || withoutSecrets(address).endsWith('…')) {
    throw invalid(
      `database is not a valid URL. Write ${scheme}://user:password@host:port/name, and percent-encode the password.`,
    );
  }
  if (engine === 'mysql' && new URL(address).pathname.length < 2) {
    throw invalid(`database names no database. End the URL with one, as ${scheme}://user:password@host/daybit.`);
  }
  return engine;
}

/** Loads only the driver that the address needs. The database need not have its tables yet. */
export async function openDatabase(address: string): Promise<Database> {
  switch (engineOf(address)) {
    case 'sqlite':
      return (await import('./sqlite.js')).openSqlite(address);
    case 'mysql':
      return new ServerDatabase((await import('./mysql.js')).mysqlDriver(address), address);
    case 'postgres':
      return new ServerDatabase((await import('./postgres.js')).postgresDriver(address), address);
  }
}

/** Opens a database, and has `prepare` bring its tables up to date. Only then can it tell whether they are partitioned. */
export async function openPrepared(address: string, prepare: (db: Database) => Promise<void>): Promise<Database> {
  const db = await openDatabase(address);
  try {
    if (db.engine === 'postgres') await requireFitPostgres(db);
    await prepare(db);
    if (db.engine !== 'postgres' || !(await hasPartitions(db))) return db;
  } catch (error) {
    await db.close();
    throw error;
  }
  await db.close();
  return (await import('./citus/database.js')).CitusDatabase.open(address);
}
