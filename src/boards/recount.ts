// Boards worked out again from the members' own rows.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { newAccount } from '../core/account.js';
import { getOrAdd } from '../core/collections.js';
import { addDifference, type Source } from '../core/difference.js';
import { type BoardMoves, bucketKey, Effects } from '../core/effects.js';
import type { Bucket } from '../core/standings.js';
import { Tally } from '../core/tally.js';
import { deleteBoards, writeBuckets } from '../sql/boards.js';
import { lockCounter } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { scanMembers } from '../sql/members.js';
import { wholeAccounts } from '../store/accounts.js';
import { foldPage } from '../store/fold.js';
import { horizonOf } from '../store/fold-boards.js';
import type { Store } from '../store/store.js';

/** The buckets of one program, by `bucketKey`. */
export type Tallies = Map<number | string, { bucket: Bucket; tally: Tally }>;

/** Streaks that died before the horizon are passed over, as a fold does. */
export function addMoves(tallies: Tallies, source: Source, nowMs: number, moves: Iterable<BoardMoves>): void {
  const horizon = horizonOf(source, nowMs);
  for (const { source: id, places, ...bucket } of moves) {
    if (id !== source.id || (bucket.board === 'streak' && bucket.until < horizon)) continue;
    const { tally } = getOrAdd(tallies, bucketKey(id, bucket), () => ({ bucket, tally: new Tally() }));
    for (const place of places) tally.move(place);
  }
}

/** Stores boards that were counted in this snapshot, which must hold the fold's lock. */
export async function replaceBoards(
  store: Store,
  tx: Transaction,
  counted: ReadonlyMap<number, Tallies>,
): Promise<void> {
  // The outbox rows that the snapshot can see are in the count already, so they must not be folded on top of it.
  while ((await foldPage(tx, store, true)) !== Infinity);
  for (const [source, tallies] of counted) {
    deleteBoards(tx, source);
    writeBuckets(
      tx,
      [...tallies.values()].map(({ bucket, tally }) => ({ ...bucket, source, ...tally.encode() })),
    );
  }
}

/** Reads every member of the program, and holds up other folds meanwhile. Check-ins go on, except on SQLite. */
export function recountBoards(store: Store, source: Source): Promise<void> {
  const recount = async (tx: Transaction): Promise<void> => {
    await lockCounter(tx, 'tick');
    const tallies: Tallies = new Map();
    for await (const page of scanMembers(tx, source.id)) {
      const effects = new Effects();
      for (const { slot, account } of await wholeAccounts(tx, page))
        addDifference(effects, source, slot, newAccount, account);
      addMoves(tallies, source, store.nowMs(), effects.moves.values());
      await nextTurn();
    }
    await replaceBoards(store, tx, new Map([[source.id, tallies]]));
  };
  return store.db.snapshot(recount, { writes: true });
}
