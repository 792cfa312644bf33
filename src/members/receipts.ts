// Idempotency keys. A write with a key leaves a receipt, and a later call with that key gets the first answer again.
import { FOR_GOOD, type Lifetimes, mayBeForMoney, type Receipt, type StoredMember } from '../formats/stored-member.js';
import { DaybitError } from '../plumbing/errors.js';
import type { Decision } from '../rules/decision.js';
import type { Queries, Transaction } from '../sql/database.js';
import { type EntryRow, readEntry } from '../sql/ledger.js';
import { readAllReceipts, readReceipts } from '../sql/receipts.js';
import type { Catalog } from '../store/catalog.js';
import { lifetimesIn } from '../store/key-lifetimes.js';
import type { LoadedMember } from '../store/members.js';
import type { Job } from './write.js';

/** The receipts that an account holds itself, so that a daily key never needs a row. All others go into a table. */
const HELD_RECEIPTS = 3;

/** What a replay can need from outside the account: receipts that have spilled, and the entries that receipts name. */
export interface Remembered {
  receipts: readonly Receipt[];
  entries: readonly EntryRow[];
}

export const NOTHING_REMEMBERED: Remembered = { receipts: [], entries: [] };

function receiptsFor(job: Job, stored: StoredMember, spilled: readonly Receipt[], lifetimes: Lifetimes): Receipt[] {
  const matches = (receipt: Receipt): boolean =>
    receipt.key === job.idempotency?.key && lifetimes(job.source, receipt) > job.nowMs;
  return [...stored.receipts, ...spilled].filter(matches);
}

/** False for a call that needs no further query. */
export function mayBeReplay(job: Job, stored: StoredMember, lifetimes: Lifetimes): boolean {
  return job.idempotency !== undefined && (stored.hasReceiptRows || receiptsFor(job, stored, [], lifetimes).length > 0);
}

export async function remember(
  tx: Transaction,
  { source, slot, stored }: LoadedMember,
  jobs: readonly Job[],
  lifetimes: Lifetimes,
): Promise<Remembered> {
  const keys = jobs.flatMap(({ idempotency }) => idempotency?.key ?? []);
  const receipts = stored.hasReceiptRows ? await readReceipts(tx, source, slot, keys) : [];
  const matching = jobs.flatMap((job) => receiptsFor(job, stored, receipts, lifetimes));
  const reads = [...new Set(matching.flatMap(({ entry }) => entry ?? []))].map(({ guest, ...link }) => {
    const read = (queries: Queries): Promise<EntryRow | undefined> => readEntry(queries, source, guest ?? slot, link);
    // On Citus, a guest's ledger can be on another server.
    return guest !== undefined && tx.aside ? tx.aside(read) : read(tx);
  });
  return { receipts, entries: (await Promise.all(reads)).filter((entry) => entry !== undefined) };
}

/** The earlier write with the job's key, if there was one. It throws if that had other arguments. */
export function firstWriteOf(
  job: Job,
  { slot, stored }: Pick<LoadedMember, 'slot' | 'stored'>,
  remembered: Remembered,
  lifetimes: Lifetimes,
): { receipt: Receipt; entry: EntryRow | undefined } | undefined {
  const first = receiptsFor(job, stored, remembered.receipts, lifetimes)
    .map((receipt) => ({
      receipt,
      entry: remembered.entries.find(
        (entry) => entry.link.version === receipt.entry?.version && entry.slot === (receipt.entry.guest ?? slot),
      ),
    }))
    // Only its entry tells whether a key from before format 4 was for money, and so outlives its time.
    .find(
      ({ receipt, entry }) =>
        !mayBeForMoney(receipt) ||
        receipt.expiresMs > job.nowMs ||
        !entry ||
        entry.isDamaged ||
        entry.kind === 'grant' ||
        entry.kind === 'spend',
    );
  if (!first || first.receipt.call === job.idempotency?.call) return first;
  const message = 'This idempotency key was used for another call with other arguments. Use a new key for each write.';
  throw new DaybitError('idempotency_conflict', message);
}

/** A write that is about to be stored. `keptMs` is how long an ordinary key is kept. */
interface Write {
  source: number;
  decision: Decision;
  entry: EntryRow | undefined;
  keptMs: number;
}

/** An account's receipts after a write: without the expired ones, and with the write's own. `spilled` go into the table. */
export function receiptsAfter(
  job: Job,
  stored: StoredMember,
  write: Write,
  catalog: Catalog,
): { held: readonly Receipt[]; spilled: readonly Receipt[] } {
  if (!job.idempotency && stored.receipts.length === 0) return { held: stored.receipts, spilled: stored.receipts };
  const lifetimes = lifetimesIn(catalog);
  const receipts = stored.receipts.filter((receipt) => lifetimes(write.source, receipt) > job.nowMs);
  if (job.idempotency) {
    receipts.push({
      key: job.idempotency.key,
      call: job.idempotency.call,
      expiresMs: job.idempotency.keptKey !== undefined ? FOR_GOOD : job.nowMs + write.keptMs,
      outcome: write.decision.outcome === 'recorded' ? 'recorded' : 'duplicate',
      day: write.decision.day ?? null,
      entry: write.entry?.link ?? null,
      predatesFormat4: false,
    });
  }
  // A key for money goes into the table at once, where it outlives any damage to the account.
  const held = receipts.filter((receipt) => lifetimes(write.source, receipt) < FOR_GOOD).slice(-HELD_RECEIPTS);
  return { held, spilled: receipts.filter((receipt) => !held.includes(receipt)) };
}

/** A user's row, with the queries that reach it. */
type Holder = [Queries, LoadedMember];

/** The receipts that a merge gives to an account: those of the guest that it lacks. Their entries stay with the guest. */
export async function receiptsToBring(
  [guestQueries, guest]: Holder,
  [hostQueries, host]: Holder,
  nowMs: number,
  lifetimes: Lifetimes,
): Promise<Receipt[]> {
  const spilled = guest.stored.hasReceiptRows ? await readAllReceipts(guestQueries, guest.source, guest.slot) : [];
  const live = [...spilled, ...guest.stored.receipts].filter((receipt) => lifetimes(host.source, receipt) > nowMs);
  const keys = live.map(({ key }) => key);
  const own = [...host.stored.receipts, ...(await readReceipts(hostQueries, host.source, host.slot, keys))];
  const ownUntilMs = new Map(own.map((receipt) => [receipt.key, lifetimes(host.source, receipt)]));
  return live
    .filter((receipt) => lifetimes(host.source, receipt) > (ownUntilMs.get(receipt.key) ?? 0))
    .map((receipt) => ({ ...receipt, entry: receipt.entry && { guest: guest.slot, ...receipt.entry } }));
}
