// Reads the days in a file of any format and layout.
import { invalid } from '../../plumbing/errors.js';
import type { Mark } from '../../rules/streaks/marks.js';
import type { EpochDay } from '../../time/days.js';
import type { FileInput } from '../api.js';
import { DateReader, dateProblem } from '../date-reader.js';
import type { DayImport } from '../day-import.js';
import type { FileImport } from '../options.js';
import { UndecidedImport } from '../questions.js';
import type { Understood } from '../run-import.js';
import { Where } from '../where.js';
import { isZeroDate } from '../written-dates.js';
import { givenColumn } from './columns/choose.js';
import { findHeader, repeatsHeader } from './columns/header.js';
import { DateOrdering } from './days/date-order.js';
import { dayColumns } from './days/day-columns.js';
import { dayRows } from './days/day-rows.js';
import type { Entry, Layout } from './days/layout.js';
import { hasUserColumns, userColumns } from './days/user-columns.js';
import { withTable } from './formats/open-table.js';
import { chosenRows, type Row, type Table } from './table.js';
import { totalsTest } from './totals.js';

function layoutOf(table: Table, options: FileImport, dates: DateReader, marks: readonly Mark[]): Layout {
  const { layout: given, user, userColumn, dateColumn } = options;
  const byDay =
    (given ?? dateColumn) === undefined || given === 'day-columns' ? dayColumns(table, options, dates) : null;
  if (byDay) return byDay;
  if (given === 'day-columns' || options.month !== undefined)
    throw invalid('--layout day-columns and --month need a header with a column for each day, and the file has none.');
  const sample = findHeader(table, userColumn, dateColumn);
  const isByUser = (given ?? user ?? userColumn) === undefined ? hasUserColumns(sample) : given === 'user-columns';
  return isByUser ? userColumns(sample, options) : dayRows(table, sample, options, dates, marks);
}

async function readTable(days: DayImport, table: Table, options: FileImport): Promise<Understood> {
  const dates = new DateReader(days.target.rules, options);
  dates.countsFrom1904 = table.countsFrom1904 ?? false;
  const layout = layoutOf(table, options, dates, days.target.marks);
  if (layout.questions) throw new UndecidedImport(layout.questions, []);
  const { sample, absences } = layout;
  const isTotals = layout.isExport ? undefined : totalsTest(table, sample, layout.userAt, options.where);
  const where = new Where(options.where, (name) => givenColumn(sample, name, '--where'));
  const ordering = new DateOrdering(options.dateOrder, days.tomorrow, table.unit);

  function refuse(row: Row, problem: string): void {
    if (!repeatsHeader(sample, row)) days.bad.add(`${table.unit} ${row.line}`, problem);
  }

  function add(line: number, user: string, day: EpochDay, mark: Mark): void {
    if (days.isTooLate(day, mark)) days.refuseLate(`${table.unit} ${line}`, day);
    else days.add(user, day, mark);
  }

  function take(row: Row, { user, date: text, mark }: Entry): void {
    const { line } = row;
    const read = !layout.isExport && isZeroDate(text) ? null : dates.read(text);
    if (read !== null) absences?.see(row.cells, line);
    const day = read === null || typeof read === 'number' ? read : ordering.choose(read, line, text);
    if (day === null) refuse(row, dateProblem(text));
    else if (typeof day === 'number') add(line, user, day, mark);
    else ordering.hold(user, { line, text, mark, readings: day });
  }

  try {
    for (const text of layout.headerDates ?? []) {
      const read = dates.read(text);
      if (read !== null && typeof read !== 'number') ordering.choose(read, sample.headerLine, text);
    }
    for await (const rows of chosenRows(table, sample.headerLine, where)) {
      for (const row of rows) {
        if (isTotals?.(row)) continue;
        for (const entry of row.problem ? [row.problem] : layout.entriesOf(row)) {
          if (typeof entry === 'string') refuse(row, entry);
          else take(row, entry);
        }
      }
      await days.afterPage();
    }
    absences?.refuseAny(table.unit, where);
    await ordering.release(add);
  } finally {
    ordering.close();
  }
  return {
    ...table.understood,
    ...layout.understood,
    ...where.finish(),
    ...(ordering.order && { dateOrder: ordering.order }),
    ...dates.understood,
  };
}

export function readFile(days: DayImport, input: FileInput, options: FileImport): Promise<Understood> {
  const { user, userColumn, layout } = options;
  if ([user !== undefined, userColumn !== undefined, layout === 'user-columns'].filter(Boolean).length > 1)
    throw invalid('Give only one of --user, --user-column and --layout user-columns.');
  return withTable(input, options, (table) => readTable(days, table, options));
}
