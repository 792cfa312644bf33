import { FOREVER } from '../rules/boards/board-rule.js';
import type { Board, Section } from '../rules/views/scores.js';
import { type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

export interface SectionRow extends Section {
  source: number;
  /** The two parts of an encoded ranking. Leaders are null where they were not asked for, or are to stay as they are. */
  counts: Buffer;
  leaders: Buffer | null;
}

/** The sections of a board whose `until` lies in a range. */
export function readSections(
  queries: Queries,
  source: number,
  board: Board,
  { first = 0, last = FOREVER, withLeaders }: { first?: number; last?: number; withLeaders: boolean },
): Promise<SectionRow[]> {
  return queries.all(
    withLeaders
      ? sql`SELECT source, board, zone, valid_from AS "from", valid_until AS "until", counts, leaders
          FROM daybit_boards WHERE source = ${source} AND board = ${board} AND valid_until BETWEEN ${first} AND ${last}`
      : sql`SELECT source, board, zone, valid_from AS "from", valid_until AS "until", counts, NULL AS leaders
          FROM daybit_boards WHERE source = ${source} AND board = ${board} AND valid_until BETWEEN ${first} AND ${last}`,
  );
}

export async function readLeaders(
  queries: Queries,
  source: number,
  { board, zone, from, until }: Section,
): Promise<Buffer | null> {
  const [row] = await queries.all<Pick<SectionRow, 'leaders'>>(sql`SELECT leaders FROM daybit_boards
    WHERE source = ${source} AND board = ${board} AND valid_until = ${until} AND valid_from = ${from} AND zone = ${zone}`);
  return row?.leaders ?? null;
}

export function writeSections(tx: Transaction, sections: readonly SectionRow[]): void {
  for (const columns of [['counts'], ['counts', 'leaders']]) {
    const rows = sections
      .filter(({ leaders }) => (leaders !== null) === columns.includes('leaders'))
      .map((row) => [row.source, row.board, row.until, row.from, row.zone, row.counts, row.leaders]);
    tx.insert(tables.boards, rows, columns);
  }
}

export function deleteSection(tx: Transaction, source: number, { board, zone, from, until }: Section): void {
  tx.run(sql`DELETE FROM daybit_boards
    WHERE source = ${source} AND board = ${board} AND valid_until = ${until} AND valid_from = ${from} AND zone = ${zone}`);
}

export function deleteSectionsBefore(tx: Transaction, source: number, boards: readonly Board[], until: number): void {
  tx.run(sql`DELETE FROM daybit_boards WHERE source = ${source} AND board IN ${boards} AND valid_until < ${until}`);
}

/** Of its trees, this deletes only the roots. */
export function deleteBoards(tx: Transaction, source: number): void {
  tx.run(sql`DELETE FROM daybit_boards WHERE source = ${source}`);
  tx.run(sql`DELETE FROM daybit_score_trees WHERE source = ${source}`);
}

/** A recount builds a program's new boards under this number, beside the old ones that still answer. */
export function recountedSource(source: number): number {
  return -source;
}

/** The program whose boards, old or being recounted, are stored under a number. */
export function programOfBoards(source: number): number {
  return Math.abs(source);
}

export function adoptRecountedBoards(tx: Transaction, source: number): void {
  deleteBoards(tx, source);
  tx.run(sql`UPDATE daybit_boards SET source = ${source} WHERE source = ${recountedSource(source)}`);
  tx.run(sql`UPDATE daybit_score_trees SET source = ${source} WHERE source = ${recountedSource(source)}`);
}
