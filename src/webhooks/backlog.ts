// The deliveries that wait in SQL, as an operator lists, retries and drops them.

import { answerTooLarge } from '../plumbing/answer-size.js';
import { groupBy, sum } from '../plumbing/collections.js';
import { unknownAmong } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { LIST_SIZE, type Transaction } from '../sql/database.js';
import { GAVE_UP, readFailed, readFailedSizes, readIdsAfter, recordAttempts } from '../sql/deliveries.js';
import { inEachPartition } from '../sql/partitions.js';
import { enableSubscriber, endPause, forgetSentFrom, isHeld } from '../sql/subscribers.js';
import type { Store } from '../store/store.js';
import { deleteAndWipe } from './erasures.js';
import type { FailedDelivery, WebhookEvent } from './results.js';

/** The subscriber who is named, or all. It throws if there is none of that name. */
export async function subscriberNames({ catalogs }: Store, name: string | undefined): Promise<string[]> {
  const names = (await catalogs.latest()).subscribers.map((subscriber) => subscriber.name);
  if (name !== undefined && !names.includes(name)) throw unknownAmong('subscriber', name, names);
  return name === undefined ? names : [name];
}

/** Changes a subscriber's deliveries, a page in each transaction, and gives how many there were. */
async function changeEach(
  store: Store,
  { name, leastAttempts, id }: { name: string; leastAttempts: number; id?: string },
  change: (tx: Transaction, ids: string[]) => void,
): Promise<number> {
  let changed = 0;
  await inEachPartition(store.db, async (db) => {
    for (let after: string | undefined = ''; after !== undefined; ) {
      const page: string[] = await readIdsAfter(db, name, leastAttempts, after, LIST_SIZE);
      const ids = id === undefined ? page : page.filter((one) => one === id);
      if (ids.length > 0) await db.transaction(async (tx) => change(tx, ids));
      changed += ids.length;
      after = page.at(-1);
    }
  });
  return changed;
}

export function dropDeliveries(store: Store, name: string): Promise<number> {
  return changeEach(store, { name, leastAttempts: 0 }, (tx, ids) => deleteAndWipe(store, tx, name, ids));
}

export async function failedDeliveries(
  store: Store,
  subscriber: string | undefined,
  limit: number,
): Promise<FailedDelivery<WebhookEvent>[]> {
  const soonestFirst = (a: { dueMs: number }, b: { dueMs: number }): number => a.dueMs - b.dueMs;
  // The sizes are read first, so that an answer that would be too large is refused before it is in memory.
  const names = await subscriberNames(store, subscriber);
  const sizes = await Promise.all(names.map((name) => readFailedSizes(store.db, name, limit)));
  const chosen = sizes.flat().sort(soonestFirst).slice(0, limit);
  if (sum(chosen.map(({ bytes }) => bytes)) > limits.answerBytes) throw answerTooLarge('Give a lower limit.');
  const reads = [...groupBy(chosen, (row) => row.subscriber)].map(([name, { length }]) =>
    readFailed(store.db, name, length),
  );
  const rows = (await Promise.all(reads)).flat().sort(soonestFirst);
  return rows.map((row) => ({
    subscriber: row.subscriber,
    id: row.entryId,
    attempts: row.attempts,
    error: row.lastError ?? '',
    nextAttemptAt: row.dueMs === GAVE_UP ? null : new Date(row.dueMs).toISOString(),
    event: JSON.parse(row.body),
  }));
}

export async function retryDeliveries(
  store: Store,
  subscriber?: string,
  id?: string,
): Promise<{ retried: number; released?: string[] }> {
  const { db, catalogs, location } = store;
  let retried = 0;
  const released: string[] = [];
  for (const name of await subscriberNames(store, subscriber)) {
    const changed = await changeEach(store, { name, leastAttempts: 1, id }, (tx, ids) =>
      recordAttempts(tx, name, ids, { dueMs: Date.now(), attempts: 0, lastError: null }),
    );
    retried += changed;
    const row = catalogs.current.subscribers.find((other) => other.name === name);
    if (!row || (id !== undefined && changed === 0)) continue;
    await db.transaction(async (tx) => endPause(tx, name));
    if (row.disabledMs !== null) await catalogs.change((tx) => enableSubscriber(tx, name));
    if (id !== undefined || !isHeld(row, location)) continue;
    // The next worker stores its own address for the database. This process's may differ, as it does through a tunnel.
    await catalogs.change((tx) => forgetSentFrom(tx, name));
    released.push(name);
  }
  return { retried, ...(released.length > 0 && { released }) };
}
