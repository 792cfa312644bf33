import type { EntryKind } from '../core/results.js';
import { type Queries, sql, type Text, type Transaction } from './database.js';
import { tables } from './tables.js';

export interface SubscriberRow {
  name: string;
  /** Both are null for a handler in the library. */
  url: string | null;
  secret: string | null;
  /** Null for every kind. */
  types: EntryKind[] | null;
}

export async function readSubscribers(queries: Queries): Promise<SubscriberRow[]> {
  const rows = await queries.all<Record<keyof SubscriberRow, Text | null>>(
    sql`SELECT * FROM daybit_subscribers ORDER BY name`,
  );
  return rows.map(({ name, url, secret, types }) => ({
    name: String(name),
    url: url && String(url),
    secret: secret && String(secret),
    types: types && JSON.parse(String(types)),
  }));
}

export function writeSubscriber(tx: Transaction, { name, url, secret, types }: SubscriberRow): void {
  tx.insert(
    tables.subscribers,
    [[name, url, secret, types && JSON.stringify(types), null, null, null]],
    ['url', 'secret', 'types'],
  );
}

export function deleteSubscriber(tx: Transaction, name: string): void {
  tx.run(sql`DELETE FROM daybit_subscribers WHERE name = ${name}`);
}
