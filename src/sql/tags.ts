import type { Slot } from '../formats/slots.js';
import { IN_PARTITION, type Queries, type Transaction, userSql } from './database.js';
import { inParts, inPartsOfUsers } from './lists.js';
import { tables } from './tables.js';

/** The tags of the users in a range of slots. */
export function readTags(queries: Queries, from: Slot, to: Slot): Promise<{ slot: Slot; tag: number }[]> {
  return queries.all(userSql`SELECT slot, tag FROM ${tables.tags}
    WHERE ${IN_PARTITION} AND slot BETWEEN ${from} AND ${to}`);
}

/** Those of up to `LIST_SIZE` users who have the tag. */
export async function readTagged(queries: Queries, tag: number, slots: readonly Slot[]): Promise<Set<Slot>> {
  const rows = await queries.all<{ slot: Slot }>(userSql`SELECT slot FROM ${tables.tags}
    WHERE ${IN_PARTITION} AND slot IN ${slots} AND tag = ${tag}`);
  return new Set(rows.map(({ slot }) => slot));
}

export function insertTags(tx: Transaction, tag: number, slots: readonly Slot[]): void {
  const rows = slots.map((slot) => [slot, tag]);
  tx.insert(tables.tags, rows);
}

export function deleteTags(tx: Transaction, tag: number, slots: readonly Slot[]): void {
  if (slots.length > 0)
    tx.run(userSql`DELETE FROM ${tables.tags} WHERE ${IN_PARTITION} AND slot IN ${slots} AND tag = ${tag}`);
}

/** Which of some tags each of the slots has. */
export function readTagsOfSlots(
  queries: Queries,
  slots: readonly Slot[],
  tags: readonly number[],
): Promise<{ slot: Slot; tag: number }[]> {
  return inParts(slots, (part) =>
    queries.all(userSql`SELECT slot, tag FROM ${tables.tags}
      WHERE ${IN_PARTITION} AND slot IN ${part} AND tag IN ${tags}`),
  );
}

/** Which of some tags each of the users has. Those who have none are left out. */
export function readTagsOfUsers(
  queries: Queries,
  users: readonly string[],
  tags: readonly number[],
): Promise<{ user: string; tag: number }[]> {
  // The natural join is on the slot and, where there is one, the partition's column.
  return inPartsOfUsers(queries, users, (own, part) =>
    own.all(userSql`SELECT user_id AS "user", tag FROM ${tables.users} NATURAL JOIN ${tables.tags}
      WHERE ${IN_PARTITION} AND user_id IN ${part} AND tag IN ${tags}`),
  );
}
