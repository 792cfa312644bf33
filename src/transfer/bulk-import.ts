// Imports users whom the database has never seen, some thousand to a transaction. The lock on slots keeps everyone else from
// writing them, so no row is locked or read. And they all start alike, so the rules decide once for each set of days.
//
// Redis gets no records of these users. It has none that could be out of date, and the first read of a user caches theirs.

import { FIRST_SLOT } from '../formats/slots.js';
import type { Context } from '../members/attempt.js';
import { decideWrites } from '../members/decide-writes.js';
import { contextOf } from '../members/needs.js';
import { Pending } from '../members/pending.js';
import { added } from '../plumbing/collections.js';
import { NO_FLAGS } from '../rules/member/flags.js';
import type { Source } from '../rules/program/source.js';
import { readCounters } from '../sql/counters.js';
import { readSlots, type UserRow } from '../sql/users.js';
import { Changes } from '../store/changes.js';
import { unwritten } from '../store/members.js';
import { startRegistration } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { commandFor, type UserDays, usersOf } from './user-days.js';

/** Live new users wait for the lock on slots, so a batch shrinks if it holds that for longer than this. */
const LOCK_MS = 100;
const FEWEST_USERS = 512;
const MOST_USERS = 4096;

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
  #expectsNewUsers = false;

  constructor(store: Store, source: Source) {
    this.#store = store;
    this.#source = source;
  }

  /** Stores the batch's new users. Once they have their slots it calls `onSlotsGiven`, and the next batch may begin. */
  async write(batch: UserDays[], onSlotsGiven: () => void): Promise<BulkResult> {
    const store = this.#store;
    const users = usersOf(batch);
    // An import of known users need not take the lock on slots.
    if (!this.#expectsNewUsers && (await readSlots(store.db, users)).size === users.length)
      return { addedDays: 0, rest: batch };

    let lockedAtMs = 0;
    const result = await store.write(
      store.db,
      (tx) => Promise.all([startRegistration(store, tx, users), readCounters(tx)]),
      async ([registration, { config }], changes, tx) => {
        lockedAtMs = registration.lockedAtMs;
        // The deletion of a program waits for a registration. So if this catalog has it, its purge will find these users.
        changes.catalog = await store.catalogs.at(config, tx);
        const source = changes.catalog.sourcesById.get(this.#source.id);
        if (source?.name !== this.#source.name) return { addedDays: 0, rest: batch };
        const newUsers = await registration.finish(changes, new Set(registration.erasures.keys()));
        await tx.sendAhead?.();
        const stored = this.#storeNewUsers(batch, newUsers, source, contextOf(store, tx, changes));
        onSlotsGiven();
        return stored;
      },
    );
    this.#expectsNewUsers = result.rest.length < batch.length;
    const fitting = Math.floor((batch.length * LOCK_MS) / (performance.now() - lockedAtMs));
    this.batchUsers = Math.max(FEWEST_USERS, Math.min(MOST_USERS, fitting));
    return result;
  }

  #storeNewUsers(batch: UserDays[], newUsers: Map<string, UserRow>, source: Source, context: Context): BulkResult {
    const { changes, tx } = context;
    const nowMs = this.#store.nowMs();
    const models = new Map<string, Model>();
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
      const key = values.join();
      const model = models.get(key) ?? added(models, key, modelOf(values, source, context, nowMs));
      changes.forUser(tx, user).addNewUser(model.changes, user, row.slot);
      result.addedDays += model.addedDays;
    }
    return result;
  }
}
