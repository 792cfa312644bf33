// Finds the entry that a reversal names, with what is known of its earlier reversals. That takes a few queries by key,
// however long the user's ledger is.

import type { Slot } from '../formats/slots.js';
import type { EntryLink } from '../formats/stored-member.js';
import { ENTRIES_AT_ONCE } from '../plumbing/answer-size.js';
import { type BroughtEntries, Memos, mergePaymentsMemoName, taskMemoName, undoneMemoName } from '../rules/memos.js';
import { countOf, paymentsBeyond, paysIn } from '../rules/reversals/reverse-task.js';
import type { Reversal, Reversible } from '../rules/reversals/reversible.js';
import { TaskPayment } from '../rules/reversals/task-payment.js';
import type { Queries, Transaction } from '../sql/database.js';
import { damageOf, type EntryRow, readEntry, walkEntries } from '../sql/ledger.js';
import { readMemos, readMemosNamed } from '../sql/memos.js';
import { readReceipts } from '../sql/receipts.js';
import { type Catalog, programsOfWallet } from '../store/catalog.js';
import type { LoadedMember } from '../store/members.js';
import { type EpochDay, earlier, FIRST_DAY, NO_END, plus } from '../time/days.js';
import { entryId, parseEntryId } from './entries.js';
import { hashOfKey } from './write.js';

/** The other payments of a task are mostly among the latest few entries of its period. */
const ENTRIES_PER_LOOK = 16;

/** With partitions, a guest's ledger can be on another server than the user's. */
export function inLedgerOf<Result>(
  tx: Transaction,
  isGuest: boolean,
  read: (queries: Queries) => Promise<Result>,
): Promise<Result> {
  return isGuest && tx.aside ? tx.aside(read) : read(tx);
}

/** All that a user has written themselves. */
export function ownEntries({ slot, stored }: LoadedMember): BroughtEntries {
  return { slot, after: 0, through: stored.version, filedDay: stored.ledgerDay ?? FIRST_DAY };
}

/** Newest first, from those filed under `lastDay`. They end where their user was merged into another, who then got the older ones. */
export async function* entriesAmong(
  queries: Queries,
  source: number,
  { slot, after, through, filedDay }: BroughtEntries,
  { lastDay = NO_END, pageSize = ENTRIES_AT_ONCE } = {},
): AsyncGenerator<EntryRow> {
  const before = { day: earlier(filedDay, lastDay), version: through + 1 };
  for await (const entry of walkEntries(queries, source, slot as Slot, before, pageSize)) {
    if (entry.isDamaged) throw damageOf(entry);
    if (entry.link.version <= after || entry.details?.mergedOut) return;
    yield entry;
  }
}

async function searchFor(
  queries: Queries,
  source: number,
  held: BroughtEntries,
  version: number,
): Promise<EntryRow | undefined> {
  for await (const entry of entriesAmong(queries, source, held))
    if (entry.link.version <= version) return entry.link.version === version ? entry : undefined;
  return undefined;
}

async function placeNamed(
  tx: Transaction,
  { source, slot, stored }: LoadedMember,
  { entry, key }: Reversal,
): Promise<(EntryLink & { slot: Slot }) | null> {
  if (entry !== undefined) {
    const named = parseEntryId(entry);
    return named?.source === source ? named : null;
  }
  const hash = hashOfKey(key as string);
  const inTable = stored.hasReceiptRows ? await readReceipts(tx, source, slot, [hash]) : [];
  const link = [...stored.receipts, ...inTable].find((receipt) => receipt.key === hash)?.entry;
  return link ? { ...link, slot: link.guest ?? slot } : null;
}

async function findEntry(
  tx: Transaction,
  row: LoadedMember,
  guests: readonly BroughtEntries[],
  place: EntryLink & { slot: Slot },
): Promise<EntryRow | undefined> {
  const { slot, version } = place;
  const holds = (held: BroughtEntries): boolean =>
    held.slot === slot && version > held.after && version <= held.through;
  const brought = guests.find(holds);
  const held = brought ?? ownEntries(row);
  if (!holds(held)) return undefined;
  return inLedgerOf(tx, slot !== row.slot, async (queries) => {
    // Only the ledger tells which entries of a user who was merged into another are still their own.
    const isSurelyHeld = brought !== undefined || !row.stored.member.flags.merged;
    const found = isSurelyHeld ? await readEntry(queries, row.source, slot, place) : undefined;
    // The id of an entry from before format 4 tells only the likely day under which it is filed.
    return found ?? searchFor(queries, row.source, held, version);
  });
}

/** Adds to `memos` what has been undone of each entry that it gives. */
async function findPayments(
  tx: Transaction,
  row: LoadedMember,
  { entry, memos, guests }: { entry: EntryRow; memos: Memos; guests: readonly BroughtEntries[] },
  wanted: number,
): Promise<EntryRow[]> {
  const { task } = TaskPayment.ofEntry(entry, memos);
  const { id, count } = task;
  // A user's day can end two days after that of UTC, under which entries are filed.
  const look = { lastDay: count.until === null ? NO_END : plus(count.until, 2), pageSize: ENTRIES_PER_LOOK };
  const found: EntryRow[] = [];
  const [slot, filedDay = NO_END, through = 0] = countOf(row.stored.member, memos, task).lastPaid ?? [];
  for (const all of [ownEntries(row), ...guests.toReversed()]) {
    const held =
      all.slot === slot && through > all.after && through <= all.through ? { ...all, filedDay, through } : all;
    // Any of these ledgers can have the newest payments.
    let lacking = wanted;
    await inLedgerOf(tx, held.slot !== row.slot, async (queries) => {
      for await (const other of entriesAmong(queries, row.source, held, look)) {
        if (!paysIn(other, id, count) || undoneMemoName(other) === undoneMemoName(entry)) continue;
        memos.add(await readMemos(tx, row.source, row.slot, [undoneMemoName(other)]));
        const left = TaskPayment.ofEntry(other, memos).paymentsLeft;
        if (left > 0) found.push(other);
        lacking -= left;
        if (lacking <= 0) return;
      }
    });
  }
  return found;
}

async function soonestDisplaced(
  queries: Queries,
  catalog: Catalog,
  wallet: number,
  slot: Slot,
): Promise<EpochDay | undefined> {
  const sources = programsOfWallet(catalog, wallet).map(({ id }) => id);
  const days = (await readMemosNamed(queries, sources, slot, 'displaced')).map(({ value }) => value as EpochDay);
  return days.length > 0 ? days.reduce(earlier) : undefined;
}

/** Among the user's own entries, and those that their `guests` brought. */
export async function findNamedEntry(
  tx: Transaction,
  { settings }: Catalog,
  row: LoadedMember,
  guests: readonly BroughtEntries[],
  named: Reversal,
): Promise<EntryRow | undefined> {
  const place = await placeNamed(tx, row, named);
  const entry = place ? await findEntry(tx, row, guests, place) : undefined;
  if (entry?.isDamaged) throw damageOf(entry);
  return entry && (named.entry === undefined || named.entry === entryId(settings, entry)) ? entry : undefined;
}

/** Null if the user has no such entry. `row` is their locked row in the reversal's program. */
export async function findReversible(
  tx: Transaction,
  catalog: Catalog,
  [wallet, row]: [LoadedMember, LoadedMember],
  reversal: Reversal,
): Promise<Reversible | null> {
  const { source, slot, stored } = row;
  if (stored.version === 0) return null;
  const [ofGuests, displaced] = await Promise.all([
    readMemos(tx, source, slot, ['guests']),
    soonestDisplaced(tx, catalog, wallet.source, slot),
  ]);
  const memos = new Memos(ofGuests);
  const guests = memos.get('guests') ?? [];
  const entry = await findNamedEntry(tx, catalog, row, guests, reversal);
  if (!entry) return null;
  const id = entryId(catalog.settings, entry);

  const task = entry.details?.task;
  const names = [
    undoneMemoName(entry),
    ...(task ? [taskMemoName, mergePaymentsMemoName].map((nameOf) => nameOf(task.id, task.count)) : []),
  ];
  memos.add(await readMemos(tx, source, slot, names));
  const wanted = task ? paymentsBeyond(stored.member, entry, memos, reversal.times) : 0;
  const otherPayments = wanted > 0 ? await findPayments(tx, row, { entry, memos, guests }, wanted) : [];
  return { id, entry, otherPayments, memos, displaced };
}
