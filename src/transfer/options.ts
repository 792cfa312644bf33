// The options of imports and exports. Each is the command line's flag of the same name, which is how messages name it.
// The flags are made from the options that have a description, which is their help.

import { z } from 'zod';
import {
  dayField,
  expecting,
  flagField,
  functionField,
  nameField,
  oneOf,
  type UserId,
  userField,
  wholeNumber,
  zoneField,
} from '../input/fields.js';
import { onPartialField, ownField } from '../input/report-range.js';
import type { OnProgress } from '../plumbing/progress.js';
import { readZone } from '../time/zones.js';
import { whereField } from './where.js';

const text = z.string(expecting('text')).min(1, expecting('text'));
const user = z.preprocess((id) => (typeof id === 'bigint' ? String(id) : id), userField.transform(String));
const zone = zoneField.transform((name) => readZone(name) as string);
const month = text.regex(/^\d{4}-(0[1-9]|1[0-2])$/, expecting('a month such as 2026-03'));
const bit = wholeNumber(0, 1) as z.ZodType as z.ZodType<0 | 1, 0 | 1>;
const urls = z.union([text, z.array(text).min(1).readonly()], { error: 'must be a URL, or a list of URLs.' });
const redisLayout = oneOf(['user-month', 'user-year', 'user-since', 'day', 'day-set', 'bitmapist', 'since-2020']);
const onProgress = (functionField() as z.ZodType<OnProgress, OnProgress>).optional();

const optional = <Field extends z.ZodType>(field: Field, help: string): z.ZodOptional<Field> =>
  field.optional().describe(help);

export const sourceFields = {
  program: optional(nameField, 'the program (default: "daily")'),
  event: optional(nameField, 'an event, in place of a program'),
};

const runFields = {
  dryRun: optional(flagField, 'check everything, show the plan and a few rows, and store nothing'),
  skipBadRows: optional(flagField, 'import the good rows and report the others, where one bad row would stop all'),
  /** Is told how many rows have been read, with no total, and then how many have been written. */
  onProgress,
};

const rowFields = {
  where: optional(whereField, 'import only rows with COLUMN=VALUE or COLUMN!=VALUE; repeatable'),
  allRows: optional(flagField, "keep the rows that a column seems to rule out, or a sheet's filter hides"),
};

const fileFields = {
  userColumn: optional(text, 'a header, a number from 1, or a path into JSON such as properties.id'),
  sheet: optional(text, "a workbook's sheet, by name or number (default: the only one with data)"),
  encoding: optional(text, 'such as gbk or windows-1252 (default: by the byte-order mark, or UTF-8)'),
  delimiter: optional(text.max(8, expecting('a character such as ;')), 'between cells (default: found from the file)'),
};

const dateFields = {
  dateOrder: optional(oneOf(['mdy', 'dmy', 'ymd']), 'for dates such as 3/4/26'),
  ownOffset: optional(flagField, "take each instant's date as written, not in the source's zone"),
  fromZone: optional(zone, "the zone of times without an offset (default for a file: the source's)"),
};

const dateColumns = {
  dateColumn: optional(text, 'of dates, timestamps or Unix time'),
  timeColumn: optional(text, 'the time of day, where it is apart from the date'),
  zoneColumn: optional(text, "each row's own time zone, or none (default: a name such as timezone)"),
};

export const fileOptions = {
  ...sourceFields,
  ...runFields,
  ...rowFields,
  ...fileFields,
  ...dateColumns,
  ...dateFields,
  user: optional(user as z.ZodType<string, UserId>, "whose days they are, in one person's file"),
  layout: optional(oneOf(['rows', 'day-columns', 'user-columns']), '(default: found from the file)'),
  month: optional(month, "such as 2026-03, for days without a month (default: the title's)"),
};

export const redisOptions = {
  from: urls.describe('the old Redis, or any node of its Cluster'),
  layout: redisLayout.describe('how the days are stored'),
  key: text.describe("such as 'sign:{user}:{yyyy}{mm}'; for bitmapist, the name of its event"),
  ...sourceFields,
  ...runFields,
  firstBit: optional(bit, 'user-month, user-year, user-since: the offset of the first day'),
  since: optional(dayField, 'user-since: the first day'),
  sharedBit: optional(oneOf(['31st', '1st', 'both']), 'since-2020: the day of a bit that a 31st and a 1st share'),
};

export const sqlOptions = {
  from: text.describe('a SQLite path, or a mysql:// or postgres:// URL'),
  layout: oneOf(['user-month', 'check-in']).describe('how the days are stored'),
  table: text.describe('a table or a view, with or without its schema'),
  ...sourceFields,
  ...runFields,
  ...rowFields,
  ...dateColumns,
  ...dateFields,
  userColumn: optional(text, '(default: "user_id")'),
  yearColumn: optional(text, 'where the year has a column of its own'),
  monthColumn: optional(text, 'such as 202603, or 3 beside a year (default for user-month: "month")'),
  dayColumn: optional(text, 'check-in: the day of the month'),
  bitsColumn: optional(text, 'user-month: BIT, an integer, or text of 0 and 1 (default: "bit_log")'),
  bitOrder: optional(oneOf(['lowest', 'leftmost']), 'user-month: the end at which day 1 is'),
  firstBit: optional(bit, 'user-month: 1 if the first place at that end is unused'),
};

export const balanceOptions = {
  program: sourceFields.program,
  ...runFields,
  ...rowFields,
  ...fileFields,
  ...dateFields,
  amountColumn: optional(text, 'a header, or a number from 1'),
  lastDayColumn: optional(text, "the last day of each row's amount, or none (default: a name such as expires_at)"),
  assetColumn: optional(text, 'the asset of each row, or none (default: "asset")'),
  decimalMark: optional(oneOf(['point', 'comma']), 'for amounts such as 1.250'),
  addUp: optional(flagField, "add up a user's rows of one asset and last day, which are otherwise refused"),
  asset: optional(nameField, `(default: the file's asset column, or "points")`),
};

/** For the ledger alone. */
export const ledgerFields = {
  /** The first booked day. Without it, sums stand for the entries that are gone. */
  from: dayField.optional(),
  /** The last booked day. Default: no end. */
  to: dayField.optional(),
  ...ownField,
  ...onPartialField,
};

export const exportOptions = {
  ...sourceFields,
  ...ledgerFields,
  format: oneOf(['csv', 'jsonl', 'xlsx']).default('csv'),
};

export const progressOptions = {
  /** Is told how many rows have been written. */
  onProgress,
};

// The options once they have been checked.
export type FileImport = z.output<z.ZodObject<typeof fileOptions>>;
export type RedisImport = z.output<z.ZodObject<typeof redisOptions>>;
export type SqlImport = z.output<z.ZodObject<typeof sqlOptions>>;
export type BalanceImport = z.output<z.ZodObject<typeof balanceOptions>>;
export type Export = z.output<z.ZodObject<typeof exportOptions>>;
