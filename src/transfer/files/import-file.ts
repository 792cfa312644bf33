import type { Writer } from '../../accounts/writer.js';
import { flagField, oneOf, parse, parseZone, strict, zoneField } from '../../input/fields.js';
import { invalid, quote } from '../../plumbing/errors.js';
import { MARKS, type Mark } from '../../rules/streaks/marks.js';
import type { Store } from '../../store/store.js';
import type { EpochDay } from '../../time/days.js';
import type { FileInput, ImportFileOptions, ImportSummary } from '../api.js';
import { Dating, dateProblem } from '../dating.js';
import { type Reading, runImport, textField, tooLate, transferFields } from '../run-import.js';
import { dateColumn, findLayout, nameOf, userColumn } from './columns.js';
import { DateOrdering } from './date-order.js';
import { DAY_COLUMNS, idProblem, unguardedId } from './id-cells.js';
import type { Row } from './records.js';
import { fileFields, isBlank, type Table, withTable } from './table.js';

const fileOptions = strict({
  ...transferFields,
  ...fileFields,
  dateColumn: textField.optional(),
  dateOrder: oneOf(['mdy', 'dmy', 'ymd']).optional(),
  ownOffset: flagField.optional(),
  fromZone: zoneField.optional(),
});

async function readDays(
  table: Table,
  options: ImportFileOptions,
  { days, bad, progressed }: Reading,
): Promise<ImportSummary['understood']> {
  const layout = findLayout(table, options.userColumn, options.dateColumn);
  const userAt = userColumn(layout, options.userColumn);
  const dateAt = dateColumn(layout, options.dateColumn, userAt);
  if (userAt === dateAt) throw invalid('--user-column and --date-column are the same column. Choose two.');
  const isExport = DAY_COLUMNS.every((name, column) => layout.header?.[column]?.toLowerCase() === name);
  const isJson = table.format === 'JSON Lines';
  const marks: readonly string[] = days.target.kind === 'event' ? ['checked'] : MARKS;
  const fromZone = options.fromZone && parseZone(options.fromZone, 'options.fromZone');
  const dating = new Dating(days.target.rules, { ownOffset: options.ownOffset, fromZone });
  const ordering = new DateOrdering(options.dateOrder, days.tomorrow);

  function refuse(row: Row, problem: string): undefined {
    const repeatsHeader = layout.header?.every((name, column) => row.cells[column]?.trim() === name);
    if (!isBlank(row) && !repeatsHeader) bad.add(`line ${row.line}`, problem);
    return undefined;
  }

  function add(line: number, user: string, day: EpochDay, mark: Mark): Promise<void> | undefined {
    if (!days.isTooLate(day, mark)) return days.add(user, day, mark);
    bad.add(`line ${line}`, tooLate(days, day));
    return undefined;
  }

  function take(row: Row): Promise<void> | undefined {
    const { line, cells } = row;
    const cell = cells[userAt] ?? '';
    const user = isExport ? (isJson ? cell : unguardedId(cell)) : cell.trim();
    const problem = row.problem ?? idProblem(user, isExport && (isJson || cell.startsWith("'")));
    if (problem) return refuse(row, problem);
    const mark = ((isExport && cells[2]?.trim().toLowerCase()) || 'checked') as Mark;
    if (isExport && !marks.includes(mark))
      return refuse(row, `the mark must be ${marks.join(' or ')}, not ${quote(mark)}.`);

    const text = cells[dateAt]?.trim() ?? '';
    const read = dating.read(text);
    if (typeof read === 'number') return add(line, user, read, mark);
    if (read === null) return refuse(row, dateProblem(text));
    const day = ordering.choose(read, line, text);
    if (day === undefined) return ordering.hold(user, read, mark, { line, text });
    return day === null ? refuse(row, dateProblem(text)) : add(line, user, day, mark);
  }

  try {
    for await (const rows of table.rowsAfter(layout.line)) {
      for (const row of rows) {
        const spilling = take(row);
        if (spilling) await spilling;
      }
      progressed();
    }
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
    format: table.format,
    userColumn: nameOf(layout, userAt),
    dateColumn: nameOf(layout, dateAt),
    ...(isExport && { markColumn: nameOf(layout, 2) }),
    ...(ordering.order && { dateOrder: ordering.order }),
    ...(fromZone && { fromZone }),
    ...(options.ownOffset && { dates: 'as written' }),
  };
}

export function importFile(store: Store, writer: Writer, input: FileInput, given: unknown): Promise<ImportSummary> {
  const options = parse(fileOptions, given, 'options');
  return runImport(store, writer, options, (reading) =>
    withTable(input, options, (table) => readDays(table, options, reading)),
  );
}
