// Removes the rows of a program, an event or a tag that has been deleted.

import { LAST_SLOT, type Slot, shardOf, slotAfter } from '../formats/slots.js';
import { addAmounts, getOrAdd } from '../plumbing/collections.js';
import { FOREVER } from '../rules/boards/board-rule.js';
import type { DeletedMove } from '../rules/memos.js';
import type { Source } from '../rules/program/source.js';
import { LedgerSummary } from '../rules/revokes/ledger-summary.js';
import { sharedOf } from '../rules/wallets/shared.js';
import { readCarried } from '../sql/carried.js';
import type { Transaction } from '../sql/database.js';
import { deleteRowsOf, deleteShardsThrough, deleteTagBetween } from '../sql/deleting.js';
import { deleteErasedEntries } from '../sql/erased-entries.js';
import { deleteExpiries } from '../sql/expiries.js';
import { eraseEntries, scanLedgers } from '../sql/ledger.js';
import { lockMembers } from '../sql/members.js';
import { byPartition } from '../sql/partitions.js';
import { deleteSomeNodesOf } from '../sql/score-trees.js';
import { lockUsers } from '../sql/users.js';
import type { EpochDay } from '../time/days.js';
import { addChanges, storeCarried, sumOfLedger } from './carried.js';
import type { Catalog } from './catalog.js';
import { keepMoves, moveOf } from './deleted-moves.js';
import { type LoadedMember, readableMembers } from './members.js';
import type { SweepType } from './sweeps.js';

/** What a program paid a user whose entries in it cannot all be read: the balance, less what the wallet's other programs paid. */
async function paidByDifference(
  tx: Transaction,
  { sourcesById, deleted }: Catalog,
  { source: wallet, slot, stored }: LoadedMember,
  program: number,
): Promise<Map<string, number>> {
  const rest = new Map(stored.member.balances);
  for (const other of [...sourcesById.values(), ...deleted.values()]) {
    if (other.wallet !== wallet || other.id === program) continue;
    for (const [asset, amount] of await sumOfLedger(tx, other.id, slot)) addAmounts(rest, [[asset, -amount]]);
  }
  return rest;
}

/** Carries forward, in the wallet's own program, what a deleted program paid into it. The wallet's ledgers then still add up. */
async function carryIntoWallet(
  tx: Transaction,
  owners: LoadedMember[],
  paid: Map<Slot, Map<string, number>>,
  atMsOf: (slot: Slot) => number,
): Promise<void> {
  const slots = owners.map(({ slot }) => slot);
  const earlier = await readCarried(tx, (owners[0] as LoadedMember).source, slots);
  const changed = owners.flatMap((row) => {
    const sums = sharedOf(paid.get(row.slot) ?? new Map());
    if (sums.size === 0) return [];
    const { carried, carriedAtMs } = row.stored;
    return {
      row,
      summary: earlier.get(row.slot)?.summary ?? LedgerSummary.unknownUntil(carriedAtMs),
      stored: {
        ...row.stored,
        carried: addAmounts(new Map(carried), sums),
        carriedAtMs: carriedAtMs || atMsOf(row.slot),
      },
    };
  });
  storeCarried(tx, changed);
}

/** Deletes some users' rows in a deleted source. They must be of one partition, and few enough for one statement. */
export async function purgeUsers(
  tx: Transaction,
  catalog: Catalog,
  { id, wallet }: Source,
  users: readonly string[],
): Promise<void> {
  // Locking waits for any write that began before the program was deleted.
  const owners = catalog.sourcesById.has(wallet) ? readableMembers(await lockMembers(tx, wallet, users)) : [];
  const rows = await lockMembers(tx, id, users);
  if (rows.length === 0) return;
  const slots = rows.map(({ slot }) => slot);
  const [days, paid] = [new Set<EpochDay>(), new Map<Slot, Map<string, number>>()];
  for (const [slot, { sums }] of await readCarried(tx, id, slots)) paid.set(slot, new Map(sums));
  const damaged = new Set<Slot>();
  const moves = new Map<Slot, DeletedMove[]>();
  let latestMs = 1;
  for await (const page of scanLedgers(tx, id, { slots: [Math.min(...slots) as Slot, Math.max(...slots) as Slot] })) {
    for (const entry of page) {
      const { slot, link, changes, atMs, isDamaged } = entry;
      const move = owners.length > 0 && moveOf(entry);
      if (move) getOrAdd(moves, slot, () => []).push(move);
      if (isDamaged) damaged.add(slot);
      days.add(link.day);
      paid.set(slot, addChanges(paid.get(slot) ?? new Map(), changes));
      latestMs = Math.max(latestMs, atMs);
    }
  }
  for (const owner of owners) {
    if (damaged.has(owner.slot)) paid.set(owner.slot, await paidByDifference(tx, catalog, owner, id));
    const moved = moves.get(owner.slot);
    if (moved) await keepMoves(tx, wallet, owner.slot, moved);
  }
  const firstMsOf = (slot: Slot): number => moves.get(slot)?.[0]?.[3] || latestMs;
  if (owners.length > 0) await carryIntoWallet(tx, owners, paid, firstMsOf);
  const expiries = readableMembers(rows).flatMap(({ slot, stored }) =>
    stored.member.lots.slice(0, 1).map(({ lastDay }) => ({ source: id, lastDay, slot })),
  );
  deleteExpiries(tx, expiries);
  await eraseEntries(tx, id, slots, days);
  deleteRowsOf(tx, id, users, slots);
}

export const purge: SweepType = {
  locksRows: true,
  // Each user can have years of entries.
  usersPerStep: 200,
  async step(store, tx, { source, users, slots, isLast }) {
    for (const [partition, some] of byPartition(tx, users, (user) => user)) {
      // This waits for any write that is creating a user's first row in the source.
      await lockUsers(partition, some);
      await purgeUsers(partition, store.catalogs.current, source, some);
    }
    deleteTagBetween(tx, source.id, slots);
    const doneShards = isLast ? shardOf(LAST_SLOT) : shardOf(slotAfter(slots[1])) - 1;
    if (doneShards >= shardOf(slots[0])) deleteShardsThrough(tx, source.id, doneShards);
  },
  // These come last, when every erasure that began before the deletion has been waited for.
  async finalStep(tx, { id }) {
    const entries = await deleteErasedEntries(tx, id, FOREVER);
    return entries.hasMore ? entries : deleteSomeNodesOf(tx, id);
  },
};
