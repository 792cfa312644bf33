// The options of imports and exports. Each is the command line's flag of the same name, which is how messages name it.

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
const column = text.optional();

const onProgress = (functionField() as z.ZodType<OnProgress, OnProgress>).optional();
const user = z.preprocess((id) => (typeof id === 'bigint' ? String(id) : id), userField.transform(String));

const sourceFields = {
  /** Default `daily`. */
  program: nameField.optional(),
  /** An event, in place of a program. */
  event: nameField.optional(),
};

const runFields = {
  /** Reads and checks everything, and stores nothing. */
  dryRun: flagField.optional(),
  /** Imports the good rows and reports the others. Without it, one bad row means that nothing is imported. */
  skipBadRows: flagField.optional(),
  /** Is told how many rows have been read, with no total, and then how many have been written. */
  onProgress,
};

const rowFields = {
  /** In a file: a header, a number from 1, or a path into JSON such as `properties.id`. In SQL, the default is `user_id`. */
  userColumn: column,
  /** Such as `status=Present` or `deleted!=1`. Several `=` on one column are alternatives; all else must hold together. */
  where: whereField.optional(),
  /** Keeps the rows that a column seems to mark as no check-ins, and those that a workbook's filter hides. */
  allRows: flagField.optional(),
};

const formatFields = {
  /** A workbook's sheet: its name, or a number from 1. Default: the only one with data. */
  sheet: text.optional(),
  /** A label of `TextDecoder`, such as `gbk`. Default: what the file's byte-order mark says, or else UTF-8. */
  encoding: text.optional(),
  delimiter: text.max(8, expecting('a character such as ;')).optional(),
};

const dateFields = {
  dateColumn: column,
  /** The time of day, where it is apart from the date. */
  timeColumn: column,
  /** Each row's own zone, in which its instant becomes a day. Default: a column of zones with a name such as `timezone`. `none` for no column. */
  zoneColumn: column,
  dateOrder: oneOf(['mdy', 'dmy', 'ymd']).optional(),
  /** Takes the date of an instant as it is written, not as it falls in the source's zone. */
  ownOffset: flagField.optional(),
  /** The zone of times that have no offset. In a file, the default is the source's zone. In SQL, such times need it. */
  fromZone: zoneField.transform((zone) => readZone(zone) as string).optional(),
};

const firstBit = (wholeNumber(0, 1) as z.ZodType as z.ZodType<0 | 1, 0 | 1>).optional();

export const fileOptions = {
  ...sourceFields,
  ...runFields,
  ...rowFields,
  ...formatFields,
  ...dateFields,
  /** Whose days they are, in a file of one person. */
  user: (user as z.ZodType<string, UserId>).optional(),
  /** A row for each check-in, a column for each day, or a column for each user. Default: found from the file. */
  layout: oneOf(['rows', 'day-columns', 'user-columns']).optional(),
  /** Such as `2026-03`, for a header whose days have no month. Default: the month in the title. */
  month: text.regex(/^\d{4}-(0[1-9]|1[0-2])$/, expecting('a month such as 2026-03')).optional(),
};

export const redisOptions = {
  ...sourceFields,
  ...runFields,
  /** The old Redis: a URL, or the URLs of a Cluster. */
  from: z.union([text, z.array(text).min(1).readonly()], { error: 'must be a URL, or a list of URLs.' }),
  layout: oneOf(['user-month', 'user-year', 'user-since', 'day', 'day-set', 'bitmapist', 'since-2020']),
  /** A pattern such as `sign:{user}:{yyyy}{mm}`. For `bitmapist`, the name of its event. */
  key: text,
  /** The offset of the first day. `user-month` and `user-year` need it; for `user-since` it is 0 by default. */
  firstBit,
  /** For `user-since`: the first day, as `2024-01-01`. */
  since: dayField.optional(),
  /** For `since-2020`: what a bit means that a 31st shares with the next 1st. Without it, those are bad rows. */
  sharedBit: oneOf(['31st', '1st', 'both']).optional(),
};

export const sqlOptions = {
  ...sourceFields,
  ...runFields,
  ...rowFields,
  ...dateFields,
  /** The old database: a SQLite path, `mysql://…` or `postgres://…`. */
  from: text,
  layout: oneOf(['user-month', 'check-in']),
  /** A table or a view, with or without `schema.` before it. */
  table: text,
  yearColumn: column,
  monthColumn: column,
  dayColumn: column,
  /** Default `bit_log`. */
  bitsColumn: column,
  /** For `user-month`: the end at which day 1 is. */
  bitOrder: oneOf(['lowest', 'leftmost']).optional(),
  /** 1 where the first place at that end is unused. Default 0. */
  firstBit,
};

export const balanceOptions = {
  program: sourceFields.program,
  ...runFields,
  ...rowFields,
  ...formatFields,
  amountColumn: column,
  /** The last day of each row's amount, or `none`. Default: a column with a name such as `expires_at`. */
  lastDayColumn: column,
  dateOrder: dateFields.dateOrder,
  fromZone: dateFields.fromZone,
  ownOffset: dateFields.ownOffset,
  /** Where the amounts do not show whether 1.250 has thousands or decimals. */
  decimalMark: oneOf(['point', 'comma']).optional(),
  /** Adds up a user's rows of one asset and last day, which are otherwise refused as repeats. */
  addUp: flagField.optional(),
  /** Default: the file's `asset` column, or else `points`. */
  asset: nameField.optional(),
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
