// Removes the rows of a program, an event or a tag that has been deleted.

import { LAST_SLOT, type Slot, shardOf, slotAfter } from '../formats/slots.js';
import { addAmounts, getOrAdd } from '../plumbing/collections.js';
import type { Source } from '../rules/program/source.js';
import { LedgerSummary } from '../rules/revokes/ledger-summary.js';
import { sharedOf } from '../rules/wallets/shared.js';
import { readCarried } from '../sql/carried.js';
import type { Transaction } from '../sql/database.js';
import { deleteRowsOf, deleteShardsThrough, deleteTagBetween } from '../sql/deleting.js';
import { deleteExpiries } from '../sql/expiries.js';
import { scanEntries } from '../sql/ledger.js';
import { lockMembers } from '../sql/members.js';
import type { EpochDay } from '../time/days.js';
import { type LoadedAccount, readableAccounts } from './accounts.js';
import { addChanges, storeCarried } from './carried.js';
import type { Catalog } from './catalog.js';
import type { TaskType } from './tasks.js';

/** What the users' entries in a deleted program paid into another's wallet is carried forward there, so that it still adds up. */
async function carryIntoWallet(
  tx: Transaction,
  owners: LoadedAccount[],
  guest: number,
  paid: Map<Slot, Map<string, number>>,
  atMs: number,
): Promise<void> {
  const slots = owners.map(({ slot }) => slot);
  const [earlier, dropped] = await Promise.all([
    readCarried(tx, (owners[0] as LoadedAccount).source, slots),
    readCarried(tx, guest, slots),
  ]);
  const changed = owners.flatMap((row) => {
    const sums = sharedOf(addAmounts(new Map(paid.get(row.slot)), dropped.get(row.slot)?.sums ?? []));
    if (sums.size === 0) return [];
    const { carried, carriedAtMs } = row.account;
    return {
      row,
      summary: earlier.get(row.slot)?.summary ?? LedgerSummary.unknownUntil(carriedAtMs),
      account: { ...row.account, carried: addAmounts(new Map(carried), sums), carriedAtMs: carriedAtMs || atMs },
    };
  });
  storeCarried(tx, changed);
}

/** For one list's worth of users. */
export async function purgeUsers(
  tx: Transaction,
  catalog: Catalog,
  { id, wallet }: Source,
  users: readonly string[],
): Promise<void> {
  // The locks wait for the last writes that still saw the program.
  const owners = catalog.sourcesById.has(wallet) ? readableAccounts(await lockMembers(tx, wallet, users)) : [];
  const rows = await lockMembers(tx, id, users);
  if (rows.length === 0) return;
  const slots = rows.map(({ slot }) => slot);
  const [days, paid] = [new Set<EpochDay>(), new Map<Slot, Map<string, number>>()];
  let latestMs = 1;
  for await (const page of scanEntries(tx, id, { slots: [Math.min(...slots) as Slot, Math.max(...slots) as Slot] })) {
    for (const { slot, link, changes, atMs } of page) {
      days.add(link.day);
      addChanges(
        getOrAdd(paid, slot, () => new Map()),
        changes,
      );
      latestMs = Math.max(latestMs, atMs);
    }
  }
  if (owners.length > 0) await carryIntoWallet(tx, owners, id, paid, latestMs);
  deleteExpiries(
    tx,
    readableAccounts(rows).flatMap(({ slot, account }) =>
      account.member.lots.slice(0, 1).map(({ lastDay }) => ({ source: id, lastDay, slot })),
    ),
  );
  deleteRowsOf(tx, id, users, slots, days);
}

export const purge: TaskType = {
  needsFold: false,
  locksRows: true,
  // Each of them can have years of entries.
  usersPerStep: 200,
  async step(store, tx, { source, users, slots, isLast }) {
    if (users.length > 0) await purgeUsers(tx, store.catalogs.current, source, users);
    deleteTagBetween(tx, source.id, slots);
    const doneShards = isLast ? shardOf(LAST_SLOT) : shardOf(slotAfter(slots[1])) - 1;
    if (doneShards >= shardOf(slots[0])) deleteShardsThrough(tx, source.id, doneShards);
  },
};
