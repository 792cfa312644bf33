// Reading accounts from SQL, with their whole history where a rule needs it.
import type { Account } from '../core/account.js';
import { decodeAccount } from '../core/account-codec.js';
import { groupBy } from '../core/collections.js';
import type { MonthMarks } from '../core/marks.js';
import { Timeline } from '../core/timeline.js';
import type { Queries } from '../sql/database.js';
import type { MemberRow } from '../sql/members.js';
import { readMonths } from '../sql/months.js';

export interface LoadedAccount extends MemberRow {
  account: Account;
}

export function loaded({ source, user, slot, state }: MemberRow): LoadedAccount {
  return { source, user, slot, state, account: decodeAccount(state) };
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
