import type { Receipt } from '../formats/account.js';
import type { Slot } from '../formats/slots.js';
import { chunksOf, groupBy } from '../plumbing/collections.js';
import { LedgerSummary } from '../rules/revokes/ledger-summary.js';
import { type CarriedRow, readCarried, writeCarried } from '../sql/carried.js';
import { readCounters } from '../sql/counters.js';
import { LIST_SIZE, type Transaction } from '../sql/database.js';
import { deleteEntries, type EntryRow, readEntriesOn, scanEntries } from '../sql/ledger.js';
import { lockFreeMembers, readMembers } from '../sql/members.js';
import { readLiveReceipts } from '../sql/receipts.js';
import { readUsers } from '../sql/users.js';
import { type LoadedAccount, loadedIfReadable, readableAccounts } from '../store/accounts.js';
import { addChanges, carriedRowOf, storeCarried } from '../store/carried.js';
import type { Store } from '../store/store.js';
import type { TaskType } from '../store/tasks.js';
import { type EpochDay, FIRST_DAY } from '../time/days.js';

/** Those of the users whose entries of a day may go: a replay of an idempotency key reads its entry. */
async function withoutLiveKeys(
  tx: Transaction,
  rows: LoadedAccount[],
  day: EpochDay,
  nowMs: number,
): Promise<LoadedAccount[]> {
  const needsEntry = ({ expiresMs, entry }: Receipt): boolean =>
    expiresMs > nowMs && entry !== null && entry.day <= day;
  const spilling = rows.filter(({ account }) => account.spilledUntilMs > nowMs);
  const spilled = spilling[0]
    ? await readLiveReceipts(
        tx,
        spilling[0].source,
        spilling.map(({ slot }) => slot),
        nowMs,
      )
    : [];
  const waiting = new Set(spilled.filter(({ receipt }) => needsEntry(receipt)).map(({ slot }) => slot));
  return rows.filter(({ slot, account }) => !waiting.has(slot) && !account.receipts.some(needsEntry));
}

/** Drops the entries of a day for the users who are not busy or damaged, and gives those entries. */
async function carryForward(
  tx: Transaction,
  source: number,
  day: EpochDay,
  slots: Slot[],
  nowMs: number,
): Promise<EntryRow[]> {
  // Reading the counters checks the format.
  const [users] = await Promise.all([readUsers(tx, slots), readCounters(tx)]);
  const rows = await withoutLiveKeys(
    tx,
    readableAccounts(await lockFreeMembers(tx, source, [...users.values()])),
    day,
    nowMs,
  );
  const entries = await readEntriesOn(
    tx,
    source,
    day,
    rows.map(({ slot }) => slot),
  );
  const bySlot = groupBy(entries, ({ slot }) => slot);
  const earlier = await readCarried(tx, source, [...bySlot.keys()]);
  const changed = rows.flatMap((row) => {
    const dropped = bySlot.get(row.slot);
    if (!dropped) return [];
    const carried = addChanges(
      new Map(row.account.carried),
      dropped.flatMap(({ changes }) => changes),
    );
    const carriedAtMs = dropped.reduce((latest, { atMs }) => Math.max(latest, atMs, 1), row.account.carriedAtMs);
    const summary = earlier.get(row.slot)?.summary ?? LedgerSummary.unknownUntil(row.account.carriedAtMs);
    for (const entry of dropped.sort((a, b) => a.link.version - b.link.version)) summary.add(entry);
    return { row, summary, account: { ...row.account, carried, carriedAtMs } };
  });
  storeCarried(tx, changed);
  deleteEntries(tx, source, entries);
  return entries;
}

/** Drops the entries filed up to a day, oldest first, and gives how many. */
export async function trimLedgers(
  { db, catalogs, nowMs }: Store,
  through: EpochDay,
  onEntries: (entries: number) => void,
): Promise<number> {
  let dropped = 0;
  for (const source of catalogs.current.written.keys()) {
    // Whoever keeps a day keeps the later ones too, until the next run, so that what is left of a ledger has no hole.
    const passedOver = new Set<Slot>();
    for await (const page of scanEntries(db, source, { through })) {
      for (const { slot, isDamaged } of page) if (isDamaged) passedOver.add(slot);
      const due = new Set(page.map(({ slot }) => slot).filter((slot) => !passedOver.has(slot)));
      for (const slots of chunksOf([...due], LIST_SIZE)) {
        const entries = await db.transaction((tx) =>
          carryForward(tx, source, page[0]?.link.day ?? FIRST_DAY, slots, nowMs()),
        );
        const trimmed = new Set(entries.map(({ slot }) => slot));
        for (const slot of slots) if (!trimmed.has(slot)) passedOver.add(slot);
        dropped += entries.length;
        onEntries(entries.length);
      }
    }
  }
  return dropped;
}

/** Format 1 kept the sums of dropped entries in the accounts alone. This gives them their second copy. */
export const copyCarried: TaskType = {
  needsFold: false,
  async step(store, tx, { source, users }) {
    const copies = (await readMembers(tx, source.id, users)).flatMap((stored): CarriedRow[] => {
      const row = loadedIfReadable(stored);
      if (!row)
        return [
          {
            source: source.id,
            slot: stored.slot,
            atMs: 0,
            sums: null,
            opened: [],
            summary: LedgerSummary.unknownUntil(store.nowMs()),
          },
        ];
      return row.account.carriedAtMs ? [carriedRowOf(row, row.account)] : [];
    });
    // A copy that is there already was made by a later trim.
    writeCarried(tx, copies, 'keep');
  },
};
