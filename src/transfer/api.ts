import type { z } from 'zod';
import type { UserId } from '../input/fields.js';
import type { VerifyResult } from '../maintenance/results.js';
import type { Mark } from '../rules/streaks/marks.js';
import type {
  balanceOptions,
  fileOptions,
  ledgerFields,
  progressOptions,
  redisOptions,
  sqlOptions,
} from './options.js';

export interface DayRow {
  user: UserId;
  day: string;
  /** Default `checked`. The other marks let a program's exported days come back as they were. */
  mark?: Mark;
}

export type DayRows = Iterable<DayRow> | AsyncIterable<DayRow>;

export interface ImportResult {
  rows: number;
  /** The days that did not count before. */
  added: number;
  /** The rows that were left out because their user was erased on that day or later. Absent if there were none. */
  erased?: number;
}

/** A path, which may end in `.gz`, or a stream of bytes. */
export type FileInput = string | AsyncIterable<Uint8Array>;

export interface ImportOptions extends z.input<z.ZodObject<typeof progressOptions>> {}
/** The options of an import are named after its flags, which `daybit import --help` and the like describe. */
export interface ImportFileOptions extends z.input<z.ZodObject<typeof fileOptions>> {}
export interface ImportRedisOptions extends z.input<z.ZodObject<typeof redisOptions>> {}
export interface ImportSqlOptions extends z.input<z.ZodObject<typeof sqlOptions>> {}
export interface ImportBalancesOptions extends z.input<z.ZodObject<typeof balanceOptions>> {}

/** What all imports of days take. */
export interface TransferOptions
  extends Pick<ImportFileOptions, 'program' | 'event' | 'dryRun' | 'skipBadRows' | 'onProgress'> {}
export interface WhereOptions extends Pick<ImportFileOptions, 'where'> {}
/** What all imports from files take. */
export interface FileOptions
  extends Pick<ImportFileOptions, 'where' | 'userColumn' | 'sheet' | 'encoding' | 'delimiter'> {}

export interface BadRow {
  /** Such as `line 7`, or a key. */
  where: string;
  problem: string;
}

/** How many rows were left out, for each reason that occurred. `filtered` are those that a workbook's filter hides. */
export type LeftOut = Partial<Record<'where' | 'totals' | 'repeatedHeaders' | 'filtered' | 'bad' | 'erased', number>>;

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
  /** Absent if no row was left out. */
  leftOut?: LeftOut;
  /** In a dry run: the first few rows as they were read. `written` is the date as the input has it. */
  preview?: { where: string; user: string; day: string; written?: string }[];
}

/** What a balance was opened with, whatever was spent since. With a `difference` of 0, only its last days differ. */
export interface BalanceDifference {
  user: string;
  asset: string;
  opened: number;
  inFile: number;
  difference: number;
}

export interface BalancesSummary
  extends Pick<ImportSummary, 'source' | 'understood' | 'rows' | 'skipped' | 'badRows' | 'leftOut'> {
  /** The sum of the good rows, by asset. */
  totals: Record<string, number>;
  /** The balances that had not been opened before. Null in a dry run. */
  added: number | null;
  /** The balances that were left out because their user has been erased. Absent if there were none. */
  erased?: number;
  /** How many balances had been opened otherwise than the file says, and the first 10,000. They stay as they are. */
  differing?: number;
  differences?: BalanceDifference[];
  /** The balances that had been opened by entries which the ledger no longer has. */
  notCompared?: number;
  /** In a dry run: the first few rows as they were read. */
  preview?: { where: string; user: string; asset: string; amount: number; lastDay?: string }[];
}

export interface ExportOptions
  extends Pick<TransferOptions, 'program' | 'event'>,
    z.input<z.ZodObject<typeof ledgerFields>> {
  /** Default `csv`. */
  format?: 'csv' | 'jsonl';
}

export interface WorkbookExportOptions extends Omit<ExportOptions, 'format'> {
  format: 'xlsx';
}

export interface CopyResult {
  /** The copy's address, without its password. */
  to: string;
  /** The number of rows of each table. Each table had the same checksum on both sides. */
  rows: Record<string, number>;
  /** What `verify` found in the copy. */
  verified: VerifyResult;
  /** True if the source took writes after the copy began. The copy lacks those. */
  sourceChanged: boolean;
}
