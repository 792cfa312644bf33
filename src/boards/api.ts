import type { UserId } from '../input/fields.js';

export interface LeaderboardOptions {
  /** For the `month` board. Default: the present month in the program's zone. */
  month?: string;
  /** Default 100, or all of `among`. Only the first 1,000 places can be listed. */
  limit?: number;
  offset?: number;
  /** Ranks only these users, up to 1,000: friends, a class or a league. */
  among?: readonly UserId[];
  /** In place of `offset`: the page that has this user in its middle. Beyond the listed places, their entry alone. */
  around?: UserId;
}

export interface Rank {
  /** Ties share a rank: 1, 2, 2, 4. */
  rank: number;
  score: number;
}

export interface UserRank extends Rank {
  /** How many users are on the board, and how many of them have a lower score. */
  total: number;
  ahead: number;
}

export interface Leaderboard {
  /** How many users have a score. */
  total: number;
  /** Ties are listed in the order in which the users were first seen. */
  entries: (Rank & { user: string })[];
}
