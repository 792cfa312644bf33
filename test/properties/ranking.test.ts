import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Ranking, rankKeyOf } from '../../src/formats/ranking.js';
import { seeded } from './seed.js';

/** A fold gives a new score to `users` users, `step` slots apart. With 0 they leave the board. */
const fold = fc.record({
  first: fc.nat(11_999),
  step: fc.constantFrom(1, 7, 11_999),
  users: fc.constantFrom(1, 50, 3000, 15_000),
  top: fc.nat(9),
});

test('a ranking that is stored after each fold counts every score, and lists exactly the users from its cutoff up', () => {
  fc.assert(
    fc.property(fc.array(fold, { minLength: 1, maxLength: 6 }), (folds) => {
      const scores = new Map();
      let stored = new Ranking().encode();
      for (const { first, step, users, top } of folds) {
        const moves = [];
        for (let index = 0; index < users; index++) {
          const [slot, score] = [(first + index * step) % 12_000, index % (top + 1)];
          if (scores.get(slot)) moves.push(-rankKeyOf(scores.get(slot), slot));
          if (score) moves.push(rankKeyOf(score, slot));
          scores.set(slot, score);
        }
        const ranking = Ranking.decode(stored.counts);
        ranking.readLeaders(stored.leaders);
        ranking.moveAll(moves);
        const { counts, leaders } = ranking.encode();
        stored = { counts, leaders: leaders ?? stored.leaders };

        const read = Ranking.decode(stored.counts);
        const held = [...scores].filter(([, score]) => score > 0);
        for (let above = 0; above <= 9; above++)
          expect(read.usersAbove(above)).toBe(held.filter(([, score]) => score > above).length);
        const listed = held.map(([slot, score]) => rankKeyOf(score, slot)).filter((key) => key >= read.cutoff);
        expect([...Ranking.decodeLeaders(stored.leaders)]).toEqual(listed.sort((a, b) => a - b));
        expect(listed.length).toBeLessThanOrEqual(2000);
      }
    }),
    seeded('ranking', 30),
  );
});
