// The usual table, with a row for each day of each user. Daybit's own export is one.
import { invalid, quote } from '../../../plumbing/errors.js';
import type { Mark } from '../../../rules/streaks/marks.js';
import type { DateReader } from '../../date-reader.js';
import { DAY_COLUMNS, idProblem, unguardedId } from '../../id-cells.js';
import { valueIn } from '../../no-value.js';
import type { FileImport } from '../../options.js';
import { withTime } from '../../written-dates.js';
import { nameOf, userColumn } from '../columns/choose.js';
import { dateColumn, timeColumn, zoneColumn } from '../columns/date-column.js';
import type { Sample } from '../columns/header.js';
import { oneUser, type UserCells, usersIn } from '../columns/user-cells.js';
import type { Table } from '../table.js';
import type { Layout } from './layout.js';

const MARK_AT = DAY_COLUMNS.indexOf('mark');

/** An export's ids are taken as they are, even NULL and 1.0. */
function exportedUsers(sample: Sample, column: number, { isTyped }: Table): UserCells {
  return {
    ...usersIn(sample, column),
    idIn: (cells) => (isTyped ? (cells[column] ?? '') : unguardedId(cells[column] ?? '')),
    problemOf: (id, cells) => idProblem(id, isTyped || cells[column]?.startsWith("'")),
  };
}

export function dayRows(
  table: Table,
  sample: Sample,
  options: FileImport,
  dates: DateReader,
  marks: readonly Mark[],
): Layout {
  const isExport = DAY_COLUMNS.every((name, column) => sample.header?.[column]?.toLowerCase() === name);
  const users =
    options.user === undefined
      ? (isExport ? exportedUsers : usersIn)(sample, userColumn(sample, options.userColumn, true), table)
      : oneUser(sample, options.user);
  const dateAt = dateColumn(sample, options.dateColumn, users.column);
  if (users.column === dateAt) throw invalid('--user-column and --date-column are the same column. Choose two.');
  const zoneAt = zoneColumn(sample, options, dates);
  const timeAt = timeColumn(sample, options.timeColumn, dateAt, dates);

  return {
    sample,
    isExport,
    labelAt: isExport ? undefined : (users.column ?? 0),
    understood: {
      ...users.understood,
      dateColumn: nameOf(sample, dateAt),
      ...(timeAt !== undefined && { timeColumn: nameOf(sample, timeAt) }),
      ...(isExport && { markColumn: nameOf(sample, MARK_AT) }),
    },
    unwatched: [users.column, dateAt, isExport ? MARK_AT : undefined],
    entriesOf({ cells }) {
      const user = users.idIn(cells);
      const problem = users.problemOf(user, cells);
      if (problem) return [problem];
      const mark = ((isExport && cells[MARK_AT]?.trim().toLowerCase()) || 'checked') as Mark;
      if (isExport && !marks.includes(mark)) return [`the mark must be ${marks.join(' or ')}, not ${quote(mark)}.`];
      const date = valueIn(cells[dateAt]);
      const zone = zoneAt === undefined ? '' : valueIn(cells[zoneAt]);
      return [{ user, date: timeAt === undefined ? date : withTime(date, valueIn(cells[timeAt])), zone, mark }];
    },
  };
}
