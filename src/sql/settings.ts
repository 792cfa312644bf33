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
  /** The installations from which this database was detached, oldest first, each with the instant of that. */
  detachedFrom?: { installation: string; atMs: number }[];
}

/** Null until the first opening has stored them. */
export async function readSettings(queries: Queries): Promise<Settings | null> {
  const rows = await queries.all<{ name: Text; value: Text }>(sql`SELECT name, value FROM daybit_settings`);
  const { detachedFrom, ...texts } = Object.fromEntries(rows.map(({ name, value }) => [String(name), String(value)]));
  return texts.installation ? ({ ...texts, detachedFrom: detachedFrom && JSON.parse(detachedFrom) } as Settings) : null;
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
