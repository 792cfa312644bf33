// Which column holds the day of a check-in, and which its time of day and its zone.
import { quote } from '../../../plumbing/errors.js';
import type { DateReader } from '../../date-reader.js';
import type { FileImport, SqlImport } from '../../options.js';
import { isWeekday, readWrittenDate } from '../../written-dates.js';
import { clockIn, DAY_FRACTION, isClock, readWrittenTime, zoneIn } from '../../written-times.js';
import { bestNamed, givenColumn, named, onlyColumn, outermost, titlesOf, whichColumn } from './choose.js';
import { type Column, isNumber, type Sample } from './header.js';
import { CHECK_IN, DATE_NAME, simplified, ZONE_NAME } from './names.js';

type Candidate = Column & { rank: number };

/** The ranks of names for the day of a check-in, likeliest first. */
const LIKELIEST = 0;
const LIKELY = 1;
/** When the row was written, which is the day of the check-in unless another column has that. */
const BOOKKEEPING = 2;
const POSSIBLE = 3;
const UNNAMED = 4;
const UNRELATED = 5;

const DATE_RANKS: [RegExp, number][] = [
  [
    new RegExp(
      `^((full)?date|day|日期|${CHECK_IN}(date|day|time|datetime|timestamp|at|on|日期|日|时间|時間))(\\(.*\\))?$`,
    ),
    LIKELIEST,
  ],
  [
    /regist|^reg(date|time)|signup|signedup|join|hire|birth|expir|注册|註冊|入职|入会|入学|出生|生日|到期|过期/,
    UNRELATED,
  ],
  [/^(gmt|last)?(creat|updat|modif|insert|import|export|sync)|^(创建|更新|修改|导入|导出)/, BOOKKEEPING],
  [/(?<!up|candi|vali|man)date$|time(stamp)?$|(ed|in)(at|on)$|^(at|ts|dt|when|created)$|日期|时间$|時間$/, LIKELY],
  [DATE_NAME, POSSIBLE],
];

/** A name that is only the act, such as `checkin` or `visited`. Such a column may hold its date, but as well a tick, a count, a time of day or a login name. */
const ACT_NAME = new RegExp(
  `^(last|最后|最近)?(${CHECK_IN}|visit(ed)?|log(ged)?[io]n|seen|active|activity|登录|登錄|登入|访问|訪問|到访|活跃)(day|日)?$`,
);

/** A list of days. In JSON, a list is an empty cell. */
const LIST_NAME = new RegExp(`^${CHECK_IN}?(dates|days|history)$|^(${CHECK_IN}|visit|login)s$`);

/** For a time of day beside a date, from the most telling names to the least. */
const TIME_NAMES = [
  new RegExp(`^(${CHECK_IN}(time|at|时间|時間)?|time(ofday|in)?|时间|時間|时刻)$`),
  /^(?!.*(spent|duration|elapsed|total|active|work(ed)?time|用时|时长)).*(time|clock|hour$|^at$|时间|時間|时刻)/,
];

/** A header such as 3/1, 3月1日 or 1, in a table with a column for each day. */
const DAY_WITHOUT_YEAR = /^\d\d?(月\d\d?)?[日号]?$|^\d\d?[-/.]\d\d?$/;

const DATE_PARTS = ['month|月份?', 'day|日'].map((part) => new RegExp(`^${CHECK_IN}?(${part})$`));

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

const rankOf = (name: string): number => DATE_RANKS.find(([pattern]) => pattern.test(name))?.[1] ?? UNNAMED;
/** Whether a header is that of a day of birth, of hiring or the like. */
export const isUnrelatedDate = (header: string): boolean => rankOf(simplified(header)) === UNRELATED;

const isMostly = <Value>(values: Value[], test: (value: Value) => boolean): boolean =>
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

/** Columns that hold a day only together: a month and a day, or a grid's days without a year. */
function partsOfDays(candidates: Candidate[], { rank }: Candidate): Candidate[] {
  const numbers = candidates.filter(({ values }) => isMostly(values, isNumber));
  const parts = DATE_PARTS.flatMap((part) => numbers.find(({ name }) => part.test(name)) ?? []);
  if (parts.length === 2 && rank > LIKELY) return parts;
  const days = candidates.filter(({ title }) => DAY_WITHOUT_YEAR.test(title));
  return days.length > 2 && rank >= UNNAMED ? days.slice(0, 3) : [];
}

/** Without any dates, a name alone chooses, and each row reports what is wrong. Numbers could pass for dates, so are avoided. */
function likelyByName(candidates: Candidate[]): Candidate[] {
  const possible = candidates.filter(({ name }) => DATE_NAME.test(name));
  const likeliest = possible.filter(({ rank }) => rank === LIKELIEST);
  return likeliest.length > 0 ? likeliest : possible.filter(({ values }) => !values.some(isNumber));
}

export function dateColumn(sample: Sample, given: string | undefined, user?: Column): Column {
  if (given !== undefined) return givenColumn(sample, 'dateColumn', given);
  const candidates = sample.columns.filter((one) => one !== user).map((one) => ({ ...one, rank: rankOf(one.name) }));
  const dated = candidates.filter((one) => isMostly(one.values, (value) => isDateUnder(one, value)));
  if (dated.length === 0) return onlyColumn(sample, 'dateColumn', likelyByName(candidates));
  const likeliest = outermost(dated).filter(({ name }) => rankOf(name) === LIKELIEST);
  const likely = dated.filter((one) => !likeliest[0] || likeliest.includes(one) || INSTANT_NAME.test(one.name));
  likely.sort((a, b) => a.rank - b.rank);
  const chosen = onlyColumn(sample, 'dateColumn', likely) as Candidate;

  const undated = candidates.filter((one) => !dated.includes(one));
  const rival = undated.find((one) => outermost([one, chosen])[0] === one && isRival(one, chosen));
  const rivals = rival ? [rival] : partsOfDays(undated, chosen);
  if (rivals.length === 0) return chosen;
  const example = rival?.values.find((value) => !isDateUnder(rival, value));
  const values = example ? `with values such as ${quote(example)}` : 'in parts, in lists or only further down';
  const cause = `${titlesOf(rivals)} may have the day of the check-in, ${values}, but only ${quote(chosen.title)} plainly has whole dates`;
  const choices = chosen.rank === UNRELATED ? rivals : [...rivals, chosen];
  throw whichColumn(sample, 'dateColumn', cause, rival ? choices : []);
}

/** The time of day of a date that has none. It is used only if it can change the day, so that no bad time stops an import for nothing. */
export function timeColumn(sample: Sample, date: Column, dates: DateReader, given?: string): Column | undefined {
  if (given !== undefined) return givenColumn(sample, 'timeColumn', given);
  const written = date.values.map(readWrittenDate);
  if (isMostly(written, (one) => one?.form === 'unix' || Boolean(one?.timeMs))) return undefined;
  // A fraction such as 0.5 is rather a duration, unless the dates are a spreadsheet's numbers too.
  const hasSerials = isMostly(written, (one) => one?.form === 'serial');
  const isTime = (value: string): boolean => (DAY_FRACTION.test(value) ? hasSerials : isClock(clockIn(value)));
  const hasTimes = ({ name, values }: Column): boolean =>
    isMostly(values, isTime) || isMostly(values, (value) => BARE_TIME.test(value) && !!TIME_NAMES[0]?.test(name));
  const clocks = sample.columns.filter(hasTimes);
  const likely = sample.header ? bestNamed(clocks, TIME_NAMES) : clocks.filter(({ at }) => at === date.at + 1);
  const hasZone = (time: string): boolean => (readWrittenTime(clockIn(time))?.zone ?? null) !== null;
  const needed = likely.filter(({ values }) => dates.needsTimes || values.some(hasZone));
  return needed.length === 0 ? undefined : onlyColumn(sample, 'timeColumn', needed);
}

/** The column with each row's own zone, if there is one. `dates` is told of it, for the summary. */
export function zoneColumn(sample: Sample, options: FileImport | SqlImport, dates: DateReader): Column | undefined {
  const { zoneColumn: given, ownOffset } = options;
  if (given === 'none' || ownOffset) return undefined;
  const possible = named(sample.columns, ZONE_NAME).filter(({ values }) => values.length > 0);
  const found = possible.filter(({ values }) => isMostly(values, (value) => zoneIn(value) !== null));
  const column = given ? givenColumn(sample, 'zoneColumn', given) : found[0] && onlyColumn(sample, 'zoneColumn', found);
  dates.zoneColumn = column?.title ?? (possible[0] && `none, since ${quote(possible[0].title)} has no known zones`);
  return column;
}
