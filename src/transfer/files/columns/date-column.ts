// Which column holds the day of a check-in, and which its time of day.
import { quote } from '../../../plumbing/errors.js';
import { isWeekday, readWrittenDate } from '../../written-dates.js';
import { isClock } from '../../written-times.js';
import { allColumns, bestNamed, columnError, givenColumn, nameOf, onlyColumn, outermost, valuesIn } from './choose.js';
import { isNumber, type Layout } from './header.js';
import { DATE_NAME, dateRank, LIKELIEST, LIKELY, simplified, TIME_NAMES, UNNAMED, UNRELATED } from './names.js';

interface Candidate {
  column: number;
  name: string;
  rank: number;
  values: string[];
}

/** A header such as 3/1, 3月1日 or 1, in a table with a column for each day. */
const DAY_WITHOUT_YEAR = /^\d\d?(月\d\d?)?[日号]?$|^\d\d?[-/.]\d\d?$/;

const isMostly = (values: string[], test: (value: string) => boolean): boolean =>
  values.filter(test).length > values.length / 2;

/** The more a number looks like an id, a telephone or an amount, the more its column's name must vouch for it. */
function isDateUnder({ name, rank }: Candidate, value: string): boolean {
  const form = readWrittenDate(value)?.form;
  if (form === 'serial') return rank <= LIKELY && (/date|day|日/.test(name) || !isNumber(value));
  if (form === undefined || !/^[\d.e+]+$/i.test(value) || /\..*\./.test(value)) return form !== undefined;
  return form === 'unix' && !/^(\d{10}|\d{13})(\.|$)/.test(value) ? rank <= LIKELY : DATE_NAME.test(name);
}

/** Under a name such as `day` or `time`, these are no attempt at a date. */
function isOtherThanDate(value: string): boolean {
  return /^-?\d{1,4}([.,]\d+)?$|^(true|false|yes|no)$/i.test(value) || isClock(value) || isWeekday(value);
}

/** Whether a column that cannot be read is likelier to be the day than the one that can. */
function outranks(rival: Candidate, chosen: Candidate): boolean {
  if (rival.rank > LIKELY || rival.rank >= chosen.rank) return false;
  if (chosen.rank === UNRELATED) return true;
  return rival.values.length === 0 ? rival.rank === LIKELIEST : !isMostly(rival.values, isOtherThanDate);
}

export function dateColumn(layout: Layout, given: string | undefined, user?: number): number {
  if (given !== undefined) return givenColumn(layout, given, '--date-column');
  const refuse = (cause: string): Error => columnError(layout, cause, '--date-column');
  const shown = ({ column }: Candidate): string => quote(nameOf(layout, column));
  const candidates = allColumns(layout).flatMap((column): Candidate[] => {
    const name = simplified(layout.header?.[column] ?? '');
    return column === user ? [] : [{ column, name, rank: dateRank(name), values: valuesIn(layout, column) }];
  });
  const columnsOf = (some: Candidate[]): number[] => some.map(({ column }) => column);
  const only = (some: Candidate[]): number => onlyColumn(layout, columnsOf(some), 'the date', '--date-column');

  const dated = candidates.filter((one) => isMostly(one.values, (value) => isDateUnder(one, value)));
  if (dated.length === 0) {
    // The rows will each say what is wrong with their date. A number, though, would be read as one.
    const named = candidates.filter(({ name }) => DATE_NAME.test(name));
    return only(named.filter(({ rank, values }) => rank === LIKELIEST || !values.some(readWrittenDate)));
  }
  const outer = outermost(layout, columnsOf(dated));
  const likeliest = dated.filter(({ rank, column }) => rank === LIKELIEST && outer.includes(column));
  const column = only(likeliest.length > 0 ? likeliest : dated);
  const chosen = dated.find((one) => one.column === column) as Candidate;

  const rival = candidates.find((one) => !dated.includes(one) && outranks(one, chosen));
  if (rival)
    throw refuse(
      `${shown(rival)} looks like the day of the check-in, but its values, such as ${quote(rival.values[0] ?? '')}, are not dates in a known form, while those of ${shown(chosen)} are`,
    );
  const days = layout.header?.filter((name) => DAY_WITHOUT_YEAR.test(name)) ?? [];
  if (chosen.rank >= UNNAMED && days.length > 2)
    throw refuse(
      `headers such as ${quote(days[0])} look like days without a year, and only ${shown(chosen)} has dates`,
    );
  return column;
}

/** The columns that could hold the time of day of a date that has none. */
export function timeColumns(layout: Layout, date: number): number[] {
  const hasOwnTime = (value: string): boolean => {
    const written = readWrittenDate(value);
    return written?.form === 'unix' || Boolean(written?.timeMs);
  };
  if (isMostly(valuesIn(layout, date), hasOwnTime)) return [];
  const clocks = allColumns(layout).filter((column) => isMostly(valuesIn(layout, column), isClock));
  return layout.header ? bestNamed(layout, TIME_NAMES, clocks) : clocks.filter((column) => column === date + 1);
}
