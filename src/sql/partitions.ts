// On Citus each user's rows lie in one partition, and a partition on one server. Every other engine has no partitions,
// and there these functions give back what they were given.
import { hash } from 'node:crypto';
import type { Lines } from '../plumbing/batcher.js';
import { groupBy } from '../plumbing/collections.js';
import { type Database, type Queries, sql, type Transaction } from './database.js';

/** One for each value of a hexadecimal digit. This number and `partitionOf` are part of the stored format. */
export const PARTITIONS = Array.from({ length: 16 }, (_, partition) => partition);

/** MD5, because SQL can work that out too. */
export function partitionOf(user: string): number {
  return Number.parseInt(hash('md5', user).charAt(0), 16);
}

/** Whether the queries see several partitions. */
function isWhole(queries: Queries): boolean {
  return queries.inPartition !== undefined && queries.partition === undefined;
}

/** The same queries, over the rows of one partition; over all, if none is named. */
export function forPartition<Scope extends Queries>(queries: Scope, partition: number | undefined): Scope {
  return partition === undefined ? queries : (queries.inPartition?.(partition) as Scope);
}

/** The same queries, over the rows of the user's partition alone. Locking or inserting a user's rows needs that. */
export function forUser<Scope extends Queries>(queries: Scope, user: string): Scope {
  return queries.inPartition ? forPartition(queries, partitionOf(user)) : queries;
}

/** The items by the partitions of their users, each list with its partition's queries. They come in one fixed order. */
export function byPartition<Scope extends Queries, Item>(
  queries: Scope,
  items: readonly Item[],
  userOf: (item: Item) => string,
): [Scope, readonly Item[]][] {
  if (!isWhole(queries)) return items.length > 0 ? [[queries, items]] : [];
  return [...groupBy(items, (item) => partitionOf(userOf(item)))]
    .sort(([a], [b]) => a - b)
    .map(([partition, some]) => [forPartition(queries, partition), some]);
}

/** The queries of each partition. */
export function everyPartition<Scope extends Queries>(queries: Scope): Scope[] {
  return isWhole(queries) ? PARTITIONS.map((partition) => forPartition(queries, partition)) : [queries];
}

/** Each partition's database, by the address of its server. */
export function partitionsByServer(db: Database): Map<string, Database[]> {
  return groupBy(everyPartition(db), ({ partition }) => db.serverOf?.(partition as number) ?? db.address);
}

/**
 * The servers side by side, and on each one partition after another. One that fails holds up no other, and its error is
 * thrown at the end.
 */
export async function inEachPartition(db: Database, work: (db: Database) => Promise<void>): Promise<void> {
  const errors: unknown[] = [];
  const visits = [...partitionsByServer(db).values()].map(async (partitions) => {
    for (const own of partitions) await work(own).catch((error) => errors.push(error));
  });
  await Promise.all(visits);
  if (errors.length > 0) throw errors[0];
}

/** Only in a partition: locks the one row that stands for it. */
export function lockPartition(tx: Transaction): Promise<unknown> {
  return tx.lock(sql`SELECT number FROM daybit_partitions WHERE number >= 0`);
}

/** Keeps each batch within one partition. */
export function linesByUser<Item>(db: Database, userOf: (item: Item) => string): Lines<Item> | undefined {
  const { serverOf } = db;
  return serverOf && { lineOf: (item) => partitionOf(userOf(item)), serverOf };
}
