// Checks a program's stored boards against boards that were counted in memory.
import { isDeepStrictEqual } from 'node:util';
import { getOrAdd } from '../core/collections.js';
import type { Source } from '../core/difference.js';
import { type BoardMoves, bucketKey } from '../core/effects.js';
import { BOARDS, type Bucket } from '../core/standings.js';
import { Tally } from '../core/tally.js';
import { readBuckets } from '../sql/boards.js';
import type { Queries } from '../sql/database.js';
import { horizonOf, isWithinHorizon } from '../store/fold-boards.js';

/** The buckets of one program, by `bucketKey`. */
export type Tallies = Map<number | string, { bucket: Bucket; tally: Tally }>;

export function addMoves(tallies: Tallies, source: Source, nowMs: number, moves: Iterable<BoardMoves>): void {
  const horizon = horizonOf(source, nowMs);
  for (const { source: id, places, ...bucket } of moves) {
    if (id !== source.id || !isWithinHorizon(bucket, horizon)) continue;
    const { tally } = getOrAdd(tallies, bucketKey(id, bucket), () => ({ bucket, tally: new Tally() }));
    for (const place of places) tally.move(place);
  }
}

/** `pending` are the moves that are still in the outbox. */
export async function boardFaults(
  queries: Queries,
  source: Source,
  nowMs: number,
  expected: Tallies,
  pending: Iterable<BoardMoves>,
): Promise<string[]> {
  const faults: string[] = [];
  const stored: Tallies = new Map();
  for (const board of BOARDS) {
    for (const { counts, leaders, ...bucket } of await readBuckets(queries, source.id, board, { withLeaders: true })) {
      try {
        const tally = Tally.decode(counts);
        tally.readLeaders(leaders);
        stored.set(bucketKey(source.id, bucket), { bucket, tally });
      } catch {
        faults.push(`The ${board} board cannot be read.`);
      }
    }
  }
  addMoves(stored, source, nowMs, pending);

  for (const [key, { bucket }] of new Map([...stored, ...expected])) {
    // A process whose clock is a little ahead may have dropped the oldest bucket.
    if (!isWithinHorizon(bucket, horizonOf(source, nowMs) + 1)) continue;
    const tallies = [stored, expected].map((side) => side.get(key)?.tally ?? new Tally());
    const floor = Math.max(...tallies.map((tally) => tally.floor));
    const [found, wanted] = tallies.map(({ users, leaders }) => [users, leaders.filter((place) => place >= floor)]);
    if (!isDeepStrictEqual(found, wanted)) faults.push(`The ${bucket.board} board does not match its members.`);
  }
  return faults;
}
