// Each program of a wallet has a ledger of its own. This puts a user's entries from all of them in the order in which
// they changed the wallet.

import { sum } from '../plumbing/collections.js';
import { isShared } from '../rules/wallets/shared.js';
import type { EntryRow } from '../sql/ledger.js';

/** One program's entries of a user, newest first. */
type Ledger = Iterator<EntryRow> | AsyncIterator<EntryRow>;

/** Of two entries, the newer has the higher number at the first place where their ranks differ. */
function rankOf(
  { source, link, kind, changes, bookedDay, walletVersion, writtenMs, atMs }: EntryRow,
  wallet: number,
): number[] {
  const moved = changes.filter(({ asset }) => isShared(asset));
  // Entries from before migration 5 have only their times. Within a millisecond, an expiry is written before the write that
  // finds it, and a credit is taken to come before what spends it.
  if (bookedDay === null)
    return [0, writtenMs ?? 0, atMs, Number(kind !== 'expire'), -sum(moved.map(({ amount }) => amount)), source];
  if (source === wallet) return [1, link.version, 0, source];
  // An entry that moved nothing has the version that it found. One without a version did not see the wallet, and fits anywhere.
  return [1, walletVersion ?? Infinity, Number(moved.length === 0), source];
}

function isNewer(rank: readonly number[], other: readonly number[]): boolean {
  const place = rank.findIndex((number, index) => number !== other[index]);
  return (rank[place] ?? 0) > (other[place] ?? 0);
}

/** Merges the ledgers, newest first. Each keeps its own order, and is read only one entry ahead. */
export async function* inWalletOrder(wallet: number, ledgers: readonly Ledger[]): AsyncGenerator<EntryRow> {
  /** The next entry of each ledger, newest first. */
  const heads: { entry: EntryRow; rank: number[]; ledger: Ledger }[] = [];
  const advance = async (ledger: Ledger): Promise<void> => {
    const next = await ledger.next();
    if (next.done) return;
    const rank = rankOf(next.value, wallet);
    const place = heads.findIndex((head) => isNewer(rank, head.rank));
    heads.splice(place < 0 ? heads.length : place, 0, { entry: next.value, rank, ledger });
  };
  for (const ledger of ledgers) await advance(ledger);
  for (let head = heads.shift(); head; head = heads.shift()) {
    yield head.entry;
    await advance(head.ledger);
  }
}
