// The trees that rank boards of amounts and places. formats/score-tree.ts describes them.
//
// Only a root says which board a tree belongs to, and the other nodes are filed under the tree's number. So however large a
// tree is, one row replaces or drops it. The nodes that have lost their root are deleted later, a few at a time.

import type { TreeName } from '../formats/effects.js';
import { chunksByWeight, chunksOf } from '../plumbing/collections.js';
import { keyByKey, LIST_SIZE, type Queries, sql, type Transaction } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

/** The most that one statement inserts. */
const INSERTED_BYTES = 2 ** 20;
/** About 5 MB. */
const DROPPED_NODES = 500;

/** Where a tree's nodes are filed. */
export interface TreeKey {
  /** The program, also for a tree that a recount is building. */
  source: number;
  /** A random number. */
  tree: number;
}

export async function readRoot(
  queries: Queries,
  { source, board, period }: TreeName,
): Promise<{ tree: number; root: Buffer } | undefined> {
  const [row] = await queries.all<{ tree: number; root: Buffer }>(sql`SELECT tree, root FROM daybit_score_trees
    WHERE source = ${source} AND board = ${board} AND period = ${period}`);
  return row;
}

export function writeRoot(tx: Transaction, { source, board, period }: TreeName, tree: number, root: Buffer): void {
  tx.insert(tables.scoreTrees, [[source, board, period, tree, root]], ['root']);
}

export function deleteRoot(tx: Transaction, { source, board, period }: TreeName): void {
  tx.run(sql`DELETE FROM daybit_score_trees WHERE source = ${source} AND board = ${board} AND period = ${period}`);
}

/** Of all programs. */
export function listRoots(queries: Queries): Promise<(TreeName & { tree: number })[]> {
  return queries.all(sql`SELECT source, board, period, tree FROM daybit_score_trees`);
}

/** By number. Those that do not exist are left out. */
export async function readNodes(
  queries: Queries,
  { source, tree }: TreeKey,
  nodes: readonly number[],
): Promise<Map<number, Buffer>> {
  const rows = await inParts(nodes, (part) =>
    queries.all<{ node: number; contents: Buffer }>(
      keyByKey(sql`SELECT node, contents FROM daybit_score_nodes
        WHERE source = ${source} AND tree = ${tree} AND node IN ${part}`),
    ),
  );
  return new Map(rows.map(({ node, contents }) => [node, contents]));
}

export function writeNodes(tx: Transaction, { source, tree }: TreeKey, nodes: readonly [number, Buffer][]): void {
  for (const some of chunksByWeight(nodes, INSERTED_BYTES, ([, contents]) => contents.length))
    tx.insert(
      tables.scoreNodes,
      some.map(([node, contents]) => [source, tree, node, contents]),
      // A root that was restored without its nodes gives out their numbers again.
      ['contents'],
    );
}

export function deleteNodes(tx: Transaction, { source, tree }: TreeKey, nodes: readonly number[]): void {
  for (const part of chunksOf(nodes, LIST_SIZE))
    tx.run(sql`DELETE FROM daybit_score_nodes WHERE source = ${source} AND tree = ${tree} AND node IN ${part}`);
}

/** Every tree that has nodes, with or without a root. A million scores make about 700 keys to go through. */
export function listTreesOfNodes(queries: Queries): Promise<TreeKey[]> {
  return queries.all(sql`SELECT DISTINCT source, tree FROM daybit_score_nodes`);
}

/** Deletes a bounded number of the nodes of trees that have no root any more. */
export async function deleteSomeNodes(tx: Transaction, trees: readonly TreeKey[]): Promise<{ hasMore: boolean }> {
  let room = DROPPED_NODES;
  for (const { source, tree } of trees) {
    const nodes = await tx.all<{ node: number }>(sql`SELECT node FROM daybit_score_nodes
      WHERE source = ${source} AND tree = ${tree} ORDER BY node LIMIT ${room}`);
    const last = nodes.at(-1)?.node ?? 0;
    tx.run(sql`DELETE FROM daybit_score_nodes WHERE source = ${source} AND tree = ${tree} AND node <= ${last}`);
    room -= nodes.length;
    if (room === 0) return { hasMore: true };
  }
  return { hasMore: false };
}

/** For a program that has been deleted. */
export async function deleteSomeNodesOf(tx: Transaction, source: number): Promise<{ hasMore: boolean }> {
  const trees = await tx.all<TreeKey>(
    sql`SELECT DISTINCT source, tree FROM daybit_score_nodes WHERE source = ${source}`,
  );
  return deleteSomeNodes(tx, trees);
}
