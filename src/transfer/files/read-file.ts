// Reads the days in a file of any format and layout.
import { invalid } from '../../plumbing/errors.js';
import type { Mark } from '../../rules/streaks/marks.js';
import type { FileInput } from '../api.js';
import type { DateReader } from '../date-reader.js';
import type { DayImport, Understood } from '../day-import.js';
import type { FileImport } from '../options.js';
import { findHeader } from './columns/header.js';
import { dayColumns } from './days/day-columns.js';
import { readDays } from './days/day-plan.js';
import { dayRows } from './days/day-rows.js';
import type { Layout } from './days/layout.js';
import { hasUserColumns, userColumns } from './days/user-columns.js';
import { withTable } from './formats/open-table.js';
import type { Table } from './table.js';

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

export function readFile(days: DayImport, input: FileInput, options: FileImport): Promise<Understood> {
  const { user, userColumn, layout } = options;
  if ([user !== undefined, userColumn !== undefined, layout === 'user-columns'].filter(Boolean).length > 1)
    throw invalid('Give only one of --user, --user-column and --layout user-columns.');
  return withTable(input, options, (table) =>
    readDays(days, table, options, (chosen, dates) => layoutOf(table, chosen, dates, days.target.marks)),
  );
}
