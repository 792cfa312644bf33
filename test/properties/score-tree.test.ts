import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ScoreList } from '../../src/formats/score-list.js';
import {
  decodeNode,
  EMPTY_TREE,
  encodeNode,
  ROOT,
  scoresIn,
  TreeChange,
  usersAboveIn,
  usersIn,
} from '../../src/formats/score-tree.js';
import { seeded } from './seed.js';

const score = fc.oneof(
  fc.integer({ min: 0, max: 6 }),
  fc.integer({ min: 0, max: 300 }),
  fc.constantFrom(0, 1e15, 1e15 - 1),
);
const folds = fc.array(fc.array(fc.tuple(fc.nat(120), score), { maxLength: 60, size: 'max' }), {
  maxLength: 25,
  size: 'max',
});

test('a tree of any depth lists and ranks as a sorted list does, and keeps no node that it does not use', async () => {
  await fc.assert(
    fc.asyncProperty(folds, async (all) => {
      const [stored, scores] = [new Map(), new Map()];
      const used = new Set();
      const read = async (nodes) => nodes.map((node) => used.add(node) && decodeNode(node, stored.get(node)));
      let root = EMPTY_TREE;
      for (const writes of all) {
        const moves = writes.flatMap(([slot, next]) => {
          const old = scores.get(slot) ?? 0;
          scores.set(slot, next);
          return [
            [-old, slot],
            [next, slot],
          ].filter(([signed]) => signed !== 0);
        });
        const change = new TreeChange(root, read, { leaf: 4, waiting: 8, children: 3 });
        await change.add(
          ScoreList.ofMoves(
            moves.map(([signed]) => signed),
            moves.map(([, slot]) => slot),
          ),
        );
        for (const node of change.gone) stored.delete(node);
        for (const [node, contents] of change.made) stored.set(node, encodeNode(node, contents));
        root = decodeNode(ROOT, encodeNode(ROOT, change.root));
      }
      const sorted = [...scores]
        .flatMap(([slot, score]) => (score > 0 ? { score, slot } : []))
        .sort((a, b) => b.score - a.score || a.slot - b.slot);
      const listed = [];
      used.clear();
      for await (const leaf of scoresIn(root, read))
        for (let at = 0; at < leaf.length; at++) listed.push(leaf.keyAt(at));
      expect(listed).toEqual(sorted);
      expect(used.size).toBe(stored.size);
      expect(usersIn(root)).toBe(sorted.length);
      for (const asked of new Set([0, 1, 5, 150, 1e15, ...sorted.map(({ score }) => score)]))
        expect(await usersAboveIn(root, asked, read)).toBe(sorted.filter(({ score }) => score > asked).length);
    }),
    seeded('score tree', 90),
  );
});
