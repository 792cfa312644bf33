import type { UserId } from '../input/fields.js';
import type { VerifyResult } from '../maintenance/api.js';
import type { OnProgress } from '../plumbing/progress.js';
import type { Mark } from '../rules/streaks/marks.js';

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
  /** The rows that were left out because their user was erased on that day or later. Absent if there were none. */
  erased?: number;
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

export interface WhereOptions {
  /** Such as `status=Present` or `deleted!=1`. Several `=` on one column are alternatives; all else must hold together. */
  where?: string | readonly string[];
}

export interface FileOptions extends WhereOptions {
  /** A header, a number from 1, or a path into JSON such as `properties.distinct_id`. */
  userColumn?: string;
  /** A workbook's sheet: its name, or a number from 1. Default: the only one with data. */
  sheet?: string;
  /** A label of `TextDecoder`, such as `gbk`. Default: UTF-8, or UTF-16LE after its byte-order mark. */
  encoding?: string;
  delimiter?: string;
}

export interface ImportFileOptions extends TransferOptions, FileOptions {
  /** Whose days they are, in a file of one person. */
  user?: UserId;
  /** A row for each check-in, a column for each day, or a column for each user. Default: found from the file. */
  layout?: 'rows' | 'day-columns' | 'user-columns';
  dateColumn?: string;
  /** The time of day, where it is apart from the date. */
  timeColumn?: string;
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

export interface ImportSummary extends Pick<ImportResult, 'erased'> {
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
  /** How many bad rows were left out, and the first 100 of them. */
  skipped: number;
  badRows: BadRow[];
}

export interface ImportRedisOptions extends TransferOptions {
  /** The old Redis: a URL, or the URLs of a Cluster. */
  from: string | readonly string[];
  layout: 'user-month' | 'user-year' | 'user-since' | 'day' | 'day-set' | 'bitmapist' | 'since-2020';
  /** A pattern such as `sign:{user}:{yyyy}{mm}`. For `bitmapist`, the name of its event. */
  key: string;
  /** The offset of the first day. `user-month` and `user-year` need it; for `user-since` it is 0 by default. */
  firstBit?: 0 | 1;
  /** For `user-since`: the first day, as `2024-01-01`. */
  since?: string;
  /** For `since-2020`: what a bit means that a 31st shares with the next 1st. Without it, those are bad rows. */
  sharedBit?: '31st' | '1st' | 'both';
}

export interface ImportSqlOptions extends TransferOptions, WhereOptions {
  /** The old database: a SQLite path, `mysql://…` or `postgres://…`. */
  from: string;
  layout: 'user-month' | 'check-in';
  /** A table or a view, with or without `schema.` before it. */
  table: string;
  /** Default `user_id`. */
  userColumn?: string;
  dateColumn?: string;
  /** The time of day, where it is apart from the date. */
  timeColumn?: string;
  yearColumn?: string;
  monthColumn?: string;
  dayColumn?: string;
  /** Default `bit_log`. */
  bitsColumn?: string;
  /** For `user-month`: the end at which day 1 is. */
  bitOrder?: 'lowest' | 'leftmost';
  /** 1 where the first place at that end is unused. Default 0. */
  firstBit?: 0 | 1;
  /** The old server's zone, which times without an offset need. */
  fromZone?: string;
  ownOffset?: boolean;
}

export interface ImportBalancesOptions extends Omit<TransferOptions, 'event'>, FileOptions {
  amountColumn?: string;
  /** Default: the file's `asset` column, or else `points`. */
  asset?: string;
}

export interface BalancesSummary extends Pick<ImportSummary, 'source' | 'understood' | 'rows' | 'skipped' | 'badRows'> {
  /** The sum of the good rows, by asset. */
  totals: Record<string, number>;
  /** The balances that had not been opened before. Null in a dry run. */
  added: number | null;
  /** The balances that were left out because their user has been erased. Absent if there were none. */
  erased?: number;
}

export interface ExportOptions extends Pick<TransferOptions, 'program' | 'event'> {
  /** Default `csv`. */
  format?: 'csv' | 'jsonl';
}

export interface WorkbookExportOptions extends Omit<ExportOptions, 'format'> {
  format: 'xlsx';
}

export interface CopyResult {
  /** Without secrets. */
  to: string;
  /** By table. Their checksums were the same on both sides. */
  rows: Record<string, number>;
  /** Of the copy. */
  verified: VerifyResult;
  /** True if the source took writes after the copy began. The copy lacks those. */
  sourceChanged: boolean;
}

/** Bringing data in and taking it out. An import stores nothing until all of its input has been read and checked. */
export interface Transfer {
  /** CSV, TSV, space-aligned text, JSON Lines, a JSON array or an .xlsx workbook. */
  importFile(input: FileInput, options?: ImportFileOptions): Promise<ImportSummary>;
  /** Only reads the old store. */
  importRedis(options: ImportRedisOptions): Promise<ImportSummary>;
  /** Only reads the old store. */
  importSql(options: ImportSqlOptions): Promise<ImportSummary>;
  /** Opens each user's balance of an asset once, however often it is run. */
  importBalances(input: FileInput, options?: ImportBalancesOptions): Promise<BalancesSummary>;
  /** The bytes of a workbook, in pieces. */
  export(what: 'days' | 'ledger' | 'users', options: WorkbookExportOptions): AsyncIterable<Uint8Array>;
  /** The text of a file, in pieces. */
  export(what: 'days' | 'ledger' | 'users', options?: ExportOptions): AsyncIterable<string>;
  /** Copies the whole database, as of one moment, into an empty one. */
  copyTo(database: string, options?: { onProgress?: OnProgress }): Promise<CopyResult>;
}
