// A deleted program's entries go with it. But a statement works its balances out backwards, so it must still know when
// they moved the wallet, and by how much. A memo in the wallet's owner keeps that, and nothing else of them.

import type { Slot } from '../formats/slots.js';
import { groupBy } from '../plumbing/collections.js';
import { isDamage } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { type DeletedMove, Memos, memo } from '../rules/memos.js';
import { isShared } from '../rules/wallets/shared.js';
import type { Queries, Transaction } from '../sql/database.js';
import type { EntryRow } from '../sql/ledger.js';
import { readMemos, writeMemos } from '../sql/memos.js';
import { FIRST_DAY } from '../time/days.js';
import type { LoadedMember } from './members.js';

/** Null if the entry left the wallet alone, or cannot be read. */
export function moveOf({ source, link, walletVersion, atMs, writtenMs, changes }: EntryRow): DeletedMove | null {
  const moved = changes
    .filter(({ asset }) => isShared(asset))
    .map(({ asset, amount }): [string, number] => [asset, amount]);
  return moved.length > 0 ? [source, link.version, walletVersion, atMs, writtenMs, moved] : null;
}

/** A row to be put in order among the wallet's others. Its kind and its days stand for nothing. */
export function entryOfMove(
  slot: Slot,
  [source, version, walletVersion, atMs, writtenMs, moved]: DeletedMove,
): EntryRow {
  return {
    source,
    slot,
    link: { day: FIRST_DAY, version },
    previousDay: FIRST_DAY,
    atMs,
    writtenMs,
    kind: 'grant',
    day: null,
    changes: moved.map(([asset, amount]) => ({ asset, amount })),
    details: null,
    rulesVersion: null,
    note: null,
    // The order of a wallet's entries asks only whether there is one, as there is in every entry with a wallet's version.
    bookedDay: walletVersion === null ? null : FIRST_DAY,
    walletVersion,
  };
}

async function readMoves(queries: Queries, wallet: number, slot: Slot): Promise<DeletedMove[]> {
  return new Memos(await readMemos(queries, wallet, slot, ['deleted'])).get('deleted') ?? [];
}

/**
 * By deleted program, newest first. `rows` are the user's in the wallet. Moves from before an entry that was dropped by age
 * are left out, since the balance after them is no longer known.
 */
export async function readDeletedLedgers(
  queries: Queries,
  { source: wallet, slot, stored }: LoadedMember,
  rows: readonly LoadedMember[],
): Promise<Map<number, EntryRow[]>> {
  if (!stored.carriedAtMs) return new Map();
  const entries = (await readMoves(queries, wallet, slot)).map((move) => entryOfMove(slot, move));
  // A purge dates the sum that it carries forward by its first move. Any other time is that of a dropped entry.
  const times = rows.map((row) => row.stored.carriedAtMs).filter((ms) => !entries.some(({ atMs }) => atMs === ms));
  const droppedMs = Math.max(0, ...times);
  return groupBy(entries.filter(({ atMs }) => atMs > droppedMs).reverse(), ({ source }) => source);
}

/** The user's row in the wallet's owner must be locked. `moves` are oldest first. */
export async function keepMoves(
  tx: Transaction,
  wallet: number,
  slot: Slot,
  moves: readonly DeletedMove[],
): Promise<void> {
  // A memo that cannot be read must not stop a purge or an erasure.
  const earlier = await readMoves(tx, wallet, slot).catch((error) => (isDamage(error) ? [] : Promise.reject(error)));
  const kept = [...earlier, ...moves].slice(-limits.deletedMoves);
  writeMemos(tx, [{ source: wallet, slot, ...memo<'deleted'>('deleted', kept) }]);
}
