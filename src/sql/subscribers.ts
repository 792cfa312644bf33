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
  /** The location of the database from which its events are sent. Null until a worker has noted it. */
  sentFrom: string | null;
}

type Row = Record<'name' | 'url' | 'secret' | 'types' | 'old_secret' | 'sent_from', Text | null> &
  Record<'old_secret_until_ms' | 'disabled_ms', number | null>;

export async function readSubscribers(queries: Queries): Promise<SubscriberRow[]> {
  const rows = await queries.all<Row>(sql`SELECT * FROM daybit_subscribers ORDER BY name`);
  return rows.map(({ name, url, secret, types, old_secret, old_secret_until_ms, disabled_ms, sent_from }) => ({
    name: String(name),
    url: url && String(url),
    secret: secret && String(secret),
    types: types && JSON.parse(String(types)),
    oldSecret: old_secret && String(old_secret),
    oldSecretUntilMs: old_secret_until_ms,
    disabledMs: disabled_ms,
    sentFrom: sent_from && String(sent_from),
  }));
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

/** Of several workers, the first one's location stays. */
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

// The next two columns change often, so they are no part of the catalog.

export function noteAttended(tx: Transaction, names: readonly string[], atMs: number): void {
  tx.run(sql`UPDATE daybit_subscribers SET attended_ms = ${atMs} WHERE name IN ${names}`);
}

/** The names of those that no worker has seen to since then. */
export async function readUnattended(queries: Queries, sinceMs: number): Promise<string[]> {
  const select = sql`SELECT name FROM daybit_subscribers WHERE attended_ms IS NULL OR attended_ms < ${sinceMs}`;
  return (await queries.all<{ name: Text }>(select)).map(({ name }) => String(name));
}

/** A longer pause stays. */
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
