// The usual table, with a row for each day of each user. Daybit's own export is one.
import { invalid, quote } from '../../../plumbing/errors.js';
import type { Mark } from '../../../rules/streaks/marks.js';
import type { DateReader } from '../../date-reader.js';
import { DAY_COLUMNS, idProblem, unguardedId } from '../../id-cells.js';
import { valueIn } from '../../no-value.js';
import type { FileImport } from '../../options.js';
import { withTime } from '../../written-dates.js';
import { dateColumn, timeColumn, zoneColumn } from '../columns/date-column.js';
import type { Column, Sample } from '../columns/header.js';
import { oneUser, type UserCells, userColumn, usersIn } from '../columns/user-cells.js';
import type { Table } from '../table.js';
import type { Entry, Layout } from './layout.js';

const MARK_AT = DAY_COLUMNS.indexOf('mark');

/** An export's ids are taken as they are, even NULL and 1.0. */
function exportedUsers(column: Column, { isTyped }: Table): UserCells {
  return {
    ...usersIn(column),
    idIn: (cells) => (isTyped ? (cells[column.at] ?? '') : unguardedId(cells[column.at] ?? '')),
    problemOf: (id, cells) => idProblem(id, isTyped || cells[column.at]?.startsWith("'")),
  };
}

/** A row's date with its time of day, and its zone. */
export function entryIn(cells: string[], user: string, day: string, time?: Column, zone?: Column): Entry {
  const date = time ? withTime(valueIn(day), valueIn(cells[time.at])) : valueIn(day);
  return { user, date, zone: zone ? valueIn(cells[zone.at]) : '', mark: 'checked' };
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
      ? (isExport ? exportedUsers : usersIn)(userColumn(sample, options.userColumn, true), table)
      : oneUser(sample, options.user);
  const date = dateColumn(sample, options.dateColumn, users.column);
  if (users.column?.at === date.at) throw invalid('--user-column and --date-column are the same column. Choose two.');
  const zone = zoneColumn(sample, options, dates);
  const time = timeColumn(sample, date, dates, options.timeColumn);

  return {
    sample,
    isExport,
    labelAt: isExport ? undefined : (users.column?.at ?? 0),
    understood: {
      ...users.understood,
      dateColumn: date.title,
      ...(time && { timeColumn: time.title }),
      ...(isExport && { markColumn: sample.header?.[MARK_AT] }),
    },
    unwatched: [users.column?.at, date.at, isExport ? MARK_AT : undefined],
    entriesOf({ cells }) {
      const entry = entryIn(cells, users.idIn(cells), cells[date.at] ?? '', time, zone);
      const problem = users.problemOf(entry.user, cells);
      if (problem || !isExport) return [problem ?? entry];
      entry.mark = (cells[MARK_AT]?.trim().toLowerCase() || 'checked') as Mark;
      return [marks.includes(entry.mark) ? entry : `the mark must be ${marks.join(' or ')}, not ${quote(entry.mark)}.`];
    },
  };
}
