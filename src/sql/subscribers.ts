import type { EventType } from '../rules/results.js';
import { type Queries, sql, type Transaction } from './database.js';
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
  /** The location of the database from which its events are sent. Null until a worker has noted it. */
  sentFrom: string | null;
}

export async function readSubscribers(queries: Queries): Promise<SubscriberRow[]> {
  const rows = await queries.all<Omit<SubscriberRow, 'types'> & { types: string | null }>(
    sql`SELECT name, url, secret, types, old_secret AS "oldSecret", old_secret_until_ms AS "oldSecretUntilMs",
      disabled_ms AS "disabledMs", sent_from AS "sentFrom" FROM daybit_subscribers ORDER BY name`,
  );
  return rows.map((row) => ({ ...row, types: row.types && JSON.parse(row.types) }));
}

/** It ends a pause, and leaves `sentFrom` as it is. */
export function writeSubscriber(tx: Transaction, row: SubscriberRow): void {
  const { name, url, secret, types, oldSecret, oldSecretUntilMs, disabledMs } = row;
  tx.insert(
    tables.subscribers,
    [[name, url, secret, types && JSON.stringify(types), oldSecret, oldSecretUntilMs, disabledMs, null, null, null]],
    ['url', 'secret', 'types', 'old_secret', 'old_secret_until_ms', 'disabled_ms', 'paused_until_ms'],
  );
}

/** Does nothing if the subscriber has moved to another URL. */
export function disableSubscriber(tx: Transaction, name: string, url: string, atMs: number): void {
  tx.run(sql`UPDATE daybit_subscribers SET disabled_ms = ${atMs} WHERE name = ${name} AND url = ${url}`);
}

export function enableSubscriber(tx: Transaction, name: string): void {
  tx.run(sql`UPDATE daybit_subscribers SET disabled_ms = NULL WHERE name = ${name}`);
}

/** If several workers note their location, the first one's stays. */
export function noteSentFrom(tx: Transaction, names: readonly string[], location: string): void {
  tx.run(sql`UPDATE daybit_subscribers SET sent_from = ${location}, attended_ms = ${Date.now()}
    WHERE name IN ${names} AND sent_from IS NULL`);
}

export function forgetSentFrom(tx: Transaction, name: string): void {
  tx.run(sql`UPDATE daybit_subscribers SET sent_from = NULL WHERE name = ${name}`);
}

/** Whether its events belong to a database at another location, of which this one may be a copy. */
export function isHeld({ sentFrom }: SubscriberRow, location: string): boolean {
  return sentFrom !== null && sentFrom !== location;
}

// `attended_ms` and `paused_until_ms` change often, so they are not part of `SubscriberRow`, which the catalog holds.

export function noteAttended(tx: Transaction, names: readonly string[], atMs: number): void {
  tx.run(sql`UPDATE daybit_subscribers SET attended_ms = ${atMs} WHERE name IN ${names}`);
}

/** The names of the subscribers for which no worker has looked for events since then. */
export async function readUnattended(queries: Queries, sinceMs: number): Promise<string[]> {
  const select = sql`SELECT name FROM daybit_subscribers WHERE attended_ms IS NULL OR attended_ms < ${sinceMs}`;
  return (await queries.all<{ name: string }>(select)).map(({ name }) => name);
}

/** It does not shorten a pause that is running. */
export function pauseSubscriber(tx: Transaction, name: string, untilMs: number): void {
  tx.run(sql`UPDATE daybit_subscribers SET paused_until_ms = ${untilMs}
    WHERE name = ${name} AND (paused_until_ms IS NULL OR paused_until_ms < ${untilMs})`);
}

export function endPause(tx: Transaction, name: string): void {
  tx.run(sql`UPDATE daybit_subscribers SET paused_until_ms = NULL WHERE name = ${name}`);
}

export async function readPausedUntilMs(queries: Queries, name: string): Promise<number> {
  const select = sql`SELECT paused_until_ms FROM daybit_subscribers WHERE name = ${name}`;
  return (await queries.all<{ paused_until_ms: number | null }>(select))[0]?.paused_until_ms ?? 0;
}

export function deleteSubscriber(tx: Transaction, name: string): void {
  tx.run(sql`DELETE FROM daybit_subscribers WHERE name = ${name}`);
}

export function wantsLostStreaks({ types }: SubscriberRow): boolean {
  return types?.includes('streak_lost') === true;
}
