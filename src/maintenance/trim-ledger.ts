import { encodeAccount } from '../core/account-codec.js';
import { chunksOf, groupBy } from '../core/collections.js';
import type { EpochDay } from '../core/days.js';
import type { Change } from '../core/results.js';
import type { Slot } from '../core/slots.js';
import { LIST_SIZE, type Transaction } from '../sql/database.js';
import { deleteEntries, readEntriesOn, scanEntries } from '../sql/ledger.js';
import { lockMembers, writeMembers } from '../sql/members.js';
import { readUsers } from '../sql/users.js';
import { loaded } from '../store/accounts.js';
import { presentMonthOf } from '../store/changes.js';
import type { Store } from '../store/store.js';

export function addChanges(sums: Map<string, number>, changes: readonly Change[]): Map<string, number> {
  for (const { asset, amount } of changes) {
    const total = (sums.get(asset) ?? 0) + amount;
    if (total === 0) sums.delete(asset);
    else sums.set(asset, total);
  }
  return sums;
}

/** Nothing that reads show changes, so the version stays, and Redis need not hear of it. */
async function carryForward(tx: Transaction, source: number, day: EpochDay, slots: Slot[]): Promise<number> {
  const rows = await lockMembers(tx, source, [...(await readUsers(tx, slots)).values()]);
  const entries = await readEntriesOn(tx, source, day, slots);
  const bySlot = groupBy(entries, ({ slot }) => slot);
  const carried = rows.map(loaded).map(({ account, ...row }) => {
    const dropped = bySlot.get(row.slot) ?? [];
    const sums = addChanges(
      new Map(account.carried),
      dropped.flatMap(({ changes }) => changes),
    );
    const carriedAtMs = dropped.reduce((latest, { atMs }) => Math.max(latest, atMs, 1), account.carriedAtMs);
    return {
      ...row,
      state: encodeAccount({ ...account, carried: sums, carriedAtMs }).state,
      present: presentMonthOf(account.member.timeline),
    };
  });
  writeMembers(tx, carried);
  deleteEntries(tx, source, entries);
  return entries.length;
}

/** Drops the entries filed up to a day, oldest first, and gives how many. */
export async function trimLedgers(
  { db, catalogs }: Store,
  through: EpochDay,
  onEntries: (entries: number) => void,
): Promise<number> {
  let dropped = 0;
  for (const source of catalogs.current.written.keys()) {
    for await (const page of scanEntries(db, source, { through })) {
      for (const slots of chunksOf([...new Set(page.map(({ slot }) => slot))], LIST_SIZE)) {
        const entries = await db.transaction((tx) => carryForward(tx, source, page[0]?.link.day ?? 0, slots));
        dropped += entries;
        onEntries(entries);
      }
    }
  }
  return dropped;
}
