// The nodes of the trees that rank boards of amounts and places. formats/score-tree.ts describes them.

import type { TreeName } from '../formats/effects.js';
import { chunksByWeight, chunksOf } from '../plumbing/collections.js';
import { keyByKey, LIST_SIZE, type Queries, sql, type Transaction } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

/** The most that one statement inserts. */
const INSERTED_BYTES = 2 ** 20;

/** By number. Those that do not exist are left out. */
export async function readNodes(
  queries: Queries,
  { source, board, period }: TreeName,
  nodes: readonly number[],
): Promise<Map<number, Buffer>> {
  const rows = await inParts(nodes, (part) =>
    queries.all<{ node: number; contents: Buffer }>(
      keyByKey(sql`SELECT node, contents FROM daybit_score_trees
        WHERE source = ${source} AND board = ${board} AND period = ${period} AND node IN ${part}`),
    ),
  );
  return new Map(rows.map(({ node, contents }) => [node, contents]));
}

export function writeNodes(
  tx: Transaction,
  { source, board, period }: TreeName,
  nodes: readonly [number, Buffer][],
): void {
  for (const some of chunksByWeight(nodes, INSERTED_BYTES, ([, contents]) => contents.length))
    tx.insert(
      tables.scoreTrees,
      some.map(([node, contents]) => [source, board, period, node, contents]),
      ['contents'],
    );
}

export function deleteNodes(tx: Transaction, { source, board, period }: TreeName, nodes: readonly number[]): void {
  for (const part of chunksOf(nodes, LIST_SIZE))
    tx.run(sql`DELETE FROM daybit_score_trees
      WHERE source = ${source} AND board = ${board} AND period = ${period} AND node IN ${part}`);
}

export function listTrees(queries: Queries, source: number): Promise<TreeName[]> {
  return queries.all(sql`SELECT DISTINCT source, board, period FROM daybit_score_trees WHERE source = ${source}`);
}

export function deleteTree(tx: Transaction, { source, board, period }: TreeName): void {
  tx.run(sql`DELETE FROM daybit_score_trees WHERE source = ${source} AND board = ${board} AND period = ${period}`);
}
