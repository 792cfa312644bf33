// The table of memos. rules/memos.ts says what they hold.

import type { Slot } from '../formats/slots.js';
import { getOrAdd } from '../plumbing/collections.js';
import { damaged } from '../plumbing/errors.js';
import { type Memo, Memos } from '../rules/memos.js';
import { IN_PARTITION, keyByKey, type Queries, type Transaction, userSql } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

export interface MemoRow extends Memo {
  source: number;
  slot: Slot;
}

type Row = { name: string; value: string };

function memoIn({ name, value }: Row): Memo {
  try {
    return { name, value: JSON.parse(value) };
  } catch {
    throw damaged("A memo of a user's tasks or reversals");
  }
}

async function readByKey(queries: Queries, keys: readonly [Slot, source: number, name: string][]): Promise<Memo[]> {
  const rows = await inParts(keys, (part) =>
    queries.all<Row>(
      keyByKey(
        userSql`SELECT name, value FROM ${tables.memos} WHERE ${IN_PARTITION} AND (slot, source, name) IN ${part}`,
      ),
    ),
  );
  return rows.map(memoIn);
}

export function readMemos(queries: Queries, source: number, slot: Slot, names: readonly string[]): Promise<Memo[]> {
  return readByKey(
    queries,
    names.map((name) => [slot, source, name]),
  );
}

/** A user's memos of one name, in several programs. */
export function readMemosNamed(
  queries: Queries,
  sources: readonly number[],
  slot: Slot,
  name: string,
): Promise<Memo[]> {
  return readByKey(
    queries,
    sources.map((source) => [slot, source, name]),
  );
}

export async function readAllMemos(queries: Queries, source: number, slot: Slot): Promise<Memos> {
  const rows = await queries.all<Row>(userSql`SELECT name, value FROM ${tables.memos}
    WHERE ${IN_PARTITION} AND slot = ${slot} AND source = ${source}`);
  return new Memos(rows.map(memoIn));
}

/** How many memos each user in a range has, by source and then by user. */
export async function countMemos(queries: Queries, first: Slot, last: Slot): Promise<Map<number, Map<Slot, number>>> {
  const rows = await queries.all<{ source: number; slot: Slot; memos: number }>(
    userSql`SELECT slot, source, COUNT(*) AS memos FROM ${tables.memos}
      WHERE ${IN_PARTITION} AND slot BETWEEN ${first} AND ${last} GROUP BY slot, source`,
  );
  const counts = new Map<number, Map<Slot, number>>();
  for (const { source, slot, memos } of rows) getOrAdd(counts, source, () => new Map()).set(slot, Number(memos));
  return counts;
}

/** Some users' memos as they are stored, whether or not they can be read. */
export function readMemoTexts(
  queries: Queries,
  source: number,
  slots: readonly Slot[],
): Promise<(Row & { slot: Slot })[]> {
  return inParts(slots, (part) =>
    queries.all<Row & { slot: Slot }>(userSql`SELECT slot, name, value FROM ${tables.memos}
      WHERE ${IN_PARTITION} AND slot IN ${part} AND source = ${source}`),
  );
}

export function deleteMemo(tx: Transaction, source: number, slot: Slot, name: string): void {
  tx.run(userSql`DELETE FROM ${tables.memos}
    WHERE ${IN_PARTITION} AND slot = ${slot} AND source = ${source} AND name = ${name}`);
}

/** Of two with the same name, the later one stays. */
export function writeMemos(tx: Transaction, memos: readonly MemoRow[]): void {
  const rows = memos.map(
    ({ source, slot, name, value }) =>
      [`${slot} ${source} ${name}`, [slot, source, name, JSON.stringify(value)]] as const,
  );
  tx.insert(tables.memos, [...new Map(rows).values()], ['value']);
}

export function deleteMemos(tx: Transaction, source: number, slot: Slot): void {
  tx.run(userSql`DELETE FROM ${tables.memos} WHERE ${IN_PARTITION} AND slot = ${slot} AND source = ${source}`);
}
