// Finds and locks the rows of a batch. A row that does not exist yet cannot be locked, so its user is held instead.

import { getOrAdd } from '../plumbing/collections.js';
import type { Flags } from '../rules/member/flags.js';
import { newMember, todayOf } from '../rules/member/member.js';
import { isRunning } from '../rules/program/compiled.js';
import { readCounters } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { flagsAfter, isErasedSince, readErasures } from '../sql/erasures.js';
import { lockFreeMembers, type MemberRow, readMembers } from '../sql/members.js';
import { lockFreeUsers, readSlots, type UserRow } from '../sql/users.js';
import type { Catalog } from '../store/catalog.js';
import type { Group } from './groups.js';
import type { Job } from './write.js';

/** By source and user. */
export type Rows = Map<number, Map<string, MemberRow>>;

/** The groups that lack a row and may be given it: each with its user, who is held, or has no slot yet. */
export type Joiners = Map<Group, UserRow | { slot: null; flags: Flags }>;

export interface FoundRows {
  /** They are locked. */
  rows: Rows;
  joiners: Joiners;
}

/**
 * What most users of the latest batch were. On a campaign's first day nearly all are joiners, and in an app's first days
 * strangers. Asking for that first spares the queries that would find nothing; it changes no outcome.
 */
export interface Forecast {
  most: 'members' | 'joiners' | 'strangers';
}

/** A smaller batch says too little about the next. */
const FORECAST_GROUPS = 8;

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

export function usersOf(groups: readonly Group[]): string[] {
  return groups.map(({ user }) => user);
}

/** Such a check-in of a new user goes on to their registration, which looks for their erasure in any case. */
function isSureToRegister({ source, command, nowMs, metOldBlock }: Job, { sourcesById }: Catalog): boolean {
  const rules = sourcesById.get(source)?.rules;
  if (metOldBlock || !rules || rules.goal || command.kind !== 'check_in') return false;
  return (command.atMs ?? command.timeZone) === undefined && isRunning(rules, todayOf(newMember, rules, nowMs).day);
}

/** Adds the groups whose users do not exist. */
async function findStrangers(
  tx: Transaction,
  catalog: Catalog,
  groups: readonly Group[],
  joiners: Joiners,
): Promise<void> {
  if (groups.length === 0) return;
  const mayBeRefused = groups.filter(({ calls }) => !calls.every(({ item }) => isSureToRegister(item, catalog)));
  const [slots, erasures] = await Promise.all([
    readSlots(tx, usersOf(groups)),
    readErasures(tx, catalog.settings, usersOf(mayBeRefused)),
  ]);
  for (const group of groups)
    if (!slots.has(group.user)) joiners.set(group, { slot: null, flags: flagsAfter(erasures.get(group.user)) });
}

/** Marks the jobs that an erasure has ended. The rows must be locked by now, so that no erasure can come in between. */
async function markErased(tx: Transaction, { settings }: Catalog, groups: readonly Group[]): Promise<void> {
  const jobs: Job[] = [];
  for (const { calls } of groups)
    for (const { item } of calls) if (item.unlessErasedSinceMs !== undefined) jobs.push(item);
  if (jobs.length === 0) return;
  const erasures = await readErasures(tx, settings, [...new Set(jobs.map(({ user }) => user))]);
  for (const job of jobs) job.isErased = isErasedSince(erasures.get(job.user), job.unlessErasedSinceMs);
}

/**
 * Adds the groups whose users it can hold, and who have no rows but those that are locked. Holding a user keeps them from
 * being erased or given new flags, and from being given the same row by another process.
 */
async function holdJoiners(
  tx: Transaction,
  catalog: Catalog,
  groups: readonly Group[],
  { rows, joiners }: FoundRows,
): Promise<void> {
  if (groups.length === 0) return;
  const [held, storedRows, { config }] = await Promise.all([
    lockFreeUsers(tx, usersOf(groups)),
    rowsOf(groups, (source, users) => readMembers(tx, source, users)),
    readCounters(tx),
  ]);
  // Their program may have been deleted, and purged of them, before they were held.
  if (config > catalog.config) return;
  for (const group of groups) {
    const { sources, user } = group;
    const hasOtherRows = sources.some((id) => storedRows.get(id)?.has(user) && !rows.get(id)?.has(user));
    const row = held.get(user);
    if (row && !hasOtherRows) joiners.set(group, row);
  }
}

function mostOf(groups: readonly Group[], { rows, joiners }: FoundRows): Forecast['most'] {
  let [strangers, withoutRows] = [0, 0];
  for (const [{ sources, user }, held] of joiners) {
    if (held.slot === null) strangers++;
    else if (!sources.some((source) => rows.get(source)?.has(user))) withoutRows++;
  }
  if (strangers > groups.length / 2) return 'strangers';
  return withoutRows > groups.length / 2 ? 'joiners' : 'members';
}

/** A group that is left with too few rows, and is no joiner, must wait for another transaction. */
export async function findRows(
  tx: Transaction,
  catalog: Catalog,
  groups: readonly Group[],
  forecast: Forecast,
): Promise<FoundRows> {
  const found: FoundRows = { rows: new Map(), joiners: new Map() };
  const open = (): Group[] => groups.filter((group) => !found.joiners.has(group) && !hasAllRows(group, found.rows));
  const { most } = forecast;
  if (most === 'strangers') await findStrangers(tx, catalog, groups, found.joiners);
  if (most === 'joiners') await holdJoiners(tx, catalog, groups, found);

  found.rows = await rowsOf(open(), (source, users) => lockFreeMembers(tx, source, users));
  await findStrangers(tx, catalog, open(), found.joiners);
  await holdJoiners(tx, catalog, open(), found);
  await markErased(tx, catalog, groups);
  if (groups.length >= FORECAST_GROUPS || found.joiners.size === 0) forecast.most = mostOf(groups, found);
  return found;
}
