import type { Amounts, UserId } from '../input/fields.js';
import type { Queued } from '../members/queue-api.js';
import type { Calendar, History, LedgerPage, Status, WriteResult } from '../rules/results.js';
import type { CheckInOptions, ReadOptions, WriteOptions } from './api.js';

/** A program's writes and reads of single users. */
export interface CheckIns {
  checkIn(user: UserId, options?: CheckInOptions): Promise<WriteResult>;
  /** With Redis: resolves once queued, also while SQL is down. A worker records it. */
  enqueueCheckIn(user: UserId, options?: CheckInOptions): Promise<Queued>;
  /** Adds to the user's day in a program with a `goal`. The call that reaches the goal checks them in. */
  progress(user: UserId, amount: number, options?: CheckInOptions): Promise<WriteResult>;
  /** Gives a user their own goal, or with null the program's. It checks them in if today's progress meets it. */
  setGoal(user: UserId, amount: number | null, options?: WriteOptions): Promise<WriteResult>;
  /** `dryRun` gives the same answer and stores nothing. A cost above `maxCost` is refused with `price_changed`. */
  makeUp(
    user: UserId,
    day: string,
    options?: WriteOptions & { dryRun?: boolean; maxCost?: Amounts },
  ): Promise<WriteResult>;
  /** Clears a day and takes back what it paid. */
  revoke(user: UserId, day: string, options?: WriteOptions & { dryRun?: boolean }): Promise<WriteResult>;
  /** Keeps a streak alive over days that do not count: a holiday, or an outage. */
  excuse(user: UserId, range: { from: string; to: string }, options?: WriteOptions): Promise<WriteResult>;
  /** Clears the user's excused days from today on. */
  endExcuse(user: UserId, options?: WriteOptions): Promise<WriteResult>;
  setTimeZone(user: UserId, timeZone: string, options?: WriteOptions): Promise<WriteResult>;
  /** `lastDay` is the last day on which it can be used, whatever the rules say of its assets. */
  grant(user: UserId, amounts: Amounts, options?: WriteOptions & { lastDay?: string }): Promise<WriteResult>;
  /** With `give` it is a purchase, all or nothing. */
  spend(user: UserId, cost: Amounts, options?: WriteOptions & { give?: Amounts }): Promise<WriteResult>;
  /**
   * Adds what a user held in an older system, as an `import` entry: each asset once, however often it is called. It is
   * refused with `erased` for a user who was ever erased.
   */
  openBalances(user: UserId, amounts: Amounts, options?: WriteOptions & { lastDay?: string }): Promise<WriteResult>;

  status(user: UserId, options?: ReadOptions): Promise<Status>;
  /** Of up to 1,000 users, in the order given. */
  statuses(users: readonly UserId[], options?: ReadOptions): Promise<Status[]>;
  /** Default: the user's present month. */
  calendar(user: UserId, month?: string, options?: ReadOptions): Promise<Calendar>;
  calendar(user: UserId, options: ReadOptions): Promise<Calendar>;
  history(user: UserId, options?: ReadOptions & { from?: string; to?: string }): Promise<History>;
  /** `limit` is 50 by default. */
  ledger(user: UserId, options?: ReadOptions & { limit?: number; cursor?: string | null }): Promise<LedgerPage>;

  /**
   * Users who must come today to keep their streak, and whose day ends that soon. With a `weekGoal` that is the weekly
   * streak, and `minStreak` counts weeks, unless `of` is `day`. Nobody is blocked. In the order of their ids, from `after` on.
   */
  atRisk(options: {
    withinHours: number;
    minStreak?: number;
    of?: 'day' | 'week';
    after?: UserId;
  }): AsyncIterable<Status>;
  /** @internal About how large the result of a new user's check-in is, as JSON. It needs no SQL. */
  firstResultBytes(): Promise<number>;
}
