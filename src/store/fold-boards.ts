import { groupBy } from '../core/collections.js';
import { DAY_MS, type EpochDay } from '../core/days.js';
import type { Source } from '../core/difference.js';
import { type BoardMoves, bucketKey, type Effects } from '../core/effects.js';
import { isDamage } from '../core/errors.js';
import type { Bucket } from '../core/standings.js';
import { slotAt, Tally } from '../core/tally.js';
import {
  deleteBucket,
  deleteBucketsBefore,
  readBuckets,
  readLeaders,
  recountedSource,
  writeBuckets,
} from '../sql/boards.js';
import { setDamaged } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { startRecount, type TaskRow } from '../sql/tasks.js';
import type { Catalog } from './catalog.js';

/** Streaks that died before this day are dead in every zone and under every start of day, so their buckets can go. */
export function horizonOf(source: Source, nowMs: number): EpochDay {
  return Math.min(Math.floor(nowMs / DAY_MS), source.rules.ends + 1) - 3;
}

export function isWithinHorizon({ board, until }: Bucket, horizon: EpochDay): boolean {
  return board !== 'streak' || until >= horizon;
}

/** The moves are all on one board of one program. */
async function foldBoard(tx: Transaction, moves: readonly BoardMoves[]): Promise<void> {
  const [{ source, board }] = moves as [BoardMoves];
  const untils = moves.map(({ until }) => until);
  const rows = await readBuckets(tx, source, board, {
    first: Math.min(...untils),
    last: Math.max(...untils),
    withLeaders: false,
  });
  const stored = new Map(rows.map((row) => [bucketKey(source, row), row.counts]));

  // A bucket that cannot be read is left for a repair, so that the others go on.
  const leaveDamaged = (error: unknown): never[] => {
    if (!isDamage(error)) throw error;
    setDamaged(tx, true);
    return [];
  };
  const folded = moves.map(async (bucket) => {
    const counts = stored.get(bucketKey(source, bucket));
    const tally = counts ? Tally.decode(counts) : new Tally();
    if (counts && bucket.places.some((place) => Math.abs(place) >= tally.floor))
      tally.readLeaders(await readLeaders(tx, source, bucket));
    for (const place of bucket.places) tally.move(place);
    if (tally.users.size > 0) return [{ ...bucket, ...tally.encode() }];
    deleteBucket(tx, source, bucket);
    return [];
  });
  writeBuckets(tx, (await Promise.all(folded.map((bucket) => bucket.catch(leaveDamaged)))).flat());
}

export async function foldBoards(
  tx: Transaction,
  catalog: Catalog,
  nowMs: number,
  moves: Iterable<BoardMoves>,
): Promise<void> {
  const folds = [...groupBy(moves, ({ source }) => source)].flatMap(([id, ofProgram]) => {
    const horizon = horizonOf(catalog.sourcesById.get(Math.abs(id)) as Source, nowMs);
    deleteBucketsBefore(tx, id, 'streak', horizon);
    const kept = ofProgram.filter((bucket) => isWithinHorizon(bucket, horizon));
    return [...groupBy(kept, ({ board }) => board).values()].map((ofBoard) => foldBoard(tx, ofBoard));
  });
  await Promise.all(folds);
}

/**
 * The moves that the boards of running recounts need: those of the users who have been counted already. A transaction
 * that still used the rules from before a recount has moves that fit neither board, so it starts that recount over.
 */
export function movesForRecounts(tx: Transaction, tasks: readonly TaskRow[], effects: Effects): BoardMoves[] {
  return tasks.flatMap(({ kind, source, config, nextSlot }) => {
    if (kind !== 'recount' || nextSlot === 0 || !effects.members.has(source)) return [];
    if (effects.config < config) startRecount(tx, source, config);
    if (effects.config < config || nextSlot === null) return [];
    return [...effects.moves.values()].flatMap((moves) => {
      const places = moves.source === source ? moves.places.filter((place) => slotAt(Math.abs(place)) < nextSlot) : [];
      return places.length > 0 ? { ...moves, source: recountedSource(source), places } : [];
    });
  });
}
