// How a table holds its days: a row for each, a column for each day, or a column for each user.
import type { Mark } from '../../../rules/streaks/marks.js';
import type { EpochDay } from '../../../time/days.js';
import type { Understood } from '../../day-import.js';
import type { ImportQuestion } from '../../questions.js';
import type { Plan } from '../plan.js';
import type { Row } from '../table.js';

/** A day of a user, with its date as it is written. */
export interface Entry {
  user: string;
  date: string | EpochDay;
  /** The row's cell in the column of zones. */
  zone?: string;
  mark: Mark;
}

export interface Layout extends Pick<Plan, 'sample' | 'labelAt'> {
  understood: Understood;
  /** The dates in the header. They can show the order of day and month even if nobody came on them. */
  headerDates?: string[];
  /** Whether the file is Daybit's own export, in which even 1970-01-01 is a day. */
  isExport?: boolean;
  /** What the layout could not decide. It reads the rows as their first choices say, so that they can be counted. */
  questions?: ImportQuestion[];
  /** If columns can say which rows are check-ins: those that have another job. */
  unwatched?: (number | undefined)[];
  /** What messages add to a row's number. */
  noteOn?(cells: string[]): string;
  /** A text in place of an entry says why the row, or one of its cells, is bad. */
  entriesOf(row: Row): (Entry | string)[];
}
