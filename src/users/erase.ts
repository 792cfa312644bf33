import { addDifference } from '../formats/difference.js';
import { ERASED, UNDATED } from '../formats/effects.js';
import type { Slot } from '../formats/slots.js';
import { newStoredMember } from '../formats/stored-member.js';
import { hashOf } from '../plumbing/hash.js';
import type { Source } from '../rules/program/source.js';
import { forgetActor, forgetReasons, insertAudit } from '../sql/audit.js';
import { deleteCarried } from '../sql/carried.js';
import { countErasure } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { deleteDeliveriesOf } from '../sql/deliveries.js';
import { flagsAfter, writeErasure } from '../sql/erasures.js';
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
import { firstKeptWeekEnd } from '../store/fold-boards.js';
import { membersOrSalvaged } from '../store/members.js';
import { purgeUsers } from '../store/purge.js';
import { holdUser } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { announceErasure } from '../webhooks/erasures.js';
import { type ErasedMember, eraseLedgers } from './erase-ledger.js';
import { guestsOf } from './guests.js';
import { writeUsers } from './whole-user.js';

/** Its ledger must have been erased. */
function eraseMember(tx: Transaction, changes: Changes, { source, row }: ErasedMember, nowMs: number): void {
  const { user, slot, stored, isSalvaged } = row;
  addDifference(changes.effects, source, slot, stored, newStoredMember, firstKeptWeekEnd(source, nowMs));
  // An unreadable state does not say where they stood on the boards, so those are counted again.
  if (isSalvaged && source.kind === 'program') startRecount(tx, source.id, changes.catalog.config);
  changes.moveExpiry(row, stored.member, newStoredMember.member);
  deleteCarried(tx, source.id, slot);
  deleteMemos(tx, source.id, slot);
  deleteStreakEnds(tx, source.id, [slot]);
  deleteAllMonths(tx, source.id, slot);
  deleteMember(tx, source.id, user);
}

async function eraseRows(tx: Transaction, changes: Changes, user: string, slot: Slot, nowMs: number): Promise<void> {
  const { catalog, effects } = changes;
  const { sourcesById, deleted } = catalog;
  for (const id of await sourcesOf(tx, [...deleted.keys()], user))
    await purgeUsers(tx, catalog, deleted.get(id) as Source, [user]);
  const members: ErasedMember[] = [];
  for (const id of await sourcesOf(tx, [...sourcesById.keys()], user)) {
    await lockMember(tx, id, user);
    for (const row of await membersOrSalvaged(tx, id, [user]))
      members.push({ source: sourcesById.get(id) as Source, row });
  }
  await eraseLedgers(tx, changes, members, nowMs);
  for (const member of members) eraseMember(tx, changes, member, nowMs);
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
    await Promise.all([forgetActor(tx, user), forgetReasons(tx, row.slot)]);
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
