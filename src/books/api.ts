import type { LedgerEntry } from '../rules/results.js';
import type { WeekStart } from '../time/days.js';
import type { PeriodUnit } from '../time/periods.js';

/** The range is widened to whole periods, and those that have not begun are left out. */
export interface RewardsQuery {
  program: string;
  from: string;
  to: string;
  /** Default `day`. */
  by?: PeriodUnit;
  /** By week. Default `monday`. */
  weekStart?: WeekStart;
}

/** What happened to one asset in one period. Every figure is positive. */
export interface RewardsRow {
  period: string;
  asset: string;
  /** Every credit: rules, boosts, prizes, grants, goods bought and opening balances. */
  issued: number;
  /** Costs, and freezes that were used. */
  spent: number;
  expired: number;
  takenBack: number;
  /** The balances of users who were erased, and what merges dropped. */
  erased: number;
  /** All that users hold at the period's end. Null for an asset that is in another program's wallet. */
  outstanding: number | null;
  /** The part of `issued` that each rule or boost paid. */
  byRule: Record<string, number>;
}

export interface PrizeStock {
  pool: string;
  prize: string;
  won: number;
  /** On the program's present day. */
  wonToday: number;
  /** Null without a `total`. */
  left: number | null;
}

export interface UserEntry {
  user: string;
  entry: LedgerEntry;
}

export interface EntryPage {
  entries: UserEntry[];
  /** Null on the last page. */
  nextCursor: string | null;
}
