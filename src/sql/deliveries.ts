// Events that a subscriber has not acknowledged yet. A row is written with its ledger entry and deleted on delivery.
import type { Slot } from '../formats/slots.js';
import { IN_PARTITION, LIST_SIZE, type Queries, type Transaction, userSql } from './database.js';
import { tables } from './tables.js';

export interface NewDelivery {
  subscriber: string;
  entryId: string;
  slot: Slot;
  body: string;
}

export interface DeliveryRow extends Omit<NewDelivery, 'slot'> {
  dueMs: number;
  attempts: number;
  lastError: string | null;
}

/** The due time of a delivery that has had its last attempt. */
export const GAVE_UP = -1;

export function insertDeliveries(
  tx: Transaction,
  deliveries: readonly NewDelivery[],
  dueMs: number,
  onConflict?: 'keep',
): void {
  const rows = deliveries.map((row) => [row.subscriber, row.entryId, row.slot, dueMs, 0, null, row.body]);
  tx.insert(tables.deliveries, rows, onConflict);
}

export function deleteDeliveriesOf(tx: Transaction, slot: Slot): void {
  tx.run(userSql`DELETE FROM ${tables.deliveries} WHERE ${IN_PARTITION} AND slot = ${slot}`);
}

export async function readDueIds(
  queries: Queries,
  subscriber: string,
  nowMs: number,
  limit: number,
): Promise<string[]> {
  const rows = await queries.all<{ entry_id: string }>(userSql`SELECT entry_id FROM ${tables.deliveries}
    WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND due_ms BETWEEN 0 AND ${nowMs}
    ORDER BY due_ms LIMIT ${limit}`);
  return rows.map(({ entry_id }) => entry_id);
}

/** A page of a subscriber's deliveries that have had at least this many attempts. */
export async function readIdsAfter(
  queries: Queries,
  subscriber: string,
  attempts: number,
  after: string,
  limit: number,
): Promise<string[]> {
  const rows = await queries.all<{ entry_id: string }>(userSql`SELECT entry_id FROM ${tables.deliveries}
    WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND entry_id > ${after} AND attempts >= ${attempts}
    ORDER BY entry_id LIMIT ${limit}`);
  return rows.map(({ entry_id }) => entry_id);
}

/** Up to `LIST_SIZE` deliveries that are due after `triedMs` or, if they have had no attempt, after `untriedMs`. */
export function readDueAfter(
  queries: Queries,
  subscriber: string,
  { untriedMs, triedMs }: { untriedMs: number; triedMs: number },
): Promise<{ entryId: string; body: string }[]> {
  return queries.all(userSql`SELECT entry_id AS "entryId", body FROM ${tables.deliveries}
    WHERE ${IN_PARTITION} AND subscriber = ${subscriber}
    AND due_ms > ${untriedMs} AND (attempts = 0 OR due_ms > ${triedMs}) LIMIT ${LIST_SIZE}`);
}

export function lockDeliveries(tx: Transaction, subscriber: string, ids: readonly string[]): Promise<DeliveryRow[]> {
  return tx.lock(userSql`SELECT subscriber, entry_id AS "entryId", due_ms AS "dueMs", attempts,
    last_error AS "lastError", body FROM ${tables.deliveries}
    WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND entry_id IN ${ids} ORDER BY entry_id`);
}

/** The deliveries that have failed at least once. Those that were given up come first. */
export function readFailed(queries: Queries, subscriber: string, limit: number): Promise<DeliveryRow[]> {
  return queries.all(userSql`SELECT subscriber, entry_id AS "entryId", due_ms AS "dueMs", attempts,
    last_error AS "lastError", body FROM ${tables.deliveries}
    WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND attempts > 0 ORDER BY due_ms LIMIT ${limit}`);
}

/** The same deliveries without their bodies, which can be large. */
export function readFailedSizes(
  queries: Queries,
  subscriber: string,
  limit: number,
): Promise<{ subscriber: string; dueMs: number; bytes: number }[]> {
  return queries.all(userSql`SELECT subscriber, due_ms AS "dueMs", LENGTH(body) AS bytes FROM ${tables.deliveries}
    WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND attempts > 0 ORDER BY due_ms LIMIT ${limit}`);
}

export function postpone(tx: Transaction, subscriber: string, ids: readonly string[], dueMs: number): void {
  tx.run(userSql`UPDATE ${tables.deliveries} SET due_ms = ${dueMs}
    WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND entry_id IN ${ids}`);
}

export function recordAttempts(
  tx: Transaction,
  subscriber: string,
  ids: readonly string[],
  { dueMs, attempts, lastError }: Pick<DeliveryRow, 'dueMs' | 'attempts' | 'lastError'>,
): void {
  tx.run(userSql`UPDATE ${tables.deliveries} SET due_ms = ${dueMs}, attempts = ${attempts}, last_error = ${lastError}
    WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND entry_id IN ${ids}`);
}

export function deleteDeliveries(tx: Transaction, subscriber: string, ids: readonly string[]): void {
  if (ids.length === 0) return;
  tx.run(userSql`DELETE FROM ${tables.deliveries}
    WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND entry_id IN ${ids}`);
}

/** Counting stops here, so that a long backlog does not slow the health check that reports it. */
const COUNTED = 100_000;
/** The search for failures reads whole rows, so it takes fewer. It takes those due last, where a failure puts a delivery. */
const SEARCHED_FOR_FAILURES = 5000;

interface Backlog {
  pending: number;
  gaveUp: number;
  oldestDueMs: number | null;
  /** Of the pending deliveries that are due last, those that wait after a failed attempt. */
  failing: number;
  /** The error of one of the failing deliveries. */
  lastError: string | null;
}

export async function readBacklog(queries: Queries, subscriber: string): Promise<Backlog> {
  const count = (from: number, to: number): Promise<{ count: number; oldest: number | null }[]> =>
    queries.all(userSql`SELECT COUNT(*) AS count, MIN(due_ms) AS oldest FROM (SELECT due_ms FROM ${tables.deliveries}
      WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND due_ms BETWEEN ${from} AND ${to}
      ORDER BY due_ms LIMIT ${COUNTED}) AS counted`);
  const failures = userSql`SELECT COUNT(*) AS count, MAX(last_error) AS "error" FROM (SELECT attempts, last_error
    FROM ${tables.deliveries} WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND due_ms >= 0
    ORDER BY due_ms DESC LIMIT ${SEARCHED_FOR_FAILURES}) AS searched WHERE attempts > 0`;
  const [[pending], [gaveUp], [failing]] = await Promise.all([
    count(0, Number.MAX_SAFE_INTEGER),
    count(GAVE_UP, GAVE_UP),
    queries.all<{ count: number; error: string | null }>(failures),
  ]);
  return {
    pending: pending?.count ?? 0,
    gaveUp: gaveUp?.count ?? 0,
    oldestDueMs: pending?.oldest ?? null,
    failing: failing?.count ?? 0,
    lastError: failing?.error ?? null,
  };
}
