// Which column holds the day of a check-in, and which its time of day.
import { quote } from '../../../plumbing/errors.js';
import { isWeekday, readWrittenDate } from '../../written-dates.js';
import { isClock } from '../../written-times.js';
import { allColumns, bestNamed, columnError, givenColumn, nameOf, onlyColumn, outermost, valuesIn } from './choose.js';
import { isNumber, type Layout } from './header.js';
import {
  DATE_NAME,
  dateRank,
  LIKELIEST,
  LIKELY,
  POSSIBLE,
  simplified,
  TIME_NAMES,
  UNNAMED,
  UNRELATED,
} from './names.js';

interface Candidate {
  column: number;
  name: string;
  rank: number;
  values: string[];
}

/** A header such as 3/1, 3月1日 or 1, in a table with a column for each day. */
const DAY_WITHOUT_YEAR = /^\d\d?(月\d\d?)?[日号]?$|^\d\d?[-/.]\d\d?$/;

const NAMES_A_DAY = /date|day|日/;
/** Seconds or milliseconds since 2001. */
const USUAL_UNIX_TIME = /^(\d{10}|\d{13})(\.|$)/;
/** Beside `date`, an instant under one of these names is the same check-in, perhaps on another day in this zone. */
const INSTANT_NAME = /^(time|timestamp|datetime|ts|at|时间|時間)$/;

const isMostly = (values: string[], test: (value: string) => boolean): boolean =>
  values.filter(test).length > values.length / 2;

/** The more a number looks like an id, a telephone or an amount, the more its column's name must vouch for it. */
function isDateUnder({ name, rank }: Candidate, value: string): boolean {
  const form = readWrittenDate(value)?.form;
  if (form === undefined) return false;
  if (form === 'serial') return rank < POSSIBLE && (NAMES_A_DAY.test(name) || !isNumber(value));
  if (form === 'unix' && !USUAL_UNIX_TIME.test(value)) return rank < POSSIBLE && DATE_NAME.test(name);
  return !isNumber(value) || DATE_NAME.test(name);
}

/** Under a name such as `day` or `time`, these are no attempt at a date. */
function isOtherThanDate({ name, rank }: Candidate, value: string): boolean {
  const isDuration = rank !== LIKELIEST && !NAMES_A_DAY.test(name) && /^\d[\d.,]* ?\p{L}*$/u.test(value);
  return (
    isDuration ||
    /^(day ?|d|第|-)?\d{1,4}([.,]\d+|天)?$|^(true|false|yes|no)$/i.test(value) ||
    isClock(value) ||
    isWeekday(value)
  );
}

/** Whether a column that cannot be read is as likely to be the day as the one that can. */
function isRival(rival: Candidate, chosen: Candidate): boolean {
  const { rank, name, values } = rival;
  const triesDates = values.length > 0 && !isMostly(values, (value) => isOtherThanDate(rival, value));
  if (chosen.rank === UNRELATED) {
    const hasSerials = isMostly(values, (value) => readWrittenDate(value)?.form === 'serial');
    return rank <= LIKELY || (rank < UNNAMED && triesDates) || (rank === UNNAMED && hasSerials);
  }
  if (chosen.rank === LIKELIEST) return false;
  if (rank === LIKELIEST) return triesDates || values.length === 0;
  return rank === LIKELY && triesDates && (chosen.rank > LIKELY || NAMES_A_DAY.test(name));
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
    const likeliest = named.filter(({ rank }) => rank === LIKELIEST);
    return only(likeliest.length > 0 ? likeliest : named.filter(({ values }) => !values.some(isNumber)));
  }
  const outer = outermost(layout, columnsOf(dated));
  const likeliest = dated.filter(({ rank, column }) => rank === LIKELIEST && outer.includes(column));
  const instants = dated.filter(({ name }) => INSTANT_NAME.test(name));
  const column = only(likeliest.length > 0 ? [...likeliest, ...instants] : dated);
  const chosen = dated.find((one) => one.column === column) as Candidate;

  const rival = candidates.find(
    (one) =>
      !dated.includes(one) && outermost(layout, [one.column, column]).includes(one.column) && isRival(one, chosen),
  );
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
