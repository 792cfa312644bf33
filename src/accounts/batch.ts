// One transaction of the write path: lock the members' rows, read what their calls need, decide, write.

import { encodeAccount } from '../formats/account-codec.js';
import type { Slot } from '../formats/slots.js';
import { getOrAdd } from '../plumbing/collections.js';
import { isDamage } from '../plumbing/errors.js';
import { NO_FLAGS } from '../rules/member/flags.js';
import type { Source } from '../rules/program/source.js';
import { fromRecentMonths } from '../rules/streaks/timeline.js';
import type { Transaction } from '../sql/database.js';
import { lockFreeMembers, type MemberRow, readMembers } from '../sql/members.js';
import { readUserRows } from '../sql/users.js';
import { loaded, loadHistories } from '../store/accounts.js';
import type { Changes } from '../store/changes.js';
import { slotRecord } from '../store/directory.js';
import type { Store } from '../store/store.js';
import { type Group, jobsOf } from './groups.js';
import type { Answer } from './job.js';
import { type PaymentOf, Payments } from './payments.js';
import { mayBeReplay, NOTHING_REMEMBERED, remember } from './receipts.js';
import { countWins, Stock } from './stock.js';
import { readBoostTags } from './tags.js';
import { type BatchContext, type Found, type Open, Turn } from './turn.js';

/** What became of a batch's groups. Each list is in the order in which they came. */
export interface Written {
  answered: { group: Group; answers: (Answer | Error)[] }[];
  /** Those whose row another transaction holds. */
  locked: Group[];
  /** Those who have drawn a limited prize while another transaction holds the stock. */
  awaitingStock: Group[];
  /** Those who have something to store and no row yet: without a slot, and with one. */
  newUsers: Group[];
  knownUsers: Group[];
  stored: boolean;
  spilledReceipts: number;
}

export interface BatchOptions {
  /** The counts of wins that this process has read so far. */
  seenWins: Map<string, number>;
  /** Whether to wait for the lock on stock, rather than leave the winners for later. */
  waitsForStock: boolean;
}

/** A group whose rows are locked. */
interface Ready {
  group: Group;
  found: Found[];
  hasSlot: boolean;
  paymentOf?: PaymentOf;
}

type Rows = Map<number, Map<string, MemberRow>>;

/** By source and user, the rows that `read` finds for the groups. */
async function rowsOf(
  groups: readonly Group[],
  read: (source: number, users: string[]) => Promise<MemberRow[]>,
): Promise<Rows> {
  const users = new Map<number, string[]>();
  for (const { sources, user } of groups) for (const source of sources) getOrAdd(users, source, () => []).push(user);
  const reads = [...users]
    .sort(([a], [b]) => a - b)
    .map(async ([source, ids]) => {
      const byUser = new Map<string, MemberRow>();
      for (const row of await read(source, ids)) byUser.set(row.user, row);
      return [source, byUser] as const;
    });
  return new Map(await Promise.all(reads));
}

class Batch {
  readonly written: Written = {
    answered: [],
    locked: [],
    awaitingStock: [],
    newUsers: [],
    knownUsers: [],
    stored: false,
    spilledReceipts: 0,
  };
  readonly #tx: Transaction;
  readonly #changes: Changes;
  readonly #context: BatchContext;
  readonly #waitsForStock: boolean;

  constructor({ idempotencyMs }: Store, tx: Transaction, changes: Changes, { seenWins, waitsForStock }: BatchOptions) {
    this.#tx = tx;
    this.#changes = changes;
    this.#context = {
      catalog: changes.catalog,
      stock: new Stock(seenWins, changes.wins),
      tags: new Map(),
      idempotencyMs,
    };
    this.#waitsForStock = waitsForStock;
  }

  /** Most turns need nothing more. Those that turn out to are taken again, once that has been read for all of them. */
  async decide(groups: readonly Group[], lockedRows: Rows): Promise<void> {
    const [locked] = await Promise.all([this.#sortOut(groups, lockedRows), this.#readTags(groups, lockedRows)]);
    const triedStock = new Set<Source>();
    for (let open = await this.#readLedgers(locked); open.length > 0; ) {
      const [again, needHistory, needStock]: [Ready[], Ready[], Set<Source>] = [[], [], new Set()];
      for (const ready of open) {
        const lacks = this.#tryTurn(ready);
        if (lacks === null) continue;
        if (lacks !== 'history' && triedStock.has(lacks)) {
          this.written.awaitingStock.push(ready.group);
          continue;
        }
        again.push(ready);
        if (lacks === 'history') needHistory.push(ready);
        else needStock.add(lacks);
      }
      if (again.length === 0) return;
      const jobs = groups.flatMap(jobsOf);
      await Promise.all([
        loadHistories(
          this.#tx,
          needHistory.flatMap(({ found }) => found.flatMap(({ row }) => row ?? [])),
        ),
        ...[...needStock]
          .sort((a, b) => a.id - b.id)
          .map((source) => this.#context.stock.lock(this.#tx, source, jobs, this.#waitsForStock)),
      ]);
      for (const source of needStock) triedStock.add(source);
      open = again;
    }
  }

  #sourceOf(id: number): Source {
    return this.#context.catalog.sourcesById.get(id) as Source;
  }

  #failAlone(group: Group, error: unknown): void {
    this.written.answered.push({ group, answers: group.calls.map(() => error as Error) });
  }

  async #readTags(groups: readonly Group[], lockedRows: Rows): Promise<void> {
    const sources = [...lockedRows.keys()]
      .flatMap((id) => this.#context.catalog.sourcesById.get(id) ?? [])
      .filter(({ rules }) => rules.boostTags.length > 0);
    if (sources.length === 0) return;
    const [withoutRow, bySlot]: [string[], Map<Slot, string>] = [[], new Map()];
    for (const group of groups) {
      const row = lockedRows.get(group.sources[0] as number)?.get(group.user);
      if (row) bySlot.set(row.slot, group.user);
      else withoutRow.push(group.user);
    }
    this.#context.tags = await readBoostTags(this.#tx, this.#context.catalog, sources, withoutRow, bySlot);
  }

  /** The groups that can be decided now, without those whose row is locked or damaged. */
  async #sortOut(groups: readonly Group[], lockedRows: Rows): Promise<Ready[]> {
    // A row that the lock did not give is either held by another transaction, or does not exist.
    const lacking = groups.filter(({ sources, user }) => sources.some((source) => !lockedRows.get(source)?.has(user)));
    const [storedRows, users] = await Promise.all([
      rowsOf(lacking, (source, users) => readMembers(this.#tx, source, users)),
      readUserRows(
        this.#tx,
        lacking.map(({ user }) => user),
      ),
    ]);
    const ready: Ready[] = [];
    for (const group of groups) {
      const { sources, user } = group;
      // A group is also made again if a program's wallet has changed since it was made, or the program has been deleted.
      const mustWait = (id: number): boolean =>
        this.#context.catalog.sourcesById.get(id)?.wallet !== sources[0] ||
        (!lockedRows.get(id)?.has(user) && storedRows.get(id)?.has(user) === true);
      if (sources.some(mustWait)) {
        this.written.locked.push(group);
        continue;
      }
      try {
        const found = sources.map((id) => {
          const row = lockedRows.get(id)?.get(user);
          return {
            source: this.#sourceOf(id),
            row: row && loaded(row),
            flags: users.get(user)?.flags ?? NO_FLAGS,
            remembered: NOTHING_REMEMBERED,
          };
        });
        ready.push({ group, found, hasSlot: users.has(user) });
      } catch (damage) {
        this.#failAlone(group, damage);
      }
    }
    return ready;
  }

  /** Reads the earlier entries that replays and revokes need. Gives the groups for which that did not fail. */
  async #readLedgers(all: Ready[]): Promise<Ready[]> {
    const payments = new Payments(this.#tx, this.#context.catalog);
    const failed = new Set<Ready>();
    const looksBack = ({ group, found }: Ready): boolean =>
      group.calls.some(
        ({ item }) => item.command.kind === 'revoke' || found.some(({ row }) => row && mayBeReplay(item, row.account)),
      );
    const reads = all.filter(looksBack).map(async (ready) => {
      const { group, found } = ready;
      const jobs = jobsOf(group);
      const revokes = jobs.flatMap(({ source, command }) =>
        command.kind === 'revoke' ? { source: this.#sourceOf(source), day: command.day } : [],
      );
      try {
        for (const one of found) {
          const keyed = jobs.filter((job) => job.source === one.source.id && job.idempotency);
          if (one.row && keyed.length > 0) one.remembered = await remember(this.#tx, one.row, keyed);
        }
        if (revokes.length > 0) ready.paymentOf = await payments.read(group.sources[0] as number, group.user, revokes);
      } catch (error) {
        if (!isDamage(error)) throw error;
        this.#failAlone(group, error);
        failed.add(ready);
      }
    });
    await Promise.all(reads);
    return failed.size === 0 ? all : all.filter((ready) => !failed.has(ready));
  }

  /** Gives what the turn lacks: the user's older months, or the lock on a program's stock. Null once it is done with. */
  #tryTurn(ready: Ready): 'history' | Source | null {
    try {
      const lacks = fromRecentMonths(() => {
        const turn = new Turn(this.#context, ready.found, ready.paymentOf);
        for (const { item } of ready.group.calls) turn.take(item);
        if (!turn.wantsStockOf) this.#accept(ready, turn);
        return turn.wantsStockOf;
      });
      return lacks === undefined ? 'history' : lacks;
    } catch (error) {
      this.#failAlone(ready.group, error);
      return null;
    }
  }

  #accept({ group, hasSlot }: Ready, turn: Turn): void {
    const [changes, { written }] = [this.#changes, this];
    if (turn.accounts.some(({ found, account }) => !found.row && account.version > 0)) {
      (hasSlot ? written.knownUsers : written.newUsers).push(group);
      return;
    }
    // Of several accounts, none must be stored before another turns out to need older months. The wallet's owner seldom
    // has as much to rehearse as the program that was called, so it is stored last.
    const accounts = turn.accounts.length > 1 ? turn.accounts.toReversed() : turn.accounts;
    for (let index = 1; index < accounts.length; index++) {
      const { found, account } = accounts[index] as Open;
      if (found.row) changes.rehearse(found.source, found.row, account);
    }
    for (const { found, account, spilled } of accounts) {
      const { source, row } = found;
      if (!row) continue;
      if (account !== row.account) {
        changes.replace(source, row, account);
        for (const receipt of spilled) changes.receipts.push({ source: source.id, slot: row.slot, receipt });
        written.stored = true;
      } else if (source.kind === 'program' && group.calls[0]?.item.command.kind === 'check_in') {
        // Redis missed this repeated tap. It can answer the next.
        changes.records.push({ source: source.id, user: row.user, bytes: encodeAccount(loaded(row).account).head });
      }
      if (source.kind === 'event') changes.records.push(slotRecord(row.user, row.slot));
    }
    for (const entry of turn.entries) changes.entries.push(entry);
    for (const delivery of turn.deliveries) changes.deliveries.push(delivery);
    if (turn.wins.size > 0) countWins(changes.wins, turn.wins.values());
    written.answered.push({ group, answers: turn.answers });
  }
}

export function writeBatch(store: Store, groups: readonly Group[], options: BatchOptions): Promise<Written> {
  return store.write(
    (tx) => rowsOf(groups, (source, users) => lockFreeMembers(tx, source, users)),
    async (lockedRows, changes, tx) => {
      const batch = new Batch(store, tx, changes, options);
      await batch.decide(groups, lockedRows);
      return { ...batch.written, spilledReceipts: changes.receipts.length };
    },
  );
}
