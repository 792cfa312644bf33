import type { Slot } from '../formats/slots.js';
import { type Queries, sql, type Transaction } from './database.js';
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
