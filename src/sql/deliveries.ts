// Events that a subscriber has not acknowledged yet. A row is written with its ledger entry and deleted on delivery.
import type { Slot } from '../formats/slots.js';
import { IN_PARTITION, type Queries, type Text, type Transaction, userSql } from './database.js';
import { tables } from './tables.js';

export interface NewDelivery {
  subscriber: string;
  entryId: string;
  slot: Slot;
  body: string;
}

export function insertDeliveries(
  tx: Transaction,
  deliveries: readonly NewDelivery[],
  dueMs: number,
  onConflict?: 'keep',
): void {
  const rows = deliveries.map(({ subscriber, entryId, slot, body }) => [
    subscriber,
    entryId,
    slot,
    dueMs,
    0,
    null,
    body,
  ]);
  tx.insert(tables.deliveries, rows, onConflict);
}

export function deleteDeliveriesOf(tx: Transaction, slot: Slot): void {
  tx.run(userSql`DELETE FROM ${tables.deliveries} WHERE ${IN_PARTITION} AND slot = ${slot}`);
}

/** The due time of a delivery that has had its last attempt. */
export const GAVE_UP = -1;

export interface DeliveryRow {
  subscriber: string;
  entryId: string;
  dueMs: number;
  attempts: number;
  lastError: string | null;
  body: string;
}

interface Row {
  subscriber: Text;
  entry_id: Text;
  due_ms: number;
  attempts: number;
  last_error: Text | null;
  body: Text;
}

function deliveryIn({ subscriber, entry_id, due_ms, attempts, last_error, body }: Row): DeliveryRow {
  const lastError = last_error === null ? null : String(last_error);
  return {
    subscriber: String(subscriber),
    entryId: String(entry_id),
    dueMs: due_ms,
    attempts,
    lastError,
    body: String(body),
  };
}

async function idsFrom(rows: Promise<Pick<Row, 'entry_id'>[]>): Promise<string[]> {
  return (await rows).map(({ entry_id }) => String(entry_id));
}

export function readDueIds(queries: Queries, subscriber: string, nowMs: number, limit: number): Promise<string[]> {
  return idsFrom(
    queries.all(userSql`SELECT entry_id FROM ${tables.deliveries}
      WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND due_ms BETWEEN 0 AND ${nowMs} ORDER BY due_ms LIMIT ${limit}`),
  );
}

/** A page of a subscriber's deliveries that have had at least so many attempts. */
export function readIdsAfter(
  queries: Queries,
  subscriber: string,
  attempts: number,
  after: string,
  limit: number,
): Promise<string[]> {
  return idsFrom(
    queries.all(userSql`SELECT entry_id FROM ${tables.deliveries}
      WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND entry_id > ${after} AND attempts >= ${attempts} ORDER BY entry_id LIMIT ${limit}`),
  );
}

export async function lockDeliveries(
  tx: Transaction,
  subscriber: string,
  ids: readonly string[],
): Promise<DeliveryRow[]> {
  const select = userSql`SELECT * FROM ${tables.deliveries} WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND entry_id IN ${ids} ORDER BY entry_id`;
  return (await tx.lock<Row>(select)).map(deliveryIn);
}

/** Those that were given up come first. */
export async function readFailed(queries: Queries, subscriber: string, limit: number): Promise<DeliveryRow[]> {
  const select = userSql`SELECT * FROM ${tables.deliveries} WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND attempts > 0 ORDER BY due_ms LIMIT ${limit}`;
  return (await queries.all<Row>(select)).map(deliveryIn);
}

/** The same deliveries without their bodies, which can be large. */
export async function readFailedSizes(
  queries: Queries,
  subscriber: string,
  limit: number,
): Promise<{ subscriber: string; dueMs: number; bytes: number }[]> {
  const rows = await queries.all<{ due_ms: number; bytes: number }>(userSql`SELECT due_ms, LENGTH(body) AS bytes
    FROM ${tables.deliveries} WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND attempts > 0 ORDER BY due_ms LIMIT ${limit}`);
  return rows.map(({ due_ms, bytes }) => ({ subscriber, dueMs: due_ms, bytes }));
}

export function postpone(tx: Transaction, subscriber: string, ids: readonly string[], dueMs: number): void {
  tx.run(
    userSql`UPDATE ${tables.deliveries} SET due_ms = ${dueMs} WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND entry_id IN ${ids}`,
  );
}

export function recordAttempts(
  tx: Transaction,
  subscriber: string,
  ids: readonly string[],
  next: Pick<DeliveryRow, 'dueMs' | 'attempts' | 'lastError'>,
): void {
  tx.run(userSql`UPDATE ${tables.deliveries} SET due_ms = ${next.dueMs}, attempts = ${next.attempts}, last_error = ${next.lastError}
    WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND entry_id IN ${ids}`);
}

export function deleteDeliveries(tx: Transaction, subscriber: string, ids: readonly string[]): void {
  if (ids.length > 0)
    tx.run(
      userSql`DELETE FROM ${tables.deliveries} WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND entry_id IN ${ids}`,
    );
}

/** Counting stops here, so that a long backlog does not slow the health check that reports it. */
const COUNTED = 100_000;
/** Looking for failures reads whole rows, so it takes fewer: those that are due last, which is where a failure puts one. */
const SEARCHED_FOR_FAILURES = 5000;

export interface Backlog {
  pending: number;
  gaveUp: number;
  oldestDueMs: number | null;
  /** Of the pending deliveries that are due last, those that wait after a failed attempt. */
  failing: number;
  /** The error of one of the failing. */
  lastError: string | null;
}

export async function readBacklog(queries: Queries, subscriber: string): Promise<Backlog> {
  const count = (from: number, to: number): Promise<{ count: number; oldest: number | null }[]> =>
    queries.all(userSql`SELECT COUNT(*) AS count, MIN(due_ms) AS oldest FROM (SELECT due_ms FROM ${tables.deliveries}
      WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND due_ms BETWEEN ${from} AND ${to} ORDER BY due_ms LIMIT ${COUNTED}) AS counted`);
  const [[pending], [gaveUp], [failing]] = await Promise.all([
    count(0, Number.MAX_SAFE_INTEGER),
    count(GAVE_UP, GAVE_UP),
    queries.all<{
      count: number;
      last_error: Text | null;
    }>(userSql`SELECT COUNT(*) AS count, MAX(last_error) AS last_error
      FROM (SELECT attempts, last_error FROM ${tables.deliveries} WHERE ${IN_PARTITION} AND subscriber = ${subscriber} AND due_ms >= 0
        ORDER BY due_ms DESC LIMIT ${SEARCHED_FOR_FAILURES}) AS searched WHERE attempts > 0`),
  ]);
  return {
    pending: pending?.count ?? 0,
    gaveUp: gaveUp?.count ?? 0,
    oldestDueMs: pending?.oldest ?? null,
    failing: failing?.count ?? 0,
    lastError: failing?.last_error?.toString() ?? null,
  };
}
