// Finds and locks the rows of a batch. A member's row that does not exist yet cannot be locked, so the user's own row is
// locked instead.

import { getOrAdd } from '../plumbing/collections.js';
import { NO_FLAGS } from '../rules/member/flags.js';
import { newMember, todayOf } from '../rules/member/member.js';
import { isRunning } from '../rules/program/compiled.js';
import { readCounters } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { flagsAfter, isErasedSince, readErasures } from '../sql/erasures.js';
import { lockFreeMembers, type MemberRow, readMembers } from '../sql/members.js';
import { lockFreeUsers, readSlots, type UserRow } from '../sql/users.js';
import type { Catalog } from '../store/catalog.js';
import { type Group, usersOf } from './groups.js';
import { NO_SLOT } from './pending.js';
import type { Write } from './write.js';

/** By source and user. */
type Rows = Map<number, Map<string, MemberRow>>;

export interface FoundRows {
  /** They are locked. */
  rows: Rows;
  /** The groups that lack a row and may be given it. Each one's user is locked, or has `NO_SLOT`. */
  newMembers: Map<Group, UserRow>;
}

/**
 * What most users of the latest batch lacked: a row on a campaign's first day, and a slot in an app's first days. To look
 * for that first saves the queries that would find nothing. It changes no outcome.
 */
export interface LastBatch {
  mostLacked: 'nothing' | 'row' | 'slot';
}

/** A smaller batch says too little about the next. */
const TELLING_GROUPS = 8;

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

export function hasAllRows({ sources, user }: Group, rows: Rows): boolean {
  return sources.every((source) => rows.get(source)?.has(user));
}

/** Stands for the row of a new user whose writes are sure to be recorded. They go on to their registration undecided. */
export const TO_REGISTER: UserRow = { slot: NO_SLOT, flags: NO_FLAGS };

/** A new user's plain check-in is always recorded. Their registration looks for an erasure, so this batch need not. */
function isSureToRegister(write: Write, { sourcesById }: Catalog): boolean {
  const { source, command, nowMs, dryRun, metOldBlock, unlessErasedSinceMs } = write;
  if (unlessErasedSinceMs !== undefined) return false;
  const rules = sourcesById.get(source)?.rules;
  if (dryRun || metOldBlock || !rules || rules.goal || command.kind !== 'check_in') return false;
  return (command.atMs ?? command.timeZone) === undefined && isRunning(rules, todayOf(newMember, rules, nowMs).day);
}

/** Adds the groups whose users are not registered. */
async function findNewUsers(tx: Transaction, catalog: Catalog, groups: Group[], found: FoundRows): Promise<void> {
  if (groups.length === 0) return;
  const mayBeRefused = groups.filter(({ calls }) => !calls.every(({ item }) => isSureToRegister(item, catalog)));
  const [slots, erasures] = await Promise.all([
    readSlots(tx, usersOf(groups)),
    readErasures(tx, catalog.settings, usersOf(mayBeRefused)),
  ]);
  for (const group of groups) if (!slots.has(group.user)) found.newMembers.set(group, TO_REGISTER);
  for (const group of mayBeRefused)
    if (!slots.has(group.user))
      found.newMembers.set(group, { slot: NO_SLOT, flags: flagsAfter(erasures.get(group.user)) });
}

/**
 * Adds the groups whose users it can lock, and who have no rows but those that are locked already. The lock keeps a user
 * from being erased or given new flags, and from being given the same row by another process.
 */
async function lockNewMembers(tx: Transaction, catalog: Catalog, groups: Group[], found: FoundRows): Promise<void> {
  if (groups.length === 0) return;
  const [locked, storedRows, { config }] = await Promise.all([
    lockFreeUsers(tx, usersOf(groups)),
    rowsOf(groups, (source, users) => readMembers(tx, source, users)),
    readCounters(tx),
  ]);
  // The catalog has changed, so their program may have been deleted and purged before they were locked.
  if (config > catalog.config) return;
  for (const group of groups) {
    const { sources, user } = group;
    const hasOtherRows = sources.some((id) => storedRows.get(id)?.has(user) && !found.rows.get(id)?.has(user));
    const row = locked.get(user);
    if (row && !hasOtherRows) found.newMembers.set(group, row);
  }
}

/** Marks the writes that an erasure forbids. The rows must be locked by now, so that no erasure can come in between. */
async function markErased(tx: Transaction, { settings }: Catalog, groups: readonly Group[]): Promise<void> {
  const writes: Write[] = [];
  for (const { calls } of groups)
    for (const { item } of calls) if (item.unlessErasedSinceMs !== undefined) writes.push(item);
  if (writes.length === 0) return;
  const erasures = await readErasures(tx, settings, [...new Set(writes.map(({ user }) => user))]);
  for (const write of writes) write.isErased = isErasedSince(erasures.get(write.user), write.unlessErasedSinceMs);
}

function whatMostLack(groups: readonly Group[], { rows, newMembers }: FoundRows): LastBatch['mostLacked'] {
  let [withoutSlot, withoutRows] = [0, 0];
  for (const [{ sources, user }, { slot }] of newMembers) {
    if (slot === NO_SLOT) withoutSlot++;
    else if (!sources.some((source) => rows.get(source)?.has(user))) withoutRows++;
  }
  if (withoutSlot > groups.length / 2) return 'slot';
  return withoutRows > groups.length / 2 ? 'row' : 'nothing';
}

/** A group that is left with too few rows, and is not among the new members, must wait for another transaction. */
export async function findRows(
  tx: Transaction,
  catalog: Catalog,
  groups: readonly Group[],
  lastBatch: LastBatch,
): Promise<FoundRows> {
  const found: FoundRows = { rows: new Map(), newMembers: new Map() };
  const open = (): Group[] => groups.filter((group) => !found.newMembers.has(group) && !hasAllRows(group, found.rows));
  const { mostLacked } = lastBatch;
  if (mostLacked === 'slot') await findNewUsers(tx, catalog, open(), found);
  if (mostLacked === 'row') await lockNewMembers(tx, catalog, open(), found);

  found.rows = await rowsOf(open(), (source, users) => lockFreeMembers(tx, source, users));
  const lacking = open();
  if (lacking.length > 0) {
    await findNewUsers(tx, catalog, lacking, found);
    await lockNewMembers(tx, catalog, open(), found);
  }
  await markErased(tx, catalog, groups);
  if (groups.length >= TELLING_GROUPS || found.newMembers.size === 0)
    lastBatch.mostLacked = whatMostLack(groups, found);
  return found;
}
