// The ranking of a board whose scores may all differ, which no histogram could hold. It is a B-tree of all users' scores,
// in which each node knows how many users are under each of its children. So a rank reads one node of each level.
//
// To rewrite a leaf for every move would make a fold slower the more leaves there are. So moves wait in the inner nodes,
// and go down a level only once many are bound for the same child. A reader adds the waiting moves on its way down.
//
// A node never changes: a fold replaces it by one with a new number. Only the root keeps its number. So a reader can keep
// the nodes that it has read.

import { crc32 } from 'node:zlib';
import { sum } from '../plumbing/collections.js';
import { damaged } from '../plumbing/errors.js';
import { ByteReader, ByteWriter } from './bytes.js';
import { type ScoreKey, ScoreList, TOP } from './score-list.js';

export interface TreeShape {
  /** The most scores in a leaf, the most moves that wait in an inner node, and the most children that it has. */
  leaf: number;
  waiting: number;
  children: number;
}

/** A leaf then takes about 8 kB, and a million users make four levels. */
const SHAPE: TreeShape = { leaf: 2048, waiting: 4096, children: 16 };

interface Child {
  node: number;
  /** No score under it comes before this key. */
  first: ScoreKey;
  users: number;
}

export interface TreeNode {
  /** Empty in a leaf. */
  children: readonly Child[];
  /** In a leaf, its scores. Otherwise the moves that wait. */
  scores: ScoreList;
}

export interface TreeRoot extends TreeNode {
  /** The highest number that a node has had. */
  lastNode: number;
}

export const ROOT = 0;

/** Gives nodes by their numbers, in the order asked. */
export type ReadNodes = (nodes: readonly number[]) => Promise<TreeNode[]>;

export const EMPTY_TREE: TreeRoot = { children: [], scores: ScoreList.empty, lastNode: ROOT };

const CHECKSUM_BYTES = 4;

/** It covers the node's number, so that no damage can lead a reader round in a circle. */
function checksumOf(node: number, bytes: Buffer): number {
  return crc32(bytes.subarray(CHECKSUM_BYTES), node % 2 ** 32);
}

export function encodeNode(number: number, { children, scores, lastNode = 0 }: TreeNode & Partial<TreeRoot>): Buffer {
  const out = new ByteWriter(24 * children.length + 8 * scores.length + 32);
  for (let byte = 0; byte < CHECKSUM_BYTES; byte++) out.unsigned(0);
  out.unsigned(lastNode);
  out.unsigned(children.length);
  for (const { node, first, users } of children) {
    for (const value of [node, first.score, first.slot]) out.unsigned(value);
    out.signed(users);
  }
  scores.write(out);
  const bytes = out.finish();
  bytes.writeUInt32LE(checksumOf(number, bytes));
  return bytes;
}

/** `lastNode` is 0 in every node but the root. */
export function decodeNode(number: number, bytes: Buffer): TreeRoot {
  if (bytes.length < CHECKSUM_BYTES || bytes.readUInt32LE() !== checksumOf(number, bytes)) throw damaged('A board');
  const from = new ByteReader(bytes.subarray(CHECKSUM_BYTES));
  const lastNode = from.unsigned();
  const children = from.list(() => ({
    node: from.unsigned(),
    first: { score: from.unsigned(), slot: from.unsigned() },
    users: from.signed(),
  }));
  return { lastNode, children, scores: ScoreList.read(from) };
}

export function usersIn({ children, scores }: TreeNode): number {
  return sum(children.map(({ users }) => users)) + scores.net;
}

/** The part of a list that belongs under one child. */
function partUnder(scores: ScoreList, children: readonly Child[], index: number): ScoreList {
  const [child, next] = [children[index] as Child, children[index + 1]];
  return scores.slice(index === 0 ? 0 : scores.indexOf(child.first), next && scores.indexOf(next.first));
}

function dealt(scores: ScoreList, children: readonly Child[]): ScoreList[] {
  return children.map((_, index) => partUnder(scores, children, index));
}

/** How many users have a higher score. */
export async function usersAboveIn(root: TreeNode, score: number, read: ReadNodes): Promise<number> {
  let above = 0;
  for (let node: TreeNode | undefined = root; node; ) {
    const { children, scores }: TreeNode = node;
    above += scores.slice(0, scores.indexOf({ score, slot: 0 })).net;
    const next = children.findLastIndex(({ first }, index) => index === 0 || first.score > score);
    above += sum(children.slice(0, Math.max(0, next)).map(({ users }) => users));
    node = children[next] && (await read([children[next].node]))[0];
  }
  return above;
}

/** All scores, the highest first, a leaf at a time. `waiting` are the moves for this node that those above it hold. */
export async function* scoresIn(
  { children, scores }: TreeNode,
  read: ReadNodes,
  waiting: readonly ScoreList[] = [],
): AsyncGenerator<ScoreList> {
  const lists = [...waiting, scores];
  if (children.length === 0) yield lists.reduce((all, list) => all.plus(list)).taken;
  for (const [index, { node }] of children.entries()) {
    const parts = lists.map((list) => partUnder(list, children, index));
    yield* scoresIn((await read([node]))[0] as TreeNode, read, parts);
  }
}

/** Where a list of a length is cut, so that no part is longer than `most` and all are about equal. */
function cutsOf(length: number, most: number): [from: number, to: number][] {
  const parts = Math.max(1, Math.ceil(length / most));
  return Array.from({ length: parts }, (_, part) => [
    Math.floor((part * length) / parts),
    Math.floor(((part + 1) * length) / parts),
  ]);
}

/** One fold's change to one tree. Afterwards, store `root` and `made`, and delete `gone`. */
export class TreeChange {
  root: TreeRoot;
  readonly made = new Map<number, TreeNode>();
  readonly gone: number[] = [];
  readonly #read: ReadNodes;
  readonly #shape: TreeShape;
  #lastNode: number;

  constructor(root: TreeRoot, read: ReadNodes, shape = SHAPE) {
    this.root = root;
    this.#read = read;
    this.#shape = shape;
    this.#lastNode = root.lastNode;
  }

  async add(moves: ScoreList): Promise<void> {
    let node = await this.#withMoves(this.root, moves);
    while (
      node.children.length > this.#shape.children ||
      (node.children.length === 0 && node.scores.length > this.#shape.leaf)
    )
      node = { children: this.#store(node, TOP), scores: ScoreList.empty };
    this.root = { ...node, lastNode: this.#lastNode };
  }

  /** The node that it gives can have too many children or, as a leaf, too many scores. */
  async #withMoves({ children, scores: before }: TreeNode, moves: ScoreList): Promise<TreeNode> {
    const scores = before.plus(moves);
    if (children.length === 0) return { children, scores: scores.taken };
    if (scores.length <= this.#shape.waiting) return { children, scores };

    const parts = dealt(scores, children);
    const goes = this.#childrenToRewrite(children, parts);
    const going = children.filter((_, index) => goes[index]).map(({ node }) => node);
    const loaded = new Map((await this.#read(going)).map((node, index) => [going[index], node]));
    this.gone.push(...going);
    const rewritten = await Promise.all(
      children.map(({ node }, index) => {
        const child = loaded.get(node);
        return child && this.#withMoves(child, parts[index] as ScoreList);
      }),
    );
    return {
      children: this.#replaced(children, rewritten),
      scores: ScoreList.joined(parts.filter((_, index) => !goes[index])),
    };
  }

  /** Those with enough moves that at most half of the room stays in use, and any neighbour of theirs that has shrunk. */
  #childrenToRewrite(children: readonly Child[], parts: readonly ScoreList[]): boolean[] {
    const { waiting, leaf } = this.#shape;
    const isFull = parts.map(({ length }) => length > waiting / 2 / children.length);
    return children.map(({ users }, index) =>
      Boolean(isFull[index] || (users < leaf / 4 && (isFull[index - 1] || isFull[index + 1]))),
    );
  }

  /** Neighbours that were rewritten are joined and cut anew. That splits those that have grown, and merges those that have shrunk. */
  #replaced(children: readonly Child[], rewritten: readonly (TreeNode | undefined)[]): Child[] {
    return children.flatMap((child, index) => {
      if (!rewritten[index]) return child;
      if (rewritten[index - 1]) return [];
      const end = rewritten.indexOf(undefined, index);
      const nodes = rewritten.slice(index, end < 0 ? undefined : end) as TreeNode[];
      const scores = ScoreList.joined(nodes.map((node) => node.scores));
      return this.#store({ children: nodes.flatMap((node) => node.children), scores }, child.first);
    });
  }

  /** Stores a node in as many parts as its size needs. */
  #store({ children, scores }: TreeNode, first: ScoreKey): Child[] {
    const keep = (node: TreeNode, itsFirst: ScoreKey): Child => {
      this.made.set(++this.#lastNode, node);
      return { node: this.#lastNode, first: itsFirst, users: usersIn(node) };
    };
    if (children.length === 0)
      return cutsOf(scores.length, this.#shape.leaf).map(([from, to]) =>
        keep({ children, scores: scores.slice(from, to) }, from === 0 ? first : scores.keyAt(from)),
      );
    const parts = dealt(scores, children);
    return cutsOf(children.length, this.#shape.children).map(([from, to]) =>
      keep(
        { children: children.slice(from, to), scores: ScoreList.joined(parts.slice(from, to)) },
        from === 0 ? first : (children[from] as Child).first,
      ),
    );
  }
}
