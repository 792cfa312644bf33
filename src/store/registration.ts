// Gives new users their slots. They come from a locked counter: unlike an auto-increment column it leaves no gaps, and its
// lock keeps two processes from inserting the same user.
//
// With partitions, the counter and the users are on different servers. There a registration locks only its partition,
// and takes a block of slots in a short transaction of its own. The block counts as erased until its users are stored, so
// a registration that fails leaves no slot that a report would take for a user.

import { Effects, ERASED } from '../formats/effects.js';
import { FIRST_SLOT, type Slot, slotAfter } from '../formats/slots.js';
import { withoutDoubt } from '../plumbing/errors.js';
import { lockCounter, setCounters } from '../sql/counters.js';
import type { Database, Transaction } from '../sql/database.js';
import { type Erasure, flagsAfter, readErasures } from '../sql/erasures.js';
import { insertEffects } from '../sql/outbox.js';
import { byPartition, forUser, lockPartition } from '../sql/partitions.js';
import { leaveRestoreMarker } from '../sql/restore-markers.js';
import { insertUsers, lockUsers, readSlots, type UserRow } from '../sql/users.js';
import type { Changes } from './changes.js';
import type { Store } from './store.js';

interface Registration {
  /** Those of the users who have a slot already. */
  known: Map<string, Slot>;
  /** The latest erasure of those who have had one. */
  erasures: Map<string, Erasure>;
  /** Gives the others the next slots, in order. One who was blocked when they were erased is blocked again. */
  finish(changes: Changes, leftOut: ReadonlySet<string>): Promise<Map<string, UserRow>>;
}

function takeSlots(tx: Transaction, firstFree: number, count: number): Slot[] {
  setCounters(tx, { slots: firstFree + count });
  leaveRestoreMarker(tx, firstFree + count);
  return new Array<Slot>(count).fill(FIRST_SLOT).map((first, index) => slotAfter(first, firstFree + index));
}

async function takeBlock(tx: Transaction, count: number): Promise<Slot[]> {
  const slots = takeSlots(tx, await lockCounter(tx, 'slots'), count);
  const effects = new Effects();
  // These effects move nobody on a board, so they must not restart a recount as those of an older catalog would.
  effects.config = Number.MAX_SAFE_INTEGER;
  effects.bitsOf(ERASED).push(...slots);
  await insertEffects(tx, effects);
  return slots;
}

/**
 * Call it before answering that a user is unknown, if the caller will not ask again. After a partition's server has
 * crashed, an acknowledged registration is invisible until its commit is finished. It holds the partition's lock until then.
 */
export async function awaitRegistration(db: Database, user: string): Promise<void> {
  if (db.inPartition) await forUser(db, user).transaction(lockPartition);
}

/**
 * Takes the lock on registering these users, and reads what is known of them. With `presumesNew` it reads nothing: a user who
 * has a slot then fails the transaction with `RefusedRow`, and the caller must look for erasures after `finish`.
 */
export async function startRegistration(
  { catalogs }: Store,
  tx: Transaction,
  users: readonly string[],
  { presumesNew = false } = {},
): Promise<Registration> {
  const distinct = [...new Set(users)];
  const [firstFree, , known, erasures] = await Promise.all([
    tx.aside ? 0 : lockCounter(tx, 'slots'),
    tx.aside && Promise.all(byPartition(tx, users, (user) => user).map(([own]) => lockPartition(own))),
    presumesNew ? new Map<string, Slot>() : readSlots(tx, users),
    // This is read after the slots, so that a user who is being erased just now shows in one or the other.
    presumesNew ? new Map<string, Erasure>() : readErasures(tx, catalogs.current.settings, users),
  ]);
  return {
    known,
    erasures,
    async finish(changes, leftOut) {
      const unknown = distinct.filter((user) => !known.has(user) && !leftOut.has(user));
      if (unknown.length === 0) return new Map();
      const slots = tx.aside
        ? await tx.aside((short) => takeBlock(short, unknown.length)).catch(withoutDoubt)
        : takeSlots(tx, firstFree, unknown.length);
      const added = new Map<string, UserRow>();
      for (const [index, user] of unknown.entries())
        added.set(user, { slot: slots[index] as Slot, flags: flagsAfter(erasures.get(user)) });
      if (tx.aside) for (const [user, { slot }] of added) changes.forUser(tx, user).effects.bitsOf(ERASED).push(~slot);
      insertUsers(tx, [...added]);
      return added;
    },
  };
}

/** Locks a user's row. If they have none, it keeps them from getting one, and gives their erasure if they had one. */
export async function holdUser(
  store: Store,
  tx: Transaction,
  user: string,
): Promise<{ row?: UserRow; erasure?: Erasure }> {
  const row = (await lockUsers(tx, [user])).get(user);
  if (row) return { row };
  const { known, erasures } = await startRegistration(store, tx, [user]);
  return known.has(user) ? holdUser(store, tx, user) : { erasure: erasures.get(user) };
}

/**
 * Gives the slots of up to a few thousand users. Those who have none are registered in their order, in a transaction of its own.
 * With `exceptErased`, those who have been erased are not.
 */
export async function register(
  store: Store,
  users: readonly string[],
  { exceptErased = false } = {},
): Promise<Map<string, Slot>> {
  const slots = await readSlots(store.db, users);
  const unknown = users.filter((user) => !slots.has(user));
  const [first, second] = byPartition(store.db, unknown, (user) => user);
  if (!first) return slots;
  const registering = store.write(
    second ? store.db : first[0],
    (tx) => startRegistration(store, tx, unknown),
    async ({ known, erasures, finish }, changes, tx) => {
      const added = await finish(changes, new Set(exceptErased ? erasures.keys() : []));
      // An empty effect, to cause a fold. If a restore takes these slots back, Redis's higher tick then shows that it is wrong.
      if (store.redis && added.size > 0 && !tx.aside) changes.effects.bitsOf(ERASED);
      return [...known, ...[...added].map(([user, { slot }]) => [user, slot] as const)];
    },
  );
  return new Map([...slots, ...(await registering.catch(withoutDoubt))]);
}
