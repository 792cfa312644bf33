// A page of a board: of its best users, or of some users whom the caller names.

import { z } from 'zod';
import type { Slot } from '../formats/slots.js';
import { object, text, whole } from '../input/shapes.js';
import { invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { readSlots, readUsers } from '../sql/users.js';
import { type Rank, rankOf, rankShape } from './rank.js';
import { type BoardParts, type RankedBoard, type Standing, type Standings, scoreOn } from './ranked-board.js';

export const leaderboardShape = object({
  /** How many users have a score. */
  total: whole,
  /** Ties are listed in the order in which the users were first seen. */
  entries: z.array(rankShape.extend({ user: text })),
});
export interface Leaderboard extends z.infer<typeof leaderboardShape> {}

interface Listing extends Standings {
  /** Their ids, if those are known already. */
  users?: ReadonlyMap<Slot, string>;
}

export async function leaderboardOf(
  parts: BoardParts,
  board: RankedBoard,
  { among, around, ...page }: { among?: string[]; around?: string; limit?: number; offset?: number },
): Promise<Leaderboard> {
  if (around !== undefined && page.offset !== undefined)
    throw invalidField('options.around', 'chooses the page itself. Leave offset out.');
  const { reads } = parts.store;
  const { limit = among ? limits.usersPerRead : 100, offset = 0 } = page;
  const wanted = around === undefined ? Math.min(offset + limit, limits.listedRanks) : limits.listedRanks;
  const { total, best, users }: Listing = await (among ? listingAmong(parts, board, among) : board.leaders(wanted));

  async function pageFrom(start: number): Promise<Leaderboard> {
    const ranked = withRanks(board, best).slice(start, start + limit);
    const slots = ranked.map(({ slot }) => slot);
    const ids = users ?? (await readUsers(reads, slots));
    // A user can be erased between the two reads.
    const known = ranked.filter(({ slot }) => ids.has(slot));
    return { total, entries: known.map(({ rank, slot, score }) => ({ rank, user: ids.get(slot) as string, score })) };
  }

  if (around === undefined) return pageFrom(offset);
  const [own, slots] = await Promise.all([rankOf(parts, board, around), readSlots(reads, [around])]);
  const index = best.findIndex(({ slot }) => slot === slots.get(around));
  if (!own || index < 0)
    return { total, entries: own && !among ? [{ rank: own.rank, user: around, score: own.score }] : [] };
  // The user is in the middle, as far as the ends of the list allow. With an even limit, one more follows than comes before.
  return pageFrom(Math.max(0, Math.min(index - Math.floor((limit - 1) / 2), best.length - limit)));
}

function withRanks(board: RankedBoard, best: readonly Standing[]): (Rank & { slot: Slot })[] {
  let rank = 0;
  return best.map(({ slot, score }, index) => {
    if (score !== best[index - 1]?.score) rank = index + 1;
    return { slot, rank, score, ...board.shown?.(score) };
  });
}

/** Reads the users' own members, so the size of the whole board makes no difference. */
async function listingAmong({ store, reader }: BoardParts, board: RankedBoard, among: string[]): Promise<Listing> {
  const ids = [...new Set(among)];
  const scoreOf = scoreOn(board);
  const [scores, slots] = await Promise.all([
    reader.readMany(board.source, ids, false, () => scoreOf),
    readSlots(store.reads, ids),
  ]);
  const best = ids.flatMap((id, index) => {
    const [slot, score] = [slots.get(id), scores[index]];
    return slot !== undefined && score ? { slot, score } : [];
  });
  best.sort((a, b) => b.score - a.score || a.slot - b.slot);
  return { total: best.length, best, users: new Map([...slots].map(([id, slot]) => [slot, id])) };
}
