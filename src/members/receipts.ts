// Idempotency keys. A write with a key leaves a receipt, and a later call with that key gets the first answer again.

import { mayBeForMoney } from '../formats/older-formats.js';
import { decodeReceipt } from '../formats/receipt-codec.js';
import type { Slot } from '../formats/slots.js';
import { type EntryLink, FOR_GOOD, type Lifetimes, type Receipt, type StoredMember } from '../formats/stored-member.js';
import { groupBy } from '../plumbing/collections.js';
import { DaybitError } from '../plumbing/errors.js';
import type { Decision } from '../rules/decision.js';
import type { Queries, Transaction } from '../sql/database.js';
import { type EntryRow, readEntry, walkEntries } from '../sql/ledger.js';
import {
  type ReceiptKey,
  type ReceiptRow,
  readAllReceipts,
  readReceipts,
  readStoredReceipts,
  type StoredReceipt,
} from '../sql/receipts.js';
import type { OpenRow } from '../store/changes.js';
import type { LoadedMember } from '../store/members.js';
import { inLedgerOf } from './reversibles.js';
import type { Write } from './write.js';

/** A member's row holds this many receipts itself, so that a daily key needs no query. All others go into a table. */
const RECEIPTS_IN_ROW = 3;

/** What a replay can need beside the user's rows: receipts from the table, and the entries that receipts name. */
export interface Remembered {
  receipts: readonly ReceiptRow[];
  entries: readonly EntryRow[];
}

/** The receipts that have a write's key, and have not expired. `stored` is the member of the write's own source. */
function receiptsFor(write: Write, stored: StoredMember, rows: readonly ReceiptRow[], lifetimes: Lifetimes): Receipt[] {
  const fromTable = rows.filter(({ source }) => source === write.source).map(({ receipt }) => receipt);
  return [...stored.receipts, ...fromTable].filter(
    (receipt) => receipt.key === write.idempotency?.key && lifetimes(write.source, receipt) > write.nowMs,
  );
}

/** False if the row alone shows that it has no receipt with the write's key. */
export function mayBeReplay(write: Write, { source, stored }: LoadedMember, lifetimes: Lifetimes): boolean {
  return source === write.source && (stored.hasReceiptRows || receiptsFor(write, stored, [], lifetimes).length > 0);
}

/** A receipt names the last entry of its write. That entry says how many came with it. */
async function readEntriesOfWrite(queries: Queries, source: number, slot: Slot, link: EntryLink): Promise<EntryRow[]> {
  const last = await readEntry(queries, source, slot, link);
  const [found, wanted] = [last ? [last] : [], last?.details?.series?.entries ?? 1];
  if (wanted > 1)
    for await (const entry of walkEntries(queries, source, slot, link, wanted)) if (found.push(entry) === wanted) break;
  return found;
}

/** Oldest first. */
export function entriesOfWrite(last: EntryRow, known: readonly EntryRow[]): EntryRow[] {
  const { source, slot, link, details } = last;
  const versions = Array.from({ length: details?.series?.entries ?? 1 }, (_, back) => link.version - back).reverse();
  const own = known.filter((entry) => entry.source === source && entry.slot === slot);
  return versions.flatMap((version) => own.find((entry) => entry.link.version === version) ?? []);
}

/** One user's writes in a transaction, with their rows. */
interface UserWrites {
  rows: readonly LoadedMember[];
  writes: readonly Write[];
}

/** What the table has under the keys of a batch's writes, by slot. It takes one statement. */
export async function readReceiptsOfWrites(
  tx: Transaction,
  users: readonly UserWrites[],
): Promise<Map<Slot, StoredReceipt[]>> {
  const keys: ReceiptKey[] = [];
  for (const { rows, writes } of users) {
    for (const { source, slot, stored } of rows)
      for (const write of stored.hasReceiptRows ? writes : [])
        if (write.source === source && write.idempotency) keys.push([slot, source, write.idempotency.key]);
  }
  return groupBy(await readStoredReceipts(tx, keys), ({ slot }) => slot);
}

/** Reads the entries that a user's receipts name. `fromTable` is what `readReceiptsOfWrites` found of theirs. */
export async function remember(
  tx: Transaction,
  { rows, writes }: UserWrites,
  fromTable: readonly StoredReceipt[],
  lifetimes: Lifetimes,
): Promise<Remembered> {
  const receipts = fromTable.map((row) => ({ ...row, receipt: decodeReceipt(row.receipt) }));
  const entries: EntryRow[] = [];
  for (const { source, slot, stored } of rows) {
    const own = writes.filter((write) => write.source === source);
    const matching = own.flatMap((write) => receiptsFor(write, stored, receipts, lifetimes));
    const reads = [...new Set(matching.flatMap(({ entry }) => entry ?? []))].map(({ guest, ...link }) =>
      inLedgerOf(tx, guest !== undefined, (queries) => readEntriesOfWrite(queries, source, guest ?? slot, link)),
    );
    entries.push(...(await Promise.all(reads)).flat());
  }
  return { receipts, entries };
}

/** A receipt from before format 4 may be kept past its time, in case its key was for money. Only its entry can tell. */
function hasRunOut(receipt: Receipt, entry: EntryRow | undefined, nowMs: number): boolean {
  if (!mayBeForMoney(receipt) || receipt.expiresMs > nowMs || !entry || entry.isDamaged) return false;
  return entry.kind !== 'grant' && entry.kind !== 'spend';
}

/** The earlier write with this one's key, if there was one. It throws if that had other arguments. */
export function firstWriteOf(
  write: Write,
  { row, stored }: OpenRow,
  known: Remembered,
  lifetimes: Lifetimes,
): { receipt: Receipt; entry: EntryRow | undefined } | undefined {
  for (const receipt of receiptsFor(write, stored, known.receipts, lifetimes)) {
    const { version, guest = row.slot } = receipt.entry ?? {};
    const entry = known.entries.find(
      ({ source, slot, link }) => source === write.source && slot === guest && link.version === version,
    );
    if (hasRunOut(receipt, entry, write.nowMs)) continue;
    if (receipt.call === write.idempotency?.call) return { receipt, entry };
    const message =
      'This idempotency key was used for another call with other arguments. Use a new key for each write.';
    throw new DaybitError('idempotency_conflict', message);
  }
  return undefined;
}

/** A member's receipts after a write: without the expired ones, and with the write's own. */
export function receiptsAfter(
  { idempotency, nowMs }: Write,
  { source, stored }: OpenRow,
  { outcome, day }: Decision,
  entry: EntryRow | undefined,
  { lifetimes, idempotencyMs }: { lifetimes: Lifetimes; idempotencyMs: number },
): { inRow: readonly Receipt[]; inTable: readonly Receipt[] } {
  if (!idempotency && stored.receipts.length === 0) return { inRow: stored.receipts, inTable: stored.receipts };
  const receipts = stored.receipts.filter((receipt) => lifetimes(source.id, receipt) > nowMs);
  if (idempotency) {
    receipts.push({
      key: idempotency.key,
      call: idempotency.call,
      expiresMs: idempotency.keptKey === undefined ? nowMs + idempotencyMs : FOR_GOOD,
      outcome: outcome === 'recorded' ? 'recorded' : 'duplicate',
      day: day ?? null,
      entry: entry?.link ?? null,
      predatesFormat4: false,
    });
  }
  // A key that is kept for good goes into the table at once, where it survives any damage to the member's row.
  const inRow = receipts.filter((receipt) => lifetimes(source.id, receipt) < FOR_GOOD).slice(-RECEIPTS_IN_ROW);
  return { inRow, inTable: receipts.filter((receipt) => !inRow.includes(receipt)) };
}

/** A user's row, with the queries that reach it. */
type Holder = [Queries, LoadedMember];

/** The receipts that a merge gives to an account: those of the guest that it lacks. Their entries stay with the guest. */
export async function receiptsToBring(
  [guestQueries, guest]: Holder,
  [accountQueries, account]: Holder,
  nowMs: number,
  lifetimes: Lifetimes,
): Promise<Receipt[]> {
  const inTable = guest.stored.hasReceiptRows ? await readAllReceipts(guestQueries, guest.source, guest.slot) : [];
  const live = [...inTable, ...guest.stored.receipts].filter((receipt) => lifetimes(account.source, receipt) > nowMs);
  const keys = live.map(({ key }) => key);
  const own = [...account.stored.receipts, ...(await readReceipts(accountQueries, account.source, account.slot, keys))];
  const ownUntilMs = new Map(own.map((receipt) => [receipt.key, lifetimes(account.source, receipt)]));
  return live
    .filter((receipt) => lifetimes(account.source, receipt) > (ownUntilMs.get(receipt.key) ?? 0))
    .map((receipt) => ({ ...receipt, entry: receipt.entry && { guest: guest.slot, ...receipt.entry } }));
}
