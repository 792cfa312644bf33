// A table with a row for each user, and a column for each day.
import { invalid, quote } from '../../../plumbing/errors.js';
import type { FileImport } from '../../options.js';
import { readWrittenDate } from '../../written-dates.js';
import { allColumns, bestNamed, givenColumn, nameOf, userColumn } from '../columns/choose.js';
import {
  hasName,
  isDate,
  isNumber,
  repeatsHeader,
  rowAboveDates,
  type Sample,
  sampleUnder,
} from '../columns/header.js';
import { DATE_NAME, simplified, TOTAL_NAME, USER_NAMES } from '../columns/names.js';
import { oneUser, usersIn } from '../columns/user-cells.js';
import { type Row, type Table, topOf, UNSAVED_FORMULA } from '../table.js';
import { meaningOf } from './cell-meanings.js';
import type { Entry, Layout } from './layout.js';
import { tickReader } from './ticks.js';

/** The columns in which a row has a date, and the rows below have none. */
function daysHeadedBy(row: Row, below: Row[]): number[] {
  // Beside a column of dates, numbers in the header are the ids of users.
  const takesNumbers = !hasName(row, undefined, [DATE_NAME]);
  return row.cells.flatMap((text, column) => {
    const cell = text.trim();
    const form = readWrittenDate(cell)?.form;
    if (form === undefined || form === 'unix' || (isNumber(cell) && !takesNumbers)) return [];
    // A count of steps below a written date is no serial number.
    const isAlike = (other = ''): boolean => isNumber(other.trim()) === isNumber(cell) && isDate(other);
    return below.some(({ cells }) => isAlike(cells[column])) ? [] : column;
  });
}

/** Whether a row with dates is rather a title, or the last row of a usual table. */
function isOtherThanHeader(top: Row[], index: number, days: number[], namesUser: (row: Row) => boolean): boolean {
  const [row, above, below] = [top[index] as Row, top[index - 1], top.slice(index + 1)];
  if (below.length === 0 || rowAboveDates(below)) return true;
  const header = rowAboveDates(top.slice(0, index + 1));
  if (header && header !== above) return true;
  if (top.slice(0, index).filter(({ cells }) => days.every((day) => isDate(cells[day]))).length > 1) return true;
  if (isSecondLine(row, days)) return namesUser(below[0] as Row);
  if (namesUser(row)) return header !== undefined && namesUser(header);
  const meanings = below.flatMap(({ cells }) => days.map((day) => meaningOf(cells[day])));
  const hasTicks = meanings.some((meaning) => !['other', 'mention', 'blank'].includes(meaning));
  return header !== undefined || namesUser(below[0] as Row) || !hasTicks;
}

/** In a header of two lines, the days stand under one merged cell, and the other names are in the first line. */
function isSecondLine({ cells }: Row, days: number[]): boolean {
  return cells.filter((cell) => cell.trim() !== '').length === days.length;
}

/** Null unless the table has a header of days. */
function findDays(table: Table, options: FileImport): { sample: Sample; days: number[] } | null {
  const top = topOf(table);
  const [best] = top
    .map((row, index) => ({ row, index, days: daysHeadedBy(row, top.slice(index + 1)) }))
    .sort((a, b) => b.days.length - a.days.length || b.index - a.index);
  if (!best) return null;
  const { row, index, days } = best;
  const namesUser = (some: Row): boolean => hasName(some, options.userColumn, [...USER_NAMES, /^(name|姓名)$/]);
  if (days.length < (namesUser(row) ? 1 : 2) || isOtherThanHeader(top, index, days, namesUser)) return null;
  const firstLine = isSecondLine(row, days) ? top[index - 1]?.cells : undefined;
  const cells = row.cells.map((cell, column) => cell || (firstLine?.[column] ?? ''));
  return { sample: sampleUnder(table, { line: row.line, cells }), days };
}

function userAmong(sample: Sample, days: number[], given: string | undefined): number {
  if (given !== undefined) return givenColumn(sample, given, '--user-column');
  const isDay = new Set(days);
  const others = allColumns(sample).filter(
    (column) => !isDay.has(column) && !TOTAL_NAME.test(simplified(nameOf(sample, column))),
  );
  const isUnnamed = bestNamed(sample, USER_NAMES).length === 0;
  return isUnnamed && others.length === 1 ? (others[0] as number) : userColumn(sample, undefined);
}

export function dayColumns(table: Table, options: FileImport): Layout | null {
  const found = findDays(table, options);
  if (!found) return null;
  const { sample, days } = found;
  if (sample.header?.includes(UNSAVED_FORMULA))
    throw invalid(
      'Nothing was imported, because the header of days has formulas without a saved value. Open the workbook in a spreadsheet, and save it again.',
    );
  const users =
    options.user === undefined
      ? usersIn(sample, userAmong(sample, days, options.userColumn))
      : oneUser(sample, options.user);
  const readTick = tickReader(sample, days);
  const headerDates = days.map((column) => nameOf(sample, column));

  return {
    sample,
    headerDates,
    understood: { ...users.understood, dayColumns: `${days.length} (${headerDates[0]} to ${headerDates.at(-1)})` },
    entriesOf(row) {
      const { cells } = row;
      if (repeatsHeader(sample, row)) return [];
      const user = users.idIn(cells);
      const entries = days.flatMap((column): (Entry | string)[] => {
        const tick = readTick(cells[column], column);
        return tick === false ? [] : [tick === true ? { user, date: nameOf(sample, column), mark: 'checked' } : tick];
      });
      if (entries.length === 0) return [];
      const isTotal = TOTAL_NAME.test(user) && days.every((column) => /^\d*$/.test(cells[column]?.trim() ?? ''));
      const problem = isTotal ? `${quote(user)} is the sum of other rows, not a user.` : users.problemOf(user, cells);
      return problem ? [problem] : entries;
    },
  };
}
