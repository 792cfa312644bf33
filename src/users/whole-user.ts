// Changing a user in every source at once.

import type { StoredMember } from '../formats/stored-member.js';
import type { Member } from '../rules/member/member.js';
import { readCounters } from '../sql/counters.js';
import type { Database, Transaction } from '../sql/database.js';
import { lockMembers, sourcesOf } from '../sql/members.js';
import { forUser } from '../sql/partitions.js';
import { lockUsers, type UserRow } from '../sql/users.js';
import type { Catalog } from '../store/catalog.js';
import type { Changes } from '../store/changes.js';
import { type LoadedMember, wholeMembers } from '../store/members.js';
import type { Store } from '../store/store.js';

/**
 * By source, all the user's accounts with their whole history, locked. The transaction must hold the user, which keeps
 * them from joining another source.
 */
export async function lockMemberRows(
  tx: Transaction,
  { sourcesById }: Catalog,
  user: string,
): Promise<Map<number, LoadedMember>> {
  const sources = await sourcesOf(tx, [...sourcesById.keys()], user);
  const rows = await Promise.all(sources.map((source) => lockMembers(tx, source, [user])));
  return new Map((await wholeMembers(forUser(tx, user), rows.flat())).map((row) => [row.source, row]));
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
export function withMember(stored: StoredMember, changed: Partial<Member>): StoredMember {
  return { ...stored, version: stored.version + 1, member: { ...stored.member, ...changed } };
}
