import { type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

export interface Settings {
  /** Tells this database from every other, in ledger ids and in Redis. */
  installation: string;
  timeZone: string;
  /** Signs user tokens. */
  tokenSecret: string;
  /** The key with which erased users' ids are hashed. It never changes, since those ids cannot be hashed again. */
  erasureKey: string;
  /** When a process first opened this database in format 4, by Daybit's clock. It never changes. */
  format4SinceMs: number;
  /** What held when a process first opened this database after migration 5. The books read older entries by it. */
  migration5: { atMs: number; timeZone: string; lastErasureMs: number | null };
  /** The latest month that has been archived, as `YYYY-MM`. */
  archivedThrough?: string;
  /** The installations from which this database was detached, oldest first, each with the instant of that. */
  detachedFrom?: { installation: string; atMs: number }[];
}

/** The other settings are stored as plain text. */
const STORED_AS_JSON: string[] = ['format4SinceMs', 'migration5', 'detachedFrom'] satisfies (keyof Settings)[];

/** A new database has none of them until its first opening, and a migrated one lacks those of its new format. */
export async function readSettings(queries: Queries): Promise<Partial<Settings>> {
  const rows = await queries.all<{ name: string; value: string }>(sql`SELECT name, value FROM daybit_settings`);
  return Object.fromEntries(
    rows.map(({ name, value }) => [name, STORED_AS_JSON.includes(name) ? JSON.parse(value) : value]),
  );
}

export function writeSettings(tx: Transaction, settings: Partial<Settings>): void {
  const rows = Object.entries(settings).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  tx.insert(tables.settings, rows, ['value']);
}

/** A test of the right to write, which leaves nothing behind. */
export function writeAndDelete(tx: Transaction, name: string, value: string): void {
  tx.insert(tables.settings, [[name, value]]);
  tx.run(sql`DELETE FROM daybit_settings WHERE name = ${name}`);
}
