import type { OnProgress } from '../plumbing/progress.js';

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
