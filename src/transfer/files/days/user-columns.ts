// A table with a row for each day, and a column for each user.
import { invalid } from '../../../plumbing/errors.js';
import { valueIn } from '../../no-value.js';
import { isWeekday } from '../../written-dates.js';
import { allColumns, bestNamed, nameOf, valuesIn } from '../columns/choose.js';
import { dateColumn } from '../columns/date-column.js';
import { isDate, type Layout } from '../columns/header.js';
import { REMARK_NAME, simplified, TOTAL_NAME, USER_NAMES } from '../columns/names.js';
import { idProblem, idReader } from '../id-cells.js';
import { speaksOfCheckIns } from './absences.js';
import { meaningOf } from './cell-meanings.js';
import type { DayOptions, Entry, Shape } from './shape.js';
import { tickReader } from './ticks.js';

/** What Loop Habit Tracker writes, whose columns are one person's habits. */
const HABIT_TICK = 'YES_MANUAL';
const WEEKDAY_NAME = /^(weekday|week|星期)$/;

function columnsOfUsers(layout: Layout, isDateColumn: (column: number) => boolean): number[] {
  return allColumns(layout).filter((column) => {
    const [name, values] = [simplified(layout.header?.[column] ?? ''), valuesIn(layout, column)];
    const hasWeekdays = values.length > 0 && values.every(isWeekday);
    return !(
      isDateColumn(column) ||
      name === '' ||
      TOTAL_NAME.test(name) ||
      [REMARK_NAME, WEEKDAY_NAME].some((pattern) => pattern.test(name)) ||
      hasWeekdays
    );
  });
}

/** Counts could as well be one person's steps and minutes, so only ticks show a column for each user. */
export function hasUserColumns(layout: Layout): boolean {
  if (bestNamed(layout, USER_NAMES).length > 0) return false;
  const columns = columnsOfUsers(layout, (column) => isDate(layout.sample[0]?.cells[column]));
  const withoutSums = { ...layout, sample: layout.sample.filter(({ cells }) => !TOTAL_NAME.test(cells[0] ?? '')) };
  const values = [...new Set(columns.flatMap((column) => valuesIn(withoutSums, column)))];
  const meanings = new Set(values.map(meaningOf));
  return (
    columns.length > 1 &&
    values.length > 0 &&
    !values.includes(HABIT_TICK) &&
    !(['code', 'count', 'clock', 'mention', 'other'] as const).some((meaning) => meanings.has(meaning)) &&
    !columns.some((column) => speaksOfCheckIns(nameOf(layout, column)))
  );
}

export function userColumns(layout: Layout, options: DayOptions): Shape {
  const dateAt = dateColumn(layout, options.dateColumn);
  const columns = columnsOfUsers(layout, (column) => column === dateAt);
  if (columns.length === 0) throw invalid('--layout user-columns needs a header with the ids of the users.');
  const names = columns.map((column) => nameOf(layout, column));
  const readId = idReader(names);
  const users = columns.map((column, index) => {
    const user = readId(names[index]);
    return { column, user, problem: idProblem(user, false, names[index]) };
  });
  const readTick = tickReader(layout, columns);

  return {
    layout,
    understood: {
      userColumns: `${names.length} (${names.slice(0, 5).join(', ')}${names.length > 5 ? ', …' : ''})`,
      dateColumn: nameOf(layout, dateAt),
    },
    entriesOf: ({ cells }) =>
      users.flatMap(({ column, user, problem }): Entry[] => {
        const tick = readTick(cells[column], column);
        if (tick !== true) return tick === false ? [] : [tick];
        return [problem ?? { user, date: valueIn(cells[dateAt]), mark: 'checked' }];
      }),
  };
}
