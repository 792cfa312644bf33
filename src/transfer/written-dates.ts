// Dates as people and programs write them. Nothing here knows a zone, or the order of day and month.
import { HOUR_MS, MINUTE_MS } from '../time/days.js';

export interface WrittenTime {
  /** Since midnight; null without a time. */
  timeMs: number | null;
  offsetMs: number | null;
}

export type WrittenDate =
  | { form: 'unix'; instantMs: number }
  | ({ form: 'ymd'; parts: Parts } & WrittenTime)
  /** Three numbers as they stand, such as 3/4/26. */
  | ({ form: 'unordered'; parts: Parts; hasYearLast: boolean } & WrittenTime);

type Parts = [number, number, number];

const LONGEST = 80;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const NO_TIME: WrittenTime = { timeMs: null, offsetMs: null };

const YEAR_FIRST = /^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)(?: ?[日号]|\.)?/;
const UNORDERED = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d?)(?!\d)/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?=$|[T ]|\d{4}$|\d{6}$)/;
const UNIX = /^(?:(\d{10}(?:\.\d+)?)|(\d{13})(?:\.0+)?)$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})\.?,?[-/ ]?(\d{4}|\d\d)(?![\d:])/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?,?[-/ ](\d{4}|\d\d)(?![\d:])/i;
const TIME =
  /^(?:T|,? *(?:at )?)(上午|下午)? ?(\d\d?)[:时点]?(\d\d)分?(?::?(\d\d)(?:[.,]\d+)?秒?)? ?(?:([ap])\.?m\.?)? ?(Z|UTC|GMT)?(?:([+-])(\d\d?)(?::?([0-5]\d))?)?$/i;

export function fullYear(year: number): number {
  return year >= 100 ? year : year + (year < 70 ? 2000 : 1900);
}

function readTime(text: string): WrittenTime | null {
  if (text === '') return NO_TIME;
  const match = TIME.exec(text);
  if (!match) return null;
  const [, chineseHalf, hours, minutes, seconds = 0, half = chineseHalf, utc, sign, offsetHours, offsetMinutes = 0] =
    match;
  let hour = Number(hours);
  if (hour > (half ? 12 : 23) || Number(minutes) > 59 || +seconds > 60 || Number(offsetHours) > 18) return null;
  if (half) hour = (hour % 12) + (/p|下/i.test(half) ? 12 : 0);
  const offsetMs = sign ? (sign === '-' ? -1 : 1) * (Number(offsetHours) * 60 + +offsetMinutes) * MINUTE_MS : 0;
  return {
    // A leap second belongs to the minute that it ends.
    timeMs: hour * HOUR_MS + Number(minutes) * MINUTE_MS + Math.min(+seconds, 59) * 1000,
    offsetMs: sign || utc ? offsetMs : null,
  };
}

function dated(parts: Parts, rest: string): WrittenDate | null {
  const time = readTime(rest);
  return time && { form: 'ymd', parts, timeMs: time.timeMs, offsetMs: time.offsetMs };
}

function readNamed(text: string): WrittenDate | null {
  const dayFirst = DAY_THEN_NAME.exec(text);
  const match = dayFirst ?? NAME_THEN_DAY.exec(text);
  if (!match) return null;
  const [day, name] = (dayFirst ? [match[1], match[2]] : [match[2], match[1]]) as [string, string];
  const month = MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
  return month === 0 ? null : dated([fullYear(Number(match[3])), month, +day], text.slice(match[0].length));
}

function partsOf(match: RegExpExecArray): Parts {
  return [Number(match[1]), Number(match[2]), Number(match[3])];
}

/** Null if the text has no form of a date. Whether the calendar has that date is the caller's to check. */
export function readWrittenDate(text: string): WrittenDate | null {
  // The second reading is for full-width digits and the narrow spaces that some locales put before AM.
  return text.length > LONGEST ? null : (readPlain(text) ?? readPlain(text.normalize('NFKC').replace(/ +/g, ' ')));
}

function readPlain(text: string): WrittenDate | null {
  const yearFirst = YEAR_FIRST.exec(text) ?? COMPACT.exec(text);
  if (yearFirst) return dated(partsOf(yearFirst), text.slice(yearFirst[0].length));
  const unix = UNIX.exec(text);
  if (unix) return { form: 'unix', instantMs: unix[1] ? Number(unix[1]) * 1000 : Number(unix[2]) };
  const unordered = UNORDERED.exec(text);
  if (!unordered) return readNamed(text.replace(WEEKDAY, ''));
  const time = readTime(text.slice(unordered[0].length));
  return time && { form: 'unordered', parts: partsOf(unordered), hasYearLast: unordered[3]?.length !== 1, ...time };
}
