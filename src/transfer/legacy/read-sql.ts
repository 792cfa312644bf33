// Reads the days of a home-made check-in from its SQL table.
import { invalid, quote } from '../../plumbing/errors.js';
import { withoutSecrets } from '../../plumbing/secrets.js';
import { type ForeignCell, readForeignTable } from '../../sql/foreign.js';
import { dayFrom } from '../../time/days.js';
import { DateReader, dateProblem } from '../date-reader.js';
import type { DayImport } from '../day-import.js';
import { valueIn } from '../no-value.js';
import type { SqlImport } from '../options.js';
import type { Understood } from '../run-import.js';
import { Where } from '../where.js';
import { isZeroDate, readWrittenDate, withTime } from '../written-dates.js';
import { addDays, monthOfBits, PeriodBits } from './period-bits.js';

interface SqlLayout {
  /** The columns to select, beside the user's. `add` gets their cells. */
  columns: string[];
  understood: Understood;
  add(where: string, user: string, cells: ForeignCell[]): void;
  /** Called after the last row. */
  finish?(): void;
}

const textOf = (cell: ForeignCell | undefined): string => String(cell ?? '').trim();

/** A cell as a text of 0 and 1, highest bit first. An integer has 31 places, or 32 if its sign bit is set. */
function bitsOf(cell: ForeignCell | undefined): string | null {
  const bits =
    typeof cell === 'bigint'
      ? (cell < 0n ? BigInt.asUintN(32, cell) : cell).toString(2).padStart(31, '0')
      : textOf(cell);
  return /^[01]{0,64}$/.test(bits) ? bits : null;
}

function monthRows(days: DayImport, options: SqlImport): SqlLayout {
  const { bitsColumn = 'bit_log', monthColumn = 'month', yearColumn, bitOrder, firstBit = 0 } = options;
  if (!bitOrder)
    throw invalid(
      'Say where day 1 is: --bit-order lowest for the lowest bit (the last character), or --bit-order leftmost for the first character.',
    );
  const otherOrder = bitOrder === 'lowest' ? 'leftmost' : 'lowest';
  const months = new PeriodBits(days);
  const daysOf = (bits: string, order: string): number[] =>
    [...bits].flatMap((bit, index) =>
      bit === '1' ? (order === 'lowest' ? bits.length - index : index + 1) - firstBit : [],
    );
  return {
    columns: [bitsColumn, monthColumn, ...(yearColumn ? [yearColumn] : [])],
    understood: { bitOrder, firstBit: String(firstBit) },
    add(where, user, [bitsCell, monthCell, yearCell]) {
      const text = yearColumn ? `${textOf(yearCell)}-${textOf(monthCell)}` : textOf(monthCell);
      // A time with an offset is not taken for a month, since in another zone it could lie in the month before.
      const [, year, month] = (/^(\d{4})[-/.年]?(\d\d?)月?(?:[-/.]\d\d?(?: [\d:.]+)?)?$/.exec(text) ?? []).map(Number);
      if (!year || !month || dayFrom(year, month, 1) === null)
        return days.bad.add(
          where,
          `${quote(text)} is not a month such as 202603 or 2026-03 (a month's number needs --year-column).`,
        );
      const bits = bitsOf(bitsCell);
      if (bits === null)
        return days.bad.add(where, `${quote(textOf(bitsCell))} is not an integer, or a text of 0 and 1.`);
      months.add({ where, user }, monthOfBits(year, month), daysOf(bits, bitOrder), daysOf(bits, otherOrder));
    },
    finish: () =>
      months.refuseWrongChoice(`--bit-order ${bitOrder}`, `--bit-order ${otherOrder}, or check --first-bit`),
  };
}

function checkInRows(days: DayImport, options: SqlImport): SqlLayout {
  const { dateColumn, timeColumn, yearColumn, monthColumn, dayColumn, fromZone, ownOffset } = options;
  const partColumns = [yearColumn, monthColumn, dayColumn].filter((name) => name !== undefined);
  if (partColumns.length !== (dateColumn ? 0 : 3))
    throw invalid('Give either --date-column, or all of --year-column, --month-column and --day-column.');
  const dates = new DateReader(days.target.rules, options);
  const dateColumns = dateColumn ? [dateColumn] : partColumns;
  return {
    columns: timeColumn ? [...dateColumns, timeColumn] : dateColumns,
    understood: dates.understood,
    add(where, user, cells) {
      const date = valueIn(cells.slice(0, dateColumns.length).map(textOf).join('-'));
      const text = timeColumn ? withTime(date, valueIn(textOf(cells[dateColumns.length]))) : date;
      if (isZeroDate(text)) return days.bad.add(where, dateProblem(text));
      const written = fromZone || ownOffset ? null : readWrittenDate(text);
      if (written?.form === 'ymd' && written.timeMs !== null && written.zone === null)
        throw invalid(
          `Nothing was imported, because times such as ${quote(text)} have no offset. Give the old server's zone with --from-zone, such as Asia/Shanghai.`,
        );
      const day = dates.read(text);
      if (typeof day === 'number') return addDays(days, where, user, [day]);
      days.bad.add(where, day ? `${quote(text)} does not begin with a year of four digits.` : dateProblem(text));
    },
  };
}

export async function readSql(days: DayImport, options: SqlImport): Promise<Understood> {
  const { from, table, userColumn = 'user_id' } = options;
  const layout = (options.layout === 'user-month' ? monthRows : checkInRows)(days, options);
  const columns = [userColumn, ...layout.columns];
  // The conditions are tested here and not by the server, so no value goes into a query, and they mean the same as for a file.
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
      layout.add(`row ${count} (user ${quote(user)})`, user, row.slice(1));
    }
    await days.afterPage();
  }
  layout.finish?.();
  return {
    store: withoutSecrets(from),
    layout: options.layout,
    table,
    columns: columns.join(', '),
    ...layout.understood,
    tableRows: String(count),
    ...where.finish(),
  };
}
