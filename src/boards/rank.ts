// One user's score and rank. The score comes from their own member, and the rank from the board's counts.

import type { z } from 'zod';
import { object, whole } from '../input/shapes.js';
import { type BoardParts, type RankedBoard, scoreOn } from './ranked-board.js';

export const rankShape = object({
  /** Ties share a rank: 1, 2, 2, 4. */
  rank: whole,
  score: whole,
});
export interface Rank extends z.infer<typeof rankShape> {}

export const userRankShape = rankShape.extend({
  /** How many users are on the board, and how many of them have a lower score. */
  total: whole,
  ahead: whole,
});
export interface UserRank extends z.infer<typeof userRankShape> {}

export async function rankOf(
  { reader }: BoardParts,
  board: RankedBoard,
  user: string,
  consistent = false,
): Promise<UserRank | null> {
  const score = await reader.read(board.source, user, consistent, scoreOn(board));
  if (score === 0) return null;
  const counts = await board.countsAround(score);
  // The user's score can be newer than the board, which then has them lower down or not at all.
  const rank = 1 + counts.above;
  const total = Math.max(rank, counts.total);
  return { rank, score, ...board.shown?.(score), total, ahead: total - Math.max(rank, counts.atLeast) };
}
