// A table with a row for each day, and a column for each user.
import { invalid } from '../../../plumbing/errors.js';
import { idProblem, idReader } from '../../id-cells.js';
import { valueIn } from '../../no-value.js';
import type { FileImport } from '../../options.js';
import { isWeekday } from '../../written-dates.js';
import { bestNamed } from '../columns/choose.js';
import { dateColumn } from '../columns/date-column.js';
import { type Column, isDate, type Sample } from '../columns/header.js';
import { REMARK_NAME, TOTAL_NAME, USER_NAMES } from '../columns/names.js';
import { isTotalColumn, totalColumnsIn } from '../totals.js';
import { speaksOfCheckIns } from './absence-rules.js';
import { meaningOf } from './cell-meanings.js';
import type { Layout } from './layout.js';
import { tickReader } from './ticks.js';

/** The tick of Loop Habit Tracker. In its exports, the columns are one person's habits, and not users. */
const HABIT_TICK = 'YES_MANUAL';
const WEEKDAY_NAME = /^(weekday|week|星期)$/;

function mayBeUser(column: Column): boolean {
  const { name, values } = column;
  const hasWeekdays = WEEKDAY_NAME.test(name) || (values.length > 0 && values.every(isWeekday));
  return name !== '' && !REMARK_NAME.test(name) && !hasWeekdays && !isTotalColumn(column);
}

/** Counts could as well be one person's steps and minutes, so only ticks show a column for each user. */
export function hasUserColumns(sample: Sample): boolean {
  if (bestNamed(sample.columns, USER_NAMES).length > 0) return false;
  const columns = sample.columns.filter((column) => mayBeUser(column) && !isDate(sample.rows[0]?.cells[column.at]));
  const rows = sample.rows.filter(({ cells }) => !TOTAL_NAME.test(cells[0] ?? ''));
  const values = [...new Set(rows.flatMap(({ cells }) => columns.flatMap(({ at }) => valueIn(cells[at]) || [])))];
  const meanings = new Set(values.map(meaningOf));
  return (
    columns.length > 1 &&
    values.length > 0 &&
    !values.includes(HABIT_TICK) &&
    !(['code', 'count', 'clock', 'mention', 'other'] as const).some((meaning) => meanings.has(meaning)) &&
    !columns.some(({ title }) => speaksOfCheckIns(title))
  );
}

export function userColumns(sample: Sample, options: FileImport): Layout {
  const date = dateColumn(sample, options.dateColumn);
  const columns = sample.columns.filter((column) => mayBeUser(column) && column.at !== date.at);
  if (columns.length === 0) throw invalid('--layout user-columns needs a header with the ids of the users.');
  const names = columns.map(({ title }) => title);
  const readId = idReader(names);
  const users = names.map(readId);
  const problems = users.map((user, at) => idProblem(user, false, names[at]));
  const ticksIn = tickReader(sample, columns);

  return {
    sample,
    labelAt: date.at,
    understood: {
      userColumns: `${names.length} (${names.slice(0, 5).join(', ')}${names.length > 5 ? ', …' : ''})`,
      dateColumn: date.title,
      ...totalColumnsIn(sample),
    },
    entriesOf: ({ cells }) =>
      ticksIn(cells, (at) => problems[at] ?? { user: users[at] ?? '', date: valueIn(cells[date.at]), mark: 'checked' }),
  };
}
