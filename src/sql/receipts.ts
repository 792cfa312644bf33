// Receipts that are not kept in their member's row: those of writes that move money, and those that no longer fit there.

import { decodeReceipt, encodeReceipt } from '../formats/receipt-codec.js';
import type { Slot } from '../formats/slots.js';
import { FOR_GOOD, type Lifetimes, type Receipt } from '../formats/stored-member.js';
import { type Database, IN_PARTITION, keyByKey, type Queries, type Transaction, userSql } from './database.js';
import { inParts } from './lists.js';
import { inEachPartition } from './partitions.js';
import { tables } from './tables.js';

export interface ReceiptRow {
  source: number;
  slot: Slot;
  receipt: Receipt;
}

export type ReceiptKey = readonly [slot: Slot, source: number, keyHash: string];

/** It is not decoded yet, so that a damaged one fails only its own user's calls. */
export interface StoredReceipt extends Omit<ReceiptRow, 'receipt'> {
  receipt: Buffer;
}

/** The receipts of several users of one partition. */
export function readStoredReceipts(queries: Queries, keys: readonly ReceiptKey[]): Promise<StoredReceipt[]> {
  return inParts(keys, (part) =>
    queries.all<StoredReceipt>(
      keyByKey(userSql`SELECT slot, source, receipt FROM ${tables.receipts}
        WHERE ${IN_PARTITION} AND (slot, source, key_hash) IN ${part}`),
    ),
  );
}

export async function readReceipts(
  queries: Queries,
  source: number,
  slot: Slot,
  keys: readonly string[],
): Promise<Receipt[]> {
  const rows = await readStoredReceipts(
    queries,
    keys.map((key) => [slot, source, key]),
  );
  return rows.map(({ receipt }) => decodeReceipt(receipt));
}

export async function readAllReceipts(queries: Queries, source: number, slot: Slot): Promise<Receipt[]> {
  const rows = await queries.all<{ receipt: Buffer }>(userSql`SELECT receipt FROM ${tables.receipts}
    WHERE ${IN_PARTITION} AND slot = ${slot} AND source = ${source}`);
  return rows.map(({ receipt }) => decodeReceipt(receipt));
}

/** The receipts of up to `LIST_SIZE` users that have not expired, but will. */
export async function readExpiringReceipts(
  queries: Queries,
  source: number,
  slots: readonly Slot[],
  nowMs: number,
): Promise<ReceiptRow[]> {
  const rows = await queries.all<{ slot: Slot; receipt: Buffer }>(
    userSql`SELECT slot, receipt FROM ${tables.receipts}
      WHERE ${IN_PARTITION} AND slot IN ${slots} AND source = ${source}
      AND expires_ms > ${nowMs} AND expires_ms < ${FOR_GOOD}`,
  );
  return rows.map(({ slot, receipt }) => ({ source, slot, receipt: decodeReceipt(receipt) }));
}

/** Of two with the same key, the later one stays. */
export function writeReceipts(tx: Transaction, receipts: readonly ReceiptRow[], lifetimes: Lifetimes): void {
  const rows = receipts.map(({ source, slot, receipt }) => {
    const row = [slot, source, receipt.key, lifetimes(source, receipt), encodeReceipt(receipt)];
    return [`${slot} ${source} ${receipt.key}`, row] as const;
  });
  tx.insert(tables.receipts, [...new Map(rows).values()], ['expires_ms', 'receipt']);
}

export function deleteReceiptsOf(tx: Transaction, slot: Slot): void {
  tx.run(userSql`DELETE FROM ${tables.receipts} WHERE ${IN_PARTITION} AND slot = ${slot}`);
}

const DELETED_AT_ONCE = 5000;

/** A key can be valid for longer than its row says. This corrects such rows among those that would expire by `dueMs`. */
async function prolong(tx: Transaction, dueMs: number, lifetimes: Lifetimes): Promise<void> {
  const rows = await tx.all<{ slot: Slot; source: number; expires_ms: number; receipt: Buffer }>(
    userSql`SELECT slot, source, expires_ms, receipt FROM ${tables.receipts}
      WHERE ${IN_PARTITION} AND expires_ms <= ${dueMs}`,
  );
  for (const { slot, source, expires_ms, receipt: bytes } of rows) {
    const receipt = decodeReceipt(bytes);
    const untilMs = lifetimes(source, receipt);
    if (untilMs > dueMs)
      tx.run(userSql`UPDATE ${tables.receipts} SET expires_ms = ${untilMs}
        WHERE ${IN_PARTITION} AND slot = ${slot} AND source = ${source}
        AND key_hash = ${receipt.key} AND expires_ms = ${expires_ms}`);
  }
}

/** Deletes a bounded share of the expired receipts, and says whether there may be more. */
export async function deleteExpiredReceipts(db: Database, nowMs: number, lifetimes: Lifetimes): Promise<boolean> {
  let mayBeMore = false;
  await inEachPartition(db, async (own) => {
    const rows = await own.all<{ expires_ms: number }>(userSql`SELECT expires_ms FROM ${tables.receipts}
      WHERE ${IN_PARTITION} AND expires_ms <= ${nowMs} ORDER BY expires_ms LIMIT ${DELETED_AT_ONCE}`);
    if (rows.length === 0) return;
    const isFull = rows.length === DELETED_AT_ONCE;
    const dueMs = isFull ? (rows.at(-1)?.expires_ms ?? nowMs) : nowMs;
    await own.transaction(async (tx) => {
      await prolong(tx, dueMs, lifetimes);
      tx.run(userSql`DELETE FROM ${tables.receipts} WHERE ${IN_PARTITION} AND expires_ms <= ${dueMs}`);
    });
    mayBeMore ||= isFull;
  });
  return mayBeMore;
}
