// Reads the days of a home-made check-in from its SQL table.
import { invalid, messageOf, quote } from '../../plumbing/errors.js';
import { withoutSecrets } from '../../plumbing/secrets.js';
import { type ForeignCell, readForeignTable } from '../../sql/foreign.js';
import { dayFrom } from '../../time/days.js';
import type { DateReader } from '../date-reader.js';
import type { DayImport, Understood } from '../day-import.js';
import { givenColumn } from '../files/columns/choose.js';
import { dateColumn, zoneColumn } from '../files/columns/date-column.js';
import { type Column, type Sample, sampleUnder } from '../files/columns/header.js';
import { simplified, ZONE_NAME } from '../files/columns/names.js';
import { userColumn } from '../files/columns/user-cells.js';
import { speaksOfCheckIns } from '../files/days/absence-rules.js';
import { readDays } from '../files/days/day-plan.js';
import { entryIn } from '../files/days/day-rows.js';
import type { Entry, Layout } from '../files/days/layout.js';
import type { Row, Table } from '../files/table.js';
import type { FileImport, SqlImport } from '../options.js';
import { columnOfCondition } from '../where.js';
import { monthOfBits, PeriodBits, userProblemOf } from './period-bits.js';

interface SqlRow extends Row {
  values: ForeignCell[];
}

interface SqlLayout {
  /** The columns that it reads, beside the user's. */
  columns: Column[];
  entriesOf(user: string, row: SqlRow): (Entry | string)[];
}

const textOf = (cell: ForeignCell | undefined): string => String(cell ?? '').trim();
const columnsOf = (sample: Sample, options: SqlImport, ...keys: (keyof SqlImport)[]): Column[] =>
  keys.flatMap((key) => (options[key] ? givenColumn(sample, key, String(options[key])) : []));

function rowOf(line: number, values: ForeignCell[]): SqlRow {
  return { line, values, cells: values.map((cell) => String(cell ?? '')) };
}

/** A cell as a text of 0 and 1, highest bit first. An integer has 31 places, or 32 if its sign bit is set. */
function bitsOf(cell: ForeignCell | undefined): string | null {
  const bits =
    typeof cell === 'bigint'
      ? (cell < 0n ? BigInt.asUintN(32, cell) : cell).toString(2).padStart(31, '0')
      : textOf(cell);
  return /^[01]{0,64}$/.test(bits) ? bits : null;
}

function monthRows(sample: Sample, options: SqlImport, months: PeriodBits): SqlLayout {
  const { bitOrder = 'lowest', firstBit = 0 } = options;
  const columns = columnsOf(sample, options, 'bitsColumn', 'monthColumn', 'yearColumn');
  const [bitsAt = 0, monthAt = 0, yearAt] = columns.map(({ at }) => at);
  const daysOf = (bits: string, isLowest: boolean): number[] =>
    [...bits].flatMap((bit, index) => (bit === '1' ? (isLowest ? bits.length - index : index + 1) - firstBit : []));
  return {
    columns,
    entriesOf(user, { line, values }) {
      const text = (yearAt === undefined ? '' : `${textOf(values[yearAt])}-`) + textOf(values[monthAt]);
      // A time with an offset is not taken for a month, since in another zone it could lie in the month before.
      const [, year, month] = (/^(\d{4})[-/.年]?(\d\d?)月?(?:[-/.]\d\d?(?: [\d:.]+)?)?$/.exec(text) ?? []).map(Number);
      if (!year || !month || dayFrom(year, month, 1) === null)
        return [`${quote(text)} is not a month such as 202603 or 2026-03 (a month's number needs --year-column).`];
      const bits = bitsOf(values[bitsAt]);
      if (bits === null) return [`${quote(textOf(values[bitsAt]))} is not an integer, or a text of 0 and 1.`];
      const [chosen, other] = [daysOf(bits, bitOrder === 'lowest'), daysOf(bits, bitOrder !== 'lowest')];
      const found = months.read(`row ${line} (user ${quote(user)})`, monthOfBits(year, month), chosen, other);
      return typeof found === 'string' ? [found] : found.map((date) => ({ user, date, mark: 'checked' }));
    },
  };
}

function checkInRows(sample: Sample, options: SqlImport, dates: DateReader, users: Column): SqlLayout {
  const parts = columnsOf(sample, options, 'yearColumn', 'monthColumn', 'dayColumn');
  if (parts.length > 0 && (parts.length < 3 || options.dateColumn))
    throw invalid('Give either --date-column, or all of --year-column, --month-column and --day-column.');
  if (parts.length === 0) parts.push(dateColumn(sample, options.dateColumn, users));
  const [time] = columnsOf(sample, options, 'timeColumn');
  const zone = zoneColumn(sample, options, dates);
  dates.needsZone = true;
  const dayIn = (cells: string[]): string => parts.map(({ at }) => cells[at]?.trim()).join('-');
  return {
    columns: time ? [...parts, time] : parts,
    entriesOf: (user, { cells }) => [entryIn(cells, user, dayIn(cells), time, zone)],
  };
}

/** The table, with the columns that were named, and those whose name or first values could speak of absences or zones. */
async function openTable({ from, table, ...options }: SqlImport, understood: Understood): Promise<Table> {
  let names: string[] = [];
  let first: ForeignCell[][] = [];
  try {
    for await (const page of readForeignTable(from, table, undefined, (all) => (names = all))) first = page;
  } catch (error) {
    if (!/permission denied for (table|view|relation)|command denied/.test(messageOf(error))) throw error;
    understood.otherColumns = 'not checked for absences, since they may not be read';
  }
  const placeOf = (name: string): number =>
    names.includes(name) ? names.indexOf(name) : names.findIndex((one) => one.toLowerCase() === name.toLowerCase());
  const user = options.userColumn ?? (names.length === 0 || placeOf('user_id') >= 0 ? 'user_id' : undefined);
  const named = Object.entries(options).flatMap(([key, name]) => (/Column$/.test(key) && name !== 'none' ? name : []));
  const given = [user, ...named, ...(options.where ?? []).map(columnOfCondition)].filter(
    (one) => typeof one === 'string',
  );
  const mustGuess = !user || (options.layout === 'check-in' && !options.dateColumn && !options.dayColumn);
  const others = names.filter((name, column) => {
    if (given.map(placeOf).includes(column)) return false;
    const values = new Set(first.map((row) => textOf(row[column])));
    const hasWords = values.size <= 64 && ![...values].some((value) => /^\d|.{60}/s.test(value));
    return mustGuess || hasWords || speaksOfCheckIns(name) || ZONE_NAME.test(simplified(name));
  });
  const selected = [...new Set([...given, ...others])];
  // Conditions are tested here and not by the server, so no value goes into a query, and they mean the same as for a file.
  async function* rows(): AsyncGenerator<Row[]> {
    let count = 0;
    for await (const page of readForeignTable(from, table, selected)) yield page.map((row) => rowOf(++count, row));
    understood.tableRows = String(count);
  }
  const sample = [selected, ...first.map((row) => selected.map((name) => row[placeOf(name)] ?? null))];
  return { understood, unit: 'row', isTyped: true, sample: sample.map((row, line) => rowOf(line, row)), rows: rows() };
}

export async function readSql(days: DayImport, given: SqlImport): Promise<Understood> {
  const { layout, bitOrder, firstBit = 0, bitsColumn = 'bit_log', monthColumn = 'month' } = given;
  if (layout === 'user-month' && !bitOrder)
    throw invalid(
      'Say where day 1 is: --bit-order lowest for the lowest bit (the last character), or --bit-order leftmost for the first character.',
    );
  const options = layout === 'user-month' ? { ...given, bitsColumn, monthColumn } : given;
  const ofBits = layout === 'user-month' && { bitOrder: String(bitOrder), firstBit: String(firstBit) };
  const table = await openTable(options, { store: withoutSecrets(given.from), layout, table: given.table, ...ofBits });
  const sample = sampleUnder(table, table.sample[0]);
  const months = new PeriodBits(days);

  function layoutOf(chosen: FileImport, dates: DateReader): Layout {
    const all = { ...options, ...chosen } as SqlImport;
    const users = userColumn(sample, all.userColumn ?? sample.header?.find((name) => name === 'user_id'));
    const { columns, entriesOf } =
      layout === 'user-month' ? monthRows(sample, all, months) : checkInRows(sample, all, dates, users);
    return {
      sample,
      understood: { columns: [users, ...columns].map(({ title }) => title).join(', ') },
      unwatched: [users, ...columns].map(({ at }) => at),
      noteOn: (cells) => ` (user ${quote(cells[users.at])})`,
      entriesOf(row) {
        const user = row.cells[users.at] as string;
        const problem = userProblemOf(user);
        return problem ? [problem] : entriesOf(user, row as SqlRow);
      },
    };
  }
  const otherOrder = `--bit-order ${bitOrder === 'lowest' ? 'leftmost' : 'lowest'}, or check --first-bit`;
  const { layout: _, ...shared } = options;
  return readDays(days, table, shared, layoutOf).finally(() =>
    months.refuseWrongChoice(`--bit-order ${bitOrder}`, otherOrder),
  );
}
