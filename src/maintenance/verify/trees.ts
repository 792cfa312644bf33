// Checks the trees of a program's boards of amounts and places. Neither side's scores are kept in memory: each is summed up
// in a fingerprint, for which their order makes no difference.

import type { TreeMoves, TreeName } from '../../formats/effects.js';
import type { ScoreKey } from '../../formats/score-list.js';
import { type ReadNodes, type TreeNode, usersIn } from '../../formats/score-tree.js';
import { getOrAdd } from '../../plumbing/collections.js';
import { isDamage } from '../../plumbing/errors.js';
import { FOREVER } from '../../rules/boards/board-rule.js';
import type { Source } from '../../rules/program/source.js';
import { listRoots } from '../../sql/score-trees.js';
import { isTreeInUse, isTreeKept, nodesOf, openTree } from '../../store/stored-trees.js';
import { formatDay } from '../../time/days.js';
import type { Snapshot } from './snapshot.js';

/** The last step of MurmurHash3. */
function mixed(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** A count of scores, and two sums of their hashes. All are 0 once each score that was added has been taken away. */
class Fingerprint {
  readonly #sums = new Int32Array(3);

  get isEmpty(): boolean {
    return this.#sums.every((sum) => sum === 0);
  }

  add(score: number, slot: number, sign: number): void {
    const [low, high] = [score | 0, Math.floor(score / 2 ** 32)];
    const sums = this.#sums;
    sums[0] = (sums[0] as number) + sign;
    sums[1] = (sums[1] as number) + sign * mixed(mixed(mixed(slot + 1) ^ low) ^ high);
    sums[2] = (sums[2] as number) + sign * mixed(mixed(mixed(high + 2) ^ low) ^ slot);
  }
}

/** `end` is the first key of the next node, if there is one. */
type Bounds = { first?: ScoreKey; end?: ScoreKey };

/** Takes a node's scores, and all those under it, out of `lacking`. Says whether their order and their counts are right. */
async function isSound(node: TreeNode, bounds: Bounds, read: ReadNodes, lacking: Fingerprint): Promise<boolean> {
  const { children, scores } = node;
  if (bounds.first && scores.indexOf(bounds.first) > 0) return false;
  if (bounds.end && scores.indexOf(bounds.end) < scores.length) return false;
  if (children.length === 0 && scores.net !== scores.length) return false;
  for (let at = 0; at < scores.length; at++) {
    const { score, slot } = scores.keyAt(at);
    lacking.add(score, slot, -scores.signAt(at));
  }
  const below = await read(children.map((child) => child.node));
  for (const [index, { first, users }] of children.entries()) {
    const child = below[index] as TreeNode;
    const inner = { first: index === 0 ? bounds.first : first, end: children[index + 1]?.first ?? bounds.end };
    if (usersIn(child) !== users || !(await isSound(child, inner, read, lacking))) return false;
  }
  return true;
}

/** Is given the scores of one program's members, and then compares the trees with them. */
export class TreeCheck {
  readonly #source: Source;
  /** The members' scores that have not been found in their tree, or on the way to it. */
  readonly #trees = new Map<string, { name: TreeName; lacking: Fingerprint }>();

  constructor(source: Source) {
    this.#source = source;
  }

  add(all: Iterable<TreeMoves>, sign = 1): void {
    for (const moves of all) {
      if (moves.source !== this.#source.id) continue;
      const lacking = this.#lackingIn(moves);
      for (const [at, score] of moves.scores.entries())
        lacking.add(Math.abs(score), moves.slots[at] as number, sign * Math.sign(score));
    }
  }

  /** A sentence for each tree that is wrong. Call it once. */
  async faults({ queries, pending, nowMs }: Snapshot): Promise<string[]> {
    const source = this.#source;
    this.add(pending.treeMoves.values(), -1);
    // A stored tree in which no member belongs is compared with an empty one.
    for (const root of await listRoots(queries)) if (root.source === source.id) this.#lackingIn(root);

    const faults: string[] = [];
    for (const { name, lacking } of this.#trees.values()) {
      if (!isTreeKept(name, source, nowMs)) continue;
      const id = source.rules.boards.find(({ number }) => number === name.board)?.id ?? 'today';
      const which = `The ${id} board${name.period === FOREVER ? '' : ` that ends on ${formatDay(name.period)}`}`;
      try {
        const tree = await openTree(queries, name);
        if (!(await isSound(tree.root, {}, nodesOf(queries, tree), lacking)))
          faults.push(`${which} is out of order, or has wrong counts.`);
        // One that is only kept may have been dropped once, before the program's clock was set back.
        else if (!lacking.isEmpty && isTreeInUse(name, source, nowMs))
          faults.push(`${which} does not match its members.`);
      } catch (error) {
        if (!isDamage(error)) throw error;
        faults.push(`${which} cannot be read.`);
      }
    }
    return faults;
  }

  #lackingIn({ source, board, period }: TreeName): Fingerprint {
    const empty = () => ({ name: { source, board, period }, lacking: new Fingerprint() });
    return getOrAdd(this.#trees, `${board} ${period}`, empty).lacking;
  }
}
