// Applies the moves on boards of amounts, and on the board of places, to their trees.

import { randomInt } from 'node:crypto';
import type { TreeMoves } from '../formats/effects.js';
import { ScoreList } from '../formats/score-list.js';
import { encodeNode, ROOT, TreeChange } from '../formats/score-tree.js';
import { isDamage } from '../plumbing/errors.js';
import type { Source } from '../rules/program/source.js';
import { programOfBoards } from '../sql/boards.js';
import { setDamaged } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { deleteNodes, writeNodes, writeRoot } from '../sql/score-trees.js';
import type { Catalog } from './catalog.js';
import { dropUnusedTrees, isTreeKept, NOT_STORED, nodesOf, openTree } from './stored-trees.js';

/** Says whether the tree is new. */
async function foldTree(tx: Transaction, moves: TreeMoves): Promise<boolean> {
  const { source, tree, root } = await openTree(tx, moves);
  const key = { source, tree: tree === NOT_STORED ? randomInt(1, 2 ** 48) : tree };
  const change = new TreeChange(root, nodesOf(tx, key));
  await change.add(ScoreList.ofMoves(moves.scores, moves.slots));
  deleteNodes(tx, key, change.gone);
  writeNodes(
    tx,
    key,
    [...change.made].map(([node, contents]) => [node, encodeNode(node, contents)]),
  );
  writeRoot(tx, moves, key.tree, encodeNode(ROOT, change.root));
  return tree === NOT_STORED;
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
      return isTreeKept(moves, source, nowMs) && (await foldTree(tx, moves));
    } catch (error) {
      // A tree that cannot be read is left for a repair, so that it does not stop the fold.
      if (!isDamage(error)) throw error;
      setDamaged(tx, true);
      return false;
    }
  });
  // When a period begins, an old one has mostly ended.
  if ((await Promise.all(folds)).includes(true)) await dropUnusedTrees(tx, catalog, nowMs);
}
