import type { Leaderboard, LeaderboardOptions, Rank } from '../boards/api.js';
import type { Amounts, UserId } from '../input/fields.js';
import type { ProgramRules } from '../rules/program/written.js';
import type { Calendar, History, LedgerPage, Status, WriteResult } from '../rules/results.js';
import type { Board } from '../rules/views/standings.js';
import type { DayRows, ImportOptions, ImportResult } from '../transfer/api.js';

export interface WriteOptions {
  /** The same key gives the first answer again, for `idempotencyHours` (25 by default). It is scoped to the user and the program. */
  idempotencyKey?: string;
  /** Kept in the ledger entry. */
  note?: string;
}

export interface CheckInOptions extends WriteOptions {
  /** When it happened, from a queue or an offline device: a Date, or ISO text with an offset. */
  at?: Date | string;
  /** The user's zone from now on. With `at`, it only dates this one check-in. */
  timeZone?: string;
  /** Makes `timeZone` the user's zone although `at` is given, for apps that always send both. */
  keepTimeZone?: boolean;
}

export interface ReadOptions {
  /** Asks SQL rather than Redis. */
  consistent?: boolean;
}

export interface Queued {
  /** The instant as of which the check-in will act. */
  acceptedAt: string;
}

/** One check-in with its rules. */
export interface Program {
  checkIn(user: UserId, options?: CheckInOptions): Promise<WriteResult>;
  /** With Redis: resolves once queued, also while SQL is down. A worker records it. */
  enqueueCheckIn(user: UserId, options?: CheckInOptions): Promise<Queued>;
  /** `dryRun` gives the same answer and stores nothing. */
  makeUp(user: UserId, day: string, options?: WriteOptions & { dryRun?: boolean }): Promise<WriteResult>;
  /** Clears a day and takes back what it earned. */
  revoke(user: UserId, day: string, options?: WriteOptions): Promise<WriteResult>;
  /** Keeps a streak alive over days that do not count: a holiday, or an outage. */
  excuse(user: UserId, range: { from: string; to: string }, options?: WriteOptions): Promise<WriteResult>;
  setTimeZone(user: UserId, timeZone: string, options?: WriteOptions): Promise<WriteResult>;
  grant(user: UserId, amounts: Amounts, options?: WriteOptions): Promise<WriteResult>;
  /** With `give` it is a purchase, all or nothing. */
  spend(user: UserId, cost: Amounts, options?: WriteOptions & { give?: Amounts }): Promise<WriteResult>;
  /** Adds what a user held in an older system, as an `import` entry: each asset once, however often it is called. */
  openBalances(user: UserId, amounts: Amounts, options?: WriteOptions): Promise<WriteResult>;

  status(user: UserId, options?: ReadOptions): Promise<Status>;
  /** Default: the user's present month. */
  calendar(user: UserId, month?: string, options?: ReadOptions): Promise<Calendar>;
  calendar(user: UserId, options: ReadOptions): Promise<Calendar>;
  history(user: UserId, options?: ReadOptions & { from?: string; to?: string }): Promise<History>;
  /** `limit` is 50 by default. */
  ledger(user: UserId, options?: ReadOptions & { limit?: number; cursor?: string | null }): Promise<LedgerPage>;

  leaderboard(board: Board, options?: LeaderboardOptions): Promise<Leaderboard>;
  /** Null for a user without a score. */
  rank(board: Board, user: UserId, options?: ReadOptions & { month?: string }): Promise<Rank | null>;
  /** Users with a living streak, today unmarked, and a day that ends that soon. In the order of their ids, from `after` on. */
  atRisk(options: { withinHours: number; after?: UserId }): AsyncIterable<Status>;

  /** Marks days `checked`. It pays nothing, and stores nothing unless every row is good. */
  importDays(rows: DayRows, options?: ImportOptions): Promise<ImportResult>;
}

export interface ProgramInfo {
  id: string;
  /** Starts at 1 and rises with each change of the rules. */
  version: number;
  rules: ProgramRules;
  updatedAt: string;
}

export interface Programs {
  /**
   * Creates a program, or changes its rules from now on. The same rules again make no new version. With `ifVersion`
   * (0 for a new program), any other present version is the error `version_conflict`.
   */
  put(id: string, rules: ProgramRules, options?: { ifVersion?: number }): Promise<ProgramInfo>;
  get(id: string): Promise<ProgramInfo>;
  list(): Promise<ProgramInfo[]>;
  /** What each day of an unbroken streak would pay under these rules. It stores nothing. `days` is 30 by default. */
  preview(rules: ProgramRules, options?: { days?: number }): Promise<Pick<WriteResult, 'day' | 'rewards'>[]>;
}

/** A queued check-in that could not succeed. */
export interface SetAsideCheckIn {
  id: string;
  reason: string;
  program: string;
  user: string;
  acceptedAt: string;
}

/** The operator's view of the intake queue. */
export interface IntakeQueue {
  /** Oldest first. `limit` is 100 by default. */
  setAside(options?: { limit?: number }): Promise<SetAsideCheckIn[]>;
  /** Queues items that were set aside again, as of their first instants: one, or all. */
  retry(id?: string): Promise<{ retried: number }>;
  discard(id?: string): Promise<{ discarded: number }>;
}
