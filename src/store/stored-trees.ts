// Opens the stored trees of boards, and drops those that no board needs any more.

import type { TreeName } from '../formats/effects.js';
import { decodeNode, EMPTY_TREE, type ReadNodes, ROOT, type TreeRoot } from '../formats/score-tree.js';
import { damaged } from '../plumbing/errors.js';
import { firstPeriodOf, PLACES } from '../rules/boards/board-rule.js';
import { bookedDayAt, type Source, todayIn } from '../rules/program/source.js';
import { programOfBoards } from '../sql/boards.js';
import type { Queries, Transaction } from '../sql/database.js';
import {
  deleteRoot,
  deleteSomeNodes,
  listRoots,
  listTreesOfNodes,
  readNodes,
  readRoot,
  type TreeKey,
} from '../sql/score-trees.js';
import { DAY_MS } from '../time/days.js';
import type { Catalog } from './catalog.js';

/** A change of a program's zone and start of day can take its clock back by over two days, into a period that had ended. */
const KEPT_LONGER_MS = 3 * DAY_MS;

export interface StoredTree extends TreeKey {
  root: TreeRoot;
}

/** The number of a tree that has no row. */
export const NOT_STORED = 0;

export async function openTree(queries: Queries, name: TreeName): Promise<StoredTree> {
  const row = await readRoot(queries, name);
  const root = row ? decodeNode(ROOT, row.root) : EMPTY_TREE;
  return { source: programOfBoards(name.source), tree: row?.tree ?? NOT_STORED, root };
}

/** It throws `damaged` for a node that is missing, so the tree must not change meanwhile. */
export function nodesOf(queries: Queries, key: TreeKey): ReadNodes {
  return async (nodes) => {
    const found = await readNodes(queries, key, nodes);
    if (found.size < nodes.length) throw damaged('A board');
    return nodes.map((node) => decodeNode(node, found.get(node) as Buffer));
  };
}

/** Whether callers can be answered from a tree. That includes places that are switched off, since they can come back on. */
export function isTreeInUse({ board, period }: TreeName, source: Source, nowMs: number): boolean {
  if (board === PLACES) return period >= todayIn(source, nowMs);
  const known = source.rules.boards.find(({ number }) => number === board);
  return known !== undefined && period >= firstPeriodOf(known, bookedDayAt(source, nowMs));
}

export function isTreeKept(name: TreeName, source: Source, nowMs: number): boolean {
  return isTreeInUse(name, source, nowMs - KEPT_LONGER_MS);
}

/** Does a bounded part of the work. The transaction must hold the lock on the tick, and `catalog` be read after that. */
export async function dropUnusedTrees(tx: Transaction, catalog: Catalog, nowMs: number): Promise<{ hasMore: boolean }> {
  const [roots, withNodes] = await Promise.all([listRoots(tx), listTreesOfNodes(tx)]);
  const kept = new Set<number>();
  for (const root of roots) {
    const source = catalog.sourcesById.get(programOfBoards(root.source));
    if (source && isTreeKept(root, source, nowMs)) kept.add(root.tree);
    else deleteRoot(tx, root);
  }
  // The nodes of a deleted program are left to its purge.
  const unused = withNodes.filter(({ source, tree }) => !kept.has(tree) && !catalog.deleted.has(source));
  return deleteSomeNodes(tx, unused);
}
