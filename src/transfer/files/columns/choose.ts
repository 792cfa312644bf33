// Finds a column by its name or number. Where two are likely, the error is a question, whose choices the plan can try.
import { invalid, quote } from '../../../plumbing/errors.js';
import { type AnswerOptions, flagName, UndecidedImport } from '../../questions.js';
import { type Column, columnAt, isNumber, type Sample } from './header.js';
import { simplified } from './names.js';

/** What the column of each option holds. */
const CONTENTS = {
  userColumn: 'the user',
  dateColumn: 'the date',
  timeColumn: 'the time of the check-in',
  zoneColumn: 'the zone',
  amountColumn: 'the amount',
};

export const titlesOf = (columns: Column[]): string => columns.map(({ title }) => quote(title)).join(' and ');
export const named = (columns: Column[], pattern: RegExp): Column[] => columns.filter(({ name }) => pattern.test(name));

/** How a flag can name a column: by its name if that is its own and fits in a condition, or else by its number. */
export function referenceTo({ header }: Sample, at: number): string {
  const name = header?.[at] ?? '';
  const isFit = /^[^-=!\p{C}][^=!\p{C}]*$/u.test(name) && header?.indexOf(name) === header?.lastIndexOf(name);
  return isFit ? name : String(at + 1);
}

function howToChoose({ header }: Sample, option: string): string {
  const names = header?.slice(0, 30).map(quote).join(', ');
  return `Choose the column with ${flagName(option)}, ${header ? `by name or number. The columns are ${names}` : 'by number from 1, since the file has no header'}.`;
}

/** Asks for the column of an option. Among the `likely`, a choice that is no column stands as it is. */
export function whichColumn(
  sample: Sample,
  option: keyof AnswerOptions,
  cause: string,
  likely: (Column | AnswerOptions)[],
): UndecidedImport {
  const choices = likely.slice(0, 4).map((one) => ('at' in one ? { [option]: referenceTo(sample, one.at) } : one));
  const placeholder = choices.find(({ user }) => user)?.user as string | undefined;
  return new UndecidedImport([{ option, text: `${cause}. ${howToChoose(sample, option)}`, choices, placeholder }]);
}

/** A key at the top of a JSON object is likelier than any inside a nested one. */
export function outermost(columns: Column[]): Column[] {
  return columns.every(({ isNested }) => isNested) ? columns : columns.filter(({ isNested }) => !isNested);
}

export function onlyColumn(sample: Sample, option: keyof typeof CONTENTS, likely: Column[]): Column {
  const columns = outermost(likely);
  if (columns.length === 1) return columns[0] as Column;
  // The choices keep the order of `likely`, and the text has that of the file.
  const titles = titlesOf(columns.slice(0, 10).sort((a, b) => a.at - b.at));
  const cause = titles ? `${titles} could each be` : 'no column is clearly';
  throw whichColumn(sample, option, `${cause} ${CONTENTS[option]}`, columns);
}

/** `expect` gives a place to a name that may still come. */
export function givenColumn(sample: Sample, option: string, given: string, expect?: (name: string) => number): Column {
  const { columns, header, rows } = sample;
  const exact = columns.filter(({ at }) => header?.[at] === given);
  const alike = header ? columns.filter(({ name }) => name === simplified(given)) : [];
  const [column, another] = outermost(exact.length > 0 ? exact : alike);
  if (column && !another) return column;
  const width = Math.max(columns.length, ...rows.map(({ cells }) => cells.length));
  if (!column && isNumber(given) && +given >= 1 && +given <= width) return columnAt(sample, +given - 1);
  if (!column && expect) return columnAt(sample, expect(given));
  const cause = `the file has ${column ? 'several columns' : 'no column'} ${quote(given)}`;
  throw invalid(`Nothing was imported, because ${cause}. ${howToChoose(sample, option)}`);
}

/** The columns that match the first of `names` that any column matches. */
export function bestNamed(columns: Column[], names: RegExp[]): Column[] {
  const outer = outermost(names.flatMap((pattern) => named(columns, pattern)));
  return names.map((pattern) => [...new Set(named(outer, pattern))]).find(({ length }) => length > 0) ?? [];
}
