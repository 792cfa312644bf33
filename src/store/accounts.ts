// Reading accounts from SQL, with their whole history where a rule needs it.

import { type Account, newAccount, newAccountWith } from '../formats/account.js';
import { decodeAccount } from '../formats/account-codec.js';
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

export interface LoadedAccount extends MemberRow {
  account: Account;
}

export function loaded({ source, user, slot, state }: MemberRow): LoadedAccount {
  try {
    return { source, user, slot, state, account: decodeAccount(state) };
  } catch {
    throw damaged(`The stored state of user ${quote(user)}`);
  }
}

const NO_STATE = Buffer.alloc(0);

/** Stands for the row of a user who has none in the source yet. */
export function unwritten(source: number, user: string, { slot, flags }: UserRow): LoadedAccount {
  return { source, user, slot, state: NO_STATE, account: newAccountWith(flags) };
}

/** Null if the row's state cannot be read. */
export function loadedIfReadable(row: MemberRow): LoadedAccount | null {
  try {
    return loaded(row);
  } catch {
    return null;
  }
}

/** For work over many users, which one damaged row must not stop. */
export function readableAccounts(rows: readonly MemberRow[]): LoadedAccount[] {
  return rows.flatMap((row) => loadedIfReadable(row) ?? []);
}

/** What the plain columns tell of a member whose state cannot be read: their days and flags, and nothing else. */
export function salvagedAccount({ present }: FullMemberRow, months: readonly MonthMarks[], flags: Flags): Account {
  const all = [...months.filter(({ month }) => month !== present?.month), ...(present ? [present] : [])];
  const timeline = new Timeline(
    all.sort((a, b) => a.month - b.month),
    null,
  );
  const asOf = timeline.lastDay ?? FIRST_DAY;
  return { ...newAccount, asOf, member: { ...newAccount.member, timeline, flags, settled: plus(asOf, -1) } };
}

/** The users' accounts with their whole history, salvaged where they cannot be read. */
export async function accountsOrSalvaged(
  queries: Queries,
  source: number,
  users: readonly string[],
): Promise<(LoadedAccount & { isSalvaged: boolean })[]> {
  const rows = await readFullMembers(queries, source, users);
  const months = await readMonths(
    queries,
    source,
    rows.map(({ slot }) => slot),
  );
  const accounts = rows.map((row) => loadedIfReadable(row)?.account);
  const unreadable = await readUserRows(
    queries,
    rows.filter((_, index) => !accounts[index]).map(({ user }) => user),
  );
  return rows.map((row, index) => {
    const [stored, itsMonths] = [accounts[index], months.get(row.slot) ?? []];
    return {
      ...row,
      isSalvaged: !stored,
      account: stored
        ? withMonths(stored, itsMonths)
        : salvagedAccount(row, itsMonths, unreadable.get(row.user)?.flags ?? NO_FLAGS),
    };
  });
}

export function withMonths(account: Account, stored: readonly MonthMarks[]): Account {
  const { past, months } = account.member.timeline;
  if (!past) return account;
  const timeline = new Timeline([...stored.filter(({ month }) => month < past.start), ...months], null);
  return { ...account, member: { ...account.member, timeline } };
}

/** Replaces each account's summed-up past with its months. The rows must be locked, or read in the same snapshot. */
export async function loadHistories(queries: Queries, rows: readonly LoadedAccount[]): Promise<void> {
  const summedUp = rows.filter(({ account }) => account.member.timeline.past);
  const reads = [...groupBy(summedUp, ({ source }) => source)].map(async ([source, members]) => {
    const slots = members.map(({ slot }) => slot);
    const months = await readMonths(queries, source, slots);
    for (const member of members) member.account = withMonths(member.account, months.get(member.slot) ?? []);
  });
  await Promise.all(reads);
}

export async function wholeAccounts(queries: Queries, rows: readonly MemberRow[]): Promise<LoadedAccount[]> {
  const accounts = rows.map(loaded);
  await loadHistories(queries, accounts);
  return accounts;
}
