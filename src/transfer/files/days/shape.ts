// How a table holds its days: a row for each, a column for each day, or a column for each user.
import type { Mark } from '../../../rules/streaks/marks.js';
import type { ImportFileOptions } from '../../api.js';
import type { Layout } from '../columns/header.js';
import type { Row } from '../table.js';
import type { Absences } from './absences.js';

export type DayOptions = Omit<ImportFileOptions, 'user'> & { user?: string };

/** A day of a user, with its date as it is written; or why a row or a cell is bad. */
export type Entry = { user: string; date: string; mark: Mark } | string;

export interface Shape {
  layout: Layout;
  /** The lines of the summary. */
  understood: Record<string, string>;
  /** The dates in the header, which can show the order of day and month although nobody came on them. */
  headerDates?: string[];
  /** Daybit's own export, in which even 1970-01-01 is a day. */
  isExport?: boolean;
  absences?: Absences;
  entriesOf(row: Row): Entry[];
}
