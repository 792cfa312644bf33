import { addDifference } from '../formats/difference.js';
import { ERASED, UNDATED } from '../formats/effects.js';
import type { Slot } from '../formats/slots.js';
import { newStoredMember } from '../formats/stored-member.js';
import { readAllEntries } from '../members/ledger.js';
import { addAmounts } from '../plumbing/collections.js';
import { hashOf } from '../plumbing/hash.js';
import { todayOf } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import { forgetActor, insertAudit } from '../sql/audit.js';
import { deleteCarried, readCarried } from '../sql/carried.js';
import { countErasure } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { deleteDeliveriesOf } from '../sql/deliveries.js';
import { flagsAfter, writeErasure } from '../sql/erasures.js';
import { type EntryRow, eraseEntries, scanLedgers } from '../sql/ledger.js';
import { deleteMember, lockMember, sourcesOf } from '../sql/members.js';
import { deleteMemos } from '../sql/memos.js';
import { deleteAllMonths } from '../sql/months.js';
import { forUser } from '../sql/partitions.js';
import { deleteReceiptsOf } from '../sql/receipts.js';
import { revokeErased } from '../sql/revocations.js';
import { deleteStreakEnds } from '../sql/streak-ends.js';
import { startRecount } from '../sql/sweeps.js';
import { deleteTags, readTags } from '../sql/tags.js';
import { deleteUser, readSlots } from '../sql/users.js';
import type { Changes } from '../store/changes.js';
import { fillBooksFor } from '../store/fill-books.js';
import { type LoadedMember, membersOrSalvaged } from '../store/members.js';
import { purgeUsers } from '../store/purge.js';
import { holdUser } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { announceErasure } from '../webhooks/erasures.js';
import { guestsOf } from './guests.js';
import { writeUsers } from './whole-user.js';

async function balancesByLedger(
  tx: Transaction,
  { source, slot }: LoadedMember,
  entries: readonly EntryRow[],
): Promise<Map<string, number>> {
  const carried = (await readCarried(tx, source, [slot])).get(slot)?.sums;
  return addAmounts(
    new Map(carried),
    entries.flatMap(({ changes }) => changes.map(({ asset, amount }) => [asset, amount] as const)),
  );
}

/** Each entry names the day of the one before. Where that chain is broken or its end unknown, this looks under every day. */
async function allEntriesOf(tx: Transaction, row: LoadedMember, isSalvaged: boolean): Promise<EntryRow[]> {
  const chain = isSalvaged ? null : await readAllEntries(tx, row);
  if (chain && !chain.some(({ isLost }) => isLost)) return chain;
  const entries: EntryRow[] = [];
  for await (const page of scanLedgers(tx, row.source, { slots: [row.slot, row.slot] })) entries.push(...page);
  return entries;
}

async function eraseMember(
  tx: Transaction,
  changes: Changes,
  source: Source,
  user: string,
  nowMs: number,
): Promise<void> {
  const { effects, catalog } = changes;
  await lockMember(tx, source.id, user);
  for (const row of await membersOrSalvaged(tx, source.id, [user])) {
    const { slot, stored, isSalvaged } = row;
    addDifference(effects, source, slot, stored, newStoredMember);
    const entries = await allEntriesOf(tx, row, isSalvaged);
    // An unreadable state does not say where they stood on the boards, so those are counted again.
    if (isSalvaged && source.kind === 'program') startRecount(tx, source.id, catalog.config);
    await fillBooksFor(tx, effects.postings, source, row, entries);
    // The ledger stands in for balances that cannot be read.
    const balances = isSalvaged ? await balancesByLedger(tx, row, entries) : stored.member.balances;
    effects.postings.addBalances(source.id, todayOf({ timeZone: null }, source.rules, nowMs).day, 'erased', balances);
    changes.moveExpiry(row, stored.member, newStoredMember.member);
    await eraseEntries(
      tx,
      source.id,
      [slot],
      entries.map(({ link }) => link.day),
    );
    deleteCarried(tx, source.id, slot);
    deleteMemos(tx, source.id, slot);
    deleteStreakEnds(tx, source.id, [slot]);
    deleteAllMonths(tx, source.id, slot);
    deleteMember(tx, source.id, user);
  }
}

async function eraseRows(tx: Transaction, changes: Changes, user: string, slot: Slot, nowMs: number): Promise<void> {
  const { catalog, effects } = changes;
  const { sourcesById, deleted } = catalog;
  for (const id of await sourcesOf(tx, [...deleted.keys()], user))
    await purgeUsers(tx, catalog, deleted.get(id) as Source, [user]);
  for (const id of await sourcesOf(tx, [...sourcesById.keys()], user))
    await eraseMember(tx, changes, sourcesById.get(id) as Source, user, nowMs);
  for (const { tag } of await readTags(tx, slot, slot)) {
    deleteTags(tx, tag, [slot]);
    effects.bitsOf({ source: tag, kind: 'tag', day: UNDATED }).push(~slot);
  }
  deleteReceiptsOf(tx, slot);
  deleteDeliveriesOf(tx, slot);
  announceErasure(changes, user, slot, nowMs);
  deleteUser(tx, user);
  effects.bitsOf(ERASED).push(slot);
  effects.erased.push(hashOf(user));
}

/**
 * Gives the slot that the user had. The lock on the user keeps them from joining another source meanwhile. One who has no
 * row can still have a token, a queued check-in or days in a file, so their erasure is noted too.
 */
function eraseOne(store: Store, user: string, actor: string | undefined): Promise<Slot | undefined> {
  const lock = (tx: Transaction) => holdUser(store, tx, user);
  return writeUsers(store, forUser(store.db, user), lock, async ({ row, erasure }, changes, tx) => {
    const [{ settings }, nowMs] = [changes.catalog, store.nowMs()];
    if (row) await eraseRows(tx, changes, user, row.slot, nowMs);
    await revokeErased(tx, settings, user, nowMs);
    const { blocked } = row?.flags ?? flagsAfter(erasure);
    writeErasure(tx, settings, user, { atMs: nowMs, writtenMs: Date.now(), blocked });
    if (!row) return undefined;
    insertAudit(tx, { atMs: nowMs, actor, action: 'user_erased' });
    await forgetActor(tx, user);
    countErasure(tx);
    return row.slot;
  });
}

/**
 * Erases a user and their guests, each in a transaction of their own, and gives each with the slot that they had. The
 * guests go first: an erasure that is cut short and sent again finds them only through the user's row.
 */
export async function* eraseWithGuests(
  store: Store,
  user: string,
  actor: string | undefined,
): AsyncGenerator<[user: string, slot: Slot | undefined]> {
  async function* eraseGuests(account: Slot | undefined): ReturnType<typeof eraseWithGuests> {
    if (account === undefined) return;
    for (const guest of (await guestsOf(store.db, account)).values())
      yield [guest, await eraseOne(store, guest, actor)];
  }
  yield* eraseGuests((await readSlots(store.db, [user])).get(user));
  const slot = await eraseOne(store, user, actor);
  yield [user, slot];
  // Guests can have been merged in since the first look.
  yield* eraseGuests(slot);
  // This clears what SQLite's file still holds of them. The erasures stand if it fails, and it is tried again later.
  await store.wiper.wipe().catch(store.onError);
}
