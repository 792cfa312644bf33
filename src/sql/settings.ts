import { type Queries, sql, type Text, type Transaction } from './database.js';
import { tables } from './tables.js';

export interface Settings {
  /** Tells this database from every other, in ledger ids and in Redis. */
  installation: string;
  timeZone: string;
  /** Signs user tokens. */
  tokenSecret: string;
  /** The latest month that has been archived, as `YYYY-MM`. */
  archivedThrough?: string;
}

/** Null until the first opening has stored them. */
export async function readSettings(queries: Queries): Promise<Settings | null> {
  const rows = await queries.all<{ name: Text; value: Text }>(sql`SELECT name, value FROM daybit_settings`);
  const settings: Partial<Settings> = Object.fromEntries(rows.map(({ name, value }) => [String(name), String(value)]));
  return settings.installation ? (settings as Settings) : null;
}

export function writeSettings(tx: Transaction, settings: Partial<Settings>): void {
  tx.insert(tables.settings, Object.entries(settings), ['value']);
}
