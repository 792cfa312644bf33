// Reads the trees of boards of amounts and of places. A root is kept until the next fold, and any other node for as long
// as there is room, since it never changes.

import { LRUCache } from 'lru-cache';
import type { TreeName } from '../formats/effects.js';
import { decodeNode, emptyTree, type ReadNodes, ROOT, type TreeNode, type TreeRoot } from '../formats/score-tree.js';
import { isDamage } from '../plumbing/errors.js';
import { readCounters } from '../sql/counters.js';
import type { Queries } from '../sql/database.js';
import { readNodes } from '../sql/score-trees.js';
import { nodesOf } from '../store/fold-trees.js';
import type { Store } from '../store/store.js';

const CACHED_ROOTS = 64;
/** A score takes 13 bytes in memory. */
const CACHED_SCORES = 2_500_000;

async function readRoot(queries: Queries, tree: TreeName): Promise<TreeRoot> {
  const bytes = (await readNodes(queries, tree, [ROOT])).get(ROOT);
  return bytes ? decodeNode(bytes) : emptyTree(0);
}

export class Trees {
  readonly #store: Store;
  readonly #roots = new LRUCache<string, { tick: number; root: TreeRoot }>({ max: CACHED_ROOTS });
  readonly #nodes = new LRUCache<string, TreeNode>({
    maxSize: CACHED_SCORES,
    sizeCalculation: ({ scores }) => scores.length + 100,
  });

  constructor(store: Store) {
    this.#store = store;
  }

  /** Gives what `ask` makes of a tree as it is after the latest fold. */
  async read<Answer>(tree: TreeName, ask: (root: TreeRoot, read: ReadNodes) => Promise<Answer>): Promise<Answer> {
    const { reads, restores, sync } = this.#store;
    await sync.catchUp();
    const { tick } = await readCounters(reads);
    await restores.beforeCaching('tick', tick);
    const name = `${restores.count} ${tree.source} ${tree.board} ${tree.period}`;
    const cached = this.#roots.get(name);
    const root = cached?.tick === tick ? cached.root : await readRoot(reads, tree);
    this.#roots.set(name, { tick, root });
    try {
      return await ask(root, this.#nodesOf(reads, tree, `${name} ${root.birth}`));
    } catch (error) {
      if (!isDamage(error)) throw error;
      // Mostly a fold has just replaced a node. In a snapshot, only a damaged tree lacks one.
      return reads.snapshot(async (tx) => ask(await readRoot(tx, tree), nodesOf(tx, tree)));
    }
  }

  #nodesOf(queries: Queries, tree: TreeName, name: string): ReadNodes {
    const readOne = async (node: number): Promise<TreeNode> => {
      const found = this.#nodes.get(`${name} ${node}`) ?? ((await nodesOf(queries, tree)([node]))[0] as TreeNode);
      this.#nodes.set(`${name} ${node}`, found);
      return found;
    };
    return (nodes) => Promise.all(nodes.map(readOne));
  }
}
