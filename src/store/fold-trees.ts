// Applies the moves on boards of amounts, and on the board of places, to their trees.

import { randomInt } from 'node:crypto';
import type { TreeMoves, TreeName } from '../formats/effects.js';
import { ScoreList } from '../formats/score-list.js';
import { decodeNode, emptyTree, encodeNode, type ReadNodes, ROOT, TreeChange } from '../formats/score-tree.js';
import { damaged, isDamage } from '../plumbing/errors.js';
import { firstPeriodOf, PLACES } from '../rules/boards/board-rule.js';
import { bookedDayAt, type Source, todayIn } from '../rules/program/source.js';
import { programOfBoards } from '../sql/boards.js';
import { setDamaged } from '../sql/counters.js';
import type { Queries, Transaction } from '../sql/database.js';
import { deleteNodes, deleteTree, listTrees, readNodes, writeNodes } from '../sql/score-trees.js';
import type { Catalog } from './catalog.js';

/** Whether the program still answers from a tree. Places that are switched off keep today's, in case they come back on. */
export function isTreeKept({ board, period }: TreeName, source: Source, nowMs: number): boolean {
  if (board === PLACES) return period >= todayIn(source, nowMs);
  const known = source.rules.boards.find(({ number }) => number === board);
  return known !== undefined && period >= firstPeriodOf(known, bookedDayAt(source, nowMs));
}

/** For a transaction in which the tree cannot change. */
export function nodesOf(queries: Queries, tree: TreeName): ReadNodes {
  return async (nodes) => {
    const found = await readNodes(queries, tree, nodes);
    if (found.size < nodes.length) throw damaged('A board');
    return nodes.map((node) => decodeNode(found.get(node) as Buffer));
  };
}

async function foldTree(tx: Transaction, source: Source, nowMs: number, moves: TreeMoves): Promise<void> {
  const root = (await readNodes(tx, moves, [ROOT])).get(ROOT);
  // A new period begins, so an old one may have ended.
  if (!root)
    for (const tree of await listTrees(tx, moves.source)) if (!isTreeKept(tree, source, nowMs)) deleteTree(tx, tree);
  const change = new TreeChange(root ? decodeNode(root) : emptyTree(randomInt(2 ** 40)), nodesOf(tx, moves));
  await change.add(ScoreList.ofMoves(moves.scores, moves.slots));
  deleteNodes(tx, moves, change.gone);
  const nodes = [[ROOT, change.root] as const, ...change.made];
  writeNodes(
    tx,
    moves,
    nodes.map(([node, contents]) => [node, encodeNode(contents)]),
  );
}

export async function foldTrees(
  tx: Transaction,
  catalog: Catalog,
  nowMs: number,
  all: Iterable<TreeMoves>,
): Promise<void> {
  const folds = [...all].map(async (moves) => {
    const source = catalog.sourcesById.get(programOfBoards(moves.source)) as Source;
    try {
      if (isTreeKept(moves, source, nowMs)) await foldTree(tx, source, nowMs, moves);
    } catch (error) {
      // A tree that cannot be read is left for a repair, so that it does not stop the fold.
      if (!isDamage(error)) throw error;
      setDamaged(tx, true);
    }
  });
  await Promise.all(folds);
}
