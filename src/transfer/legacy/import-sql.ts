import { flagField, oneOf, parse, parseZone, strict, wholeNumber, zoneField } from '../../input/fields.js';
import type { Writer } from '../../members/writer.js';
import { invalid, quote } from '../../plumbing/errors.js';
import { withoutSecrets } from '../../plumbing/secrets.js';
import { type ForeignCell, readForeignTable } from '../../sql/foreign.js';
import type { Store } from '../../store/store.js';
import { dayFrom } from '../../time/days.js';
import type { ImportSqlOptions, ImportSummary } from '../api.js';
import { Dating, dateProblem } from '../dating.js';
import { valueIn } from '../no-value.js';
import { type Reading, runImport, textField, transferFields } from '../run-import.js';
import { Where, whereField } from '../where.js';
import { isZeroDate, readWrittenDate, withTime } from '../written-dates.js';
import { addDays, monthOfBits, PeriodBits } from './period-bits.js';

const column = textField.optional();
const sqlOptions = strict({
  ...transferFields,
  from: textField,
  layout: oneOf(['user-month', 'check-in']),
  table: textField,
  userColumn: column,
  where: whereField.optional(),
  dateColumn: column,
  timeColumn: column,
  yearColumn: column,
  monthColumn: column,
  dayColumn: column,
  bitsColumn: column,
  bitOrder: oneOf(['lowest', 'leftmost']).optional(),
  firstBit: wholeNumber(0, 1).optional(),
  fromZone: zoneField.optional(),
  ownOffset: flagField.optional(),
});

interface RowReader {
  /** Those after the user's. */
  columns: string[];
  understood: ImportSummary['understood'];
  add(where: string, user: string, cells: ForeignCell[]): Promise<void>;
  finish?(): void;
}

const textOf = (cell: ForeignCell | undefined): string => String(cell ?? '').trim();

/** As 0 and 1, highest bit first. An integer has 31 places, or 32 where it uses the sign's. */
function bitsOf(cell: ForeignCell | undefined): string | null {
  const bits =
    typeof cell === 'bigint'
      ? (cell < 0n ? BigInt.asUintN(32, cell) : cell).toString(2).padStart(31, '0')
      : textOf(cell);
  return /^[01]{0,64}$/.test(bits) ? bits : null;
}

function monthRows(options: ImportSqlOptions, reading: Reading): RowReader {
  const { bitsColumn = 'bit_log', monthColumn = 'month', yearColumn, bitOrder, firstBit = 0 } = options;
  if (!bitOrder)
    throw invalid(
      'Say where day 1 is: --bit-order lowest for the lowest bit (the last character), or --bit-order leftmost for the first character.',
    );
  const otherOrder = bitOrder === 'lowest' ? 'leftmost' : 'lowest';
  const months = new PeriodBits(reading);
  const daysOf = (bits: string, order: string): number[] =>
    [...bits].flatMap((bit, index) =>
      bit === '1' ? (order === 'lowest' ? bits.length - index : index + 1) - firstBit : [],
    );
  return {
    columns: [bitsColumn, monthColumn, ...(yearColumn ? [yearColumn] : [])],
    understood: { bitOrder, firstBit: String(firstBit) },
    async add(where, user, [bitsCell, monthCell, yearCell]) {
      const text = yearColumn ? `${textOf(yearCell)}-${textOf(monthCell)}` : textOf(monthCell);
      // An instant is no month: its offset could put it in the one before.
      const [, year, month] = (/^(\d{4})[-/.年]?(\d\d?)月?(?:[-/.]\d\d?(?: [\d:.]+)?)?$/.exec(text) ?? []).map(Number);
      if (!year || !month || dayFrom(year, month, 1) === null)
        return reading.bad.add(
          where,
          `${quote(text)} is not a month such as 202603 or 2026-03 (a month's number needs --year-column).`,
        );
      const bits = bitsOf(bitsCell);
      if (bits === null)
        return reading.bad.add(where, `${quote(textOf(bitsCell))} is not an integer, or a text of 0 and 1.`);
      return months.add({
        where,
        user,
        period: monthOfBits(year, month),
        chosen: daysOf(bits, bitOrder),
        other: daysOf(bits, otherOrder),
      });
    },
    finish: () =>
      months.refuseWrongChoice(`--bit-order ${bitOrder}`, `--bit-order ${otherOrder}, or check --first-bit`),
  };
}

function checkInRows(options: ImportSqlOptions, reading: Reading): RowReader {
  const { dateColumn, timeColumn, yearColumn, monthColumn, dayColumn, ownOffset } = options;
  const partColumns = [yearColumn, monthColumn, dayColumn].filter((name) => name !== undefined);
  if (partColumns.length !== (dateColumn ? 0 : 3))
    throw invalid('Give either --date-column, or all of --year-column, --month-column and --day-column.');
  const fromZone = options.fromZone && parseZone(options.fromZone, 'options.fromZone');
  const dating = new Dating(reading.days.target.rules, { fromZone, ownOffset });
  const dateColumns = dateColumn ? [dateColumn] : partColumns;
  return {
    columns: timeColumn ? [...dateColumns, timeColumn] : dateColumns,
    understood: { ...(fromZone && { fromZone }), ...(ownOffset && { dates: 'as written' }) },
    async add(where, user, cells) {
      const date = valueIn(cells.slice(0, dateColumns.length).map(textOf).join('-'));
      const text = timeColumn ? withTime(date, valueIn(textOf(cells[dateColumns.length]))) : date;
      if (isZeroDate(text)) return reading.bad.add(where, dateProblem(text));
      const written = fromZone || ownOffset ? null : readWrittenDate(text);
      if (written?.form === 'ymd' && written.timeMs !== null && written.zone === null)
        throw invalid(
          `Nothing was imported, because times such as ${quote(text)} have no offset. Give the old server's zone with --from-zone, such as Asia/Shanghai.`,
        );
      const day = dating.read(text);
      if (typeof day === 'number') return addDays(reading, where, user, [day]);
      reading.bad.add(where, day ? `${quote(text)} does not begin with a year of four digits.` : dateProblem(text));
    },
  };
}

export function importSql(store: Store, writer: Writer, given: unknown): Promise<ImportSummary> {
  const options = parse(sqlOptions, given, 'options') as ImportSqlOptions;
  const { from, table, layout, userColumn = 'user_id' } = options;
  return runImport(store, writer, options, async (reading) => {
    const reader = (layout === 'user-month' ? monthRows : checkInRows)(options, reading);
    const columns = [userColumn, ...reader.columns];
    // The conditions are tested here, so no value goes into a query, and they mean the same as for a file.
    const selected = [...columns];
    const where = new Where(options.where, (name) =>
      selected.includes(name) ? selected.indexOf(name) : selected.push(name) - 1,
    );
    let count = 0;
    for await (const rows of readForeignTable(from, table, selected)) {
      for (const row of rows) {
        count++;
        if (options.where && !where.keeps(row.map(textOf))) continue;
        const user = String(row[0] ?? '');
        await reader.add(`row ${count} (user ${quote(user)})`, user, row.slice(1));
      }
      reading.progressed();
    }
    reader.finish?.();
    return {
      store: withoutSecrets(from),
      layout,
      table,
      columns: columns.join(', '),
      ...reader.understood,
      tableRows: String(count),
      ...where.finish(),
    };
  });
}
