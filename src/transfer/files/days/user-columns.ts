// A table with a row for each day, and a column for each user.
import { invalid } from '../../../plumbing/errors.js';
import { idProblem, idReader } from '../../id-cells.js';
import { valueIn } from '../../no-value.js';
import type { FileImport } from '../../options.js';
import { isWeekday } from '../../written-dates.js';
import { bestNamed, columnsNamed, nameOf, valuesIn } from '../columns/choose.js';
import { dateColumn } from '../columns/date-column.js';
import { isDate, type Sample } from '../columns/header.js';
import { REMARK_NAME, TOTAL_NAME, USER_NAMES } from '../columns/names.js';
import { totalColumns } from '../totals.js';
import { speaksOfCheckIns } from './absence-rules.js';
import { meaningOf } from './cell-meanings.js';
import type { Layout } from './layout.js';
import { tickReader } from './ticks.js';

/** The tick of Loop Habit Tracker. In its exports, the columns are one person's habits, and not users. */
const HABIT_TICK = 'YES_MANUAL';
const WEEKDAY_NAME = /^(weekday|week|星期)$/;

function columnsOfUsers(sample: Sample, isDateColumn: (column: number) => boolean): number[] {
  const totals = totalColumns(sample);
  const hasWeekdays = (values: string[]): boolean => values.length > 0 && values.every(isWeekday);
  const named = columnsNamed(sample, (name) => name !== '' && !REMARK_NAME.test(name) && !WEEKDAY_NAME.test(name));
  return named.filter((at) => !isDateColumn(at) && !totals.includes(at) && !hasWeekdays(valuesIn(sample, at)));
}

/** Counts could as well be one person's steps and minutes, so only ticks show a column for each user. */
export function hasUserColumns(sample: Sample): boolean {
  if (bestNamed(sample, USER_NAMES).length > 0) return false;
  const columns = columnsOfUsers(sample, (column) => isDate(sample.rows[0]?.cells[column]));
  const withoutSums = { ...sample, rows: sample.rows.filter(({ cells }) => !TOTAL_NAME.test(cells[0] ?? '')) };
  const values = [...new Set(columns.flatMap((column) => valuesIn(withoutSums, column)))];
  const meanings = new Set(values.map(meaningOf));
  return (
    columns.length > 1 &&
    values.length > 0 &&
    !values.includes(HABIT_TICK) &&
    !(['code', 'count', 'clock', 'mention', 'other'] as const).some((meaning) => meanings.has(meaning)) &&
    !columns.some((column) => speaksOfCheckIns(nameOf(sample, column)))
  );
}

export function userColumns(sample: Sample, options: FileImport): Layout {
  const dateAt = dateColumn(sample, options.dateColumn);
  const columns = columnsOfUsers(sample, (column) => column === dateAt);
  if (columns.length === 0) throw invalid('--layout user-columns needs a header with the ids of the users.');
  const names = columns.map((column) => nameOf(sample, column));
  const readId = idReader(names);
  const users = names.map(readId);
  const problems = users.map((user, at) => idProblem(user, false, names[at]));
  const ticksIn = tickReader(sample, columns);
  const totals = totalColumns(sample).map((column) => nameOf(sample, column));

  return {
    sample,
    labelAt: dateAt,
    understood: {
      userColumns: `${names.length} (${names.slice(0, 5).join(', ')}${names.length > 5 ? ', …' : ''})`,
      dateColumn: nameOf(sample, dateAt),
      ...(totals.length > 0 && { totalColumnsLeftOut: totals.join(', ') }),
    },
    entriesOf: ({ cells }) =>
      ticksIn(cells, (at) => problems[at] ?? { user: users[at] ?? '', date: valueIn(cells[dateAt]), mark: 'checked' }),
  };
}
