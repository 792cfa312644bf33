// Reads the trees of boards of amounts and of places. A root is kept until the next fold, and any other node for as long
// as there is room, since it never changes.

import { LRUCache } from 'lru-cache';
import type { TreeName } from '../formats/effects.js';
import type { ReadNodes, TreeNode, TreeRoot } from '../formats/score-tree.js';
import { isDamage } from '../plumbing/errors.js';
import { readCounters } from '../sql/counters.js';
import type { Store } from '../store/store.js';
import { nodesOf, openTree, type StoredTree } from '../store/stored-trees.js';

const CACHED_ROOTS = 64;
/** A score takes 13 bytes in memory. */
const CACHED_SCORES = 2_500_000;

export class Trees {
  readonly #store: Store;
  readonly #roots = new LRUCache<string, { tick: number; tree: StoredTree }>({ max: CACHED_ROOTS });
  readonly #nodes = new LRUCache<string, TreeNode>({
    maxSize: CACHED_SCORES,
    sizeCalculation: ({ scores }) => scores.length + 100,
  });

  constructor(store: Store) {
    this.#store = store;
  }

  /** Gives what `ask` makes of a tree as it is after the latest fold. */
  async read<Answer>(name: TreeName, ask: (root: TreeRoot, read: ReadNodes) => Promise<Answer>): Promise<Answer> {
    const { reads, restores, sync } = this.#store;
    await sync.catchUp();
    const { tick } = await readCounters(reads);
    await restores.beforeCaching('tick', tick);
    const restored = restores.count;
    const key = `${restored} ${name.source} ${name.board} ${name.period}`;
    const cached = this.#roots.get(key);
    const tree = cached?.tick === tick ? cached.tree : await openTree(reads, name);
    this.#roots.set(key, { tick, tree });
    try {
      return await ask(tree.root, this.#cachedNodesOf(tree, restored));
    } catch (error) {
      if (!isDamage(error)) throw error;
      // Mostly a fold has just replaced a node. In a snapshot, only a damaged tree lacks one.
      return reads.snapshot(async (tx) => {
        const latest = await openTree(tx, name);
        return ask(latest.root, nodesOf(tx, latest));
      });
    }
  }

  /** After a restore a tree gives out the same numbers again, so `restored` is part of a node's key. */
  #cachedNodesOf(tree: StoredTree, restored: number): ReadNodes {
    const readOne = async (number: number): Promise<TreeNode> => {
      const key = `${restored} ${tree.tree} ${number}`;
      const cached = this.#nodes.get(key);
      if (cached) return cached;
      const [node] = (await nodesOf(this.#store.reads, tree)([number])) as [TreeNode];
      this.#nodes.set(key, node);
      return node;
    };
    return (numbers) => Promise.all(numbers.map(readOne));
  }
}
