// The books: how much of each asset moved, by source, day, kind of movement and rule. The same table holds the notes.
import { MOVES, NOTES, type Note, type Posting } from '../formats/postings.js';
import type { DayRange, EpochDay } from '../time/days.js';
import { type Queries, sql, type Transaction } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

export function addPostings(tx: Transaction, postings: readonly Posting[]): void {
  const rows = postings.map((row) => [row.source, row.day, row.asset, row.movement, row.rule, row.amount]);
  tx.insert(tables.books, rows, { add: 'amount' });
}

/** Without the notes, as in the next function. */
export function readPostings(queries: Queries, sources: readonly number[], { from, to }: DayRange): Promise<Posting[]> {
  return inParts(sources, (part) =>
    queries.all(sql`SELECT source, day, asset, movement, rule_id AS "rule", amount FROM daybit_books
      WHERE source IN ${part} AND day BETWEEN ${from} AND ${to} AND movement IN ${MOVES}`),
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
      WHERE source IN ${part} AND day < ${day} AND movement IN ${MOVES} GROUP BY source, asset, movement`),
  );
  // MySQL and PostgreSQL give a sum as decimal text.
  return rows.map((row) => ({ ...row, rule: '', amount: Number(row.amount) }));
}

export async function hasPostings(queries: Queries, source: number): Promise<boolean> {
  const rows = await queries.all(
    sql`SELECT 1 FROM daybit_books WHERE source = ${source} AND movement IN ${MOVES} LIMIT 1`,
  );
  return rows.length > 0;
}

export function readNotes(queries: Queries, source: number, day: EpochDay): Promise<Posting[]> {
  return queries.all(sql`SELECT source, day, asset, movement, rule_id AS "rule", amount FROM daybit_books
    WHERE source = ${source} AND day = ${day} AND movement IN ${NOTES} ORDER BY asset, movement, rule_id`);
}

/** The first day from `from` on that has any note. */
export async function firstNotedDay(queries: Queries, source: number, from: EpochDay): Promise<EpochDay | undefined> {
  const [row] = await queries.all<Pick<Posting, 'day'>>(sql`SELECT day FROM daybit_books
    WHERE source = ${source} AND day >= ${from} AND movement IN ${NOTES} ORDER BY day LIMIT 1`);
  return row?.day;
}

/** The last day that has this note, unless it is before `from`. */
export async function lastNotedDay(
  queries: Queries,
  source: number,
  note: Note,
  from: EpochDay,
): Promise<EpochDay | undefined> {
  const [row] = await queries.all<Pick<Posting, 'day'>>(sql`SELECT day FROM daybit_books
    WHERE source = ${source} AND day >= ${from} AND movement = ${note} ORDER BY day DESC LIMIT 1`);
  return row?.day;
}
