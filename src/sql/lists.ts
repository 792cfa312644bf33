import { chunksOf } from '../plumbing/collections.js';
import { LIST_SIZE, type Queries } from './database.js';
import { byPartition } from './partitions.js';

/** Asks about a list of any length in parts that each fit one statement. */
export async function inParts<Item, Row>(
  items: readonly Item[],
  ask: (part: Item[]) => Promise<Row[]>,
): Promise<Row[]> {
  return (await Promise.all(chunksOf(items, LIST_SIZE).map(ask))).flat();
}

/** The same for a list of users. Each part lies in one partition, and `ask` gets that partition's queries. */
export async function inPartsOfUsers<Scope extends Queries, Row>(
  queries: Scope,
  users: readonly string[],
  ask: (queries: Scope, part: string[]) => Promise<Row[]>,
): Promise<Row[]> {
  const asked = byPartition(queries, users, (user) => user).flatMap(([scope, some]) =>
    chunksOf(some, LIST_SIZE).map((part) => ask(scope, part)),
  );
  return asked.length === 1 ? (asked[0] as Promise<Row[]>) : (await Promise.all(asked)).flat();
}
