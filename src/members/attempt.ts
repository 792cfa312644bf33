import { isDeepStrictEqual } from 'node:util';
import type { Lifetimes } from '../formats/stored-member.js';
import { appended } from '../plumbing/collections.js';
import type { DaybitError } from '../plumbing/errors.js';
import { placeOn, withPlace } from '../rules/boards/scores.js';
import type { Decision } from '../rules/decision.js';
import { type Member, MemberCopy, todayOf } from '../rules/member/member.js';
import type { Memo } from '../rules/memos.js';
import type { Source } from '../rules/program/source.js';
import type { LedgerEntry, WriteResult } from '../rules/results.js';
import { statusOf } from '../rules/views/status.js';
import { isShared, splitWallet, withTags, withWallet } from '../rules/wallets/shared.js';
import type { Transaction } from '../sql/database.js';
import type { NewDelivery } from '../sql/deliveries.js';
import type { EntryRow } from '../sql/ledger.js';
import type { MemoRow } from '../sql/memos.js';
import type { PlaceCounter } from '../sql/places.js';
import type { ReceiptRow } from '../sql/receipts.js';
import type { Wins } from '../sql/stock.js';
import type { Catalog } from '../store/catalog.js';
import type { Changes, Decided, OpenRow } from '../store/changes.js';
import { deliveriesOf } from './answers.js';
import { ledgerEntryOf, nextEntryRow } from './entries.js';
import type { Payments } from './payments.js';
import type { Pending } from './pending.js';
import { receiptsAfter } from './receipts.js';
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

/** A check-in that is recorded, and still lacks its place. */
export interface Unplaced {
  counter: PlaceCounter;
  write: Write;
  own: OpenRow;
  result: WriteResult;
}

const NO_WINS: Wins = new Map();
const NO_MEMOS: readonly MemoRow[] = [];

/**
 * What the decisions on one user's pending writes have made so far: their new rows, entries, receipts and the rest. It changes
 * nothing outside itself, so it can be thrown away if a rule lacks something. decide-writes.ts fills it.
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
  /** Always the attempt's last write, so that no other is decided without knowing the place. */
  unplaced: Unplaced | null = null;
  /** The first of the rows, which holds the shared balances. */
  readonly wallet: OpenRow;
  readonly #context: Context;

  constructor(context: Context, pending: Pending) {
    this.#context = context;
    this.pending = pending;
    this.rows = pending.rows.map((row) => ({ source: context.sourceOf(row.source), row, stored: row.stored }));
    this.wallet = this.rows[0] as OpenRow;
  }

  get changesRows(): boolean {
    return this.rows.some(({ row, stored }) => stored !== row.stored);
  }

  rowIn(source: number): OpenRow {
    return this.wallet.source.id === source
      ? this.wallet
      : (this.rows.find((open) => open.source.id === source) as OpenRow);
  }

  /** The member as the rules see them: with their tags, and with the balances of the wallet's `owner`. */
  memberIn(own: OpenRow, owner = this.wallet.stored.member): Member {
    return withTags(own === this.wallet ? owner : withWallet(own.stored.member, owner), this.pending.tags);
  }

  expire(write: Write, expiries: readonly Decision[] | null): void {
    if (expiries) for (const expiry of expiries) this.storeStep(withoutRemarks(write), this.wallet, expiry);
  }

  /** Stores and announces an entry that a write makes beside its own. */
  storeStep(write: Write, own: OpenRow, decision: Decision, onlyOnRequest = false): LedgerEntry {
    const entry = this.store(write, own, decision) as LedgerEntry;
    this.announce(write, own, entry, decision.next as Member, null, onlyOnRequest);
    return entry;
  }

  /** Where a program shares a wallet, this divides the new state between its row and the owner's. */
  store(write: Write, own: OpenRow, decision: Decision): LedgerEntry | null {
    const { wallet } = this;
    const { details, memos } = decision;
    if (details?.draws || details?.sale) this.wins = withWins(this.wins, details, own.source, write);
    if (memos) this.memos = [...this.memos, ...rowsOfMemos(memos, own)];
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

  /** Writes the place into all that the unplaced check-in has made, and announces it. */
  givePlace(place: number): void {
    const { counter, write, own, result } = this.unplaced as Unplaced;
    const member = new MemberCopy(own.stored.member);
    member.scores = withPlace(member.scores, counter.day, place);
    own.stored = { ...own.stored, member };
    const [row, entry] = [this.entries.at(-1) as EntryRow, result.entry as LedgerEntry];
    row.details = row.details ? Object.assign({}, row.details, { place }) : { place };
    entry.place = place;
    result.place = place;
    result.status.place = placeOn(member, own.stored.asOf);
    this.announce(write, own, entry, member, result);
  }

  /** Queues an entry for the webhooks. A `result` saves working out the member's status again. */
  announce(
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

function rowsOfMemos(memos: readonly Memo[], { source, row }: OpenRow): MemoRow[] {
  return memos.map(({ name, value }) => ({ source: source.id, slot: row.slot, name, value }));
}
