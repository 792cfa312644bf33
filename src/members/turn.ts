import { isDeepStrictEqual } from 'node:util';
import { FIRST_SLOT } from '../formats/slots.js';
import { newStoredMemberWith, type Receipt, type StoredMember } from '../formats/stored-member.js';
import { appended } from '../plumbing/collections.js';
import { DaybitError } from '../plumbing/errors.js';
import { decide } from '../rules/commands.js';
import { type Decision, type Outside, record, refuse } from '../rules/decision.js';
import type { Draft } from '../rules/member/draft.js';
import type { Flags } from '../rules/member/flags.js';
import { type Member, todayOf } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import type { LedgerEntry, WriteResult } from '../rules/results.js';
import { statusOf } from '../rules/views/status.js';
import { afterExpiry } from '../rules/wallets/lots.js';
import { isShared, splitWallet, withTags, withWallet } from '../rules/wallets/shared.js';
import type { NewDelivery } from '../sql/deliveries.js';
import type { EntryRow } from '../sql/ledger.js';
import type { Catalog } from '../store/catalog.js';
import { lifetimesIn } from '../store/key-lifetimes.js';
import type { LoadedMember } from '../store/members.js';
import { refuseOthersPools } from '../store/wallet-pools.js';
import { deliveriesOf, resultOf } from './answers.js';
import { ledgerEntryOf, nextEntryRow } from './entries.js';
import type { PaidIn } from './payments.js';
import { firstWriteOf, type Remembered, receiptsAfter } from './receipts.js';
import { countWins, type Stock, type Wins, winsIn } from './stock.js';
import type { Answer, Job } from './write.js';

/** A user's row in one source, as a batch found it. */
export interface Found {
  source: Source;
  /** Undefined if they have none yet. */
  row: LoadedMember | undefined;
  /** Those that a new row would be given. */
  flags: Flags;
  remembered: Remembered;
}

/** What all the turns of a batch share. */
export interface BatchContext {
  catalog: Catalog;
  /** Null leaves every pool unopened. */
  stock: Stock | null;
  /** By user. */
  tags: ReadonlyMap<string, ReadonlySet<string>>;
  /** How long an idempotency key is remembered. */
  idempotencyMs: number;
}

/** An account as the turn has left it so far. */
export interface Open {
  found: Found;
  stored: StoredMember;
  /** Receipts that it does not hold itself. */
  spilled: Receipt[];
}

const NO_WINS: Wins = new Map();
const NO_CHANCE: Outside = { chance: null };

/**
 * Takes one user through their calls to one wallet in a batch, in order, and gathers what is to be stored. It touches
 * nothing outside itself, so it can be thrown away and taken again.
 */
export class Turn {
  /** The wallet's owner first, then the other programs that the calls name. */
  readonly accounts: Open[];
  answers: (Answer | DaybitError)[] = [];
  entries: EntryRow[] = [];
  readonly deliveries: NewDelivery[] = [];
  wins: Wins = NO_WINS;
  /** Set if a draw needs this program's stock locked. The turn is then void. */
  wantsStockOf: Source | null = null;
  readonly #context: BatchContext;
  readonly #paidIn: PaidIn | undefined;

  constructor(context: BatchContext, found: readonly Found[], paidIn?: PaidIn) {
    this.#context = context;
    this.#paidIn = paidIn;
    this.accounts = found.map((one) => ({
      found: one,
      stored: one.row?.stored ?? newStoredMemberWith(one.flags),
      spilled: [],
    }));
  }

  /** A job that is at fault fails alone. */
  take(job: Job): void {
    const wallet = this.accounts[0] as Open;
    const own =
      wallet.found.source.id === job.source
        ? wallet
        : (this.accounts.find(({ found }) => found.source.id === job.source) as Open);
    let answer: Answer | DaybitError;
    try {
      answer = (job.idempotency && this.#replay(job, own, wallet)) || this.#decide(job, own, wallet);
    } catch (error) {
      if (!(error instanceof DaybitError)) throw error;
      answer = error;
    }
    this.answers = appended(this.answers, answer);
  }

  /** The member as the rules see them, given the member who holds their wallet. */
  #memberOf(job: Job, own: Open, wallet: Open, owner: Member): Member {
    return withTags(own === wallet ? owner : withWallet(own.stored.member, owner), this.#context.tags.get(job.user));
  }

  #replay(job: Job, own: Open, wallet: Open): WriteResult | undefined {
    const { source, row, remembered } = own.found;
    const { catalog } = this.#context;
    const known = {
      receipts: [...own.spilled, ...remembered.receipts],
      entries: [...this.entries.filter((entry) => entry.source === source.id), ...remembered.entries],
    };
    const first = firstWriteOf(job, { slot: row?.slot ?? FIRST_SLOT, stored: own.stored }, known, lifetimesIn(catalog));
    if (!first) return undefined;
    const entry = first.entry ? ledgerEntryOf(catalog.settings, first.entry) : null;
    const decision = {
      outcome: first.receipt.outcome,
      day: first.receipt.day ?? undefined,
      changes: entry?.changes ?? [],
    };
    return {
      ...resultOf(job, source, decision, this.#memberOf(job, own, wallet, wallet.stored.member), entry),
      replayed: true,
    };
  }

  #decide(job: Job, own: Open, wallet: Open): Answer {
    const { source } = own.found;
    refuseOthersPools(this.#context.catalog, source, job.command);
    const expiry = afterExpiry(wallet.stored.member, wallet.found.source.rules, job.nowMs);
    const before = this.#memberOf(job, own, wallet, expiry ?? wallet.stored.member);
    const decision = job.isErased
      ? refuse('erased')
      : decide(before, job.command, source.rules, job.nowMs, this.#outside(job, source, wallet, expiry));
    const stores = !job.dryRun && decision.outcome !== 'refused' && (decision.next || job.idempotency);
    if (expiry && (stores || job.command.kind === 'expire')) this.#expire(job, wallet, expiry);
    if (job.command.kind === 'expire') return expiry ? 1 : 0;

    if (stores && decision.first) this.#storeFirst(job, own, wallet, decision.first);
    const entry = stores ? this.#store(job, own, wallet, decision) : null;
    if (decision.added !== undefined && !entry) return decision.added;
    const result = resultOf(job, source, decision, decision.next ?? before, entry);
    if (entry) this.#announce(job, own, entry, result.status.streak);
    return decision.added ?? result;
  }

  #outside(job: Job, source: Source, wallet: Open, expiry: Draft | null): Outside {
    const { stock } = this.#context;
    if (job.command.kind !== 'revoke')
      return job.dryRun || !stock || source.rules.pools.size === 0
        ? NO_CHANCE
        : { chance: stock.chanceFor(job, source, this) };
    // What is about to be written as expired has expired, for the revoke too.
    const due = expiry && nextEntryRow(job, wallet.found.source, FIRST_SLOT, wallet.stored, record('expire', expiry));
    const newer = due ? [...this.entries, due] : this.entries;
    return { chance: null, paid: this.#paidIn?.(source, newer) };
  }

  #expire(job: Job, wallet: Open, expiry: Draft): void {
    const { source } = wallet.found;
    const entry = this.#advance(withoutExtras(job), wallet, record('expire', expiry)) as LedgerEntry;
    if (this.#context.catalog.subscribers.length > 0)
      this.#announce(job, wallet, entry, statusOf(job.user, expiry, source.rules, job.nowMs).streak);
  }

  /** The key belongs to the entry that the caller gets, which is the second. */
  #storeFirst(job: Job, own: Open, wallet: Open, first: Decision): void {
    const entry = this.#store({ ...job, idempotency: undefined }, own, wallet, first) as LedgerEntry;
    this.#announce(job, own, entry, statusOf(job.user, first.next as Member, own.found.source.rules, job.nowMs).streak);
  }

  #store(job: Job, own: Open, wallet: Open, decision: Decision): LedgerEntry | null {
    if (decision.details?.draws) {
      this.wins = new Map(this.wins);
      countWins(this.wins, winsIn(decision.details.draws, own.found.source, job));
    }
    if (own === wallet || !decision.next) return this.#advance(job, own, decision);
    const split = splitWallet(decision.next, wallet.stored.member);
    const { debts } = wallet.stored.member;
    const movesDebts = split.owner.debts !== debts && !isDeepStrictEqual(split.owner.debts, debts);
    if (movesDebts || decision.changes.some(({ asset }) => isShared(asset)))
      this.#advance(withoutExtras(job), wallet, { outcome: 'recorded', next: split.owner, entry: null, changes: [] });
    return this.#advance(job, own, decision, split.own);
  }

  /** Moves an account on to its next version, and gives the ledger entry if the write has one. */
  #advance(job: Job, open: Open, decision: Decision, next = decision.next): LedgerEntry | null {
    const { stored: before, found } = open;
    const member = next ?? before.member;
    const entry = nextEntryRow(job, found.source, found.row?.slot ?? FIRST_SLOT, before, decision);
    const { catalog, idempotencyMs: keptMs } = this.#context;
    const { held, spilled } = receiptsAfter(job, before, { source: found.source.id, decision, entry, keptMs }, catalog);
    if (entry) this.entries = appended(this.entries, entry);
    for (const receipt of spilled) open.spilled.push(receipt);
    open.stored = {
      version: before.version + 1,
      member,
      asOf: todayOf(member, found.source.rules, job.nowMs).day,
      ledgerDay: entry?.link.day ?? before.ledgerDay,
      receipts: held,
      hasReceiptRows: before.hasReceiptRows || spilled.length > 0,
      carried: before.carried,
      carriedAtMs: before.carriedAtMs,
    };
    return entry ? ledgerEntryOf(catalog.settings, entry) : null;
  }

  #announce({ user }: Job, { found }: Open, entry: LedgerEntry, streak: number): void {
    const { subscribers } = this.#context.catalog;
    if (subscribers.length > 0)
      this.deliveries.push(
        ...deliveriesOf(subscribers, found.row?.slot ?? FIRST_SLOT, {
          program: found.source.name,
          user,
          entry,
          streak,
        }),
      );
  }
}

/** For what a job causes in the wallet's account. The remarks and the key belong to its own entry. */
function withoutExtras({ source, user, command, nowMs }: Job): Job {
  return { source, user, command, nowMs };
}
