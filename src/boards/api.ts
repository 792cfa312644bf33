export interface LeaderboardOptions {
  /** For the `month` board. Default: the present month in the program's zone. */
  month?: string;
  /** Default 100. Only the first 1,000 places can be listed. */
  limit?: number;
  offset?: number;
}

export interface Rank {
  /** Ties share a rank: 1, 2, 2, 4. */
  rank: number;
  score: number;
}

export interface Leaderboard {
  /** How many users have a score. */
  total: number;
  /** Ties are listed in the order in which the users were first seen. */
  entries: (Rank & { user: string })[];
}
