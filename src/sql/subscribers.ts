import type { EventType } from '../rules/results.js';
import { type Queries, sql, type Text, type Transaction } from './database.js';
import { tables } from './tables.js';

export interface SubscriberRow {
  name: string;
  /** Both are null for a handler in the library. */
  url: string | null;
  secret: string | null;
  /** Null for the default: `erase`, and every ledger entry but opening balances. */
  types: EventType[] | null;
  /** The secret before the present one, and until when events are signed with it too. */
  oldSecret: string | null;
  oldSecretUntilMs: number | null;
  /** When the endpoint answered 410. Null while it is sent events. */
  disabledMs: number | null;
}

type Row = Record<'name' | 'url' | 'secret' | 'types' | 'old_secret', Text | null> &
  Record<'old_secret_until_ms' | 'disabled_ms', number | null>;

export async function readSubscribers(queries: Queries): Promise<SubscriberRow[]> {
  const rows = await queries.all<Row>(sql`SELECT * FROM daybit_subscribers ORDER BY name`);
  return rows.map(({ name, url, secret, types, old_secret, old_secret_until_ms, disabled_ms }) => ({
    name: String(name),
    url: url && String(url),
    secret: secret && String(secret),
    types: types && JSON.parse(String(types)),
    oldSecret: old_secret && String(old_secret),
    oldSecretUntilMs: old_secret_until_ms,
    disabledMs: disabled_ms,
  }));
}

export function writeSubscriber(tx: Transaction, row: SubscriberRow): void {
  const { name, url, secret, types, oldSecret, oldSecretUntilMs, disabledMs } = row;
  tx.insert(
    tables.subscribers,
    [[name, url, secret, types && JSON.stringify(types), oldSecret, oldSecretUntilMs, disabledMs, null, null, null]],
    ['url', 'secret', 'types', 'old_secret', 'old_secret_until_ms', 'disabled_ms'],
  );
}

/** Does nothing if the subscriber has moved to another URL. */
export function disableSubscriber(tx: Transaction, name: string, url: string, atMs: number): void {
  tx.run(sql`UPDATE daybit_subscribers SET disabled_ms = ${atMs} WHERE name = ${name} AND url = ${url}`);
}

export function enableSubscriber(tx: Transaction, name: string): void {
  tx.run(sql`UPDATE daybit_subscribers SET disabled_ms = NULL WHERE name = ${name}`);
}

export function deleteSubscriber(tx: Transaction, name: string): void {
  tx.run(sql`DELETE FROM daybit_subscribers WHERE name = ${name}`);
}

export function wantsLostStreaks({ types }: SubscriberRow): boolean {
  return types?.includes('streak_lost') === true;
}
