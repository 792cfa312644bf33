// One transaction of the write path: lock the users' rows, decide their writes, and store what changed.

import { encodeMember } from '../formats/member-codec.js';
import { FOR_GOOD } from '../formats/stored-member.js';
import { mayCheckIn } from '../rules/check-in.js';
import { definitionOf } from '../rules/commands.js';
import { readCounters } from '../sql/counters.js';
import type { Database } from '../sql/database.js';
import { type Erasure, isErasedSince } from '../sql/erasures.js';
import { forUser } from '../sql/partitions.js';
import type { PlaceCounter } from '../sql/places.js';
import type { UserRow } from '../sql/users.js';
import type { Catalog } from '../store/catalog.js';
import type { Changes } from '../store/changes.js';
import { slotRecord } from '../store/directory.js';
import { loaded, unwritten } from '../store/members.js';
import { startRegistration } from '../store/registration.js';
import type { Store } from '../store/store.js';
import type { Attempt, Context } from './attempt.js';
import { type Group, nextWritesOf, usersOf, writesOf } from './groups.js';
import { type FoundRows, findRows, hasAllRows, type LastBatch, TO_REGISTER } from './member-rows.js';
import { contextOf, decideAll, makeGarbageOnce } from './needs.js';
import { NO_SLOT, Pending, type Wait } from './pending.js';
import { givePlaces, type PlaceOptions } from './places.js';
import type { StockOptions } from './stock.js';
import type { Answer, Write } from './write.js';

/** A class, as is all that a call holds until its commit: see `Call`. */
class Answered {
  readonly group: Group;
  readonly answers: (Answer | Error)[];

  constructor(group: Group, answers: (Answer | Error)[]) {
    this.group = group;
    this.answers = answers;
  }
}

/** What became of a batch's groups. Each list is in the order in which they came. */
export interface Written {
  /** A group can have fewer answers than calls. The rest then need a later transaction: see `nextWritesOf` and `Attempt.unplaced`. */
  answered: Answered[];
  waiting: Record<Exclude<Wait, PlaceCounter>, Group[]> & { place: [Group, PlaceCounter][] };
  storedAnything: boolean;
  /** How many receipts went into their table that will expire. */
  expiringReceipts: number;
}

export interface BatchOptions extends StockOptions, PlaceOptions {
  lastBatch: LastBatch;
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

/** It has no rows if it must wait, or if they are damaged. */
function pendingOf(group: Group, { rows, newMembers }: FoundRows, catalog: Catalog): Pending {
  const { sources, user } = group;
  const userRow = newMembers.get(group);
  const pending = new Pending(nextWritesOf(group));
  if (isOutdated(group, catalog) || !(userRow || hasAllRows(group, rows))) {
    pending.waitsFor = 'row';
    return pending;
  }
  if (userRow === TO_REGISTER) {
    pending.waitsFor = 'slot';
    return pending;
  }
  try {
    pending.rows = sources.map((source) => {
      const row = rows.get(source)?.get(user);
      return row ? loaded(row) : unwritten(source, user, userRow as UserRow);
    });
  } catch (damage) {
    pending.fail(damage);
  }
  return pending;
}

/** Gives those that can be decided, one at a time. All of them join `all`. */
function* readyAmong(groups: readonly Group[], found: FoundRows, catalog: Catalog, all: Pending[]): Generator<Pending> {
  for (const group of groups) {
    const pending = pendingOf(group, found, catalog);
    all.push(pending);
    if (pending.rows.length > 0) yield pending;
  }
}

/**
 * Stores an attempt, and prepares SQL and Redis so that the user's next call is cheaper. One that lacks its place is stored
 * only in part, and joins `unplaced`.
 */
function accept(attempt: Attempt, changes: Changes, unplaced: Attempt[], { stuckCounters }: PlaceOptions): void {
  const { pending } = attempt;
  if (pending.wallet.slot === NO_SLOT) {
    if (attempt.changesRows) pending.waitsFor = 'slot';
    return;
  }
  if (attempt.unplaced && stuckCounters.has(attempt.unplaced.counter)) {
    pending.waitsFor = attempt.unplaced.counter;
    return;
  }
  changes.prepare(attempt);
  if (attempt.unplaced) unplaced.push(attempt);
  else changes.complete(attempt);
  for (const { source, row, stored } of attempt.rows) {
    if (source.kind === 'event') changes.records.push(slotRecord(row.user, row.slot));
    if (stored !== row.stored) continue;
    if (stored.version === 0) {
      // With an empty row in the wallet, the user's next write finds all that it must lock.
      if (attempt.changesRows) changes.rewrite(source, row, stored);
    } else if (source.kind === 'program' && pending.writes[0]?.command.kind === 'check_in') {
      // This repeated tap reached SQL, so Redis may lack the member. With them, it can answer the next one.
      changes.records.push({ source: source.id, user: row.user, bytes: encodeMember(loaded(row).stored).cachedPart });
    }
  }
}

async function decideGroups(
  groups: readonly Group[],
  found: FoundRows,
  context: Context,
  options: PlaceOptions,
): Promise<Written> {
  const { tx, changes, catalog } = context;
  const all: Pending[] = [];
  makeGarbageOnce(groups, (group) => pendingOf(group, found, catalog), context);
  const unplaced: Attempt[] = [];
  await decideAll(readyAmong(groups, found, catalog, all), context, (attempt) =>
    accept(attempt, changes, unplaced, options),
  );
  if (unplaced.length > 0) await givePlaces(tx, changes, unplaced, options);

  const answered: Answered[] = [];
  const waiting: Written['waiting'] = { row: [], stockLock: [], slot: [], place: [] };
  all.forEach(({ answers, waitsFor }, index) => {
    const group = groups[index] as Group;
    if (answers) answered.push(new Answered(group, answers));
    else if (typeof waitsFor === 'string') waiting[waitsFor].push(group);
    else waiting.place.push([group, waitsFor as PlaceCounter]);
  });
  const expiringReceipts = changes.receipts.filter(({ receipt }) => receipt.expiresMs < FOR_GOOD).length;
  return { answered, waiting, storedAnything: !changes.effects.isEmpty, expiringReceipts };
}

/** The groups must be of one partition. A win, a sale or a place is counted in a shared table, so such a batch needs those too. */
function databaseFor({ db, catalogs }: Store, groups: readonly Group[]): Database {
  const own = forUser(db, (groups[0] as Group).user);
  const mayWin = (id: number): boolean => Boolean(catalogs.current.sourcesById.get(id)?.rules.pools.size);
  const maySell = ({ source, command }: Write): boolean =>
    Boolean(definitionOf(command).movesItems && catalogs.current.sourcesById.get(source)?.rules.items.size);
  const mayGetPlace = ({ source, command, dryRun }: Write): boolean =>
    mayCheckIn(command) && !dryRun && Boolean(catalogs.current.sourcesById.get(source)?.rules.hasPlaces);
  const counts = (group: Group): boolean =>
    group.sources.some(mayWin) || writesOf(group).some((write) => maySell(write) || mayGetPlace(write));
  return own.withSharedTables && groups.some(counts) ? own.withSharedTables : own;
}

export function writeBatch(store: Store, groups: readonly Group[], options: BatchOptions): Promise<Written> {
  return store.write(
    databaseFor(store, groups),
    (tx) => findRows(tx, store.catalogs.current, groups, options.lastBatch),
    (found, changes, tx) => decideGroups(groups, found, contextOf(store, tx, changes, options), options),
  );
}

/**
 * The users with an erasure that their first batch did not know of. They are not registered, but go back to an ordinary
 * batch, which refuses the writes that the erasure or its block forbids.
 */
function usersToSendBack(groups: readonly Group[], erasures: ReadonlyMap<string, Erasure>): Set<string> {
  const users = new Set<string>();
  for (const write of groups.filter(({ user }) => erasures.has(user)).flatMap(writesOf)) {
    const erasure = erasures.get(write.user);
    const meetsBlock = erasure?.blocked && !write.metOldBlock;
    if (meetsBlock) write.metOldBlock = true;
    if (meetsBlock || (!write.isErased && isErasedSince(erasure, write.unlessErasedSinceMs))) users.add(write.user);
  }
  return users;
}

/** From so many new users on, it pays to have the SQL server insert them while their writes are decided. */
const USERS_WORTH_A_ROUND_TRIP = 64;

/** Registers users and makes their first writes. One whom another transaction has registered first waits for their row. */
export function writeNewUsers(store: Store, groups: readonly Group[], options: BatchOptions): Promise<Written> {
  return store.write(
    databaseFor(store, groups),
    (tx) => Promise.all([startRegistration(store, tx, usersOf(groups)), readCounters(tx)]),
    async ([registration, { config }], changes, tx) => {
      // The deletion of a program waits for a registration. So if this catalog has a program, its purge will find these users.
      changes.catalog = await store.catalogs.at(config, tx);
      const added = await registration.finish(changes, usersToSendBack(groups, registration.erasures));
      if (groups.length >= USERS_WORTH_A_ROUND_TRIP) await tx.sendAhead?.();
      const found: FoundRows = { rows: new Map(), newMembers: new Map() };
      for (const group of groups) {
        const row = added.get(group.user);
        if (row) found.newMembers.set(group, row);
      }
      return decideGroups(groups, found, contextOf(store, tx, changes, options), options);
    },
  );
}
