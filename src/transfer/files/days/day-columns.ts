// A table with a row for each user, and a column for each day.
import { invalid } from '../../../plumbing/errors.js';
import type { DateReader } from '../../date-reader.js';
import type { FileImport } from '../../options.js';
import type { ImportQuestion } from '../../questions.js';
import { readWrittenDate } from '../../written-dates.js';
import { bestNamed } from '../columns/choose.js';
import { isUnrelatedDate } from '../columns/date-column.js';
import { columnAt, hasName, isDate, isNumber, rowAboveDates, sampleUnder } from '../columns/header.js';
import { DATE_NAME, USER_NAMES } from '../columns/names.js';
import { oneUser, userColumn, usersIn } from '../columns/user-cells.js';
import { type Row, type Table, topOf, UNSAVED_FORMULA } from '../table.js';
import { isTotalColumn, totalColumnsIn } from '../totals.js';
import { meaningOf } from './cell-meanings.js';
import type { Layout } from './layout.js';
import { type DayLabel, datesOf, labelsIn } from './month-days.js';
import { tickReader } from './ticks.js';

const MONTH_NAME = /^(month|(考勤)?月份|年月)$/;
const WHICH_MONTH: ImportQuestion = {
  option: 'month',
  text: "The header has days without a year, and neither a title nor --month gives one month that fits their numbers and weekdays. Give the first day's month.",
  choices: [{ month: 'YYYY-MM' }],
  placeholder: 'YYYY-MM',
};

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

/** Where the header of days is among the top rows. It has `labels` if its days are no whole dates. */
type Found = { index: number; days: number[]; labels?: DayLabel[] };

function findDates(top: Row[], namesUser: (row: Row) => boolean): Found | undefined {
  const [best] = top
    .map((row, index) => ({ row, index, days: daysHeadedBy(row, top.slice(index + 1)) }))
    .sort((a, b) => b.days.length - a.days.length || b.index - a.index);
  const hasEnough = best && best.days.length >= (namesUser(best.row) ? 1 : 2);
  return hasEnough && !isOtherThanHeader(top, best.index, best.days, namesUser) ? best : undefined;
}

/** Beside a column of dates, other than those of hiring and the like, numbers are data or the ids of users. */
function findLabels(top: Row[], isAsked: boolean): Found | undefined {
  for (const [index, { cells }] of top.entries()) {
    const [above = [], below = []] = [top[index - 1]?.cells, top[index + 1]?.cells];
    const labels = labelsIn(cells, [above, below]);
    // An empty header after each day is a merged cell, under which the day has several columns.
    const isRun = labels.slice(0, -1).some(({ column }) => cells[column + 1]) && labels.some(({ day }) => day);
    if (!isRun || labels.length < (isAsked ? 2 : 3)) continue;
    const isRelated = (at: number): boolean => !isUnrelatedDate(cells[at] || above[at] || '');
    const related = top.map((row) => ({ ...row, cells: row.cells.filter((_, at) => isRelated(at)) }));
    const hasDates = [...cells, ...(related[index + 1]?.cells ?? [])].some((cell) => !isNumber(cell) && isDate(cell));
    if (isAsked || !(hasDates || rowAboveDates(related)))
      return { index, labels, days: labels.map((one) => one.column) };
  }
}

/** Null unless the table has a header of days. */
export function dayColumns(table: Table, options: FileImport, reader: DateReader): Layout | null {
  const top = topOf(table);
  const namesUser = (row: Row): boolean => hasName(row, options.userColumn, [...USER_NAMES, /^(name|姓名)$/]);
  const found = findDates(top, namesUser) ?? findLabels(top, (options.month ?? options.layout) !== undefined);
  if (!found) return null;
  const { index, days, labels } = found;
  const [row, above] = [top[index] as Row, top.slice(0, index)];
  const names = (labels && above.findLast(namesUser)) ?? (isSecondLine(row, days) ? above.at(-1) : undefined);
  const sample = sampleUnder(table, { ...row, cells: row.cells.map((cell, at) => cell || (names?.cells[at] ?? '')) });
  if (sample.header?.includes(UNSAVED_FORMULA))
    throw invalid(
      'Nothing was imported, because the header of days has formulas without a saved value. Open the workbook in a spreadsheet, and save it again.',
    );
  const columns = days.map((at) => columnAt(sample, at));
  const filled = sample.columns.filter(({ at, values }) => sample.header?.[at] || values.length > 0);
  const [other, another] = filled.filter((column) => !columns.includes(column) && !isTotalColumn(column));
  const only = another || options.userColumn ? undefined : other;
  const users = options.user ? oneUser(sample, options.user) : usersIn(only ?? userColumn(sample, options.userColumn));
  const ticksIn = tickReader(sample, columns);
  const titles = [table.understood.sheet ?? '', ...[...above, row].map(({ cells }) => cells.join(' ').slice(0, 500))];
  const dates = labels ? datesOf(labels, titles, reader, options.month) : columns.map(({ title }) => title);
  const [userAt = 0, monthAt = -1] = [users.column?.at, bestNamed(sample.columns, [MONTH_NAME])[0]?.at];
  const dayColumns = `${days.length} (${dates?.[0]} to ${dates?.at(-1)})`;
  let month: string | undefined;

  return {
    sample,
    labelAt: userAt,
    headerDates: dates,
    questions: dates ? undefined : [WHICH_MONTH],
    understood: { ...users.understood, dayColumns, ...totalColumnsIn(sample) },
    entriesOf({ cells, line }) {
      month ||= cells[monthAt];
      if (labels && ((cells[monthAt] || month) !== month || cells[userAt] === (sample.header?.[userAt] || null)))
        throw invalid(`Nothing was imported, because another month may start at line ${line}. Import each by itself.`);
      const user = users.idIn(cells);
      // While the month is in question, any real day serves to count the rows.
      const entries = ticksIn(cells, (at) => ({ user, date: dates?.[at] ?? '2000-01-01', mark: 'checked' }));
      const problem = entries.length > 0 && users.problemOf(user, cells);
      return problem ? [problem] : entries;
    },
  };
}
