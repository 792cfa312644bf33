// Finds a column by its name or number. Where two are likely, the error asks for a choice.
import { type DaybitError, invalid, quote } from '../../../plumbing/errors.js';
import { valueIn } from '../../no-value.js';
import { isNumber, type Sample } from './header.js';
import { simplified, USER_NAMES } from './names.js';

export function nameOf({ header }: Sample, column: number): string {
  return header?.[column] || `column ${column + 1}`;
}

export function allColumns({ header, rows }: Sample): number[] {
  return [...(header ?? rows[0]?.cells ?? []).keys()];
}

/** The column's values in the sample, without the empty ones. */
export function valuesIn({ rows }: Sample, column: number): string[] {
  return rows.flatMap(({ cells }) => valueIn(cells[column]) || []);
}

export function columnError({ header }: Sample, cause: string, flag: string, otherAdvice = ''): DaybitError {
  const choice = header
    ? `by name or number. The columns are ${header.slice(0, 30).map(quote).join(', ')}`
    : 'by number from 1, since the file has no header';
  return invalid(`Nothing was imported, because ${cause}. Choose the column with ${flag}, ${choice}.${otherAdvice}`);
}

/** A key at the top of a JSON object is likelier than any inside a nested one. */
export function outermost({ nestedFrom }: Sample, columns: number[]): number[] {
  return columns.some((column) => column < nestedFrom) ? columns.filter((column) => column < nestedFrom) : columns;
}

export function onlyColumn(sample: Sample, likely: number[], what: string, flag: string): number {
  const columns = outermost(sample, likely);
  if (columns.length === 1) return columns[0] as number;
  const names = columns.slice(0, 10).map((column) => quote(nameOf(sample, column)));
  throw columnError(
    sample,
    names.length === 0 ? `no column is clearly ${what}` : `${names.join(' and ')} could each be ${what}`,
    flag,
  );
}

export function columnsNamed({ header }: Sample, test: (name: string) => boolean): number[] {
  return (header ?? []).flatMap((name, column) => (test(simplified(name)) ? column : []));
}

export function givenColumn(sample: Sample, given: string, flag: string): number {
  const exact = (sample.header ?? []).flatMap((name, column) => (name === given ? column : []));
  const named = exact.length > 0 ? exact : columnsNamed(sample, (name) => name === simplified(given));
  if (named.length > 0) return onlyColumn(sample, named, quote(given), flag);
  const width = Math.max(sample.header?.length ?? 0, ...sample.rows.map(({ cells }) => cells.length));
  if (isNumber(given) && +given >= 1 && +given <= width) return +given - 1;
  throw columnError(sample, `the file has no column ${quote(given)}`, flag);
}

/** The columns that match the first of `names` that any column matches. */
export function bestNamed(sample: Sample, names: RegExp[], among = allColumns(sample)): number[] {
  const ranks = names.map((pattern) =>
    columnsNamed(sample, (name) => pattern.test(name)).filter((column) => among.includes(column)),
  );
  const outer = new Set(outermost(sample, ranks.flat()));
  return ranks.map((columns) => columns.filter((column) => outer.has(column))).find(({ length }) => length > 0) ?? [];
}

/** `otherAdvice` is added to the error for a file that may have no column of users at all. */
export function userColumn(sample: Sample, given: string | undefined, otherAdvice = ''): number {
  const flag = '--user-column';
  if (given !== undefined) return givenColumn(sample, given, flag);
  const named = bestNamed(sample, USER_NAMES);
  if (named.length === 0) throw columnError(sample, 'no column is clearly the user', flag, otherAdvice);
  const column = onlyColumn(sample, named, 'the user', flag);
  const values = valuesIn(sample, column);
  const neverRepeats = values.length > 0 && new Set(values).size === values.length;
  if (simplified(nameOf(sample, column)) === 'id' && allColumns(sample).length > 2 && neverRepeats)
    throw columnError(sample, `${quote(nameOf(sample, column))} may number the rows and not the users`, flag);
  return column;
}
