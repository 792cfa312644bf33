// Receipts that no longer fit in their account, until they expire.
import type { Receipt } from '../formats/account.js';
import { decodeReceipt, encodeReceipt } from '../formats/account-codec.js';
import type { Slot } from '../formats/slots.js';
import { type Database, type Queries, sql, type Transaction } from './database.js';
import { inEachPartition } from './partitions.js';
import { tables } from './tables.js';

export interface ReceiptRow {
  source: number;
  slot: Slot;
  receipt: Receipt;
}

export async function readReceipts(
  queries: Queries,
  source: number,
  slot: Slot,
  keys: readonly string[],
): Promise<Receipt[]> {
  const rows = await queries.all<{ receipt: Buffer }>(
    sql`SELECT receipt FROM daybit_receipts WHERE slot = ${slot} AND source = ${source} AND key_hash IN ${keys}`,
  );
  return rows.map(({ receipt }) => decodeReceipt(receipt));
}

/** The receipts of one list's worth of users that have not expired. */
export async function readLiveReceipts(
  queries: Queries,
  source: number,
  slots: readonly Slot[],
  nowMs: number,
): Promise<ReceiptRow[]> {
  const rows = await queries.all<{ slot: Slot; receipt: Buffer }>(
    sql`SELECT slot, receipt FROM daybit_receipts WHERE slot IN ${slots} AND source = ${source} AND expires_ms > ${nowMs}`,
  );
  return rows.map(({ slot, receipt }) => ({ source, slot, receipt: decodeReceipt(receipt) }));
}

export function writeReceipts(tx: Transaction, receipts: readonly ReceiptRow[]): void {
  const rows = receipts.map(({ source, slot, receipt }) => [
    slot,
    source,
    receipt.key,
    receipt.expiresMs,
    encodeReceipt(receipt),
  ]);
  tx.insert(tables.receipts, rows, ['expires_ms', 'receipt']);
}

export function deleteReceiptsOf(tx: Transaction, slot: Slot): void {
  tx.run(sql`DELETE FROM daybit_receipts WHERE slot = ${slot}`);
}

const DELETED_AT_ONCE = 5000;

/** Deletes a bounded share of the expired receipts, and says whether there may be more. */
export async function deleteExpiredReceipts(db: Database, nowMs: number): Promise<boolean> {
  let mayBeMore = false;
  await inEachPartition(db, async (own) => {
    const rows = await own.all<{ expires_ms: number }>(
      sql`SELECT expires_ms FROM daybit_receipts WHERE expires_ms <= ${nowMs} ORDER BY expires_ms LIMIT ${DELETED_AT_ONCE}`,
    );
    const last = rows.at(-1);
    if (last)
      await own.transaction(async (tx) =>
        tx.run(sql`DELETE FROM daybit_receipts WHERE expires_ms <= ${last.expires_ms}`),
      );
    mayBeMore ||= rows.length === DELETED_AT_ONCE;
  });
  return mayBeMore;
}
