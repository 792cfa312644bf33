// Imports users whom the database has never seen, some thousand to a transaction. The lock on slots keeps everyone else from
// writing them, so no row is locked or read. And they all start alike, so the rules decide once for each set of days.
//
// Redis gets no records of these users. It has none that could be out of date, and the first read of a user caches theirs.

import { setImmediate } from 'node:timers/promises';
import { FIRST_SLOT } from '../formats/slots.js';
import type { Context } from '../members/attempt.js';
import { decideWrites } from '../members/decide-writes.js';
import { contextOf } from '../members/needs.js';
import { Pending } from '../members/pending.js';
import { added } from '../plumbing/collections.js';
import { LockTimeout, RefusedRow } from '../plumbing/errors.js';
import { NO_FLAGS } from '../rules/member/flags.js';
import type { Source } from '../rules/program/source.js';
import { readCounters } from '../sql/counters.js';
import { isAnyErased } from '../sql/erasures.js';
import { insertNewMembers, type NewMember } from '../sql/new-members.js';
import { LOCK_WAIT_SECONDS } from '../sql/server.js';
import { readSlots, type UserRow } from '../sql/users.js';
import { Changes } from '../store/changes.js';
import { unwritten } from '../store/members.js';
import { startRegistration } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { SPOOL_VALUES } from './spool.js';
import { commandFor, type UserDays, usersOf } from './user-days.js';

/** Live new users wait for the lock on slots, so a batch shrinks if it holds that for longer than this. */
const LOCK_MS = 100;
const FEWEST_USERS = 512;
const MOST_USERS = 4096;
/** The insert of a user who is known waits for any lock on their row, with the slots held. MySQL allows no shorter wait. */
const KNOWN_USER_WAIT_SECONDS = 1;

/** What an import makes of any new user with some days. */
interface Model {
  changes: Changes;
  addedDays: number;
}

export interface BulkResult {
  addedDays: number;
  /** The users who are known or have been erased. They are left to the writer. */
  rest: UserDays[];
}

const STAND_IN: UserRow = { slot: FIRST_SLOT, flags: NO_FLAGS };

/** Two values fit in one number, which is far cheaper to look up than text. */
function keyOf(values: readonly number[]): number | string {
  return values.length > 2 ? values.join() : ((values[1] ?? -1) + 1) * SPOOL_VALUES + (values[0] as number);
}

function modelOf(values: readonly number[], { id, wallet }: Source, context: Context, nowMs: number): Model {
  const write = { source: id, user: '', nowMs, command: commandFor(values), isBrief: true };
  const rows = (wallet === id ? [id] : [wallet, id]).map((source) => unwritten(source, write.user, STAND_IN));
  const attempt = decideWrites(new Pending([write], rows), context);
  const [answer] = attempt.answers;
  if (answer instanceof Error) throw answer;
  // An import has an entry only if it gives back a freeze, and a new user has spent none.
  if (attempt.entries.length > 0 || !attempt.pending.lacksNothing)
    throw new Error("A new user's import must need nothing and make no ledger entry.");
  const changes = new Changes(context.catalog, nowMs);
  changes.store(attempt);
  // With an empty row in the wallet, the user's next write finds all that it must lock.
  for (const { source, row, stored } of attempt.rows) if (stored === row.stored) changes.rewrite(source, row, stored);
  return { changes, addedDays: answer?.added ?? 0 };
}

export class BulkImport {
  /** How many users the next batch should have. */
  batchUsers = 2 * FEWEST_USERS;
  readonly #store: Store;
  readonly #source: Source;
  /** How many of the latest batch's users were new. The next batch is taken to be like it, which changes no outcome. */
  #wereNew: 'none' | 'some' | 'all' = 'none';

  constructor(store: Store, source: Source) {
    this.#store = store;
    this.#source = source;
  }

  /** Stores the batch's new users. Once they have their slots it calls `onSlotsGiven`, and the next batch may begin. */
  async write(batch: UserDays[], onSlotsGiven: () => void): Promise<BulkResult> {
    const { db } = this.#store;
    // An import of known users need not take the lock on slots.
    if (this.#wereNew === 'none' && (await readSlots(db, usersOf(batch))).size === batch.length)
      return { addedDays: 0, rest: batch };
    // With partitions, a transaction that fails would leave a gap in the slots.
    const presumesNew = this.#wereNew === 'all' && !db.inPartition;
    const result = await this.#transact(batch, presumesNew, onSlotsGiven).catch((error) => {
      const mayBeKnown = error instanceof RefusedRow || error instanceof LockTimeout;
      if (presumesNew && mayBeKnown) return this.#transact(batch, false, onSlotsGiven);
      throw error;
    });
    this.#wereNew = result.rest.length === 0 ? 'all' : result.rest.length < batch.length ? 'some' : 'none';
    return result;
  }

  /**
   * With `presumesNew` it looks nobody up beforehand. It throws `RefusedRow` if a user is known or has been erased, or
   * `LockTimeout` if another transaction holds that user.
   */
  async #transact(batch: UserDays[], presumesNew: boolean, onSlotsGiven: () => void): Promise<BulkResult> {
    const store = this.#store;
    const users = usersOf(batch);
    let lockedAtMs = 0;
    const result = await store.write(
      store.db,
      (tx) => Promise.all([startRegistration(store, tx, users, { presumesNew }), readCounters(tx)]),
      async ([registration, { config }], changes, tx) => {
        lockedAtMs = performance.now();
        // The deletion of a program waits for a registration. So if this catalog has it, its purge will find these users.
        changes.catalog = await store.catalogs.at(config, tx);
        const source = changes.catalog.sourcesById.get(this.#source.id);
        if (source?.name !== this.#source.name) return { addedDays: 0, rest: batch };
        if (presumesNew) tx.setLockWait?.(KNOWN_USER_WAIT_SECONDS);
        const newUsers = await registration.finish(changes, new Set(registration.erasures.keys()));
        if (presumesNew) tx.setLockWait?.(LOCK_WAIT_SECONDS);
        // The server inserts the users while their days are decided. An erasure that is under way holds up its user's
        // insert, so it shows afterwards.
        const [isErased, stored] = await Promise.all([
          presumesNew ? isAnyErased(tx, changes.catalog.settings, users) : tx.sendAhead?.().then(() => false),
          setImmediate().then(() => this.#storeNewUsers(batch, newUsers, source, contextOf(store, tx, changes))),
        ]);
        if (isErased) throw new RefusedRow('A user who was presumed new has been erased.');
        onSlotsGiven();
        await tx.sendAhead?.();
        return stored;
      },
    );
    const fitting = Math.floor((batch.length * LOCK_MS) / (performance.now() - lockedAtMs));
    this.batchUsers = Math.max(FEWEST_USERS, Math.min(MOST_USERS, fitting));
    return result;
  }

  #storeNewUsers(batch: UserDays[], newUsers: Map<string, UserRow>, source: Source, context: Context): BulkResult {
    const { changes, tx } = context;
    const nowMs = this.#store.nowMs();
    const models = new Map<number | string, Model>();
    const members = new Map<number, NewMember[]>();
    const result: BulkResult = { addedDays: 0, rest: [] };
    for (const userDays of batch) {
      const { user, values } = userDays;
      const row = newUsers.get(user);
      if (!row) {
        result.rest.push(userDays);
        continue;
      }
      // The spool can give a user twice, and the second time they are not new.
      newUsers.delete(user);
      const key = keyOf(values);
      const model = models.get(key) ?? added(models, key, modelOf(values, source, context, nowMs));
      changes.forUser(tx, user).addNewUser(model.changes, row.slot);
      for (const like of model.changes.memberRows)
        (members.get(like.source) ?? added(members, like.source, [])).push({ user, slot: row.slot, like });
      result.addedDays += model.addedDays;
    }
    for (const ofSource of members.values()) insertNewMembers(tx, this.#store.db.engine, ofSource);
    return result;
  }
}
