import type { Slot } from '../formats/slots.js';
import { getOrAdd } from '../plumbing/collections.js';
import type { Source } from '../rules/program/source.js';
import type { Queries } from '../sql/database.js';
import { readTagsOfSlots, readTagsOfUsers } from '../sql/tags.js';
import type { Catalog } from '../store/catalog.js';

/**
 * By user, those of their tags that the programs' boosts name. A tag that does not exist yet holds nobody. Users in
 * `bySlot` cost the database half as much as those in `users`, whose slots it must look up.
 */
export async function readBoostTags(
  queries: Queries,
  { tags }: Catalog,
  sources: Iterable<Source>,
  users: readonly string[],
  bySlot: ReadonlyMap<Slot, string> = new Map(),
): Promise<Map<string, Set<string>>> {
  const named = new Map<number, string>();
  for (const { rules } of sources)
    for (const name of rules.boostTags) if (tags.has(name)) named.set(tags.get(name) as number, name);
  const byUser = new Map<string, Set<string>>();
  if (named.size === 0) return byUser;
  const [ofUsers, ofSlots] = await Promise.all([
    readTagsOfUsers(queries, users, [...named.keys()]),
    readTagsOfSlots(queries, [...bySlot.keys()], [...named.keys()]),
  ]);
  const add = (user: string, tag: number): unknown =>
    getOrAdd(byUser, user, () => new Set()).add(named.get(tag) as string);
  for (const { user, tag } of ofUsers) add(user, tag);
  for (const { slot, tag } of ofSlots) add(bySlot.get(slot) as string, tag);
  return byUser;
}
