// One transaction of the write path: lock the members' rows, read what their calls need, decide, write.

import { encodeMember } from '../formats/member-codec.js';
import type { Slot } from '../formats/slots.js';
import { isDamage } from '../plumbing/errors.js';
import { NO_FLAGS } from '../rules/member/flags.js';
import type { Source } from '../rules/program/source.js';
import { fromRecentMonths } from '../rules/streaks/timeline.js';
import { readCounters } from '../sql/counters.js';
import type { Database, Transaction } from '../sql/database.js';
import { type Erasure, isErasedSince } from '../sql/erasures.js';
import { forUser } from '../sql/partitions.js';
import type { Catalog } from '../store/catalog.js';
import type { Changes } from '../store/changes.js';
import { slotRecord } from '../store/directory.js';
import { lifetimesIn } from '../store/key-lifetimes.js';
import { loaded, loadHistories, unwritten } from '../store/members.js';
import { startRegistration } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { type Group, jobsOf } from './groups.js';
import { type Forecast, findRows, hasAllRows, type Joiners, type Rows, usersOf } from './member-rows.js';
import { type PaidIn, Payments } from './payments.js';
import { mayBeReplay, NOTHING_REMEMBERED, remember } from './receipts.js';
import { countWins, Stock } from './stock.js';
import { readBoostTags } from './tags.js';
import { type BatchContext, type Found, type Open, Turn } from './turn.js';
import type { Answer } from './write.js';

/** What became of a batch's groups. Each list is in the order in which they came. */
export interface Written {
  answered: { group: Group; answers: (Answer | Error)[] }[];
  /** Those whose row another transaction holds. */
  locked: Group[];
  /** Those who have drawn a limited prize while another transaction holds the stock. */
  awaitingStock: Group[];
  /** Those who have something to store and no slot yet. */
  newUsers: Group[];
  stored: boolean;
  spilledReceipts: number;
}

export interface BatchOptions {
  /** The counts of wins that this process has read so far. */
  seenWins: Map<string, number>;
  /** Whether to wait for the lock on stock, rather than leave the winners for later. */
  waitsForStock: boolean;
  forecast: Forecast;
}

/** In a larger batch, the server stores so many turns while the next are taken. */
const TURNS_AHEAD = 128;

/** A group whose rows are locked. */
interface Ready {
  group: Group;
  found: Found[];
  paidIn?: PaidIn;
}

/**
 * Whether a program's wallet has changed since the group was made, the program has been deleted, or a restore has given its
 * number to another. The group then goes back to the writer, which makes it again or refuses it.
 */
function isOutdated({ sources, calls }: Group, { sourcesById }: Catalog): boolean {
  for (const { item } of calls) {
    const source = sourcesById.get(item.source);
    if (source?.wallet !== sources[0] || source?.name !== item.sourceName) return true;
  }
  return false;
}

class Batch {
  readonly written: Written = {
    answered: [],
    locked: [],
    awaitingStock: [],
    newUsers: [],
    stored: false,
    spilledReceipts: 0,
  };
  readonly #tx: Transaction;
  readonly #changes: Changes;
  readonly #context: BatchContext & { stock: Stock };
  readonly #waitsForStock: boolean;

  constructor(
    { idempotencyMs, randomInt }: Store,
    tx: Transaction,
    changes: Changes,
    { seenWins, waitsForStock }: BatchOptions,
  ) {
    this.#tx = tx;
    this.#changes = changes;
    this.#context = {
      catalog: changes.catalog,
      stock: new Stock(seenWins, changes.wins, randomInt),
      tags: new Map(),
      idempotencyMs,
    };
    this.#waitsForStock = waitsForStock;
  }

  /** Most turns need nothing more. Those that turn out to are taken again, once that has been read for all of them. */
  async decide(groups: readonly Group[], lockedRows: Rows, joiners: Joiners): Promise<Written> {
    const locked = this.#sortOut(groups, lockedRows, joiners);
    await this.#readTags(locked);
    const triedStock = new Set<Source>();
    for (let open = await this.#readLedgers(locked); open.length > 0; ) {
      const [again, needHistory, needStock]: [Ready[], Ready[], Set<Source>] = [[], [], new Set()];
      for (const [index, ready] of open.entries()) {
        if (index > 0 && index % TURNS_AHEAD === 0 && this.#tx.sendAhead) {
          this.#changes.writeMembersAndEntries(this.#tx);
          await this.#tx.sendAhead();
        }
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
      if (again.length === 0) break;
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
    return { ...this.written, spilledReceipts: this.#changes.receipts.length };
  }

  #sourceOf(id: number): Source {
    return this.#context.catalog.sourcesById.get(id) as Source;
  }

  #failAlone(group: Group, error: unknown): void {
    this.written.answered.push({ group, answers: group.calls.map(() => error as Error) });
  }

  async #readTags(all: readonly Ready[]): Promise<void> {
    const [sources, bySlot] = [new Set<Source>(), new Map<Slot, string>()];
    for (const { found } of all) {
      for (const { source, row } of found) {
        if (!row || source.rules.boostTags.length === 0) continue;
        sources.add(source);
        bySlot.set(row.slot, row.user);
      }
    }
    if (sources.size > 0)
      this.#context.tags = await readBoostTags(this.#tx, this.#context.catalog, sources, [], bySlot);
  }

  /** The groups that can be decided now, without those whose row is locked or damaged. */
  #sortOut(groups: readonly Group[], lockedRows: Rows, joiners: Joiners): Ready[] {
    const ready: Ready[] = [];
    for (const group of groups) {
      const { sources, user } = group;
      const joiner = joiners.get(group);
      if (isOutdated(group, this.#context.catalog) || (joiner === undefined && !hasAllRows(group, lockedRows))) {
        this.written.locked.push(group);
        continue;
      }
      try {
        const found = sources.map((id) => {
          const stored = lockedRows.get(id)?.get(user);
          const row = stored
            ? loaded(stored)
            : joiner && joiner.slot !== null
              ? unwritten(id, user, joiner)
              : undefined;
          return { source: this.#sourceOf(id), row, flags: joiner?.flags ?? NO_FLAGS, remembered: NOTHING_REMEMBERED };
        });
        ready.push({ group, found });
      } catch (damage) {
        this.#failAlone(group, damage);
      }
    }
    return ready;
  }

  /** Reads the earlier entries that replays and revokes need. Gives the groups for which that did not fail. */
  async #readLedgers(all: Ready[]): Promise<Ready[]> {
    const { catalog } = this.#context;
    const lifetimes = lifetimesIn(catalog);
    const payments = new Payments(this.#tx, catalog);
    const failed = new Set<Ready>();
    const looksBack = ({ group, found }: Ready): boolean =>
      group.calls.some(
        ({ item }) =>
          item.command.kind === 'revoke' || found.some(({ row }) => row && mayBeReplay(item, row.stored, lifetimes)),
      );
    const reads = all.filter(looksBack).map(async (ready) => {
      const { group, found } = ready;
      const jobs = jobsOf(group);
      const revokes = jobs.flatMap(({ source, command }) =>
        command.kind === 'revoke' ? { source: this.#sourceOf(source), days: [command.day] } : [],
      );
      try {
        for (const one of found) {
          const keyed = jobs.filter((job) => job.source === one.source.id && job.idempotency);
          if (one.row && keyed.length > 0) one.remembered = await remember(this.#tx, one.row, keyed, lifetimes);
        }
        if (revokes.length > 0) ready.paidIn = await payments.read(group.sources[0] as number, group.user, revokes);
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
        const turn = new Turn(this.#context, ready.found, ready.paidIn);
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

  #accept({ group }: Ready, turn: Turn): void {
    const [changes, { written }] = [this.#changes, this];
    const stores = turn.accounts.some(({ found, stored }) => stored.version > (found.row?.stored.version ?? 0));
    if (stores && turn.accounts.some(({ found }) => !found.row)) {
      written.newUsers.push(group);
      return;
    }
    // Of several accounts, none must be stored before another turns out to need older months. The wallet's owner seldom
    // has as much to rehearse as the program that was called, so it is stored last.
    const accounts = turn.accounts.length > 1 ? turn.accounts.toReversed() : turn.accounts;
    for (let index = 1; index < accounts.length; index++) {
      const { found, stored } = accounts[index] as Open;
      if (found.row) changes.rehearse(found.source, found.row, stored);
    }
    for (const { found, stored, spilled } of accounts) {
      const { source, row } = found;
      if (!row) continue;
      if (stored !== row.stored) {
        changes.replace(source, row, stored);
        for (const receipt of spilled) changes.receipts.push({ source: source.id, slot: row.slot, receipt });
        written.stored = true;
      } else if (stored.version === 0) {
        // Their next write then finds all its rows.
        if (stores) changes.rewrite(source, row, stored);
      } else if (source.kind === 'program' && group.calls[0]?.item.command.kind === 'check_in') {
        // Redis missed this repeated tap. It can answer the next.
        changes.records.push({ source: source.id, user: row.user, bytes: encodeMember(loaded(row).stored).head });
      }
      if (source.kind === 'event') changes.records.push(slotRecord(row.user, row.slot));
    }
    for (const entry of turn.entries) changes.entries.push(entry);
    for (const delivery of turn.deliveries) changes.deliveries.push(delivery);
    if (turn.wins.size > 0) countWins(changes.wins, turn.wins.values());
    written.answered.push({ group, answers: turn.answers });
  }
}

/** The groups must be of one partition. */
function databaseFor({ db, catalogs }: Store, groups: readonly Group[]): Database {
  const own = forUser(db, (groups[0] as Group).user);
  const mayWin = (id: number): boolean => Boolean(catalogs.current.sourcesById.get(id)?.rules.pools.size);
  return own.viaCoordinator && groups.some(({ sources }) => sources.some(mayWin)) ? own.viaCoordinator : own;
}

export function writeBatch(store: Store, groups: readonly Group[], options: BatchOptions): Promise<Written> {
  return store.write(
    databaseFor(store, groups),
    (tx) => findRows(tx, store.catalogs.current, groups, options.forecast),
    ({ rows, joiners }, changes, tx) => new Batch(store, tx, changes, options).decide(groups, rows, joiners),
  );
}

/** Those with an erasure that their first batch did not know of. They go back to one, which refuses what it has ended. */
function usersToSendBack(groups: readonly Group[], erasures: ReadonlyMap<string, Erasure>): Set<string> {
  const users = new Set<string>();
  for (const job of groups.filter(({ user }) => erasures.has(user)).flatMap(jobsOf)) {
    const erasure = erasures.get(job.user);
    const meetsBlock = erasure?.blocked && !job.metOldBlock;
    if (meetsBlock) job.metOldBlock = true;
    if (meetsBlock || (!job.isErased && isErasedSince(erasure, job.unlessErasedSinceMs))) users.add(job.user);
  }
  return users;
}

/** Registers users and makes their first writes. Those whom another transaction has registered first count as locked. */
export function writeNewUsers(store: Store, groups: readonly Group[], options: BatchOptions): Promise<Written> {
  return store.write(
    databaseFor(store, groups),
    (tx) => Promise.all([startRegistration(store, tx, usersOf(groups)), readCounters(tx)]),
    async ([registration, { config }], changes, tx) => {
      // Deleting a program waits for a registration, so this catalog has none whose purge could miss these users.
      changes.catalog = await store.catalogs.at(config, tx);
      const added = await registration.finish(changes, usersToSendBack(groups, registration.erasures));
      const joiners: Joiners = new Map();
      for (const group of groups) {
        const row = added.get(group.user);
        if (row) joiners.set(group, row);
      }
      return new Batch(store, tx, changes, options).decide(groups, new Map(), joiners);
    },
  );
}
