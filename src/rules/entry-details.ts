// What a ledger entry keeps beside its changes, so that a revoke can undo just what was done, and a repair can do it
// again. It is stored as JSON, so the names of the fields are part of the stored format.

import type { Amounts } from '../input/fields.js';
import type { DayRange, EpochDay, EpochMonth } from '../time/days.js';
import type { HeldScore, Lot } from './member/member.js';
import type { Memo } from './memos.js';
import type { Adjustment, DoneTask, Draw, EarnedAt } from './payment-details.js';
import type { Change, LedgerEntry, Reward } from './results.js';
import type { TaskCount } from './tasks/task-count.js';

/** A part of a cost, with the last day that it had. The parts of one asset are in the order in which they would have expired. */
export type Charged = [asset: string, amount: number, lastDay: EpochDay | null];

/** A credit with a last day that was taken back, and how much of it was displaced. See reversals/reclaim.ts. */
export type Reversed = [asset: string, lastDay: EpochDay, amount: number, displaced: number];

/** One payment of a rule, as revokes/credits.ts tracks it. `key` is the rule, a space and the asset. */
export type StoredCredit = [key: string, day: EpochDay, lastDay: EpochDay | null, amount: number];

/** One or more payments of a rule, as revokes/earnings.ts tracks them. */
export interface Earning extends EarnedAt {
  /** The latest day that the user had when this was paid. */
  asOf: EpochDay;
  /** The days that its entry marked, if it is of one entry that marked any. */
  days?: DayRange;
  amount: number;
}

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
  /** Absent if empty, and in summaries from before migration 5. */
  standing?: [string, number][];
  displaced?: [string, number][];
  /** By rule and asset, where a board has counted any of their payments. */
  earnings?: [key: string, earnings: Earning[]][];
}

/** The parts of a member that have these names, as JSON. */
export interface Holdings {
  lots: readonly Lot[];
  overpaid: [string, number][];
  debts: [string, number][];
  makeUps: [EpochMonth, number][];
  wins: [string, number][];
  /** Absent in entries from before migration 5. */
  sinceWin?: [string, number][];
  tasks?: [string, TaskCount][];
  /** Absent if there are none. */
  scores?: readonly HeldScore[];
}

/** What the entry of one of a guest's days had paid, less what the merge took back. */
export interface InheritedEntry extends EarnedAt {
  day: EpochDay;
  atMs: number;
  rulesVersion: number | null;
  changes: Change[];
  details: EntryDetails;
}

/** The arguments of one `take` in revokes/earnings.ts. */
export type Unearned = [key: string, day: EpochDay, amount: number, onlyOwn: boolean];

export interface EntryDetails {
  adjustments?: Adjustment[];
  draws?: Draw[];
  /** For each credited asset that expires. */
  lastDays?: [asset: string, lastDay: EpochDay][];
  /** Of an expiry: the lots that expired. */
  expired?: Lot[];
  /** Of a repair: what had expired before its time, and came back. */
  restored?: Lot[];
  /** The part of what was credited that paid off a debt. It is among the changes, as a debit without a rule. */
  repaid?: [asset: string, amount: number][];
  /** Of a revoke, a reversal or a merge: what it did not take because that had expired unspent. */
  forgiven?: (Lot & { rule?: string })[];
  /** Of a revoke, a reversal or a merge: how many draws from each pool had their prizes taken back. */
  undone?: Reward[];
  /** Of a revoke, a reversal or a merge: what the balance lacked, and so became a debt that any credit repays. */
  owed?: Reward[];
  /** Of a revoke: the earlier payments that it undid. */
  reclaimed?: StoredCredit[];
  /** Of a revoke, for the assets that a board ranks: which of those payments it took off the boards. */
  unearned?: Unearned[];
  /** Of a check-in that got one of its day's places. */
  place?: number;
  task?: DoneTask;
  /** Of a spend or a purchase: its cost. Absent in entries from before migration 5. */
  charged?: Charged[];
  /** Of a purchase, with the program's day. The reversal that returns it to stock has it with a negative `quantity`. */
  sale?: { item: string; quantity: number; day: EpochDay };
  /** Of a reversal: the id of the entry that it undoes. */
  reverses?: string;
  undoneTask?: { id: string; times: number };
  /** Of a reversal: the freezes that covered missed days. They are its first change, and are not taken back but spent. */
  usedFreezes?: number;
  /** Of a reversal or a merge: the credits with a last day that it undid. */
  reversed?: Reversed[];
  /** In the last entry of a write that made up several days: how many entries it made, and what they cost together. */
  series?: { entries: number; cost: Amounts };
  /** Of an excuse, and of the end of one. */
  range?: DayRange;
  /** Of a change of the user's own goal. */
  goal?: number | null;
  /** Set in the guest's entry of a merge. */
  mergedOut?: true;
  /** In the account's entry, if it took over the guest's balances: how the guest's days had been paid. */
  mergedIn?: StoredSummary;
  inherited?: InheritedEntry[];
  /** In the account's entry: those of its changes that are the guest's balances, and so are not newly issued. */
  brought?: [asset: string, amount: number][];
  /** For a repair: what a revoke, a reversal or a merge left the user with, and the zone that any write moved them to. */
  after?: Holdings;
  zone?: string;
  /** For a repair: the memos that a reversal or a merge stored. `omitsMemos` is set in their place if they were too many. */
  memos?: readonly Memo[];
  omitsMemos?: true;
  /** The idempotency key, if it is kept for good. */
  key?: string;
  actor?: string;
  privateNote?: string;
}

/** The parts that are lists. */
export type DetailList = {
  [Part in keyof EntryDetails]-?: NonNullable<EntryDetails[Part]> extends unknown[] ? Part : never;
}[keyof EntryDetails];

/** What an entry withheld, with one item for each rule and asset. */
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

/** A draw as its ledger entry shows it. */
export function shownDraw({ pool, prize, gave }: Draw): NonNullable<LedgerEntry['draws']>[number] {
  const won = gave.map(([asset, credited, withheld = 0]) => [asset, credited + withheld] as const);
  return { pool, prize, won: Object.fromEntries(won.filter(([, amount]) => amount > 0)) };
}
