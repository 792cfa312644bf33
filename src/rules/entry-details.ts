// What a ledger entry keeps beside its changes, so that a revoke can undo just what was done, and a repair do it again. It is stored as JSON.

import type { DayRange, EpochDay, EpochMonth } from '../time/days.js';
import type { Lot } from './member/member.js';
import type { Change, Reward } from './results.js';

/** How a payment of a rule or a boost differed from what was earned. */
export interface Adjustment {
  rule: string;
  asset: string;
  /** Kept for an earlier debt. */
  withheld?: number;
  /** Freezes that did not fit, or draws beyond the most in one write. */
  cut?: number;
  /** Added to the debt, because the history earned less after the write. */
  overpaid?: number;
}

export interface Draw {
  /** Absent in a grant or a purchase. */
  rule?: string;
  pool: string;
  prize: string;
  gave: [asset: string, amount: number, withheld?: number][];
}

/** `key` is the rule and the asset, joined with a space. */
export type StoredCredit = [key: string, day: EpochDay, lastDay: EpochDay | null, amount: number];

/** A `LedgerSummary` as JSON. */
export interface StoredSummary {
  paid: [string, number][];
  days: [EpochMonth, number][];
  excused: [EpochMonth, number][];
  expired: [string, number][];
  unknownUntilMs: number;
  /** Format 3 kept neither. */
  credits?: StoredCredit[];
  untrackedThrough?: EpochDay;
}

/** The parts of a member that have these names, as JSON. */
export interface Holdings {
  lots: readonly Lot[];
  overpaid: [string, number][];
  debts: [string, number][];
  makeUps: [EpochMonth, number][];
  wins: [string, number][];
}

/** What the entry of one of a guest's days had paid, less what the merge took back. */
export interface InheritedEntry {
  day: EpochDay;
  atMs: number;
  rulesVersion: number | null;
  changes: Change[];
  details: EntryDetails;
}

export interface EntryDetails {
  adjustments?: Adjustment[];
  draws?: Draw[];
  /** For each credited asset that expires. */
  lastDays?: [asset: string, lastDay: EpochDay][];
  /** Of an expiry: what went. */
  expired?: Lot[];
  /** Of a repair: what had expired before its time, and came back. */
  restored?: Lot[];
  /** The part of what was credited that paid off a debt. It is among the changes, as a debit without a rule. */
  repaid?: [asset: string, amount: number][];
  /** Of a revoke or a merge: what it did not take because that had expired unspent. */
  forgiven?: (Lot & { rule?: string })[];
  /** The draws whose prizes it took, what became a debt, and which credits a revoke undid. */
  undone?: Reward[];
  owed?: Reward[];
  reclaimed?: StoredCredit[];
  /** Of an excuse, and of the end of one. */
  range?: DayRange;
  /** Of a change of the user's own goal. */
  goal?: number | null;
  /** Of a merge: set in the guest's entry; and in the account's, how the days were paid whose balances came along. */
  mergedOut?: true;
  mergedIn?: StoredSummary;
  inherited?: InheritedEntry[];
  /** In the account's entry: those of its changes that only passed from the guest. */
  brought?: [asset: string, amount: number][];
  /** For a repair: what a revoke or a merge left the user with, and the zone that any write moved them to. */
  after?: Holdings;
  zone?: string;
  /** The idempotency key of a grant or a spend. */
  key?: string;
  actor?: string;
  privateNote?: string;
}

/** The parts that are lists. */
export type DetailList = {
  [Part in keyof EntryDetails]-?: NonNullable<EntryDetails[Part]> extends unknown[] ? Part : never;
}[keyof EntryDetails];

/** One item for each rule and asset. */
export function withheldIn({ adjustments = [], draws = [] }: EntryDetails): Reward[] {
  const debts: Reward[] = [];
  const add = (rule: string | undefined, asset: string, amount: number | undefined): void => {
    if (!rule || !amount) return;
    const known = debts.find((debt) => debt.rule === rule && debt.asset === asset);
    if (known) known.amount += amount;
    else debts.push({ rule, asset, amount });
  };
  for (const { rule, asset, withheld } of adjustments) add(rule, asset, withheld);
  for (const { rule, gave } of draws) for (const [asset, , withheld] of gave) add(rule, asset, withheld);
  return debts;
}
