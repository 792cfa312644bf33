// The shapes in which the library answers about one user.

import type { Amounts } from '../input/fields.js';
import { appended } from '../plumbing/collections.js';
import type { EntryKind } from './entry-kinds.js';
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
  | 'price_changed'
  | 'insufficient_balance'
  | 'not_marked'
  | 'too_often'
  | 'at_limit'
  | 'sold_out'
  | 'goal_not_met'
  | 'erased'
  | 'blocked';

export interface WriteResult {
  outcome: 'recorded' | 'duplicate' | 'refused';
  /** Why it was refused. */
  reason?: Refusal;
  /** True if this is the first answer to the same idempotency key, given again. */
  replayed: boolean;
  /** The day of a check-in, progress, make-up or revoke; and of a new goal that checked the user in. */
  day?: string;
  /** What this call paid: in the order of the rules and then of the boosts, each by asset name. */
  rewards: Reward[];
  /** Of a make-up, in a program that has them: what one costs now. */
  cost?: Amounts;
  /** Null if the call added none. */
  entry: LedgerEntry | null;
  /** After the call. */
  status: Status;
}

export interface Reward {
  /** The id of a rule or a boost. */
  rule: string;
  asset: string;
  amount: number;
  /** Of a prize. `prize` is `otherwise` where the one that was drawn was out of stock. */
  pool?: string;
  prize?: string;
}

/** What a user was paid too much. */
export interface Debt {
  /** This rule or boost withholds it from its next payments of the asset. With null, any credit of the asset repays it. */
  rule: string | null;
  asset: string;
  amount: number;
}

/** A signed change to a balance: a reward, a cost or a freeze. */
export interface Change {
  asset: string;
  amount: number;
  rule?: string;
  pool?: string;
  prize?: string;
}

export type { EntryKind };

/** What a subscriber can ask for: a kind of ledger entry, the end of a streak, or the erasure of a user. */
export type EventType = EntryKind | 'streak_lost' | 'erase';

export interface LedgerEntry {
  /** The same in the reply, the ledger and the webhook. */
  id: string;
  at: string;
  day?: string;
  /** The days of an `excuse`, and those that an `end_excuse` cleared. */
  from?: string;
  to?: string;
  /** Of `set_goal`: the user's own goal, or null for the program's. */
  goal?: number | null;
  /** User tokens see `note`, and none of the next three. */
  note?: string;
  privateNote?: string;
  actor?: string;
  /** The idempotency key of a grant or a spend. */
  key?: string;
  /** `carried_forward` stands for the entries that were dropped by age, and holds their sum. */
  kind: EntryKind | 'carried_forward';
  changes: Change[];
  /** What the write would have paid, but kept for a debt. Absent if it kept nothing. */
  withheld?: Debt[];
  /** The part of its credits that repaid a debt without a rule. `changes` has the credits in full, and this as a debit. */
  repaid?: Amounts;
}

/** An entry as its user may see it. */
export type OwnEntry = Omit<LedgerEntry, 'privateNote' | 'actor' | 'key'>;

export function ownEntryOf({ privateNote: _privateNote, actor: _actor, key: _key, ...own }: LedgerEntry): OwnEntry {
  return own;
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
  /** The parts of the balances that have a last day: soonest first, then by asset. */
  expiring: { asset: string; amount: number; lastDay: string }[];
  /** Those without a rule first. By rule, then by asset. */
  overpaid: Debt[];
  /** What the next check-in pays: today's if today does not count yet, else tomorrow's. */
  nextRewards: Reward[];
  /** Each `steps` rule, and how many of its boxes to tick. One with a window is listed only within it, `until` its end. */
  cycles: { rule: string; steps: Amounts[]; done: number; until?: string }[];
  /** Null if the program has no make-ups. `left` is for this month, and null without a limit. */
  makeUp: { cost: Amounts; left: number | null } | null;
  /** Null without a `goal`. `done` is today's progress, which goes on past the goal. */
  goal: { amount: number; unit: string | null; done: number } | null;
  /** Null without a `weekGoal`. `done` is this week's days that count, and the streaks are in weeks. */
  week: { goal: number; done: number; streak: number; longest: number } | null;
  /** A blocked user is hidden too. */
  hidden: boolean;
  blocked: boolean;
}

export interface Calendar {
  month: string;
  /** The days that count. */
  count: number;
  days: CalendarDay[];
}

export interface CalendarDay {
  day: string;
  mark: Mark | 'rest' | 'off' | 'missed' | 'open' | 'future';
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
  let rewards: Reward[] = [];
  for (const change of changes) {
    if (!isReward(change)) continue;
    const { rule, asset, amount, pool, prize } = change;
    rewards = appended(rewards, pool === undefined ? { rule, asset, amount } : { rule, asset, amount, pool, prize });
  }
  return rewards;
}

function isReward(change: Change): change is Reward {
  return change.rule !== undefined && change.amount > 0;
}
