import { groupBy } from '../core/collections.js';
import { DAY_MS, type EpochDay } from '../core/days.js';
import type { Source } from '../core/difference.js';
import { type BoardMoves, bucketKey } from '../core/effects.js';
import { Tally } from '../core/tally.js';
import { deleteBucket, deleteBucketsBefore, readBuckets, readLeaders, writeBuckets } from '../sql/boards.js';
import type { Transaction } from '../sql/database.js';
import type { Catalog } from './catalog.js';

/** Streaks that died before this day are dead in every zone and under every start of day, so their buckets can go. */
export function horizonOf(source: Source, nowMs: number): EpochDay {
  return Math.min(Math.floor(nowMs / DAY_MS), source.rules.ends + 1) - 3;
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
  writeBuckets(tx, (await Promise.all(folded)).flat());
}

export async function foldBoards(
  tx: Transaction,
  catalog: Catalog,
  nowMs: number,
  moves: Iterable<BoardMoves>,
): Promise<void> {
  const folds = [...groupBy(moves, ({ source }) => source)].flatMap(([id, ofProgram]) => {
    const horizon = horizonOf(catalog.sourcesById.get(id) as Source, nowMs);
    deleteBucketsBefore(tx, id, 'streak', horizon);
    const kept = ofProgram.filter(({ board, until }) => board !== 'streak' || until >= horizon);
    return [...groupBy(kept, ({ board }) => board).values()].map((ofBoard) => foldBoard(tx, ofBoard));
  });
  await Promise.all(folds);
}
