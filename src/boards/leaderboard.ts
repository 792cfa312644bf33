// A page of a board: of its best users, or of some users whom the caller names.

import { z } from 'zod';
import { type RankKey, rankKeyOf, scoreAt, slotAt } from '../formats/ranking.js';
import type { Slot } from '../formats/slots.js';
import { object, text, whole } from '../input/shapes.js';
import { invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import type { Queries } from '../sql/database.js';
import { isRunningFor, readSweeps, startRecount } from '../sql/sweeps.js';
import { readSlots, readUsers } from '../sql/users.js';
import { type BoardParts, rankOf, rankShape, scoreOn, usersAbove } from './rank.js';
import type { BoardName } from './sections.js';

export const leaderboardShape = object({
  /** How many users have a score. */
  total: whole,
  /** Ties are listed in the order in which the users were first seen. */
  entries: z.array(rankShape.extend({ user: text })),
});
export interface Leaderboard extends z.infer<typeof leaderboardShape> {}

interface Places {
  total: number;
  /** Best first. */
  places: RankKey[];
  /** Their ids, if those are known already. */
  users?: ReadonlyMap<Slot, string>;
}

export async function leaderboardOf(
  parts: BoardParts,
  name: BoardName,
  { among, around, ...page }: { among?: string[]; around?: string; limit?: number; offset?: number },
): Promise<Leaderboard> {
  if (around !== undefined && page.offset !== undefined)
    throw invalidField('options.around', 'chooses the page itself. Leave offset out.');
  const { reads } = parts.store;
  const { limit = among ? limits.usersPerRead : 100, offset = 0 } = page;
  const wanted = around === undefined ? Math.min(offset + limit, limits.listedRanks) : limits.listedRanks;
  const { total, places, users } = await (among ? placesAmong(parts, name, among) : bestPlaces(parts, name, wanted));

  async function pageFrom(start: number): Promise<Leaderboard> {
    const ranked = withRanks(places).slice(start, start + limit);
    const slots = ranked.map(({ slot }) => slot);
    const ids = users ?? (await readUsers(reads, slots));
    // A user can be erased between the two reads.
    const known = ranked.filter(({ slot }) => ids.has(slot));
    return { total, entries: known.map(({ rank, slot, score }) => ({ rank, user: ids.get(slot) as string, score })) };
  }

  if (around === undefined) return pageFrom(offset);
  const [own, slots] = await Promise.all([rankOf(parts, name, around), readSlots(reads, [around])]);
  const place = places.findIndex((rankKey) => slotAt(rankKey) === slots.get(around));
  if (!own || place < 0)
    return { total, entries: own && !among ? [{ rank: own.rank, user: around, score: own.score }] : [] };
  // The user is in the middle, as far as the ends of the list allow. With an even limit, one more follows than comes before.
  return pageFrom(Math.max(0, Math.min(place - Math.floor((limit - 1) / 2), places.length - limit)));
}

function withRanks(places: readonly RankKey[]): { rank: number; slot: Slot; score: number }[] {
  let rank = 0;
  return places.map((rankKey, index) => {
    const score = scoreAt(rankKey);
    if (score !== scoreAt(places[index - 1] ?? 0)) rank = index + 1;
    return { rank, slot: slotAt(rankKey), score };
  });
}

async function bestPlaces(parts: BoardParts, name: BoardName, wanted: number): Promise<Places> {
  const best = await readLeaders(parts, name, wanted);
  if (best.places.length >= Math.min(wanted, best.total)) return best;
  // So many leaders were revoked, hidden or erased that the list is short, and the board does not name those behind them.
  await askForRecount(parts, name.source.id);
  return readLeaders(parts, name, wanted);
}

/** Merges the sections' leaders. It stops at the highest cutoff, below which some section no longer names its users. */
async function readLeaders(parts: BoardParts, name: BoardName, wanted: number): Promise<Places> {
  const sections = await parts.sections.of(name);
  const cutoff = Math.max(0, ...sections.map(({ ranking }) => ranking.cutoff));
  const rankKeys = Float64Array.from(
    sections.flatMap(({ leaders }) => [...leaders.subarray(-wanted)].filter((rankKey) => rankKey >= cutoff)),
  );
  // While a board waits for its recount, a user can be in two of its sections.
  const listed = new Set<Slot>();
  const places = [...rankKeys.sort().subarray(-wanted).reverse()].filter(
    (rankKey) => !listed.has(slotAt(rankKey)) && listed.add(slotAt(rankKey)),
  );
  return { total: usersAbove(sections, 0), places };
}

/** Reads the users' own members, so the size of the whole board makes no difference. */
async function placesAmong({ store, reader }: BoardParts, name: BoardName, among: string[]): Promise<Places> {
  const ids = [...new Set(among)];
  const score = scoreOn(name, store.nowMs());
  const [scores, slots] = await Promise.all([
    reader.readMany(name.source, ids, false, () => score),
    readSlots(store.reads, ids),
  ]);
  const places = ids.flatMap((id, index) => {
    const slot = slots.get(id);
    return slot !== undefined && scores[index] ? rankKeyOf(scores[index], slot) : [];
  });
  const users = new Map([...slots].map(([id, slot]) => [slot, id]));
  return { total: places.length, places: places.sort((a, b) => b - a), users };
}

/** Starts a recount unless one is running. In a large database the list stays short until it has ended. */
async function askForRecount({ store, sweeps }: BoardParts, source: number): Promise<void> {
  const isRunning = async (queries: Queries): Promise<boolean> =>
    isRunningFor(await readSweeps(queries), 'recount', source);
  if (await isRunning(store.reads)) return;
  await store.db
    .transaction(async (tx) => (await isRunning(tx)) || startRecount(tx, source, store.catalogs.current.config))
    .catch(store.onError);
  await sweeps.begin('recount');
}
