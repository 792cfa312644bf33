import type { Slot } from '../formats/slots.js';
import { type Queries, sql, type Text, type Transaction } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

/** The tags of the users in a range of slots. */
export function readTags(queries: Queries, from: Slot, to: Slot): Promise<{ slot: Slot; tag: number }[]> {
  return queries.all(sql`SELECT slot, tag FROM daybit_tags WHERE slot BETWEEN ${from} AND ${to}`);
}

/** Those of one list's worth of users who have the tag. */
export async function readTagged(queries: Queries, tag: number, slots: readonly Slot[]): Promise<Set<Slot>> {
  const rows = await queries.all<{ slot: Slot }>(
    sql`SELECT slot FROM daybit_tags WHERE slot IN ${slots} AND tag = ${tag}`,
  );
  return new Set(rows.map(({ slot }) => slot));
}

export function insertTags(tx: Transaction, tag: number, slots: readonly Slot[]): void {
  const rows = slots.map((slot) => [slot, tag]);
  tx.insert(tables.tags, rows);
}

export function deleteTags(tx: Transaction, tag: number, slots: readonly Slot[]): void {
  if (slots.length > 0) tx.run(sql`DELETE FROM daybit_tags WHERE slot IN ${slots} AND tag = ${tag}`);
}

/** Which of some tags each of the slots has. */
export function readTagsOfSlots(
  queries: Queries,
  slots: readonly Slot[],
  tags: readonly number[],
): Promise<{ slot: Slot; tag: number }[]> {
  return inParts(slots, (part) =>
    queries.all(sql`SELECT slot, tag FROM daybit_tags WHERE slot IN ${part} AND tag IN ${tags}`),
  );
}

/** Which of some tags each of the users has. Those who have none are left out. */
export async function readTagsOfUsers(
  queries: Queries,
  users: readonly string[],
  tags: readonly number[],
): Promise<{ user: string; tag: number }[]> {
  const rows = await inParts(users, (part) =>
    queries.all<{ user_id: Text; tag: number }>(sql`SELECT u.user_id, t.tag FROM daybit_users u
      JOIN daybit_tags t ON t.slot = u.slot WHERE u.user_id IN ${part} AND t.tag IN ${tags}`),
  );
  return rows.map(({ user_id, tag }) => ({ user: String(user_id), tag }));
}
