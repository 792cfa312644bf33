import { type Flags, NO_FLAGS } from '../rules/member/flags.js';
import { type Member, NONE, newMember } from '../rules/member/member.js';
import { type EpochDay, FIRST_DAY } from '../time/days.js';

/** Where a ledger entry is filed: under the UTC day of its write, and the version that the write made. */
export interface EntryLink {
  day: EpochDay;
  version: number;
}

/** What is remembered of a write that had an idempotency key. */
export interface Receipt {
  /** Hashes of the key and of the other arguments. */
  key: string;
  call: string;
  expiresMs: number;
  outcome: 'recorded' | 'duplicate';
  day: EpochDay | null;
  entry: EntryLink | null;
}

/** A member with the book-keeping that is stored beside it, in one row. */
export interface Account {
  /** Rises by one with every change. */
  readonly version: number;
  readonly member: Member;
  /** The user's day at the latest change. */
  readonly asOf: EpochDay;
  /** The day under which the newest ledger entry is filed. */
  readonly ledgerDay: EpochDay | null;
  /** The latest receipts, oldest first. */
  readonly receipts: readonly Receipt[];
  /** Until when older receipts may be found in their own table. */
  readonly spilledUntilMs: number;
  /** The sum of the ledger entries that were dropped by age, and the instant of the newest of them. */
  readonly carried: ReadonlyMap<string, number>;
  readonly carriedAtMs: number;
}

export const newAccount: Account = {
  version: 0,
  member: newMember,
  asOf: FIRST_DAY,
  ledgerDay: null,
  receipts: [],
  spilledUntilMs: 0,
  carried: NONE,
  carriedAtMs: 0,
};

/** The account of a user who has not written in a source yet. */
export function newAccountWith(flags: Flags): Account {
  return flags === NO_FLAGS ? newAccount : { ...newAccount, member: { ...newMember, flags } };
}
