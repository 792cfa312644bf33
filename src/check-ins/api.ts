import type { ActorOptions, DeleteOptions } from '../input/fields.js';
import type { OnProgress } from '../plumbing/progress.js';
import type { NeverPays } from '../rules/program/never-pays.js';
import type { ProgramRules } from '../rules/program/written.js';
import type { WriteResult } from '../rules/results.js';

export interface WriteOptions extends ActorOptions {
  /** The same key, user and program give the first answer again: for good with a grant or a spend, else for `idempotencyHours`. */
  idempotencyKey?: string;
  /** Kept in the ledger entry, where the user's own token can read it. */
  note?: string;
  /** Kept there too, and shown to API keys only. */
  privateNote?: string;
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

export interface ProgramInfo {
  id: string;
  /** Rises with each change of the rules. It starts at 1, or after the last version of a deleted program of that name. */
  version: number;
  rules: ProgramRules;
  updatedAt: string;
}

export interface ProgramVersion extends Omit<ProgramInfo, 'id'> {
  actor: string | null;
}

export interface SavedProgram extends ProgramInfo {
  /** Only after a dry run. */
  neverPays?: NeverPays[];
}

export interface PreviewDay extends Pick<WriteResult, 'day' | 'rewards'> {
  /** Only on the first day, and only if there is any: what these rules can never pay, on this day or another. */
  neverPays?: NeverPays[];
}

export interface Programs {
  /**
   * Creates a program, or changes its rules from now on. The same rules again make no new version. With `ifVersion`
   * (0 for a new program), any other present version is the error `version_conflict`. `dryRun` checks all that
   * saving would, lists what can never pay, and stores nothing.
   */
  put(
    id: string,
    rules: ProgramRules,
    options?: ActorOptions & { ifVersion?: number; dryRun?: boolean },
  ): Promise<SavedProgram>;
  get(id: string): Promise<ProgramInfo>;
  list(): Promise<ProgramInfo[]>;
  /** Newest first. `limit` is 100 by default, and `before` a version. */
  versions(id: string, options?: { limit?: number; before?: number }): Promise<ProgramVersion[]>;
  /** Removes a program with its days, balances, ledger, boards and books, for good. One whose wallet is in use stays. */
  delete(id: string, options: DeleteOptions): Promise<void>;
  /** What each day of an unbroken streak would pay under these rules. It stores nothing. `days` is 30 by default. */
  preview(rules: ProgramRules, options?: { days?: number }): Promise<PreviewDay[]>;
  /** What these rules would have paid for a source's real check-ins. It stores nothing. */
  estimate(rules: ProgramRules, options: EstimateOptions): Promise<Estimate>;
}

export interface EstimateOptions {
  /** A program or an event. */
  source: string;
  from: string;
  to: string;
  /** Plays only so many users, spread evenly, and scales the figures up to all. */
  sample?: number;
  /** Everybody starts at zero on `from`. Default false: they enter with the streaks and totals that they had. */
  newProgram?: boolean;
  /** Told how many users have been played. */
  onProgress?: OnProgress;
}

export interface Estimate {
  /** The users who were active in the range, and their check-ins. */
  users: number;
  checkIns: number;
  /** In the order of the rules and boosts, then by asset. Prizes are at their expected value, up to their stock. */
  totals: { rule: string; asset: string; amount: number }[];
  /** True if it assumed that everybody started at zero, and false if their earlier days counted. */
  newProgram: boolean;
  /** How many users were played. Present if a sample was asked for. */
  sample?: number;
}
