import { type Flags, NO_FLAGS } from '../rules/member/flags.js';
import { type Member, NONE, newMember } from '../rules/member/member.js';
import { type EpochDay, FIRST_DAY } from '../time/days.js';
import type { Slot } from './slots.js';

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
  /** `guest` is set if a merge brought the key: the entry is then in that user's ledger. */
  entry: (EntryLink & { guest?: Slot }) | null;
  /** See `mayBeForMoney` in older-formats.ts. */
  predatesFormat4: boolean;
}

/** The `expiresMs` of a key that is kept for as long as the user is. */
export const FOR_GOOD = Number.MAX_SAFE_INTEGER;

/** Gives the instant until which a receipt in a source is honoured, which can be later than its `expiresMs`. */
export type Lifetimes = (source: number, receipt: Receipt) => number;

/** A member with the book-keeping that is stored beside it, in one row. */
export interface StoredMember {
  /** Rises by one with every change. */
  readonly version: number;
  readonly member: Member;
  /** The user's day at the latest change. */
  readonly asOf: EpochDay;
  /** The day under which the newest ledger entry is filed. */
  readonly ledgerDay: EpochDay | null;
  /** The latest receipts, oldest first. */
  readonly receipts: readonly Receipt[];
  /** Whether more receipts may be found in their own table. */
  readonly hasReceiptRows: boolean;
  /** The sum of the ledger entries that were dropped by age, and the instant of the newest of them. */
  readonly carried: ReadonlyMap<string, number>;
  readonly carriedAtMs: number;
}

export const newStoredMember: StoredMember = {
  version: 0,
  member: newMember,
  asOf: FIRST_DAY,
  ledgerDay: null,
  receipts: [],
  hasReceiptRows: false,
  carried: NONE,
  carriedAtMs: 0,
};

/** What stands for the row of a user who has not written in a source yet. */
export function newStoredMemberWith(flags: Flags): StoredMember {
  return flags === NO_FLAGS ? newStoredMember : { ...newStoredMember, member: { ...newMember, flags } };
}
