import type { UserId } from '../input/fields.js';
import type { LedgerEntry, Status } from '../rules/results.js';
import type { Mark } from '../rules/streaks/marks.js';

/** All that is stored about one user. */
export interface UserExport {
  user: string;
  programs: { program: string; status: Status; days: { day: string; mark: Mark }[]; ledger: LedgerEntry[] }[];
  events: { event: string; days: string[] }[];
  tags: string[];
}

/** Privacy requests. */
export interface Users {
  export(user: UserId): Promise<UserExport>;
  /** Removes the user from everything, for good. `erased` is false if the database did not know them. */
  erase(user: UserId): Promise<{ erased: boolean }>;
}
