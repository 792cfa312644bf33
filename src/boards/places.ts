// A board's places as a list, best first, and the pages of that list.

import { type RankKey, scoreAt, slotAt } from '../formats/ranking.js';
import type { Slot } from '../formats/slots.js';
import type { Leaderboard } from './api.js';

/** Where the page starts that has a place in its middle, as far as the ends allow. One more may follow than comes before. */
export function offsetAround(place: number, places: number, limit: number): number {
  return Math.max(0, Math.min(place - Math.floor((limit - 1) / 2), places - limit));
}

/** The places of those whom `users` names. Equal scores share a rank. */
export function entriesAt(places: readonly RankKey[], users: ReadonlyMap<Slot, string>): Leaderboard['entries'] {
  let rank = 0;
  return places.flatMap((rankKey, index) => {
    const score = scoreAt(rankKey);
    const user = users.get(slotAt(rankKey));
    if (score !== scoreAt(places[index - 1] ?? 0)) rank = index + 1;
    return user === undefined ? [] : { rank, user, score };
  });
}
