// The shapes in which the library answers about one user.
import type { Amounts } from '../input/fields.js';
import type { Mark } from './streaks/marks.js';

export type Refusal =
  | 'too_late'
  | 'in_future'
  | 'not_running'
  | 'make_up_off'
  | 'not_past'
  | 'too_old'
  | 'before_first_day'
  | 'monthly_limit'
  | 'insufficient_balance'
  | 'not_marked'
  | 'too_often'
  | 'at_limit';

export interface WriteResult {
  outcome: 'recorded' | 'duplicate' | 'refused';
  /** Why it was refused. */
  reason?: Refusal;
  /** True if this is the first answer to the same idempotency key, given again. */
  replayed: boolean;
  /** The day of a check-in, make-up or revoke. */
  day?: string;
  /** What this call paid: in the order of the rules, then by asset name. */
  rewards: Reward[];
  /** Null if nothing was stored. */
  entry: LedgerEntry | null;
  /** After the call. */
  status: Status;
}

export interface Reward {
  rule: string;
  asset: string;
  amount: number;
}

/** A signed change to a balance: a reward, a cost or a freeze. */
export interface Change {
  asset: string;
  amount: number;
  rule?: string;
}

export type EntryKind = 'check_in' | 'make_up' | 'revoke' | 'excuse' | 'time_zone' | 'grant' | 'spend' | 'import';

export interface LedgerEntry {
  /** The same in the reply, the ledger and the webhook. */
  id: string;
  at: string;
  day?: string;
  note?: string;
  /** `carried_forward` stands for the entries that were dropped by age, and holds their sum. */
  kind: EntryKind | 'carried_forward';
  changes: Change[];
}

export interface LedgerPage {
  /** Newest first. */
  entries: LedgerEntry[];
  /** Null on the last page. */
  nextCursor: string | null;
}

export interface Status {
  user: string;
  today: string;
  timeZone: string;
  /** When the user's next day begins. */
  nextDayAt: string;
  checkedInToday: boolean;
  streak: number;
  longestStreak: number;
  totalDays: number;
  monthDays: number;
  /** The latest day that counts. */
  lastDay: string | null;
  /** Assets at zero are left out. */
  balances: Record<string, number>;
  /** What the next check-in pays: today's if today does not count yet, else tomorrow's. */
  nextRewards: Reward[];
  /** Each `steps` rule, and how many of its boxes to tick. */
  cycles: { rule: string; steps: Amounts[]; done: number }[];
  /** Null if the program has no make-ups. `left` is for this month, and null without a limit. */
  makeUp: { cost: Amounts; left: number | null } | null;
}

export interface Calendar {
  month: string;
  /** The days that count. */
  count: number;
  days: CalendarDay[];
}

export interface CalendarDay {
  day: string;
  mark: Mark | 'off' | 'missed' | 'open' | 'future';
  /** True if a make-up of this day would be recorded now, cost included. */
  canMakeUp: boolean;
}

export interface History {
  /** The days in the range that count, and the first and last of them. */
  count: number;
  firstDay: string | null;
  lastDay: string | null;
  /** Runs above 0, cut to the range, oldest first. */
  runs: { from: string; to: string; length: number }[];
}

export function rewardsIn(changes: readonly Change[]): Reward[] {
  return changes.filter(isReward).map(({ rule, asset, amount }) => ({ rule, asset, amount }));
}

function isReward(change: Change): change is Reward {
  return change.rule !== undefined && change.amount > 0;
}
