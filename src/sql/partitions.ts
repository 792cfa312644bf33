// A partitioned database spreads its users over several servers: all of a user's rows lie in one partition, and each
// partition on one server. In a database without partitions, these functions give back what they were given.
import { hash } from 'node:crypto';
import type { Lines } from '../plumbing/batcher.js';
import { groupBy } from '../plumbing/collections.js';
import { DaybitError } from '../plumbing/errors.js';
import { withDeadline } from '../plumbing/waiting.js';
import { type Database, IN_PARTITION, type Queries, type Statement, type Transaction, userSql } from './database.js';
import { partitionTables } from './partition-tables.js';
import { CONNECT_MS } from './server.js';

/** One for each value of a hexadecimal digit. This number and `partitionOf` are part of the stored format. */
export const PARTITIONS = Array.from({ length: 16 }, (_, partition) => partition);

/** It uses MD5 because SQL can work that out too. */
export function partitionOf(user: string): number {
  return Number.parseInt(hash('md5', user).charAt(0), 16);
}

function spansPartitions(queries: Queries): boolean {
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
  if (!spansPartitions(queries)) return items.length > 0 ? [[queries, items]] : [];
  return [...groupBy(items, (item) => partitionOf(userOf(item)))]
    .sort(([a], [b]) => a - b)
    .map(([partition, some]) => [forPartition(queries, partition), some]);
}

/** The queries of each partition. */
export function everyPartition<Scope extends Queries>(queries: Scope): Scope[] {
  return spansPartitions(queries) ? PARTITIONS.map((partition) => forPartition(queries, partition)) : [queries];
}

/** Each partition's database, by the address of its server. */
export function partitionsByServer(db: Database): Map<string, Database[]> {
  return groupBy(everyPartition(db), ({ partition }) => db.serverOf?.(partition as number) ?? db.address);
}

/**
 * Visits the servers side by side, and on each server one partition after another. A partition that fails holds up no
 * other, and its error is thrown at the end.
 */
export async function inEachPartition(db: Database, work: (db: Database) => Promise<void>): Promise<void> {
  const errors: unknown[] = [];
  const visits = [...partitionsByServer(db).values()].map(async (partitions) => {
    for (const own of partitions) await work(own).catch((error) => errors.push(error));
  });
  await Promise.all(visits);
  if (errors.length > 0) throw errors[0];
}

/** A server of some partitions that did not answer. */
export interface Unreachable {
  address: string;
  error: unknown;
}

/** Asks the servers of the partitions side by side, and waits only briefly for each. Without partitions it asks nobody. */
export async function askEveryServer<Answer>(
  db: Database,
  ask: (partitions: Database[], address: string) => Promise<Answer>,
): Promise<{ answers: Answer[]; unreachable: Unreachable[] }> {
  const answers: Answer[] = [];
  const unreachable: Unreachable[] = [];
  const asked = [...(db.serverOf ? partitionsByServer(db) : [])].map(([address, partitions]) => {
    const late = (): Error =>
      new DaybitError('unavailable', `The worker at ${address} gave no reply in ${CONNECT_MS / 1000} s.`);
    return withDeadline(ask(partitions, address), CONNECT_MS, late).then(
      (answer) => answers.push(answer),
      (error) => unreachable.push({ address, error }),
    );
  });
  await Promise.all(asked);
  return { answers, unreachable };
}

/** Selects expressions from the one row that stands for a partition, so that the partition's server works them out. */
export function selectInPartition(expressions: string): Statement {
  return userSql([`SELECT ${expressions} FROM `, ' WHERE ', ''], partitionTables.partitions, IN_PARTITION);
}

/** One row from each server of the partitions. It fails unless all answer. */
export async function selectOnEveryServer<Row>(db: Database, expressions: string): Promise<Row[]> {
  const select = selectInPartition(expressions);
  const { answers, unreachable } = await askEveryServer(db, ([first]) => (first as Database).all<Row>(select));
  if (unreachable[0]) throw unreachable[0].error;
  return answers.flat();
}

/** Call it before taking locks for work on all users. Otherwise a silent server would hold up the users of the others. */
export async function requireEveryServer(db: Database): Promise<void> {
  await selectOnEveryServer(db, 'number');
}

/** Only in a partition: locks the one row that stands for it. */
export function lockPartition(tx: Transaction): Promise<unknown> {
  return tx.lock(selectInPartition('number'));
}

/** Keeps each batch within one partition. */
export function linesByUser<Item>(db: Database, userOf: (item: Item) => string): Lines<Item> | undefined {
  const { serverOf } = db;
  return serverOf && { lineOf: (item) => partitionOf(userOf(item)), serverOf };
}
