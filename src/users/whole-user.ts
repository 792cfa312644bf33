// Changing a user in every source at once.

import { readCounters } from '../sql/counters.js';
import type { Database, Transaction } from '../sql/database.js';
import { lockMembers, sourcesOf } from '../sql/members.js';
import { forUser } from '../sql/partitions.js';
import type { Catalog } from '../store/catalog.js';
import type { Changes } from '../store/changes.js';
import { type LoadedMember, wholeMembers } from '../store/members.js';
import type { Store } from '../store/store.js';

/**
 * By source, all the user's members with their whole history, locked. The transaction must have locked the user, which
 * keeps them from joining another source.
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

/** Like `store.write`, where `lock` locks users. The catalog is read after that, so it has every source that they can be in. */
export function writeUsers<Locked, Result>(
  store: Store,
  db: Database,
  lock: (tx: Transaction) => Promise<Locked>,
  decide: (locked: Locked, changes: Changes, tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return store.write(db, lock, async (locked, changes, tx) => {
    changes.catalog = await store.catalogs.at((await readCounters(tx)).config, tx);
    return decide(locked, changes, tx);
  });
}
