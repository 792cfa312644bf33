import type { UserId } from '../core/fields.js';
import type { Mark } from '../core/marks.js';
import type { OnProgress } from '../core/progress.js';
import type { LedgerEntry, Status } from '../core/results.js';

export interface DayRow {
  user: UserId;
  day: string;
  /** Default `checked`. The other marks let a program's exported days come back as they were. */
  mark?: Mark;
}

export type DayRows = Iterable<DayRow> | AsyncIterable<DayRow>;

export interface ImportOptions {
  /** Told how many rows have been written, once all have been read and checked. */
  onProgress?: OnProgress;
}

export interface ImportResult {
  rows: number;
  /** The days that did not count before. */
  added: number;
}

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
