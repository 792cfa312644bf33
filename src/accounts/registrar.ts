// Gives members their rows, in short transactions of their own. A write then locks only rows that exist: locking a
// missing row and inserting it is what deadlocks.

import { type Batcher, batched } from '../plumbing/batcher.js';
import { groupBy } from '../plumbing/collections.js';
import { DaybitError } from '../plumbing/errors.js';
import { NO_FLAGS } from '../rules/member/flags.js';
import { type Database, LIST_SIZE, type Transaction } from '../sql/database.js';
import { createMembers, readMembers } from '../sql/members.js';
import { lockFreeUsers, readSlots, registerUsers, type UserRow } from '../sql/users.js';

export interface MemberName {
  source: number;
  user: string;
}

function usersOf(members: readonly MemberName[]): string[] {
  return [...new Set(members.map(({ user }) => user))];
}

/** Rows for those of the members whose users are among `rows`. */
function createRows(tx: Transaction, members: readonly MemberName[], rows: ReadonlyMap<string, UserRow>): void {
  for (const [source, ofSource] of groupBy(members, (member) => member.source)) {
    const users = usersOf(ofSource).filter((user) => rows.has(user));
    createMembers(
      tx,
      users.map((user) => ({ source, user, ...(rows.get(user) as UserRow) })),
    );
  }
}

/** Only this takes the lock on slots. */
async function addNewUsers(tx: Transaction, members: readonly MemberName[]): Promise<void> {
  const { added } = await registerUsers(tx, usersOf(members));
  createRows(tx, members, new Map([...added].map(([user, slot]) => [user, { slot, flags: NO_FLAGS }])));
}

/** Holding a user keeps them from being erased or given new flags meanwhile, and from being given the same row by another process. */
async function addKnownUsers(tx: Transaction, members: readonly MemberName[]): Promise<void> {
  const locking = lockFreeUsers(tx, usersOf(members));
  const missing = [...groupBy(members, ({ source }) => source)].map(async ([source, wanted]) => {
    const present = new Set(usersOf(await readMembers(tx, source, usersOf(wanted))));
    return wanted.filter(({ user }) => !present.has(user));
  });
  const [rows, ...bySource] = await Promise.all([locking, ...missing]);
  createRows(tx, bySource.flat(), rows);
}

/** Neither way promises a row: a user can be busy, or have just been added or erased. The write then asks again. */
export class Registrar {
  /** One batch at a time, so that slots follow the order of the calls. */
  readonly #newUsers: Batcher<MemberName, null>;
  readonly #knownUsers: Batcher<MemberName, null>;
  readonly #db: Database;

  constructor(db: Database) {
    const batcherOf = (add: typeof addNewUsers, inFlight: number): Batcher<MemberName, null> =>
      batched(LIST_SIZE, inFlight, async (members) => {
        await db.transaction((tx) => add(tx, members)).catch(withoutDoubt);
        return members.map(() => null);
      });
    this.#newUsers = batcherOf(addNewUsers, 1);
    this.#knownUsers = batcherOf(addKnownUsers, 2);
    this.#db = db;
  }

  async addNew(members: readonly MemberName[]): Promise<void> {
    await Promise.all(members.map((member) => this.#newUsers.submit(member)));
  }

  async addKnown(members: readonly MemberName[]): Promise<void> {
    await Promise.all(members.map((member) => this.#knownUsers.submit(member)));
  }

  /** For an import, which spares each of its batches finding out for itself. */
  async add(members: readonly MemberName[]): Promise<void> {
    const slots = await readSlots(this.#db, usersOf(members));
    await Promise.all([
      this.addNew(members.filter(({ user }) => !slots.has(user))),
      this.addKnown(members.filter(({ user }) => slots.has(user))),
    ]);
  }
}

/** Whatever became of the registration, the writes themselves were not made. */
function withoutDoubt(error: unknown): never {
  if (!(error instanceof DaybitError) || error.code !== 'outcome_unknown') throw error;
  throw new DaybitError('unavailable', 'The connection to the database was lost. Nothing was written. Try again.');
}
