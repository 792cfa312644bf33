// A program's first ledger entry fixes which wallet it uses. That write and a save of new rules lock the same row, so
// one waits for the other: the save is then refused, or the write is made again in the new wallet.

import { withoutDoubt } from '../plumbing/errors.js';
import type { Source } from '../rules/program/source.js';
import { readCounters } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { lockName, readFixedWallet, writeFixedWallet } from '../sql/names.js';
import type { Catalogs } from './catalog.js';

/** The transaction has decided its writes for a wallet that the program has left, so it must be taken again. */
export class WalletChanged extends Error {}

/** A wallet never becomes unfixed, so SQL is asked only once for each loaded `Source`. */
const knownAsFixed = new WeakSet<Source>();

/** Call it in each transaction that writes a user's first entry in the program. */
export async function fixWallet(tx: Transaction, catalogs: Catalogs, program: Source): Promise<void> {
  if (knownAsFixed.has(program)) return;
  if ((await readFixedWallet(tx, program.id)) === program.wallet) {
    knownAsFixed.add(program);
    return;
  }
  const fix = async (within: Transaction): Promise<void> => {
    const [, { config }] = await Promise.all([lockName(within, program.id), readCounters(within)]);
    const latest = (await catalogs.at(config, within)).sourcesById.get(program.id);
    if (latest?.wallet !== program.wallet) throw new WalletChanged();
    writeFixedWallet(within, program.id, program.wallet);
  };
  // With partitions it is committed first and by itself, so that the write can stay on its partition's server.
  await (tx.aside ? tx.aside(fix).catch(withoutDoubt) : fix(tx));
}
