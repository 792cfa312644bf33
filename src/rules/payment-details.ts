// What an entry or a memo keeps of how a payment was made. It is stored as JSON, so the names of the fields are part of the
// stored format.

import type { Amounts } from '../input/fields.js';
import type { EpochDay } from '../time/days.js';
import type { TaskCount } from './tasks/task-count.js';

/** When a payment was made, which tells the boards and periods that counted it. One from before boards can lack both. */
export interface EarnedAt {
  bookedDay?: EpochDay | null;
  rulesVersion?: number | null;
}

/** How a payment of a rule or a boost differed from what was earned. */
export interface Adjustment {
  rule: string;
  asset: string;
  /** Not paid, because the rule had overpaid earlier. */
  withheld?: number;
  /** Freezes that did not fit, or draws beyond the most in one write. */
  cut?: number;
  /** Added to what the rule has overpaid, because the history earned less after the write. */
  overpaid?: number;
}

export interface Draw {
  /** Absent in a grant or a purchase. */
  rule?: string;
  pool: string;
  prize: string;
  gave: [asset: string, amount: number, withheld?: number][];
  /** In a pool with a guaranteed prize: that prize, and the tally that this draw counts in. See pools/guarantee.ts. */
  towards?: [prize: string, tally: string];
}

export interface DoneTask {
  id: string;
  times: number;
  /** How many payments it made, and what one was. */
  payments: number;
  give: Amounts;
  /** After it. */
  count: TaskCount;
}
