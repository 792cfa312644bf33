// The boards of amounts and the board of places. Their ranks come from trees.

import { treeScoreOf } from '../formats/difference.js';
import { scoresIn, usersAboveIn, usersIn } from '../formats/score-tree.js';
import { limits } from '../plumbing/limits.js';
import { PLACES } from '../rules/boards/board-rule.js';
import type { Source } from '../rules/program/source.js';
import type { EpochDay } from '../time/days.js';
import type { BoardParts, RankedBoard, Standing } from './ranked-board.js';

export function treeBoard({ trees }: BoardParts, source: Source, board: number, period: EpochDay): RankedBoard {
  const tree = { source: source.id, board, period };
  return {
    source,
    scoreOf({ scores }) {
      const held = scores.find((one) => one.board === board && one.period === period);
      return held ? treeScoreOf(held) : 0;
    },
    leaders: (wanted) =>
      trees.read(tree, async (root, read) => {
        const best: Standing[] = [];
        for await (const scores of scoresIn(root, read)) {
          for (let at = 0; at < scores.length && best.length < wanted; at++) best.push(scores.keyAt(at));
          if (best.length === wanted) break;
        }
        return { total: usersIn(root), best };
      }),
    countsAround: (score) =>
      trees.read(tree, async (root, read) => ({
        total: usersIn(root),
        above: await usersAboveIn(root, score, read),
        atLeast: await usersAboveIn(root, score - 1, read),
      })),
  };
}

/** A place is its own rank, so the number of a user who has left the board stays unused. */
export function placesBoard(parts: BoardParts, source: Source, today: EpochDay): RankedBoard {
  const board = treeBoard(parts, source, PLACES, today);
  const placeOf = (score: number): number => treeScoreOf({ board: PLACES, score });
  return {
    ...board,
    async leaders(wanted) {
      const { total, best } = await board.leaders(wanted);
      return { total, best: best.filter(({ score }) => placeOf(score) <= limits.listedRanks) };
    },
    shown: (score) => ({ rank: placeOf(score), score: placeOf(score) }),
  };
}
