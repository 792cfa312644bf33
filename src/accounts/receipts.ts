// Idempotency keys. A write with a key leaves a receipt, and a later call with that key gets the first answer again.
import type { Account, Receipt } from '../formats/account.js';
import { DaybitError } from '../plumbing/errors.js';
import type { Decision } from '../rules/decision.js';
import type { Queries } from '../sql/database.js';
import { type EntryRow, readEntry } from '../sql/ledger.js';
import { readReceipts } from '../sql/receipts.js';
import type { LoadedAccount } from '../store/accounts.js';
import type { Job } from './job.js';

/** The receipts that an account holds itself, so that a daily key never needs a row. Older ones spill into a table. */
const HELD_RECEIPTS = 3;

/** What a replay can need from outside the account: receipts that have spilled, and the entries that receipts name. */
export interface Remembered {
  receipts: readonly Receipt[];
  entries: readonly EntryRow[];
}

export const NOTHING_REMEMBERED: Remembered = { receipts: [], entries: [] };

function receiptsFor(job: Job, account: Account, spilled: readonly Receipt[]): Receipt[] {
  const matches = ({ key, expiresMs }: Receipt): boolean =>
    expiresMs > job.nowMs && job.idempotency?.keys.includes(key) === true;
  return [...account.receipts, ...spilled].filter(matches);
}

/** False for nearly every call, which then needs no further query. */
export function mayBeReplay(job: Job, account: Account): boolean {
  return (
    job.idempotency !== undefined && (account.spilledUntilMs > job.nowMs || receiptsFor(job, account, []).length > 0)
  );
}

export async function remember(
  queries: Queries,
  { source, slot, account }: LoadedAccount,
  jobs: readonly Job[],
): Promise<Remembered> {
  const keys = jobs.flatMap(({ idempotency }) => idempotency?.keys ?? []);
  const receipts = account.spilledUntilMs > 0 ? await readReceipts(queries, source, slot, keys) : [];
  const links = new Set(jobs.flatMap((job) => receiptsFor(job, account, receipts).flatMap(({ entry }) => entry ?? [])));
  const entries = await Promise.all([...links].map((link) => readEntry(queries, source, slot, link)));
  return { receipts, entries: entries.filter((entry) => entry !== undefined) };
}

/** The earlier write with the job's key, if there was one. It throws if that had other arguments. */
export function firstWriteOf(
  job: Job,
  account: Account,
  remembered: Remembered,
): { receipt: Receipt; entry: EntryRow | undefined } | undefined {
  const first = receiptsFor(job, account, remembered.receipts)
    .map((receipt) => ({
      receipt,
      entry: remembered.entries.find(({ link }) => link.version === receipt.entry?.version),
    }))
    // The key's other spelling counts only for an entry of format 1.
    .find(({ receipt, entry }) => receipt.key === job.idempotency?.keys[0] || entry?.writtenMs === null);
  if (!first || first.receipt.call === job.idempotency?.call) return first;
  const message = 'This idempotency key was used for another call with other arguments. Use a new key for each write.';
  throw new DaybitError('idempotency_conflict', message);
}

/** An account's receipts after a write: without the expired ones, and with the write's own. `spilled` no longer fits. */
export function receiptsAfter(
  job: Job,
  account: Account,
  write: { decision: Decision; entry: EntryRow | undefined; keptMs: number },
): Pick<Account, 'receipts' | 'spilledUntilMs'> & { spilled: Receipt | undefined } {
  const receipts = account.receipts.filter(({ expiresMs }) => expiresMs > job.nowMs);
  if (job.idempotency) {
    receipts.push({
      key: job.idempotency.keys[0],
      call: job.idempotency.call,
      expiresMs: job.nowMs + write.keptMs,
      outcome: write.decision.outcome === 'recorded' ? 'recorded' : 'duplicate',
      day: write.decision.day ?? null,
      entry: write.entry?.link ?? null,
    });
  }
  const spilled = receipts.length > HELD_RECEIPTS ? receipts.shift() : undefined;
  const spilledUntilMs = Math.max(
    account.spilledUntilMs > job.nowMs ? account.spilledUntilMs : 0,
    spilled?.expiresMs ?? 0,
  );
  return { receipts, spilledUntilMs, spilled };
}
