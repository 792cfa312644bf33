import { isDeepStrictEqual } from 'node:util';
import type { Lifetimes } from '../formats/stored-member.js';
import { appended } from '../plumbing/collections.js';
import { DaybitError } from '../plumbing/errors.js';
import { decide, definitionOf } from '../rules/commands.js';
import { type Decision, type Outside, refuse } from '../rules/decision.js';
import { type Member, todayOf } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import type { LedgerEntry, WriteResult } from '../rules/results.js';
import { statusOf } from '../rules/views/status.js';
import { costOf } from '../rules/wallets/balance-commands.js';
import { expiriesOf } from '../rules/wallets/expiries.js';
import { isShared, splitWallet, withTags, withWallet } from '../rules/wallets/shared.js';
import type { Transaction } from '../sql/database.js';
import type { NewDelivery } from '../sql/deliveries.js';
import type { EntryRow } from '../sql/ledger.js';
import type { MemoRow } from '../sql/memos.js';
import type { ReceiptRow } from '../sql/receipts.js';
import type { Wins } from '../sql/stock.js';
import type { Catalog } from '../store/catalog.js';
import type { Changes, Decided, OpenRow } from '../store/changes.js';
import { refuseOthersPools } from '../store/wallet-pools.js';
import { deliveriesOf, resultOf } from './answers.js';
import { ledgerEntryOf, nextEntryRow } from './entries.js';
import type { Payments } from './payments.js';
import type { Pending } from './pending.js';
import { entriesOfWrite, firstWriteOf, receiptsAfter } from './receipts.js';
import { type Stock, withWins } from './stock.js';
import type { Answer, Write } from './write.js';

/** What all the writes of one transaction share. */
export interface Context {
  tx: Transaction;
  changes: Changes;
  catalog: Catalog;
  sourceOf(id: number): Source;
  /** Null leaves every pool unopened. */
  stock: Stock | null;
  payments: Payments;
  lifetimes: Lifetimes;
  /** How long an ordinary idempotency key is kept. */
  idempotencyMs: number;
}

const NO_WINS: Wins = new Map();
const NO_MEMOS: readonly MemoRow[] = [];
const NOTHING_OUTSIDE: Outside = { chance: null };

/**
 * Decides one user's pending writes in order, and gathers what is to be stored. It changes nothing outside itself, except
 * to tell `pending` what it lacks. If it lacks anything, it is thrown away.
 */
export class Attempt implements Decided {
  readonly pending: Pending;
  readonly rows: OpenRow[];
  answers: (Answer | DaybitError)[] = [];
  entries: EntryRow[] = [];
  readonly receipts: ReceiptRow[] = [];
  memos: readonly MemoRow[] = NO_MEMOS;
  readonly deliveries: NewDelivery[] = [];
  wins: Wins = NO_WINS;
  readonly #context: Context;
  /** The first of the rows, which holds the shared balances. */
  readonly #wallet: OpenRow;

  constructor(context: Context, pending: Pending) {
    this.#context = context;
    this.pending = pending;
    this.rows = pending.rows.map((row) => ({ source: context.sourceOf(row.source), row, stored: row.stored }));
    this.#wallet = this.rows[0] as OpenRow;
    for (const write of pending.writes) this.answers = appended(this.answers, this.#answer(write));
  }

  get changesRows(): boolean {
    return this.rows.some(({ row, stored }) => stored !== row.stored);
  }

  rowIn(source: number): OpenRow {
    return this.#wallet.source.id === source
      ? this.#wallet
      : (this.rows.find((open) => open.source.id === source) as OpenRow);
  }

  /** The member as the rules see them: with their tags, and with the balances of the wallet's `owner`. */
  memberIn(own: OpenRow, owner = this.#wallet.stored.member): Member {
    return withTags(own === this.#wallet ? owner : withWallet(own.stored.member, owner), this.pending.tags);
  }

  /** A write that is at fault fails alone. */
  #answer(write: Write): Answer | DaybitError {
    const own = this.rowIn(write.source);
    try {
      return (write.idempotency && this.#replay(write, own)) || this.#decide(write, own);
    } catch (error) {
      if (error instanceof DaybitError) return error;
      throw error;
    }
  }

  #replay(write: Write, own: OpenRow): WriteResult | undefined {
    const { catalog, lifetimes } = this.#context;
    // The first write with the key may be of this very attempt.
    const { receipts = [], entries: stored = [] } = this.pending.remembered ?? {};
    const known = { receipts: [...this.receipts, ...receipts], entries: [...this.entries, ...stored] };
    const first = firstWriteOf(write, own, known, lifetimes);
    if (!first) return undefined;
    const { outcome, day } = first.receipt;
    const entries = first.entry
      ? entriesOfWrite(first.entry, known.entries).map((row) => ledgerEntryOf(catalog.settings, row))
      : [];
    const { sale, charged = [], series } = first.entry?.details ?? {};
    const changes = entries.flatMap((entry) => entry.changes);
    const decision = { outcome, day: day ?? undefined, changes, cost: sale ? costOf(charged) : series?.cost };
    const result = resultOf(write, own.source, decision, this.memberIn(own), entries.at(-1) ?? null);
    return { ...result, replayed: true, ...(definitionOf(write.command).listsEntries && { entries }) };
  }

  #decide(write: Write, own: OpenRow): Answer {
    const { command, nowMs, dryRun } = write;
    const wallet = this.#wallet;
    refuseOthersPools(this.#context.catalog, own.source, command);
    // The rule never sees what has expired. That gets entries of its own, but only if the write stores anything.
    const expiries = expiriesOf(wallet.stored.member, wallet.source, nowMs);
    if (command.kind === 'expire') {
      if (!dryRun) this.#expire(write, expiries);
      return { outcome: expiries ? 'recorded' : 'duplicate' };
    }

    const before = this.memberIn(own, expiries?.at(-1)?.next ?? undefined);
    const decision = write.isErased
      ? refuse('erased')
      : decide(before, command, own.source.rules, nowMs, this.#outside(write, own.source, expiries));
    if (decision.need) this.pending.need(decision.need);

    const isStored = !dryRun && decision.outcome !== 'refused' && Boolean(decision.next || write.idempotency);
    if (isStored) this.#expire(write, expiries);
    // The caller's key belongs to the write's last entry, to which its receipt leads.
    const earlier = isStored
      ? decision.earlier?.map((step) => this.#storeStep({ ...write, idempotency: undefined }, own, step))
      : undefined;
    const entry = isStored ? this.#store(write, own, decision) : null;

    const after = decision.next ?? before;
    const result = write.isBrief ? null : resultOf(write, own.source, withEarlier(decision), after, entry);
    const { listsEntries, isSentOnlyOnRequest } = definitionOf(command);
    if (result && listsEntries) result.entries = entry ? [...(earlier ?? []), entry] : [];
    if (entry) this.#announce(write, own, entry, after, result, isSentOnlyOnRequest);
    // A refund can bring back lots whose last day is over.
    if (entry?.reverses) this.#expire(write, expiriesOf(wallet.stored.member, wallet.source, nowMs, 'today'));
    return result ?? { outcome: decision.outcome, added: decision.added };
  }

  #outside(write: Write, source: Source, expiries: readonly Decision[] | null): Outside {
    const { stock } = this.#context;
    const { providers } = this.pending;
    const hasStock = source.rules.pools.size > 0 || write.command.kind === 'buy';
    const chance = stock && hasStock ? stock.chanceFor(write, source, this) : null;
    if (providers.length === 0) return chance ? { chance } : NOTHING_OUTSIDE;
    // The expiries are not among the entries yet, but for the rule they have happened.
    const expired = expiries?.flatMap((expiry) => nextEntryRow(write, this.#wallet, expiry) ?? []) ?? [];
    return Object.assign(
      { chance },
      ...providers.map((provide) => provide(write, source, [...this.entries, ...expired])),
    );
  }

  #expire(write: Write, expiries: readonly Decision[] | null): void {
    if (expiries) for (const expiry of expiries) this.#storeStep(withoutRemarks(write), this.#wallet, expiry);
  }

  /** Stores and announces an entry that a write makes beside its own. */
  #storeStep(write: Write, own: OpenRow, decision: Decision): LedgerEntry {
    const entry = this.#store(write, own, decision) as LedgerEntry;
    this.#announce(write, own, entry, decision.next as Member, null);
    return entry;
  }

  /** Where a program shares a wallet, this divides the new state between its row and the owner's. */
  #store(write: Write, own: OpenRow, decision: Decision): LedgerEntry | null {
    const wallet = this.#wallet;
    const { details, memos } = decision;
    if (details?.draws || details?.sale) this.wins = withWins(this.wins, details, own.source, write);
    if (memos)
      this.memos = [...this.memos, ...memos.map((memo) => ({ ...memo, source: own.source.id, slot: own.row.slot }))];
    if (own === wallet || !decision.next) return this.#advance(write, own, decision);
    const split = splitWallet(decision.next, wallet.stored.member);
    const { debts } = wallet.stored.member;
    const movesDebts = split.owner.debts !== debts && !isDeepStrictEqual(split.owner.debts, debts);
    if (movesDebts || decision.changes.some(({ asset }) => isShared(asset)))
      this.#advance(withoutRemarks(write), wallet, {
        outcome: 'recorded',
        next: split.owner,
        entry: null,
        changes: [],
      });
    return this.#advance(write, own, decision, split.own, wallet.stored.version);
  }

  /** Moves a row on to its next version, and gives the ledger entry if the decision has one. */
  #advance(
    write: Write,
    open: OpenRow,
    decision: Decision,
    next = decision.next,
    walletVersion: number | null = null,
  ): LedgerEntry | null {
    const { source, row, stored: before } = open;
    const member = next ?? before.member;
    const entry = nextEntryRow(write, open, decision, walletVersion);
    const { inRow, inTable } = receiptsAfter(write, open, decision, entry, this.#context);
    if (entry) this.entries = appended(this.entries, entry);
    for (const receipt of inTable) this.receipts.push({ source: source.id, slot: row.slot, receipt });
    open.stored = {
      version: before.version + 1,
      member,
      asOf: todayOf(member, source.rules, write.nowMs).day,
      ledgerDay: entry?.link.day ?? before.ledgerDay,
      receipts: inRow,
      hasReceiptRows: before.hasReceiptRows || inTable.length > 0,
      carried: before.carried,
      carriedAtMs: before.carriedAtMs,
    };
    return entry ? ledgerEntryOf(this.#context.catalog.settings, entry) : null;
  }

  /** Queues an entry for the webhooks. A `result` saves working out the member's status again. */
  #announce(
    { user, nowMs }: Write,
    { source, row }: OpenRow,
    entry: LedgerEntry,
    member: Member,
    result: WriteResult | null,
    onlyOnRequest = false,
  ): void {
    const { subscribers } = this.#context.catalog;
    if (subscribers.length === 0) return;
    const { streak } = result?.status ?? statusOf(user, member, source.rules, nowMs);
    const data = { program: source.name, user, entry, streak };
    this.deliveries.push(...deliveriesOf(subscribers, row.slot, data, onlyOnRequest));
  }
}

/** For what a write causes in the wallet's row. The caller's notes and key belong to the write's own entry. */
function withoutRemarks({ source, user, command, nowMs }: Write): Write {
  return { source, user, command, nowMs };
}

/** A result tells what all the entries of its write have paid. */
function withEarlier(decision: Decision): Decision {
  const { earlier } = decision;
  return earlier ? { ...decision, changes: [...earlier, decision].flatMap(({ changes }) => changes) } : decision;
}
