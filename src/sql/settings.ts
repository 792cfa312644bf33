import { type Queries, sql, type Text, type Transaction } from './database.js';
import { tables } from './tables.js';

export interface Settings {
  /** Tells this database from every other, in ledger ids and in Redis. */
  installation: string;
  timeZone: string;
  /** Signs user tokens. */
  tokenSecret: string;
  /** Keys the hashes of erased users. It never changes, since those cannot be made again. */
  erasureKey: string;
  /** When a process first opened this database in format 4, by Daybit's clock. It never changes. */
  format4SinceMs: number;
  /** The latest month that has been archived, as `YYYY-MM`. */
  archivedThrough?: string;
  /** The installations from which this database was detached, oldest first, each with the instant of that. */
  detachedFrom?: { installation: string; atMs: number }[];
}

/** The others are stored as plain text. */
const STORED_AS_JSON: string[] = ['format4SinceMs', 'detachedFrom'] satisfies (keyof Settings)[];

/** A new database has none of them until its first opening, and a migrated one lacks those of its new format. */
export async function readSettings(queries: Queries): Promise<Partial<Settings>> {
  const rows = await queries.all<{ name: Text; value: Text }>(sql`SELECT name, value FROM daybit_settings`);
  const texts = rows.map(({ name, value }) => [String(name), String(value)] as const);
  return Object.fromEntries(
    texts.map(([name, text]) => [name, STORED_AS_JSON.includes(name) ? JSON.parse(text) : text]),
  );
}

export function writeSettings(tx: Transaction, settings: Partial<Settings>): void {
  const rows = Object.entries(settings).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  tx.insert(tables.settings, rows, ['value']);
}

/** Writes a row and deletes it again, which fails where any write would. */
export function writeAndDelete(tx: Transaction, name: string, value: string): void {
  tx.insert(tables.settings, [[name, value]]);
  tx.run(sql`DELETE FROM daybit_settings WHERE name = ${name}`);
}
