// Changing a user in every source at once.

import type { Account } from '../formats/account.js';
import type { Member } from '../rules/member/member.js';
import { readCounters } from '../sql/counters.js';
import type { Database, Transaction } from '../sql/database.js';
import { lockMembers, sourcesOf } from '../sql/members.js';
import { forUser } from '../sql/partitions.js';
import { lockUsers, type UserRow } from '../sql/users.js';
import { type LoadedAccount, wholeAccounts } from '../store/accounts.js';
import type { Catalog } from '../store/catalog.js';
import type { Changes } from '../store/changes.js';
import type { Store } from '../store/store.js';

/**
 * By source, all the user's accounts with their whole history, locked. The transaction must hold the user, which keeps
 * them from joining another source.
 */
export async function lockAccounts(
  tx: Transaction,
  { sourcesById }: Catalog,
  user: string,
): Promise<Map<number, LoadedAccount>> {
  const sources = await sourcesOf(tx, [...sourcesById.keys()], user);
  const rows = await Promise.all(sources.map((source) => lockMembers(tx, source, [user])));
  return new Map((await wholeAccounts(forUser(tx, user), rows.flat())).map((row) => [row.source, row]));
}

/** Like `store.write`, with users held. Its catalog is read after that, so it has every source that they can be in. */
export function writeUsers<Result>(
  store: Store,
  db: Database,
  users: readonly string[],
  decide: (rows: Map<string, UserRow>, changes: Changes, tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return store.write(
    db,
    (tx) => lockUsers(tx, users),
    async (rows, changes, tx) => {
      changes.catalog = await store.catalogs.at((await readCounters(tx)).config, tx);
      return decide(rows, changes, tx);
    },
  );
}

/** The next version of an account, after a change that has no ledger entry. */
export function withMember(account: Account, changed: Partial<Member>): Account {
  return { ...account, version: account.version + 1, member: { ...account.member, ...changed } };
}
