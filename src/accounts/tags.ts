import { getOrAdd } from '../plumbing/collections.js';
import type { Source } from '../rules/program/source.js';
import type { Queries } from '../sql/database.js';
import { readTagsOfUsers } from '../sql/tags.js';
import type { Catalog } from '../store/catalog.js';

/** By user, those of their tags that the programs' boosts name. A tag that does not exist yet holds nobody. */
export async function readBoostTags(
  queries: Queries,
  { tags }: Catalog,
  sources: Iterable<Source>,
  users: readonly string[],
): Promise<Map<string, Set<string>>> {
  const named = new Map<number, string>();
  for (const { rules } of sources)
    for (const name of rules.boostTags) if (tags.has(name)) named.set(tags.get(name) as number, name);
  const byUser = new Map<string, Set<string>>();
  for (const { user, tag } of named.size > 0 ? await readTagsOfUsers(queries, users, [...named.keys()]) : [])
    getOrAdd(byUser, user, () => new Set()).add(named.get(tag) as string);
  return byUser;
}
