// Finds a column by its name or number. Where two are likely, the error is a question, whose choices the plan can try.
import { type DaybitError, invalid, quote } from '../../../plumbing/errors.js';
import { valueIn } from '../../no-value.js';
import { type AnswerOptions, UndecidedImport } from '../../questions.js';
import { isDate, isNumber, type Sample } from './header.js';
import { PERSON_NAME, simplified, USER_NAMES } from './names.js';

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

/** How a flag can name a column: by its name if that is its own and fits in a condition, or else by its number. */
export function referenceTo({ header }: Sample, column: number): string {
  const name = header?.[column] ?? '';
  const isFit = /^[^-=!\p{C}][^=!\p{C}]*$/u.test(name) && header?.indexOf(name) === header?.lastIndexOf(name);
  return isFit ? name : String(column + 1);
}

function howToChoose({ header }: Sample, flag: string): string {
  const names = header?.slice(0, 30).map(quote).join(', ');
  return `Choose the column with ${flag}, ${header ? `by name or number. The columns are ${names}` : 'by number from 1, since the file has no header'}.`;
}

/** In `likely`, null stands for a file of one person, which has no such column. */
export function columnError(sample: Sample, cause: string, flag: string, likely: (number | null)[] = []): DaybitError {
  const option = flag.slice(2).replace('-column', 'Column') as keyof AnswerOptions;
  const choices = likely
    .slice(0, 4)
    .map((column) => (column === null ? { user: 'ID' } : { [option]: referenceTo(sample, column) }));
  const question = { option, text: `${cause}. ${howToChoose(sample, flag)}`, choices };
  if (!likely.includes(null)) return new UndecidedImport([question], []);
  const text = `${question.text} For one person's file give --user ID, and for a column for each user --layout user-columns.`;
  return new UndecidedImport([{ ...question, text, placeholder: 'ID' }], []);
}

/** A key at the top of a JSON object is likelier than any inside a nested one. */
export function outermost({ nestedFrom }: Sample, columns: number[]): number[] {
  return columns.some((column) => column < nestedFrom) ? columns.filter((column) => column < nestedFrom) : columns;
}

export function onlyColumn(sample: Sample, likely: number[], what: string, flag: string): number {
  const columns = outermost(sample, likely);
  if (columns.length === 1) return columns[0] as number;
  // The choices keep the order of `likely`, and the text has that of the file.
  const listed = columns.slice(0, 10).sort((a, b) => a - b);
  const names = listed.map((column) => quote(nameOf(sample, column)));
  const cause = names.length === 0 ? `no column is clearly ${what}` : `${names.join(' and ')} could each be ${what}`;
  throw columnError(sample, cause, flag, columns);
}

export function columnsNamed({ header }: Sample, test: (name: string) => boolean): number[] {
  return (header ?? []).flatMap((name, column) => (test(simplified(name)) ? column : []));
}

/** `expect` gives a column to a name that may still come. */
export function givenColumn(sample: Sample, given: string, flag: string, expect?: (name: string) => number): number {
  const exact = (sample.header ?? []).flatMap((name, column) => (name === given ? column : []));
  const named = exact.length > 0 ? exact : columnsNamed(sample, (name) => name === simplified(given));
  const [column, another] = outermost(sample, named);
  if (column !== undefined && another === undefined) return column;
  const width = Math.max(sample.header?.length ?? 0, ...sample.rows.map(({ cells }) => cells.length));
  if (column === undefined && isNumber(given) && +given >= 1 && +given <= width) return +given - 1;
  if (column === undefined && expect) return expect(given);
  const cause = `the file has ${column === undefined ? 'no column' : 'several columns'} ${quote(given)}`;
  throw invalid(`Nothing was imported, because ${cause}. ${howToChoose(sample, flag)}`);
}

/** The columns that match the first of `names` that any column matches. */
export function bestNamed(sample: Sample, names: RegExp[], among = allColumns(sample)): number[] {
  const ranks = names.map((pattern) =>
    columnsNamed(sample, (name) => pattern.test(name)).filter((column) => among.includes(column)),
  );
  const outer = new Set(outermost(sample, ranks.flat()));
  return ranks.map((columns) => columns.filter((column) => outer.has(column))).find(({ length }) => length > 0) ?? [];
}

function mayNumberRows(sample: Sample, column: number): boolean {
  const values = valuesIn(sample, column);
  return allColumns(sample).length > 2 && values.length > 0 && new Set(values).size === values.length;
}

export function userColumn(sample: Sample, given: string | undefined, mayBeOnePerson = false): number {
  const flag = '--user-column';
  if (given !== undefined) return givenColumn(sample, given, flag);
  const named = bestNamed(sample, USER_NAMES);
  const column = named.length === 0 ? undefined : onlyColumn(sample, named, 'the user', flag);
  const isId = (some: number): boolean => /id$|^no$|序号/.test(simplified(nameOf(sample, some)));
  if (column !== undefined && !(simplified(nameOf(sample, column)) === 'id' && mayNumberRows(sample, column)))
    return column;
  const isFlag = (some: number): boolean => valuesIn(sample, some).every((value) => /^(0|1|true|false)$/i.test(value));
  // Without a name that speaks of people, the user usually stands before the date.
  const before = allColumns(sample).slice(0, Math.max(0, sample.rows[0]?.cells.findIndex(isDate) ?? 1));
  const likely = [
    ...columnsNamed(sample, (name) => PERSON_NAME.test(name)),
    ...before.filter((some) => !(isId(some) && mayNumberRows(sample, some)) && !isFlag(some)),
  ];
  const cause =
    column === undefined
      ? 'no column is clearly the user'
      : `${quote(nameOf(sample, column))} may number the rows and not the users`;
  throw columnError(sample, cause, flag, [
    ...[...new Set(likely)].slice(0, 2),
    ...(mayBeOnePerson ? [null] : []),
    ...named,
  ]);
}
