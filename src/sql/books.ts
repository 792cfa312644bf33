import type { Movement, Posting } from '../formats/postings.js';
import type { DayRange, EpochDay } from '../time/days.js';
import { type Queries, sql, type Text, type Transaction } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

interface Row {
  source: number;
  day: EpochDay;
  asset: Text;
  movement: Text;
  rule_id: Text;
  /** A sum is decimal text on the servers. */
  amount: number | string;
}

function postingIn({ source, day, asset, movement, rule_id, amount }: Row): Posting {
  return {
    source,
    day,
    asset: String(asset),
    movement: String(movement) as Movement,
    rule: String(rule_id),
    amount: Number(amount),
  };
}

export function addPostings(tx: Transaction, postings: readonly Posting[]): void {
  const rows = postings.map(({ source, day, asset, movement, rule, amount }) => [
    source,
    day,
    asset,
    movement,
    rule,
    amount,
  ]);
  tx.insert(tables.books, rows, { add: 'amount' });
}

export async function readPostings(
  queries: Queries,
  sources: readonly number[],
  { from, to }: DayRange,
): Promise<Posting[]> {
  const rows = await inParts(sources, (part) =>
    queries.all<Row>(sql`SELECT * FROM daybit_books WHERE source IN ${part} AND day BETWEEN ${from} AND ${to}`),
  );
  return rows.map(postingIn);
}

/** All that moved before a day, summed for each source, asset and movement. */
export async function sumPostingsBefore(
  queries: Queries,
  sources: readonly number[],
  day: EpochDay,
): Promise<Posting[]> {
  const rows = await inParts(sources, (part) =>
    queries.all<Row>(sql`SELECT source, MAX(day) AS day, asset, movement, '' AS rule_id, SUM(amount) AS amount FROM daybit_books
      WHERE source IN ${part} AND day < ${day} GROUP BY source, asset, movement`),
  );
  return rows.map(postingIn);
}

export async function hasPostings(queries: Queries, source: number): Promise<boolean> {
  return (await queries.all(sql`SELECT 1 FROM daybit_books WHERE source = ${source} LIMIT 1`)).length > 0;
}
