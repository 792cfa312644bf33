// Finds and locks the rows of a batch. A row that does not exist yet cannot be locked, so its user is held instead.

import { getOrAdd } from '../plumbing/collections.js';
import { readCounters } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { lockFreeMembers, type MemberRow, readMembers } from '../sql/members.js';
import { lockFreeUsers, readSlots, type UserRow } from '../sql/users.js';
import type { Catalog } from '../store/catalog.js';
import type { Group } from './groups.js';

/** By source and user. */
export type Rows = Map<number, Map<string, MemberRow>>;

/** The groups that lack a row and may be given it: each with its user, who is held, or with null if there is no such user. */
export type Joiners = Map<Group, UserRow | null>;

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

/** Without the rows that another transaction holds. */
export function lockRows(tx: Transaction, groups: readonly Group[]): Promise<Rows> {
  return rowsOf(groups, (source, users) => lockFreeMembers(tx, source, users));
}

export function hasAllRows({ sources, user }: Group, rows: Rows): boolean {
  return sources.every((source) => rows.get(source)?.has(user));
}

export function usersOf(groups: readonly Group[]): string[] {
  return groups.map(({ user }) => user);
}

/** Holding a user keeps them from being erased or given new flags, and from being given the same row by another process. */
export async function holdJoiners(
  tx: Transaction,
  catalog: Catalog,
  groups: readonly Group[],
  lockedRows: Rows,
): Promise<Joiners> {
  const lacking = groups.filter((group) => !hasAllRows(group, lockedRows));
  const slots = await readSlots(tx, usersOf(lacking));
  const joiners: Joiners = new Map(lacking.filter(({ user }) => !slots.has(user)).map((group) => [group, null]));
  const known = lacking.filter(({ user }) => slots.has(user));
  if (known.length === 0) return joiners;

  const [held, storedRows, { config }] = await Promise.all([
    lockFreeUsers(tx, usersOf(known)),
    rowsOf(known, (source, users) => readMembers(tx, source, users)),
    readCounters(tx),
  ]);
  // Their program may have been deleted, and purged of them, before they were held.
  if (config > catalog.config) return joiners;
  for (const group of known) {
    const { sources, user } = group;
    const isBusy = sources.some((id) => storedRows.get(id)?.has(user) && !lockedRows.get(id)?.has(user));
    const row = held.get(user);
    if (row && !isBusy) joiners.set(group, row);
  }
  return joiners;
}
