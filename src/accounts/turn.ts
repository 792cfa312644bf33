import { type Account, newAccountWith, type Receipt } from '../formats/account.js';
import { FIRST_SLOT } from '../formats/slots.js';
import { appended } from '../plumbing/collections.js';
import { DaybitError } from '../plumbing/errors.js';
import { decide, type Outside } from '../rules/commands.js';
import { type Decision, record, refuse } from '../rules/decision.js';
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
import type { LoadedAccount } from '../store/accounts.js';
import type { Catalog } from '../store/catalog.js';
import { deliveriesOf, resultOf } from './answers.js';
import { ledgerEntryOf, nextEntryRow } from './entries.js';
import type { Answer, Job } from './job.js';
import type { PaymentOf } from './payments.js';
import { firstWriteOf, type Remembered, receiptsAfter } from './receipts.js';
import { countWins, type Stock, type Wins, winsIn } from './stock.js';

/** A user's row in one source, as a batch found it. */
export interface Found {
  source: Source;
  /** Undefined if they have none yet. */
  row: LoadedAccount | undefined;
  /** Those that a new row would be given. */
  flags: Flags;
  remembered: Remembered;
}

/** What all the turns of a batch share. */
export interface BatchContext {
  catalog: Catalog;
  stock: Stock;
  /** By user. */
  tags: ReadonlyMap<string, ReadonlySet<string>>;
  /** How long an idempotency key is remembered. */
  idempotencyMs: number;
}

/** An account as the turn has left it so far. */
export interface Open {
  found: Found;
  account: Account;
  /** Receipts that no longer fit in it. */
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
  readonly #paymentOf: PaymentOf | undefined;

  constructor(context: BatchContext, found: readonly Found[], paymentOf?: PaymentOf) {
    this.#context = context;
    this.#paymentOf = paymentOf;
    this.accounts = found.map((one) => ({
      found: one,
      account: one.row?.account ?? newAccountWith(one.flags),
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
    return withTags(own === wallet ? owner : withWallet(own.account.member, owner), this.#context.tags.get(job.user));
  }

  #replay(job: Job, own: Open, wallet: Open): WriteResult | undefined {
    const { source, remembered } = own.found;
    const first = firstWriteOf(job, own.account, {
      receipts: [...own.spilled, ...remembered.receipts],
      entries: [...this.entries.filter((entry) => entry.source === source.id), ...remembered.entries],
    });
    if (!first) return undefined;
    const entry = first.entry ? ledgerEntryOf(this.#context.catalog.settings, first.entry) : null;
    const decision = {
      outcome: first.receipt.outcome,
      day: first.receipt.day ?? undefined,
      changes: entry?.changes ?? [],
    };
    return {
      ...resultOf(job, source, decision, this.#memberOf(job, own, wallet, wallet.account.member), entry),
      replayed: true,
    };
  }

  #decide(job: Job, own: Open, wallet: Open): Answer {
    const { source } = own.found;
    const expiry = afterExpiry(wallet.account.member, wallet.found.source.rules, job.nowMs);
    const before = this.#memberOf(job, own, wallet, expiry ?? wallet.account.member);
    const decision = job.isErased
      ? refuse('erased')
      : decide(before, job.command, source.rules, job.nowMs, this.#outside(job, source, wallet, expiry));
    const stores = !job.dryRun && decision.outcome !== 'refused' && (decision.next || job.idempotency);
    if (expiry && (stores || job.command.kind === 'expire')) this.#expire(job, wallet, expiry);
    if (job.command.kind === 'expire') return expiry ? 1 : 0;

    const entry = stores ? this.#store(job, own, wallet, decision) : null;
    if (decision.added !== undefined && !entry) return decision.added;
    const result = resultOf(job, source, decision, decision.next ?? before, entry);
    if (entry) this.#announce(job, own, entry, result.status.streak);
    return decision.added ?? result;
  }

  #outside(job: Job, source: Source, wallet: Open, expiry: Draft | null): Outside {
    if (job.command.kind !== 'revoke')
      return job.dryRun || source.rules.pools.size === 0
        ? NO_CHANCE
        : { chance: this.#context.stock.chanceFor(job, source, this) };
    // What is about to be written as expired has expired, for the revoke too.
    const due = expiry && nextEntryRow(job, wallet.found.source, FIRST_SLOT, wallet.account, record('expire', expiry));
    const newer = due ? [...this.entries, due] : this.entries;
    return { chance: null, paymentOf: (day, isExcused) => this.#paymentOf?.(source, day, isExcused, newer) ?? null };
  }

  #expire(job: Job, wallet: Open, expiry: Draft): void {
    const { source } = wallet.found;
    const entry = this.#advance(withoutExtras(job), wallet, record('expire', expiry)) as LedgerEntry;
    if (this.#context.catalog.subscribers.length > 0)
      this.#announce(job, wallet, entry, statusOf(job.user, expiry, source.rules, job.nowMs).streak);
  }

  #store(job: Job, own: Open, wallet: Open, decision: Decision): LedgerEntry | null {
    if (decision.details?.draws) {
      this.wins = new Map(this.wins);
      countWins(this.wins, winsIn(decision.details.draws, own.found.source, job));
    }
    if (own === wallet || !decision.next) return this.#advance(job, own, decision);
    const split = splitWallet(decision.next, wallet.account.member);
    if (decision.changes.some(({ asset }) => isShared(asset)))
      this.#advance(withoutExtras(job), wallet, { outcome: 'recorded', next: split.owner, entry: null, changes: [] });
    return this.#advance(job, own, decision, split.own);
  }

  /** Moves an account on to its next version, and gives the ledger entry if the write has one. */
  #advance(job: Job, open: Open, decision: Decision, next = decision.next): LedgerEntry | null {
    const { account: before, found } = open;
    const member = next ?? before.member;
    const entry = nextEntryRow(job, found.source, found.row?.slot ?? FIRST_SLOT, before, decision);
    const { receipts, spilledUntilMs, spilled } = receiptsAfter(job, before, {
      decision,
      entry,
      keptMs: this.#context.idempotencyMs,
    });
    if (entry) this.entries = appended(this.entries, entry);
    if (spilled) open.spilled.push(spilled);
    open.account = {
      version: before.version + 1,
      member,
      asOf: todayOf(member, found.source.rules, job.nowMs).day,
      ledgerDay: entry?.link.day ?? before.ledgerDay,
      receipts,
      spilledUntilMs,
      carried: before.carried,
      carriedAtMs: before.carriedAtMs,
    };
    return entry ? ledgerEntryOf(this.#context.catalog.settings, entry) : null;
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
