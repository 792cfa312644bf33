// Which row is the header, and which columns hold the user and the date. Two likely answers are an error.
import { type DaybitError, invalid, quote } from '../../plumbing/errors.js';
import { readWrittenDate } from '../written-dates.js';
import type { Row } from './records.js';
import { isBlank, type Table, TITLE_ROWS } from './table.js';

/** From the most telling names to the least. */
const USER_NAMES = [
  /^(user|member|account|customer|player|student|employee)(id|no|number)$|^(user|uid)$|^(用户|用戶|会员|會員)(id|编号|編號|号)?$/,
  /^(username|member|account|customer|player|openid|unionid|distinctid|email|用户名|账号|帐号|工号|学号|手机号)$/,
  /^id$/,
];
const DATE_NAME = /date|day|time|(ed|in)(at|on)$|^(at|ts|dt|when|created)$|日期|时间|時間/;

export interface Layout {
  /** Null in a file without one. */
  header: string[] | null;
  /** The last line above the data. */
  line: number;
  sample: Row[];
}

export function simplified(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_.*"-]/g, '');
}

const isNumber = (column: string | undefined): boolean => /^\d+$/.test(column ?? '');
const isDate = (cell: string): boolean => readWrittenDate(cell.trim()) !== null;
const filled = ({ cells }: Row): number => cells.filter((cell) => cell.trim() !== '').length;

/** `other` is the second column that is needed: a date or an amount, whose values have digits. */
export function findLayout(
  { sample }: Table,
  user: string | undefined,
  other: string | undefined,
  otherName = DATE_NAME,
): Layout {
  const top = sample.slice(0, TITLE_ROWS + 1).filter((row) => !isBlank(row));
  const names = (row: Row, given: string | undefined, known: RegExp[]): boolean =>
    row.cells
      .map(simplified)
      .some((name) =>
        given && !isNumber(given) ? name === simplified(given) : known.some((pattern) => pattern.test(name)),
      );
  const layout = (header: Row | undefined, line: number): Layout => ({
    header: header?.cells.map((cell) => cell.trim()) ?? null,
    line,
    sample: sample.filter((row) => row.line > line && !isBlank(row)),
  });
  const wide = top.filter((row) => filled(row) > 1);
  const headers = wide.filter((row) => !row.cells.some(isDate));
  const named = headers.find((row) => names(row, user, USER_NAMES) && names(row, other, [otherName]));
  if (named && !(isNumber(other) && /\d/.test(named.cells[Number(other) - 1] ?? ''))) return layout(named, named.line);

  const isData = ({ cells }: Row): boolean =>
    isNumber(other)
      ? /\d/.test(cells[Number(other) - 1] ?? '')
      : cells.some((cell) => isDate(cell) || /^\s*\d+\s*$/.test(cell));
  const data = wide.find((row) => row.line > 0 && !row.problem && isData(row));
  const above = headers.filter(({ line }) => line < (data?.line ?? Infinity));
  const header = above.find((row) => names(row, user, USER_NAMES)) ?? (data ? above.at(-1) : above[0]);
  return layout(header, header?.line ?? (data?.line ?? 1) - 1);
}

export function nameOf({ header }: Layout, column: number): string {
  return header?.[column] || `column ${column + 1}`;
}

function columnError({ header }: Layout, cause: string, flag: string): DaybitError {
  const choice = header
    ? `by name or number. The columns are ${header.slice(0, 30).map(quote).join(', ')}`
    : 'by number from 1, since the file has no header';
  return invalid(`Nothing was imported, because ${cause}. Choose the column with ${flag}, ${choice}.`);
}

export function onlyColumn(layout: Layout, columns: number[], what: string, flag: string): number {
  if (columns.length === 1) return columns[0] as number;
  const names = columns.slice(0, 10).map((column) => quote(nameOf(layout, column)));
  throw columnError(
    layout,
    names.length === 0 ? `no column is clearly ${what}` : `${names.join(' and ')} could each be ${what}`,
    flag,
  );
}

export function columnsNamed({ header }: Layout, test: (name: string) => boolean): number[] {
  return (header ?? []).flatMap((name, column) => (test(simplified(name)) ? column : []));
}

export function givenColumn(layout: Layout, given: string, flag: string): number {
  const exact = (layout.header ?? []).flatMap((name, column) => (name === given ? column : []));
  const named = exact.length > 0 ? exact : columnsNamed(layout, (name) => name === simplified(given));
  if (named.length > 0) return onlyColumn(layout, named, quote(given), flag);
  const width = Math.max(layout.header?.length ?? 0, ...layout.sample.map(({ cells }) => cells.length));
  if (isNumber(given) && +given >= 1 && +given <= width) return +given - 1;
  throw columnError(layout, `the file has no column ${quote(given)}`, flag);
}

function valuesIn({ sample }: Layout, column: number): string[] {
  return sample.flatMap(({ cells }) => cells[column]?.trim() || []);
}

export function userColumn(layout: Layout, given: string | undefined): number {
  if (given !== undefined) return givenColumn(layout, given, '--user-column');
  const ranks = USER_NAMES.map((pattern) => columnsNamed(layout, (name) => pattern.test(name)));
  const best = ranks.find((columns) => columns.length > 0) ?? [];
  const column = onlyColumn(layout, best, 'the user', '--user-column');
  const values = valuesIn(layout, column);
  const neverRepeats = values.length > 0 && new Set(values).size === values.length;
  if (best === ranks.at(-1) && (layout.header as string[]).length > 2 && neverRepeats)
    throw columnError(
      layout,
      `${quote(nameOf(layout, column))} may number the rows and not the users`,
      '--user-column',
    );
  return column;
}

export function dateColumn(layout: Layout, given: string | undefined, user: number): number {
  if (given !== undefined) return givenColumn(layout, given, '--date-column');
  const named = columnsNamed(layout, (name) => DATE_NAME.test(name)).filter((column) => column !== user);
  const dated = (layout.header ?? layout.sample[0]?.cells ?? []).flatMap((_, column) => {
    // Under any other name, a long number is more likely an id or a telephone than a date.
    const values = valuesIn(layout, column);
    const dates = values.filter((cell) => isDate(cell) && (named.includes(column) || !isNumber(cell)));
    return column !== user && dates.length > values.length / 2 ? column : [];
  });
  return onlyColumn(layout, dated.length > 0 ? dated : named, 'the date', '--date-column');
}
