// The books: how much of each asset moved, by source, day, kind of movement and rule.
import type { Posting } from '../formats/postings.js';
import type { DayRange, EpochDay } from '../time/days.js';
import { type Queries, sql, type Transaction } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

export function addPostings(tx: Transaction, postings: readonly Posting[]): void {
  const rows = postings.map((row) => [row.source, row.day, row.asset, row.movement, row.rule, row.amount]);
  tx.insert(tables.books, rows, { add: 'amount' });
}

export function readPostings(queries: Queries, sources: readonly number[], { from, to }: DayRange): Promise<Posting[]> {
  return inParts(sources, (part) =>
    queries.all(sql`SELECT source, day, asset, movement, rule_id AS "rule", amount FROM daybit_books
      WHERE source IN ${part} AND day BETWEEN ${from} AND ${to}`),
  );
}

/** All that moved before a day, summed for each source, asset and movement. */
export async function sumPostingsBefore(
  queries: Queries,
  sources: readonly number[],
  day: EpochDay,
): Promise<Posting[]> {
  const rows = await inParts(sources, (part) =>
    queries.all<Posting>(sql`SELECT source, MAX(day) AS day, asset, movement, SUM(amount) AS amount FROM daybit_books
      WHERE source IN ${part} AND day < ${day} GROUP BY source, asset, movement`),
  );
  // MySQL and PostgreSQL give a sum as decimal text.
  return rows.map((row) => ({ ...row, rule: '', amount: Number(row.amount) }));
}

export async function hasPostings(queries: Queries, source: number): Promise<boolean> {
  return (await queries.all(sql`SELECT 1 FROM daybit_books WHERE source = ${source} LIMIT 1`)).length > 0;
}
