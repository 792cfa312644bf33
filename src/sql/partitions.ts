// On Citus each user's rows lie in one partition, and a partition on one server. Every other engine has no partitions,
// and there these functions give back what they were given.
import { hash } from 'node:crypto';
import { groupBy } from '../plumbing/collections.js';
import type { Queries } from './database.js';

/** One for each value of a hexadecimal digit. This number and `partitionOf` are part of the stored format. */
export const PARTITIONS = Array.from({ length: 16 }, (_, partition) => partition);

/** MD5, because SQL can work that out too. */
export function partitionOf(user: string): number {
  return Number.parseInt(hash('md5', user).charAt(0), 16);
}

/** The same queries, over the rows of the user's partition alone. Locking or inserting a user's rows needs that. */
export function forUser<Scope extends Queries>(queries: Scope, user: string): Scope {
  return (queries.inPartition?.(partitionOf(user)) as Scope | undefined) ?? queries;
}

/** The items by the partitions of their users, each list with its partition's queries. They come in one fixed order. */
export function byPartition<Scope extends Queries, Item>(
  queries: Scope,
  items: readonly Item[],
  userOf: (item: Item) => string,
): [Scope, readonly Item[]][] {
  if (!queries.inPartition) return items.length > 0 ? [[queries, items]] : [];
  return [...groupBy(items, (item) => partitionOf(userOf(item)))]
    .sort(([a], [b]) => a - b)
    .map(([partition, some]) => [queries.inPartition?.(partition) as Scope, some]);
}

/** The queries of each partition. */
export function everyPartition<Scope extends Queries>(queries: Scope): Scope[] {
  return queries.inPartition ? PARTITIONS.map((partition) => queries.inPartition?.(partition) as Scope) : [queries];
}
