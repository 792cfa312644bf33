// Reads members from SQL, with their whole history where a rule needs it.

import { decodeMember } from '../formats/member-codec.js';
import { newStoredMember, newStoredMemberWith, type StoredMember } from '../formats/stored-member.js';
import { groupBy } from '../plumbing/collections.js';
import { damaged, quote } from '../plumbing/errors.js';
import { type Flags, NO_FLAGS } from '../rules/member/flags.js';
import type { MonthMarks } from '../rules/streaks/marks.js';
import { Timeline } from '../rules/streaks/timeline.js';
import type { Queries } from '../sql/database.js';
import { type FullMemberRow, type MemberRow, readFullMembers } from '../sql/members.js';
import { readMonths } from '../sql/months.js';
import { readUserRows, type UserRow } from '../sql/users.js';
import { FIRST_DAY, plus } from '../time/days.js';

/** A member's row with its state decoded. */
export interface LoadedMember extends MemberRow {
  stored: StoredMember;
}

/** Throws `damaged` if the row's state cannot be read. */
export function loaded({ source, user, slot, state }: MemberRow): LoadedMember {
  try {
    return { source, user, slot, state, stored: decodeMember(state) };
  } catch {
    throw damaged(`The stored state of user ${quote(user)}`);
  }
}

const NO_STATE = Buffer.alloc(0);

/** Stands for the row of a user who has none in the source yet. */
export function unwritten(source: number, user: string, { slot, flags }: UserRow): LoadedMember {
  return { source, user, slot, state: NO_STATE, stored: newStoredMemberWith(flags) };
}

/** Null if the row's state cannot be read. */
export function loadedIfReadable(row: MemberRow): LoadedMember | null {
  try {
    return loaded(row);
  } catch {
    return null;
  }
}

/** For work over many users, which one damaged row must not stop. */
export function readableMembers(rows: readonly MemberRow[]): LoadedMember[] {
  return rows.flatMap((row) => loadedIfReadable(row) ?? []);
}

/** Stands in for a member whose state cannot be read. It has only their days and flags, which are also stored elsewhere. */
export function salvagedMember({ present }: FullMemberRow, months: readonly MonthMarks[], flags: Flags): StoredMember {
  const all = [...months.filter(({ month }) => month !== present?.month), ...(present ? [present] : [])];
  const timeline = new Timeline(
    all.sort((a, b) => a.month - b.month),
    null,
  );
  const asOf = timeline.lastDay ?? FIRST_DAY;
  return { ...newStoredMember, asOf, member: { ...newStoredMember.member, timeline, flags, settled: plus(asOf, -1) } };
}

/** The users' members with their whole history, salvaged where they cannot be read. */
export async function membersOrSalvaged(
  queries: Queries,
  source: number,
  users: readonly string[],
): Promise<(LoadedMember & { isSalvaged: boolean })[]> {
  const rows = await readFullMembers(queries, source, users);
  const slots = rows.map(({ slot }) => slot);
  const months = await readMonths(queries, source, slots);
  const decoded = rows.map((row) => loadedIfReadable(row)?.stored);
  const damagedUsers = rows.filter((_, index) => !decoded[index]).map(({ user }) => user);
  const unreadable = await readUserRows(queries, damagedUsers);
  return rows.map((row, index) => {
    const [stored, itsMonths] = [decoded[index], months.get(row.slot) ?? []];
    return {
      ...row,
      isSalvaged: !stored,
      stored: stored
        ? withMonths(stored, itsMonths)
        : salvagedMember(row, itsMonths, unreadable.get(row.user)?.flags ?? NO_FLAGS),
    };
  });
}

/** A member's row holds only a summary of their older months. This puts the months themselves in its place. */
export function withMonths(stored: StoredMember, older: readonly MonthMarks[]): StoredMember {
  const { past, months } = stored.member.timeline;
  if (!past) return stored;
  const timeline = new Timeline([...older.filter(({ month }) => month < past.start), ...months], null);
  return { ...stored, member: { ...stored.member, timeline } };
}

/** Gives each member their older months. The rows must be locked, or read in the same snapshot. */
export async function loadHistories(queries: Queries, rows: readonly LoadedMember[]): Promise<void> {
  const summedUp = rows.filter(({ stored }) => stored.member.timeline.past);
  const reads = [...groupBy(summedUp, ({ source }) => source)].map(async ([source, members]) => {
    const slots = members.map(({ slot }) => slot);
    const months = await readMonths(queries, source, slots);
    for (const member of members) member.stored = withMonths(member.stored, months.get(member.slot) ?? []);
  });
  await Promise.all(reads);
}

export async function wholeMembers(queries: Queries, rows: readonly MemberRow[]): Promise<LoadedMember[]> {
  const members = rows.map(loaded);
  await loadHistories(queries, members);
  return members;
}
