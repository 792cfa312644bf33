// Finds a column by its name or number. Two likely answers are an error.
import { type DaybitError, invalid, quote } from '../../../plumbing/errors.js';
import { valueIn } from '../../no-value.js';
import { isNumber, type Layout } from './header.js';
import { simplified, USER_NAMES } from './names.js';

export function nameOf({ header }: Layout, column: number): string {
  return header?.[column] || `column ${column + 1}`;
}

export function allColumns({ header, sample }: Layout): number[] {
  return [...(header ?? sample[0]?.cells ?? []).keys()];
}

/** Those of the sample that are not empty. */
export function valuesIn({ sample }: Layout, column: number): string[] {
  return sample.flatMap(({ cells }) => valueIn(cells[column]) || []);
}

export function columnError({ header }: Layout, cause: string, flag: string, otherCure = ''): DaybitError {
  const choice = header
    ? `by name or number. The columns are ${header.slice(0, 30).map(quote).join(', ')}`
    : 'by number from 1, since the file has no header';
  return invalid(`Nothing was imported, because ${cause}. Choose the column with ${flag}, ${choice}.${otherCure}`);
}

/** A key at the top of a JSON object is likelier than any inside a nested one. */
export function outermost({ nestedFrom }: Layout, columns: number[]): number[] {
  return columns.some((column) => column < nestedFrom) ? columns.filter((column) => column < nestedFrom) : columns;
}

export function onlyColumn(layout: Layout, likely: number[], what: string, flag: string): number {
  const columns = outermost(layout, likely);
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

/** The columns with the most telling of `names`. */
export function bestNamed(layout: Layout, names: RegExp[], among = allColumns(layout)): number[] {
  const ranks = names.map((pattern) =>
    columnsNamed(layout, (name) => pattern.test(name)).filter((column) => among.includes(column)),
  );
  const outer = new Set(outermost(layout, ranks.flat()));
  return ranks.map((columns) => columns.filter((column) => outer.has(column))).find(({ length }) => length > 0) ?? [];
}

/** `otherCure` is a sentence for a file that may have no column of users at all. */
export function userColumn(layout: Layout, given: string | undefined, otherCure = ''): number {
  const flag = '--user-column';
  if (given !== undefined) return givenColumn(layout, given, flag);
  const named = bestNamed(layout, USER_NAMES);
  if (named.length === 0) throw columnError(layout, 'no column is clearly the user', flag, otherCure);
  const column = onlyColumn(layout, named, 'the user', flag);
  const values = valuesIn(layout, column);
  const neverRepeats = values.length > 0 && new Set(values).size === values.length;
  if (simplified(nameOf(layout, column)) === 'id' && allColumns(layout).length > 2 && neverRepeats)
    throw columnError(layout, `${quote(nameOf(layout, column))} may number the rows and not the users`, flag);
  return column;
}
