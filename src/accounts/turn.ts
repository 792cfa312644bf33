import type { Account, Receipt } from '../formats/account.js';
import type { Source } from '../formats/difference.js';
import type { Slot } from '../formats/slots.js';
import { DaybitError } from '../plumbing/errors.js';
import { type Decision, decide } from '../rules/commands.js';
import { todayOf } from '../rules/member/member.js';
import type { WriteResult } from '../rules/results.js';
import type { NewDelivery } from '../sql/deliveries.js';
import type { EntryRow } from '../sql/ledger.js';
import type { Catalog } from '../store/catalog.js';
import { deliveriesOf, resultOf } from './answers.js';
import { ledgerEntryOf, nextEntryRow } from './entries.js';
import type { Answer, Job } from './job.js';
import { firstWriteOf, type Remembered, receiptsAfter } from './receipts.js';

/** What a turn starts from. */
export interface TurnStart {
  catalog: Catalog;
  source: Source;
  slot: Slot;
  account: Account;
  remembered: Remembered;
  /** How long an idempotency key is remembered. */
  idempotencyMs: number;
}

/**
 * Takes one member through their calls of a batch, in order, and gathers what is to be stored. It touches nothing
 * outside itself, so it can be thrown away and taken again.
 */
export class Turn {
  account: Account;
  readonly answers: (Answer | DaybitError)[] = [];
  readonly entries: EntryRow[] = [];
  readonly spilled: Receipt[] = [];
  readonly deliveries: NewDelivery[] = [];
  readonly #start: TurnStart;

  constructor(start: TurnStart) {
    this.#start = start;
    this.account = start.account;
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
    const { catalog, source, remembered } = this.#start;
    const first = firstWriteOf(job, this.account, {
      receipts: [...this.spilled, ...remembered.receipts],
      entries: [...this.entries, ...remembered.entries],
    });
    if (!first) return undefined;
    const entry = first.entry ? ledgerEntryOf(catalog.settings, first.entry) : null;
    const decision = {
      outcome: first.receipt.outcome,
      day: first.receipt.day ?? undefined,
      changes: entry?.changes ?? [],
    };
    return { ...resultOf(job, source, decision, this.account.member, entry), replayed: true };
  }

  #decide(job: Job): Answer {
    const { catalog, source, slot } = this.#start;
    const decision = decide(this.account.member, job.command, source.rules, job.nowMs);
    const member = decision.next ?? this.account.member;
    const stores = !job.dryRun && decision.outcome !== 'refused' && (decision.next || job.idempotency);
    const row = stores ? this.#advance(job, decision) : undefined;
    if (decision.added !== undefined && !row) return decision.added;

    const entry = row ? ledgerEntryOf(catalog.settings, row) : null;
    const result = resultOf(job, source, decision, member, entry);
    if (entry && catalog.subscribers.length > 0) {
      const event = { program: source.name, user: job.user, entry, streak: result.status.streak };
      this.deliveries.push(...deliveriesOf(catalog.subscribers, slot, event));
    }
    return decision.added ?? result;
  }

  /** Moves the account on to its next version, and gives the ledger entry if the write has one. */
  #advance(job: Job, decision: Decision): EntryRow | undefined {
    const { source, slot, idempotencyMs } = this.#start;
    const before = this.account;
    const member = decision.next ?? before.member;
    const entry = nextEntryRow(job, slot, before, decision);
    const { receipts, spilledUntilMs, spilled } = receiptsAfter(job, before, {
      decision,
      entry,
      keptMs: idempotencyMs,
    });
    if (entry) this.entries.push(entry);
    if (spilled) this.spilled.push(spilled);
    this.account = {
      version: before.version + 1,
      member,
      asOf: todayOf(member, source.rules, job.nowMs).day,
      ledgerDay: entry?.link.day ?? before.ledgerDay,
      receipts,
      spilledUntilMs,
      carried: before.carried,
      carriedAtMs: before.carriedAtMs,
    };
    return entry;
  }
}
