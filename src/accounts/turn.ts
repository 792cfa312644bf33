import type { Account, Receipt } from '../formats/account.js';
import type { Source } from '../formats/difference.js';
import type { Slot } from '../formats/slots.js';
import { DaybitError } from '../plumbing/errors.js';
import { type Decision, decide } from '../rules/commands.js';
import { type Member, todayOf } from '../rules/member/member.js';
import { rewardsIn, type WriteResult } from '../rules/results.js';
import { statusOf } from '../rules/views/status.js';
import type { NewDelivery } from '../sql/deliveries.js';
import type { EntryRow } from '../sql/ledger.js';
import type { Catalog } from '../store/catalog.js';
import { DAY_MS, formatDay } from '../time/days.js';
import { ledgerEntryOf } from './entries.js';
import type { Answer, Job } from './job.js';

/** Receipts that an account holds itself. A daily key never needs a row of its own. */
const HELD_RECEIPTS = 3;

/** What a batch has read for replays: receipts from their own table, and the entries that receipts point to. */
export interface Remembered {
  receipts: Receipt[];
  entries: EntryRow[];
}

export function receiptsFor(account: Account, others: readonly Receipt[], job: Job): Receipt[] {
  const matches = ({ key, expiresMs }: Receipt): boolean =>
    expiresMs > job.nowMs && job.idempotency?.keys.includes(key) === true;
  return [...account.receipts, ...others].filter(matches);
}

/** One member's calls in a batch, decided in order. It touches nothing outside itself, so it can be thrown away. */
export class Turn {
  account: Account;
  readonly answers: (Answer | DaybitError)[] = [];
  readonly entries: EntryRow[] = [];
  readonly spilled: Receipt[] = [];
  readonly deliveries: NewDelivery[] = [];
  readonly #catalog: Catalog;
  readonly #source: Source;
  readonly #slot: Slot;
  readonly #idempotencyMs: number;
  readonly #remembered: Remembered | undefined;

  constructor(
    catalog: Catalog,
    source: Source,
    slot: Slot,
    account: Account,
    idempotencyMs: number,
    remembered?: Remembered,
  ) {
    this.#idempotencyMs = idempotencyMs;
    this.#catalog = catalog;
    this.#source = source;
    this.#slot = slot;
    this.account = account;
    this.#remembered = remembered;
  }

  /** A job that is at fault fails alone. */
  take(job: Job): void {
    try {
      this.answers.push((job.idempotency && this.#replay(job)) || this.#decide(job));
    } catch (error) {
      if (!(error instanceof DaybitError)) throw error;
      this.answers.push(error);
    }
  }

  #replay(job: Job): WriteResult | undefined {
    const entryOf = (receipt: Receipt): EntryRow | undefined =>
      [...this.entries, ...(this.#remembered?.entries ?? [])].find(
        ({ link }) => link.version === receipt.entry?.version,
      );
    // The key's other spelling counts only for an entry of format 1.
    const receipt = receiptsFor(this.account, [...this.spilled, ...(this.#remembered?.receipts ?? [])], job).find(
      (found) => found.key === job.idempotency?.keys[0] || entryOf(found)?.writtenMs === null,
    );
    if (!receipt) return undefined;
    if (receipt.call !== job.idempotency?.call) {
      const message =
        'This idempotency key was used for another call with other arguments. Use a new key for each write.';
      throw new DaybitError('idempotency_conflict', message);
    }
    const row = entryOf(receipt);
    const first = { outcome: receipt.outcome, day: receipt.day ?? undefined, changes: row?.changes ?? [] };
    return { ...this.#resultOf(job, first, this.account.member, row), replayed: true };
  }

  #decide(job: Job): Answer {
    const before = this.account;
    const decision = decide(before.member, job.command, this.#source.rules, job.nowMs);
    const member = decision.next ?? before.member;
    const stores = !job.dryRun && decision.outcome !== 'refused' && (decision.next || job.idempotency);
    const row = stores ? this.#store(job, decision, member) : undefined;
    if (job.command.kind === 'import' && !row) return decision.added ?? 0;

    const result = this.#resultOf(job, decision, member, row);
    if (row) this.#announce(job, row, result);
    return job.command.kind === 'import' ? (decision.added ?? 0) : result;
  }

  #store(job: Job, decision: Decision, member: Member): EntryRow | undefined {
    const before = this.account;
    const version = before.version + 1;
    const row: EntryRow | undefined = decision.entry
      ? {
          source: this.#source.id,
          slot: this.#slot,
          // Never before the entry before it, whatever the clocks say.
          link: { day: Math.max(before.ledgerDay ?? 0, Math.floor(job.nowMs / DAY_MS)), version },
          previousDay: before.ledgerDay,
          atMs: job.nowMs,
          writtenMs: Date.now(),
          kind: decision.entry,
          day: decision.entry === 'time_zone' ? null : (decision.day ?? null),
          changes: decision.changes,
          note: job.note ?? null,
        }
      : undefined;
    if (row) this.entries.push(row);

    const receipts = before.receipts.filter(({ expiresMs }) => expiresMs > job.nowMs);
    let spilledUntilMs = before.spilledUntilMs > job.nowMs ? before.spilledUntilMs : 0;
    if (job.idempotency) {
      const outcome = decision.outcome === 'recorded' ? 'recorded' : 'duplicate';
      const {
        keys: [key],
        call,
      } = job.idempotency;
      receipts.push({
        key,
        call,
        expiresMs: job.nowMs + this.#idempotencyMs,
        outcome,
        day: decision.day ?? null,
        entry: row?.link ?? null,
      });
    }
    if (receipts.length > HELD_RECEIPTS) {
      const oldest = receipts.shift() as Receipt;
      this.spilled.push(oldest);
      spilledUntilMs = Math.max(spilledUntilMs, oldest.expiresMs);
    }

    const asOf = todayOf(member, this.#source.rules, job.nowMs).day;
    const { carried, carriedAtMs } = before;
    this.account = {
      version,
      member,
      asOf,
      ledgerDay: row?.link.day ?? before.ledgerDay,
      receipts,
      spilledUntilMs,
      carried,
      carriedAtMs,
    };
    return row;
  }

  #resultOf(
    job: Job,
    decision: Pick<Decision, 'outcome' | 'reason' | 'day' | 'changes'>,
    member: Member,
    row?: EntryRow,
  ): WriteResult {
    const result: WriteResult = {
      outcome: decision.outcome,
      replayed: false,
      // Only a dry run tells what a refused make-up would have paid.
      rewards: decision.outcome === 'refused' && !job.dryRun ? [] : rewardsIn(decision.changes),
      entry: row ? ledgerEntryOf(this.#catalog.settings, row) : null,
      status: statusOf(job.user, member, this.#source.rules, job.nowMs),
    };
    if (decision.reason) result.reason = decision.reason;
    if (decision.day !== undefined) result.day = formatDay(decision.day);
    return result;
  }

  #announce({ user }: Job, { kind }: EntryRow, { entry, status }: WriteResult): void {
    for (const { name, types } of this.#catalog.subscribers) {
      if (!entry || (types && !types.includes(kind))) continue;
      const event = {
        type: kind,
        timestamp: entry.at,
        data: { program: this.#source.name, user, entry, streak: status.streak },
      };
      this.deliveries.push({ subscriber: name, entryId: entry.id, slot: this.#slot, body: JSON.stringify(event) });
    }
  }
}
