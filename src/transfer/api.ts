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

/** A path, which may end in `.gz`, or a stream of bytes. */
export type FileInput = string | AsyncIterable<Uint8Array>;

/** Each option is the command line's flag of the same name, which is how messages name it. */
export interface TransferOptions {
  /** Default `daily`. */
  program?: string;
  /** An event, in place of a program. */
  event?: string;
  /** Reads and checks everything, and stores nothing. */
  dryRun?: boolean;
  /** Imports the good rows and reports the others. Without it, one bad row means that nothing is imported. */
  skipBadRows?: boolean;
  /** Told of the rows read, with no total, and then of the rows written. */
  onProgress?: OnProgress;
}

export interface FileOptions {
  /** A header, or a number from 1. */
  userColumn?: string;
  /** A label of `TextDecoder`, such as `gbk`. Default: UTF-8, or UTF-16LE after its byte-order mark. */
  encoding?: string;
  delimiter?: string;
}

export interface ImportFileOptions extends TransferOptions, FileOptions {
  dateColumn?: string;
  dateOrder?: 'mdy' | 'dmy' | 'ymd';
  /** Takes the date of an instant as it is written, not as it falls in the source's zone. */
  ownOffset?: boolean;
  /** The zone of times that have no offset. Default: the source's. */
  fromZone?: string;
}

export interface BadRow {
  /** Such as `line 7`, or a key. */
  where: string;
  problem: string;
}

export interface ImportSummary {
  /** The program or event, and its zone. */
  source: string;
  timeZone: string;
  /** How the input was read, such as `{ format: 'csv', userColumn: 'uid' }`. */
  understood: Record<string, string>;
  /** The first and last day; null without rows. */
  from: string | null;
  to: string | null;
  rows: number;
  /** Exact up to 1,048,576. Beyond that, a user whose rows lie far apart can count again. */
  users: number;
  /** The days that did not count before. Null in a dry run. */
  added: number | null;
  /** How many rows were left out, and the first 100 of them. */
  skipped: number;
  badRows: BadRow[];
}

/** Bringing data in and taking it out. An import stores nothing until all of its input has been read and checked. */
export interface Transfer {
  /** CSV, TSV, space-aligned text or JSON Lines. */
  importFile(input: FileInput, options?: ImportFileOptions): Promise<ImportSummary>;
}
