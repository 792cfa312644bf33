// Drops old ledger entries. Their sums are carried forward in each member's row, so that balances still add up.

import { Postings } from '../formats/postings.js';
import type { Slot } from '../formats/slots.js';
import { chunksOf, groupBy } from '../plumbing/collections.js';
import type { AmountBoard } from '../rules/boards/board-rule.js';
import { LedgerSummary } from '../rules/revokes/ledger-summary.js';
import { addPostings } from '../sql/books.js';
import { type CarriedRow, readCarried, writeCarried } from '../sql/carried.js';
import { readCounters } from '../sql/counters.js';
import { type Database, LIST_SIZE, type Transaction } from '../sql/database.js';
import { deleteErasedEntries } from '../sql/erased-entries.js';
import { deleteEntries, type EntryRow, readEntriesIn, scanLedgers } from '../sql/ledger.js';
import { lockFreeMembers, type MemberRow, readMembers } from '../sql/members.js';
import { byPartition } from '../sql/partitions.js';
import { readExpiringReceipts } from '../sql/receipts.js';
import { readUsers } from '../sql/users.js';
import { addChanges, carriedRowOf, storeCarried } from '../store/carried.js';
import { type LoadedMember, loadedIfReadable, readableMembers } from '../store/members.js';
import type { SweepType } from '../store/sweeps.js';
import {
  DAY_MS,
  type DayRange,
  type EpochDay,
  earlier,
  later,
  NO_END,
  NO_START,
  plus,
  utcDayOf,
} from '../time/days.js';

/**
 * A repeated call is answered from the entry of the first, so an entry must stay until its idempotency key expires. This
 * gives each user's first day with such an entry. A key that is kept for good does not need its entry.
 */
async function daysOfLiveKeys(
  tx: Transaction,
  source: number,
  rows: LoadedMember[],
  nowMs: number,
): Promise<Map<Slot, EpochDay>> {
  const slots = rows.filter(({ stored }) => stored.hasReceiptRows).map(({ slot }) => slot);
  const inTable = slots.length > 0 ? await readExpiringReceipts(tx, source, slots, nowMs) : [];
  const inRows = rows.flatMap(({ slot, stored }) => stored.receipts.map((receipt) => ({ slot, receipt })));
  const days = new Map<Slot, EpochDay>();
  for (const { slot, receipt } of [...inRows, ...inTable])
    if (receipt.entry && receipt.entry.guest === undefined && receipt.expiresMs > nowMs)
      days.set(slot, earlier(receipt.entry.day, days.get(slot) ?? NO_END));
  return days;
}

/** An expiry that was written late is filed under its own day. The next entry names that day, so the carried sum must too. */
function filedAtMs({ atMs, link }: EntryRow): number {
  return Math.min(atMs, (link.day + 1) * DAY_MS - 1);
}

/**
 * Drops some users' entries under some days of a month. `keeping` are the users who keep any of those: because a key needs
 * it, because it was written after `through`, because it or their row is damaged, or because another transaction holds their row.
 */
async function carryForward(
  tx: Transaction,
  source: number,
  days: DayRange,
  slots: Slot[],
  { through, nowMs, boards }: { through: EpochDay; nowMs: number; boards: readonly AmountBoard[] },
): Promise<{ dropped: number; keeping: Slot[] }> {
  // Reading the counters throws if a newer Daybit has migrated the database.
  const [users] = await Promise.all([readUsers(tx, slots), readCounters(tx)]);
  const rows = readableMembers(await lockFreeMembers(tx, source, [...users.values()]));
  const locked = new Set(rows.map(({ slot }) => slot));
  const keptFrom = await daysOfLiveKeys(tx, source, rows, nowMs);
  const firstKeptDay = (slot: Slot): EpochDay => keptFrom.get(slot) ?? NO_END;
  const found = await readEntriesIn(tx, source, days, [...locked]);
  // An expiry ages from its write, not from its own day. Otherwise nothing would be left of one that a wrong clock has caused.
  for (const { slot, link, atMs, isDamaged } of found)
    if (isDamaged || utcDayOf(atMs) > through) keptFrom.set(slot, earlier(link.day, firstKeptDay(slot)));
  const entries = found.filter(({ slot, link }) => link.day < firstKeptDay(slot));
  const bySlot = groupBy(entries, ({ slot }) => slot);
  const carriedBefore = await readCarried(tx, source, [...bySlot.keys()]);
  const changed = rows.flatMap((row) => {
    const dropped = bySlot.get(row.slot);
    if (!dropped) return [];
    const carried = addChanges(
      new Map(row.stored.carried),
      dropped.flatMap(({ changes }) => changes),
    );
    const carriedAtMs = dropped.reduce(
      (latest, entry) => Math.max(latest, filedAtMs(entry), 1),
      row.stored.carriedAtMs,
    );
    const summary = carriedBefore.get(row.slot)?.summary ?? LedgerSummary.unknownUntil(row.stored.carriedAtMs);
    for (const entry of dropped) summary.add(entry);
    summary.earnings.keepFor(boards, utcDayOf(nowMs));
    return { row, summary, stored: { ...row.stored, carried, carriedAtMs } };
  });
  storeCarried(tx, changed);
  await deleteEntries(tx, source, entries);
  return {
    dropped: entries.length,
    keeping: slots.filter((slot) => !locked.has(slot) || firstKeptDay(slot) <= days.to),
  };
}

function daysOf(entries: readonly EntryRow[]): DayRange {
  const days = entries.map(({ link }) => link.day);
  return { from: days.reduce(earlier), to: days.reduce(later) };
}

/** Tells readers of the books that entries up to this booked day are missing. */
function noteGone(tx: Transaction, source: number, day: EpochDay): void {
  const postings = new Postings();
  postings.noteGone(source, day);
  addPostings(tx, postings.all);
}

/** Drops the entries filed up to a day, oldest first. After each transaction it yields how many that dropped. */
export async function* trimLedger(
  db: Database,
  source: number,
  through: EpochDay,
  nowMs: () => number,
  boards: readonly AmountBoard[],
): AsyncGenerator<number> {
  // A user who keeps one day's entries must keep all later ones too, or their ledger would have a hole.
  const passedOver = new Set<Slot>();
  let goneThrough = NO_START;
  for await (const page of scanLedgers(db, source, { through })) {
    // The note comes first, and by itself, so that the transactions that drop touch no shared table. An entry from
    // before migration 5 was booked at most a day after it was filed.
    const lastDay = page.map(({ bookedDay, link }) => bookedDay ?? plus(link.day, 1)).reduce(later, NO_START);
    if (lastDay > goneThrough) await db.transaction(async (tx) => noteGone(tx, source, lastDay));
    goneThrough = later(goneThrough, lastDay);
    const due = new Set(page.map(({ slot }) => slot).filter((slot) => !passedOver.has(slot)));
    for (const slots of chunksOf([...due], LIST_SIZE)) {
      const { dropped, keeping } = await db.transaction((tx) =>
        carryForward(tx, source, daysOf(page), slots, { through, nowMs: nowMs(), boards }),
      );
      for (const slot of keeping) passedOver.add(slot);
      yield dropped;
    }
  }
}

/** The same for the entries of erased users, by their booked day. They have no balance, so no sum is carried forward. */
export async function* trimErasedEntries(db: Database, source: number, through: EpochDay): AsyncGenerator<number> {
  for (let hasMore = true; hasMore; ) {
    const step = await db.transaction(async (tx) => {
      const [, deletion] = await Promise.all([readCounters(tx), deleteErasedEntries(tx, source, through)]);
      if (deletion.lastDay !== undefined) noteGone(tx, source, deletion.lastDay);
      return deletion;
    });
    yield step.deleted;
    hasMore = step.hasMore;
  }
}

function copyOf(stored: MemberRow, nowMs: number): CarriedRow[] {
  const row = loadedIfReadable(stored);
  if (row) return row.stored.carriedAtMs ? [carriedRowOf(row, row.stored)] : [];
  const { source, slot } = stored;
  return [{ source, slot, atMs: 0, sums: null, opened: [], summary: LedgerSummary.unknownUntil(nowMs) }];
}

/** Format 1 kept the sums of dropped entries only in the members' rows. After an upgrade, this writes their second copy. */
export const copyCarried: SweepType = {
  async step(store, tx, { source, users }) {
    for (const [own, some] of byPartition(tx, users, (user) => user)) {
      const copies = (await readMembers(own, source.id, some)).flatMap((stored) => copyOf(stored, store.nowMs()));
      // A copy that exists already is newer: entries were dropped after the upgrade.
      writeCarried(own, copies, 'keep');
    }
  },
};
