// Which column holds the day of a check-in, and which its time of day.
import { quote } from '../../../plumbing/errors.js';
import type { DateReader } from '../../date-reader.js';
import type { FileImport } from '../../options.js';
import { isWeekday, readWrittenDate } from '../../written-dates.js';
import { clockIn, DAY_FRACTION, isClock, zoneIn } from '../../written-times.js';
import {
  allColumns,
  bestNamed,
  columnError,
  columnsNamed,
  givenColumn,
  nameOf,
  onlyColumn,
  outermost,
  valuesIn,
} from './choose.js';
import { isNumber, type Sample } from './header.js';
import {
  ACT_NAME,
  CHECK_IN,
  DATE_NAME,
  dateRank,
  LIKELIEST,
  LIKELY,
  LIST_NAME,
  POSSIBLE,
  simplified,
  TIME_NAMES,
  UNNAMED,
  UNRELATED,
  ZONE_NAME,
} from './names.js';

interface Candidate {
  column: number;
  name: string;
  rank: number;
  values: string[];
}

/** A header such as 3/1, 3月1日 or 1, in a table with a column for each day. */
const DAY_WITHOUT_YEAR = /^\d\d?(月\d\d?)?[日号]?$|^\d\d?[-/.]\d\d?$/;

const DATE_PART = new RegExp(`^${CHECK_IN}?(month|day|月份?|日)$`);

const NAMES_A_DAY = /date|day|日/;
/** A Unix time in seconds or milliseconds, from 2001 on. */
const USUAL_UNIX_TIME = /^(\d{10}|\d{13})(\.|$)/;
/** Beside `date`, an instant under one of these names is the same check-in, perhaps on another day in this zone. */
const INSTANT_NAME = /^(time|timestamp|datetime|ts|at|时间|時間)$/;

/** A time such as 230500. Only the name of its column tells it from a number. */
const BARE_TIME = /^([01]\d|2[0-3])[0-5]\d[0-5]\d$/;

const MONTH = '(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])';
/** The start of a date that cannot be read whole. */
const DATE_STARTS = [
  // 03-01, 3月1日, 2026/03
  /^(\d\d?|\d{4}) ?[-/年月] ?\d\d?(?![\d:])/,
  // 1.3. and 03.01, but not the amount 7.5
  /^\d\d?\.\d\d?\.(?!\d+\.)|^0\d\.\d\d/,
  // 4. März, Mar 4
  new RegExp(`^\\d\\d?(\\.|st|nd|rd|th)?[- ]?${MONTH}|^([a-z]+,? )?${MONTH}[a-z]*\\.?[- ]\\d`, 'i'),
];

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

/** Whether a value under a name such as `day` or `time` is plainly something else: a duration, a count, a flag or a weekday. */
function isOtherThanDate({ name, rank }: Candidate, value: string): boolean {
  const isDuration = rank !== LIKELIEST && !NAMES_A_DAY.test(name) && /^\d[\d.,]* ?\p{L}*$/u.test(value);
  return (
    isDuration ||
    /^(day ?|d|第|-)?\d{1,4}([.,]\d+|天)?$|^(true|false|yes|no)$/i.test(value) ||
    isClock(value) ||
    isWeekday(value)
  );
}

/** Under a name that does not speak of dates, a column's values must show that they are meant as such. */
function resemblesDates({ name, values }: Candidate): boolean {
  return isMostly(values, (value) => {
    const form = readWrittenDate(value)?.form;
    if (form === undefined) return DATE_STARTS.some((start) => start.test(value.normalize('NFKC')));
    return form !== 'unix' || ACT_NAME.test(name);
  });
}

/**
 * Whether a column whose values are not readable dates is as likely to be the day of the check-in as the chosen one. The
 * file is then refused, so that a column such as `created_at` does not stand in for the real one.
 */
function isRival(rival: Candidate, chosen: Candidate): boolean {
  const { rank, name, values } = rival;
  const triesDates = values.length > 0 && !isMostly(values, (value) => isOtherThanDate(rival, value));
  if (chosen.rank === LIKELIEST) return false;
  if (ACT_NAME.test(name) && resemblesDates(rival)) return true;
  if (LIST_NAME.test(name) && values.length === 0) return true;
  if (chosen.rank === UNRELATED)
    return rank <= LIKELY || (rank < UNNAMED && triesDates) || (rank === UNNAMED && resemblesDates(rival));
  if (rank === LIKELIEST) return triesDates || values.length === 0;
  return rank === LIKELY && triesDates && (chosen.rank > LIKELY || NAMES_A_DAY.test(name));
}

/** Why a rival was not taken for a column of dates. */
function doubtAbout({ values }: Candidate): string {
  if (values.length === 0) return 'its first rows are empty or hold lists';
  const unreadable = values.find((value) => !readWrittenDate(value));
  return unreadable === undefined
    ? `its values, such as ${quote(values[0])}, could be dates or other numbers`
    : `its values, such as ${quote(unreadable)}, are not dates in a known form`;
}

export function dateColumn(sample: Sample, given: string | undefined, user?: number): number {
  if (given !== undefined) return givenColumn(sample, given, '--date-column');
  const refuse = (cause: string, likely: Candidate[] = []): Error =>
    columnError(sample, cause, '--date-column', columnsOf(likely));
  const shown = ({ column }: Candidate): string => quote(nameOf(sample, column));
  const candidates = allColumns(sample).flatMap((column): Candidate[] => {
    const name = simplified(sample.header?.[column] ?? '');
    return column === user ? [] : [{ column, name, rank: dateRank(name), values: valuesIn(sample, column) }];
  });
  const columnsOf = (some: Candidate[]): number[] => some.map(({ column }) => column);
  const only = (some: Candidate[]): number => onlyColumn(sample, columnsOf(some), 'the date', '--date-column');

  const dated = candidates.filter((one) => isMostly(one.values, (value) => isDateUnder(one, value)));
  if (dated.length === 0) {
    // With a column chosen by its name alone, each row reports what is wrong with its date. Numbers are avoided, since
    // they could pass for dates.
    const named = candidates.filter(({ name }) => DATE_NAME.test(name));
    const likeliest = named.filter(({ rank }) => rank === LIKELIEST);
    return only(likeliest.length > 0 ? likeliest : named.filter(({ values }) => !values.some(isNumber)));
  }
  const outer = outermost(sample, columnsOf(dated));
  const likeliest = dated.filter(({ rank, column }) => rank === LIKELIEST && outer.includes(column));
  const instants = dated.filter(({ name }) => INSTANT_NAME.test(name));
  const likely = likeliest.length > 0 ? [...likeliest, ...instants] : dated;
  if (outermost(sample, columnsOf(likely)).length > 1)
    throw refuse(
      `${likely.slice(0, 10).map(shown).join(' and ')} could each be the date`,
      likely.toSorted((a, b) => a.rank - b.rank),
    );
  const column = only(likely);
  const chosen = dated.find((one) => one.column === column) as Candidate;

  const rival = candidates.find(
    (one) =>
      !dated.includes(one) && outermost(sample, [one.column, column]).includes(one.column) && isRival(one, chosen),
  );
  if (rival)
    throw refuse(
      `${shown(rival)} looks like the day of the check-in, but ${doubtAbout(rival)}, while ${shown(chosen)} has dates`,
      chosen.rank === UNRELATED ? [rival] : [rival, chosen],
    );
  const [month, day] = [/(month|月份?)$/, /(day|日)$/].map((part) =>
    candidates.find(({ name, values }) => DATE_PART.test(name) && part.test(name) && isMostly(values, isNumber)),
  );
  if (month && day && chosen.rank > LIKELY)
    throw refuse(
      `the day of the check-in seems to be split over ${shown(month)} and ${shown(day)}, which must be joined in one column, and only ${shown(chosen)} has dates`,
    );
  const days = sample.header?.filter((name) => DAY_WITHOUT_YEAR.test(name)) ?? [];
  if (chosen.rank >= UNNAMED && days.length > 2)
    throw refuse(
      `headers such as ${quote(days[0])} look like days without a year, and only ${shown(chosen)} has dates`,
    );
  return column;
}

/** The columns that could hold the time of day of a date that has none. */
export function timeColumns(sample: Sample, date: number): number[] {
  const hasOwnTime = (value: string): boolean => {
    const written = readWrittenDate(value);
    return written?.form === 'unix' || Boolean(written?.timeMs);
  };
  if (isMostly(valuesIn(sample, date), hasOwnTime)) return [];
  // A fraction such as 0.5 is rather a duration, unless the dates are a spreadsheet's numbers too.
  const hasSerials = isMostly(valuesIn(sample, date), (value) => readWrittenDate(value)?.form === 'serial');
  const isTime = (value: string): boolean => (DAY_FRACTION.test(value) ? hasSerials : isClock(clockIn(value)));
  const hasBareTimes = (column: number): boolean =>
    TIME_NAMES[0]?.test(simplified(sample.header?.[column] ?? '')) === true &&
    isMostly(valuesIn(sample, column), (value) => BARE_TIME.test(value));
  const clocks = allColumns(sample).filter(
    (column) => isMostly(valuesIn(sample, column), isTime) || hasBareTimes(column),
  );
  return sample.header ? bestNamed(sample, TIME_NAMES, clocks) : clocks.filter((column) => column === date + 1);
}

/** The column with each row's own zone, if there is one. `dates` is told of it, for the summary. */
export function zoneColumn(
  sample: Sample,
  options: Pick<FileImport, 'zoneColumn' | 'ownOffset'>,
  dates: DateReader,
): number | undefined {
  const given = options.zoneColumn;
  if (given === 'none' || options.ownOffset) return undefined;
  const named = columnsNamed(sample, (name) => ZONE_NAME.test(name));
  const found = named.filter((column) => isMostly(valuesIn(sample, column), (value) => zoneIn(value) !== null));
  if (given === undefined && found.length === 0) {
    const unknown = named.find((column) => valuesIn(sample, column).length > 0);
    if (unknown !== undefined) dates.zoneColumn = `none, since ${quote(nameOf(sample, unknown))} has no known zones`;
    return undefined;
  }
  const column = given
    ? givenColumn(sample, given, '--zone-column')
    : onlyColumn(sample, found, 'the zone', '--zone-column');
  dates.zoneColumn = nameOf(sample, column);
  return column;
}
