// Dates as people and programs write them. Nothing here knows the source's zone, or the order of day and month.
import { DAY_MS, WEEKDAYS, type Weekday } from '../time/days.js';
import { clockIn, NO_TIME, readWrittenTime, type WrittenTime } from './written-times.js';

export type WrittenDate =
  | { form: 'unix'; instantMs: number }
  /** `serial` is a spreadsheet's count of days. */
  | ({ form: 'ymd' | 'serial'; parts: Parts } & WrittenTime)
  /** Three numbers as they stand, such as 3/4/26. A weekday beside them may show their order. */
  | ({ form: 'unordered'; parts: Parts; hasYearLast: boolean; weekday?: Weekday } & WrittenTime);

type Parts = [number, number, number];

const LONGEST = 120;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');
/** The serial number of 1970-01-01. */
export const SERIAL_OF_1970 = 25_569;
export const DAYS_FROM_1900_TO_1904 = 1462;

const ENGLISH_WEEKDAY = '(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|day|sday|nesday|rsday|urday)?\\b\\.?';
const CHINESE_WEEKDAY = '(?:星期|周|週|礼拜|禮拜|(?<=\\())([一二三四五六日天])';
const WEEKDAY = new RegExp(`(?:, ?| )?\\(?(?:(?<![a-z])${ENGLISH_WEEKDAY}|${CHINESE_WEEKDAY})\\)?,? ?`, 'i');

export function fullYear(year: number): number {
  return year >= 100 ? year : year + (year < 70 ? 2000 : 1900);
}

const partsOf = (match: RegExpExecArray): Parts => [Number(match[1]), Number(match[2]), Number(match[3])];

function yearFirst(match: RegExpExecArray, rest: string): WrittenDate | null {
  const time = readWrittenTime(rest);
  return time && { form: 'ymd', parts: partsOf(match), timeMs: time.timeMs, zone: time.zone };
}

/** The month is an English name or its start, or a number before 月. */
function named({ groups }: RegExpExecArray, rest: string): WrittenDate | null {
  const { year, month = '', day, clock = '' } = groups ?? {};
  const number = Number.parseInt(month, 10) || MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
  const time = number === 0 ? null : readWrittenTime(clock + rest);
  return time && { form: 'ymd', parts: [fullYear(Number(year)), number, Number(day)], ...time };
}

function unordered(match: RegExpExecArray, rest: string): WrittenDate | null {
  const time = readWrittenTime(rest);
  return time && { form: 'unordered', parts: partsOf(match), hasYearLast: match[3]?.length !== 1, ...time };
}

/** The count of digits shows the unit: seconds have 9 or 10, and each finer unit three more. */
function unix(digits: string): WrittenDate | null {
  const { length } = digits.split('.')[0] as string;
  if (length < 9 || length > 19 || length % 3 === 2) return null;
  // Windows and .NET count time from other years. Read as Unix nanoseconds, their times would pass for days in 1974 and 1990.
  if (length === 18 && /^(1[23]|6[34])/.test(digits)) return null;
  return { form: 'unix', instantMs: (Number(digits) * 1000) / 1000 ** (Math.floor(length / 3) - 3) };
}

function serial([text, whole, fraction]: RegExpExecArray, rest: string): WrittenDate | null {
  if (Number(whole) < SERIAL_OF_1970) return null;
  const wallMs = Math.round((Number(text.replace(',', '.')) - SERIAL_OF_1970) * DAY_MS);
  const date = new Date(wallMs);
  const hasTime = /[1-9]/.test(fraction ?? '');
  const time = hasTime ? (rest === '' ? { ...NO_TIME, timeMs: wallMs % DAY_MS } : null) : readWrittenTime(rest);
  return time && { form: 'serial', parts: [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()], ...time };
}

/** The first pattern that matches decides. `rest` is the text after the match. */
const FORMS: [RegExp, (match: RegExpExecArray, rest: string) => WrittenDate | null][] = [
  // 2026-03-04, 2026年3月4日
  [/^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)(?: ?[日号]|\.)?/, yearFirst],
  // 20260304, 20260304083000
  [/^((?:19|2[01])\d\d)(\d\d)(\d\d)(?=$|[T ]|\d{4}$|\d{6}$)/, yearFirst],
  // 1772582400
  [/^\d{9,19}(?:\.\d+)?$/, ([text]) => unix(text)],
  // 3/4/26
  [/^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d?)(?!\d)/, unordered],
  // 46085.35
  [/^(\d{5})([.,]\d+)?(?=$| )/, serial],
  // 1.7725824000000000e+18. A spreadsheet's 1.77258E+12 is hours off, and is no date.
  [/^\d\.\d{9,}e\+?[01]?\d$/i, ([text]) => unix(Number(text).toFixed())],
  // .NET: /Date(1772582400000+0800)/
  [/^\/Date\((\d+)(?:[+-]\d{4})?\)\/$/, ([, digits = '']) => unix(digits)],
  // 4 Mar 2026; Oracle: 04-MAR-26, 04-3月 -26; web servers: 04/Mar/2026:08:30:00 +0800
  [
    /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?<month>[a-z]{3,9}|(?<=-)\d\d?月 ?)\.?,?[-/ ]?(?<year>\d{4}(?!\d)|\d\d(?![\d:]))/i,
    named,
  ],
  // March 4, 2026; JavaScript: Mar 04 2026 08:30:00 GMT+0800
  [/^(?<month>[a-z]{3,9})\.?[-/ ](?<day>\d\d?)(?:st|nd|rd|th)?,?[-/ ](?<year>\d{4}|\d\d)(?![\d:])/i, named],
  // C and Java, with the year after the time: Mar 4 08:30:00 CST 2026
  [/^(?<month>[a-z]{3}) (?<day>\d\d?)(?<clock> \d\d?:.*?) (?<year>\d{4})(?=$| )/i, named],
  // 2026-Mar-04
  [/^(?<year>\d{4})[-/ ](?<month>[a-z]{3,9})[-/ ](?<day>\d\d?)(?!\d)/i, named],
];

function readPlain(text: string): WrittenDate | null {
  for (const [pattern, read] of FORMS) {
    const match = pattern.exec(text);
    if (match) return read(match, text.slice(match[0].length));
  }
  return null;
}

/** Takes the weekday out of a text, and rids it of full-width digits and unusual spaces. */
export function withoutWeekday(text = ''): [rest: string, weekday?: Weekday] {
  const bare = text.normalize('NFKC').replace(/\s+/g, ' ').trim();
  const [found, english, chinese = found ?? ''] =
    WEEKDAY.exec(bare) ?? /(?<=^|\d ?)[一二三四五六]$|^日$/.exec(bare) ?? [];
  const weekday = english?.toLowerCase() ?? WEEKDAYS['一二三四五六'.indexOf(chinese)] ?? 'sun';
  return found === undefined ? [bare] : [bare.replace(found, ' ').trim(), weekday as Weekday];
}

/** Reads a date once it is rid of its weekday, brackets and `="…"`. */
function readDecorated(text: string): WrittenDate | null {
  const [bare, weekday] = withoutWeekday(text.normalize('NFKC').replace(/^\[(.*)\]$|^="(.*)"$|^'(.*)$/s, '$1$2$3'));
  const written = readPlain(bare);
  return weekday && written?.form === 'unordered' ? { ...written, weekday } : written;
}

/** Null if the text has no form of a date. Whether the calendar has that date is the caller's to check. */
export function readWrittenDate(text: string): WrittenDate | null {
  return text.length > LONGEST ? null : (readPlain(text) ?? readDecorated(text));
}

/** What databases and languages print for a timestamp that was never set: zeros, the year 1, or 1970-01-01. */
export function isZeroDate(text: string): boolean {
  // Most cells are settled here, without being parsed.
  if (!/70\b|^(000[01]|19700101|25569)/.test(text)) return false;
  if (/^(0000-00-00|0001-01-01|0{9,}$)/.test(text)) return true;
  const written = readWrittenDate(text);
  return written !== null && written.form !== 'unix' && /^(1970,1,1|1,1,(19)?70|70,1,1)$/.test(written.parts.join());
}

export const isWeekday = (text: string): boolean => withoutWeekday(text)[0] === '';

/** A date and a time from two cells as one text. A date that has a time of its own, other than midnight, keeps it. */
export function withTime(date: string, time: string): string {
  const written = readWrittenDate(date);
  if (!written || written.form === 'unix' || written.timeMs || written.zone !== null) return date;
  return `${written.timeMs === null ? date : date.replace(/[ T](?:0?0|12)[:.]00.*$/, '')} ${clockIn(time)}`.trimEnd();
}
