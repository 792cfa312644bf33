import { flagField, oneOf, parse, parseZone, strict, userField, zoneField } from '../../input/fields.js';
import type { Writer } from '../../members/writer.js';
import { invalid } from '../../plumbing/errors.js';
import { MARKS, type Mark } from '../../rules/streaks/marks.js';
import type { Store } from '../../store/store.js';
import type { EpochDay } from '../../time/days.js';
import type { FileInput, ImportSummary } from '../api.js';
import { Dating, dateProblem } from '../dating.js';
import { type Reading, runImport, textField, tooLate, transferFields } from '../run-import.js';
import { Where } from '../where.js';
import { isZeroDate } from '../written-dates.js';
import { givenColumn } from './columns/choose.js';
import { findLayout, repeatsHeader } from './columns/header.js';
import { DateOrdering } from './days/date-order.js';
import { dayColumns } from './days/day-columns.js';
import { dayRows } from './days/day-rows.js';
import type { DayOptions, Entry, Shape } from './days/shape.js';
import { hasUserColumns, userColumns } from './days/user-columns.js';
import { fileFields, withTable } from './formats/open-table.js';
import { isBlank, type Row, type Table } from './table.js';

const fileOptions = strict({
  ...transferFields,
  ...fileFields,
  user: userField.transform(String).optional(),
  layout: oneOf(['rows', 'day-columns', 'user-columns']).optional(),
  dateColumn: textField.optional(),
  timeColumn: textField.optional(),
  dateOrder: oneOf(['mdy', 'dmy', 'ymd']).optional(),
  ownOffset: flagField.optional(),
  fromZone: zoneField.optional(),
});

function shapeOf(table: Table, options: DayOptions, dating: Dating, marks: readonly string[]): Shape {
  const { layout: given, user, userColumn, dateColumn } = options;
  const byDay = (given ?? dateColumn) === undefined || given === 'day-columns' ? dayColumns(table, options) : null;
  if (byDay) return byDay;
  if (given === 'day-columns')
    throw invalid('--layout day-columns needs a header with whole dates, such as 2026-03-04, and the file has none.');
  const layout = findLayout(table, userColumn, dateColumn);
  const isByUser = (given ?? user ?? userColumn) === undefined ? hasUserColumns(layout) : given === 'user-columns';
  return isByUser ? userColumns(layout, options) : dayRows(table, layout, options, dating, marks);
}

async function readDays(
  table: Table,
  options: DayOptions,
  { days, bad, progressed }: Reading,
): Promise<ImportSummary['understood']> {
  const fromZone = options.fromZone && parseZone(options.fromZone, 'options.fromZone');
  const dating = new Dating(days.target.rules, { ownOffset: options.ownOffset, fromZone });
  const shape = shapeOf(table, options, dating, days.target.kind === 'event' ? ['checked'] : MARKS);
  const { layout, absences } = shape;
  const where = new Where(options.where, (name) => givenColumn(layout, name, '--where'));
  const ordering = new DateOrdering(options.dateOrder, days.tomorrow, table.unit);

  function refuse(row: Row, problem: string): undefined {
    if (!isBlank(row) && !repeatsHeader(layout, row)) bad.add(`${table.unit} ${row.line}`, problem);
    return undefined;
  }

  function add(line: number, user: string, day: EpochDay, mark: Mark): Promise<void> | undefined {
    if (!days.isTooLate(day, mark)) return days.add(user, day, mark);
    bad.add(`${table.unit} ${line}`, tooLate(days, day));
    return undefined;
  }

  function take(row: Row, entry: Entry): Promise<void> | undefined {
    if (typeof entry === 'string') return refuse(row, entry);
    const [{ line }, { user, date: text, mark }] = [row, entry];
    const read = !shape.isExport && isZeroDate(text) ? null : dating.read(text);
    if (read === null) return refuse(row, dateProblem(text));
    absences?.see(row.cells, line);
    if (typeof read === 'number') return add(line, user, read, mark);
    const day = ordering.choose(read, line, text);
    if (day === undefined) return ordering.hold(user, read, mark, { line, text });
    return day === null ? refuse(row, dateProblem(text)) : add(line, user, day, mark);
  }

  try {
    for (const text of shape.headerDates ?? []) {
      const read = dating.read(text);
      if (read !== null && typeof read !== 'number') ordering.choose(read, layout.line, text);
    }
    for await (const rows of table.rows) {
      for (const row of rows) {
        if (row.line <= layout.line || (options.where && !row.problem && (isBlank(row) || !where.keeps(row.cells))))
          continue;
        for (const entry of row.problem ? [row.problem] : shape.entriesOf(row)) {
          const spilling = take(row, entry);
          if (spilling) await spilling;
        }
      }
      progressed();
    }
    absences?.refuseAny(table.unit, (column) => where.decides(column));
    for await (const { user, rows, order } of ordering.release()) {
      for (const { line, readings, mark } of rows) {
        const spilling = add(line, user, readings[order], mark);
        if (spilling) await spilling;
      }
    }
  } finally {
    await ordering.close();
  }
  return {
    ...table.understood,
    ...shape.understood,
    ...where.finish(),
    ...(ordering.order && { dateOrder: ordering.order }),
    ...(fromZone && { fromZone }),
    ...(options.ownOffset && { dates: 'as written' }),
  };
}

export function importFile(store: Store, writer: Writer, input: FileInput, given: unknown): Promise<ImportSummary> {
  const options = parse(fileOptions, given, 'options');
  const { user, userColumn, layout } = options;
  if ([user, userColumn, layout === 'user-columns' || undefined].filter((way) => way !== undefined).length > 1)
    throw invalid('Give only one of --user, --user-column and --layout user-columns.');
  return runImport(store, writer, options, (reading) =>
    withTable(input, options, (table) => readDays(table, options, reading)),
  );
}
