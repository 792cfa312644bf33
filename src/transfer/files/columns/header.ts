// Finds a table's header, which may stand under lines of titles, or be missing.
import { valueIn } from '../../no-value.js';
import { readWrittenDate } from '../../written-dates.js';
import { isBlank, type Row, type Table, topOf } from '../table.js';
import { DATE_NAME, simplified, USER_NAMES } from './names.js';

export interface Column {
  /** Its place among a row's cells. */
  at: number;
  /** For people: its header, or else its number. */
  title: string;
  /** For patterns: its header as `simplified` gives it. */
  name: string;
  /** Its first values, without the empty ones. */
  values: string[];
  /** In JSON: whether it lies inside a nested object. */
  isNested?: boolean;
}

/** The start of a table, from which its columns are chosen. */
export interface Sample {
  /** Null in a file without one. */
  header: string[] | null;
  /** The last line above the data. */
  headerLine: number;
  /** The first rows of data. */
  rows: Row[];
  columns: Column[];
}

export const isNumber = (text: string | undefined): boolean => /^\d+$/.test(text ?? '');
export const isDate = (cell: string | undefined): boolean => readWrittenDate(cell?.trim() ?? '') !== null;
const filled = ({ cells }: Row): number => cells.filter((cell) => cell.trim() !== '').length;

/** A row can have more cells than there are `columns`. */
export function columnAt({ header, rows, columns }: Sample, at: number): Column {
  const [title = '', values] = [header?.[at], rows.flatMap(({ cells }) => valueIn(cells[at]) || [])];
  return columns[at] ?? { at, title: title || `column ${at + 1}`, name: simplified(title), values };
}

export function sampleUnder(table: Table, row: Row | undefined, headerLine = row?.line ?? 0): Sample {
  const header = table.keys?.names ?? row?.cells.map((cell) => cell.trim()) ?? null;
  const rows = table.sample.filter((one) => one.line > headerLine && !isBlank(one));
  const sample: Sample = { header, headerLine, rows, columns: [] };
  for (const at of (header ?? rows[0]?.cells ?? []).keys())
    sample.columns.push({ ...columnAt(sample, at), isNested: at >= (table.keys?.nestedFrom ?? Infinity) });
  return sample;
}

/** Whether a row has the name that was given, or else one of those that are known. */
export function hasName({ cells }: Row, given: string | undefined, known: RegExp[]): boolean {
  return cells
    .map(simplified)
    .some((name) =>
      given && !isNumber(given) ? name === simplified(given) : known.some((pattern) => pattern.test(name)),
    );
}

/** The first of some rows that has a name such as "date" right above a date. */
export function rowAboveDates(rows: Row[]): Row | undefined {
  return rows.find(({ cells }, index) =>
    cells.some(
      (cell, column) => DATE_NAME.test(simplified(cell)) && !isDate(cell) && isDate(rows[index + 1]?.cells[column]),
    ),
  );
}

/**
 * `user` and `other` are the columns that were given by flags, if any. The other column is a date or an amount, so its
 * values have digits, and `otherName` matches its usual names.
 */
export function findHeader(
  table: Table,
  user: string | undefined,
  other: string | undefined,
  otherName = DATE_NAME,
): Sample {
  const top = topOf(table);
  // JSON's header is its keys, which stand on no line.
  if (top[0]?.line === 0) return sampleUnder(table, top[0]);
  const severalCells = top.filter((row) => filled(row) > 1);
  const wide = severalCells.length > 0 ? severalCells : top;
  const headers = wide.filter((row) => !row.cells.some(isDate));
  const named = headers.find((row) => hasName(row, user, USER_NAMES) && hasName(row, other, [otherName]));
  if (named && !(isNumber(other) && /\d/.test(named.cells[Number(other) - 1] ?? ''))) return sampleUnder(table, named);

  const isData = ({ cells }: Row): boolean =>
    isNumber(other)
      ? /\d/.test(cells[Number(other) - 1] ?? '')
      : cells.some((cell) => isDate(cell) || isNumber(cell.trim()));
  const data = wide.find((row) => !row.problem && isData(row));
  const above = headers.filter(({ line }) => line < (data?.line ?? Infinity));
  const header =
    above.find((row) => hasName(row, user, USER_NAMES)) ?? rowAboveDates(top) ?? (data ? above.at(-1) : above[0]);
  return sampleUnder(table, header, header?.line ?? (data?.line ?? 1) - 1);
}

export function repeatsHeader({ header }: Sample, { cells }: Row): boolean {
  if (!header || (cells[0]?.trim() ?? '') !== header[0]) return false;
  return header.every((name, column) => (cells[column]?.trim() ?? '') === name);
}
