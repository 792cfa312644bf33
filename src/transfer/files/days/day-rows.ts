// The usual table, with a row for each day of each user. Daybit's own export is one.
import { invalid, quote } from '../../../plumbing/errors.js';
import type { Mark } from '../../../rules/streaks/marks.js';
import type { Dating } from '../../dating.js';
import { valueIn } from '../../no-value.js';
import { withTime } from '../../written-dates.js';
import { clockIn, readWrittenTime } from '../../written-times.js';
import { givenColumn, nameOf, onlyColumn, userColumn, valuesIn } from '../columns/choose.js';
import { dateColumn, timeColumns } from '../columns/date-column.js';
import type { Layout } from '../columns/header.js';
import { DAY_COLUMNS, idProblem, unguardedId } from '../id-cells.js';
import type { Table } from '../table.js';
import { Absences } from './absences.js';
import type { DayOptions, Shape } from './shape.js';
import { oneUser, type UserCells, usersIn } from './user-cells.js';

const MARK_AT = DAY_COLUMNS.indexOf('mark');
const OTHER_SHAPES = " For one person's file give --user ID, and for a column for each user --layout user-columns.";

/** An export's ids are taken as they are, even NULL and 1.0. */
function exportedUsers(layout: Layout, column: number, { isTyped }: Table): UserCells {
  return {
    ...usersIn(layout, column),
    idIn: (cells) => (isTyped ? (cells[column] ?? '') : unguardedId(cells[column] ?? '')),
    problemOf: (id, cells) => idProblem(id, isTyped || cells[column]?.startsWith("'")),
  };
}

/** A time is looked for only where it can change the day, so that one that cannot be read stops no other import. */
function timeColumn(layout: Layout, given: string | undefined, dateAt: number, dating: Dating): number | undefined {
  if (given !== undefined) return givenColumn(layout, given, '--time-column');
  const hasZones = (column: number): boolean =>
    valuesIn(layout, column).some((time) => (readWrittenTime(clockIn(time))?.zone ?? null) !== null);
  const columns = timeColumns(layout, dateAt).filter((column) => dating.heedsTimes || hasZones(column));
  return columns.length === 0 ? undefined : onlyColumn(layout, columns, 'the time of the check-in', '--time-column');
}

export function dayRows(
  table: Table,
  layout: Layout,
  options: DayOptions,
  dating: Dating,
  marks: readonly string[],
): Shape {
  const isExport = DAY_COLUMNS.every((name, column) => layout.header?.[column]?.toLowerCase() === name);
  const users =
    options.user === undefined
      ? (isExport ? exportedUsers : usersIn)(layout, userColumn(layout, options.userColumn, OTHER_SHAPES), table)
      : oneUser(layout, options.user);
  const dateAt = dateColumn(layout, options.dateColumn, users.column);
  if (users.column === dateAt) throw invalid('--user-column and --date-column are the same column. Choose two.');
  const timeAt = timeColumn(layout, options.timeColumn, dateAt, dating);

  return {
    layout,
    isExport,
    understood: {
      ...users.understood,
      dateColumn: nameOf(layout, dateAt),
      ...(timeAt !== undefined && { timeColumn: nameOf(layout, timeAt) }),
      ...(isExport && { markColumn: nameOf(layout, MARK_AT) }),
    },
    absences: new Absences(layout, [users.column, dateAt, isExport ? MARK_AT : undefined], options.user !== undefined),
    entriesOf({ cells }) {
      const user = users.idIn(cells);
      const problem = users.problemOf(user, cells);
      if (problem) return [problem];
      const mark = ((isExport && cells[MARK_AT]?.trim().toLowerCase()) || 'checked') as Mark;
      if (isExport && !marks.includes(mark)) return [`the mark must be ${marks.join(' or ')}, not ${quote(mark)}.`];
      const date = valueIn(cells[dateAt]);
      return [{ user, date: timeAt === undefined ? date : withTime(date, valueIn(cells[timeAt])), mark }];
    },
  };
}
