// What a ledger entry keeps beside its changes, so that a revoke can undo just what was done. It is stored as JSON.

import type { DayRange, EpochDay, EpochMonth } from '../time/days.js';
import type { Lot } from './member/member.js';
import type { Debt } from './results.js';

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

/** A `LedgerSummary` as JSON. */
export interface StoredSummary {
  paid: [string, number][];
  days: [EpochMonth, number][];
  excused: [EpochMonth, number][];
  expired: [string, number][];
  unknownUntilMs: number;
}

export interface EntryDetails {
  adjustments?: Adjustment[];
  draws?: Draw[];
  /** For each credited asset that expires. */
  lastDays?: [asset: string, lastDay: EpochDay][];
  /** Of an expiry: what went. */
  expired?: Lot[];
  /** Of a revoke: what it did not take because that had expired unspent, and the draws whose prizes it took. */
  forgiven?: (Lot & { rule?: string })[];
  undone?: Debt[];
  /** Of an excuse, and of the end of one. */
  range?: DayRange;
  /** Of a change of the user's own goal. */
  goal?: number | null;
  /** Of a merge: set in the guest's entry; and in the account's, how the days were paid whose balances came along. */
  mergedOut?: true;
  mergedIn?: StoredSummary;
  actor?: string;
  privateNote?: string;
}

/** The parts that are lists. */
export type DetailList = 'adjustments' | 'draws' | 'lastDays' | 'expired' | 'forgiven' | 'undone';

/** One item for each rule and asset. */
export function withheldIn({ adjustments = [], draws = [] }: EntryDetails): Debt[] {
  const debts: Debt[] = [];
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
