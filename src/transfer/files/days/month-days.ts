// A header whose days lack their year or month, such as 1, 2日 or 3/4, and the titles that supply those.
import { type EpochMonth, firstDayOf, formatDay, plus, readDay, readMonth, weekdayOf } from '../../../time/days.js';
import type { DateReader } from '../../date-reader.js';
import { readWrittenDate, withoutWeekday } from '../../written-dates.js';

/** The header of one day. Attendance systems put only the weekday above a weekend, and only the name above a holiday. */
export type DayLabel = { column: number; day?: number; month?: number; weekday?: string };

const DAY = /^(0?[1-9]|[12]\d|3[01]) ?(日|号|號|st|nd|rd|th)?$/;
const HOLIDAY = /^(元旦|除夕|春|清明|劳动|端午|中秋|国庆)节?$/;
const DATE = /(\d{1,4}[-/.年 ]+(\d\d?|[a-z]{3,9})[-/.月 ]+\d{1,4}日?|\d{8}|[a-z]{3,9} \d\d?,? \d{4})(?!\d)/gi;
/** A date alone is rather the day on which the report was made. */
const RANGE_START = new RegExp(`${DATE.source}(?= *(至|到|to|[-~–—]+) *([a-z]+ )?\\d| +${DATE.source})`, 'gi');
const MONTH = /(?<!\d)(20[1-9]\d)(?: ?年 ?(\d\d?) ?月|[-/._]?(\d\d)(?!\d))|\b[a-z]{3,9}[-, ]+20\d\d\b/gi;

/** `beside` are the lines above and below, which may have the weekdays. */
export function labelsIn(cells: string[], beside: string[][]): DayLabel[] {
  const labels = cells.flatMap((cell, column): DayLabel | [] => {
    const [text, own] = withoutWeekday(cell);
    const weekday = own ?? beside.map((line) => withoutWeekday(line[column])).find(([rest, is]) => is && !rest)?.[1];
    if (text === '' ? own : HOLIDAY.test(text)) return { column, weekday };
    if (DAY.test(text)) return { column, weekday, day: Number.parseInt(text, 10) };
    const date = readWrittenDate(text.includes('月') ? `2000年${text}` : `${text}/2000`);
    const [month, day] = date && 'parts' in date ? date.parts.slice(date.form === 'unordered' ? 0 : 1) : [];
    return day ? { column, weekday, day, month } : [];
  });
  // In 1/3, 2/3 and 3/3, the number that changes more often is the day.
  const count = (part: 'day' | 'month'): number => new Set(labels.map((label) => label[part])).size;
  return count('month') > count('day') ? labels.map((one) => ({ ...one, day: one.month, month: one.day })) : labels;
}

/** The dates if the first number lies in `month`, or none if the calendar does not fit. A 30 February stays, as a bad date. */
function datesFrom(labels: DayLabel[], month: EpochMonth): string[] {
  const first = labels.findIndex(({ day }) => day);
  let number = (labels[first]?.day ?? 1) - first - 1;
  const dates = labels.map(({ day, month: named, weekday }) => {
    // A named month is the nearest of that number. Otherwise a fall such as from 28 to 1 starts the next.
    if (named) month = plus(month, ((named + 17 - (month % 12)) % 12) - 6);
    else if (day && day < number - 14) month = plus(month, 1);
    else if (day && day < number) return '';
    number = day ?? number + 1;
    const date = plus(firstDayOf(month), number - 1);
    const text = day ? formatDay(firstDayOf(month)).slice(0, 8) + String(day).padStart(2, '0') : formatDay(date);
    return weekday && readDay(text) !== null && weekday !== weekdayOf(date) ? '' : text;
  });
  return dates.includes('') ? [] : dates;
}

/** The first days of the ranges and months that a title names. */
function startsIn(title: string, reader: DateReader): string[] {
  const months = [...title.replace(DATE, '|').matchAll(MONTH)];
  const firsts = months.map(([text, year, month, digits]) => (year ? `${year}-${month ?? digits}-1` : `1 ${text}`));
  const read = [...(title.match(RANGE_START) ?? []), ...firsts].flatMap((text) => reader.read(text) ?? []);
  return read.flatMap((day) => (typeof day === 'number' ? day : [day.mdy ?? [], day.dmy ?? []].flat())).map(formatDay);
}

/** Each label's date, by the `given` month of the first, or else by the titles. Undefined unless exactly one month fits. */
export function datesOf(labels: DayLabel[], titles: string[], reader: DateReader, given = ''): string[] | undefined {
  const fitting = (given ? [given] : titles.flatMap((title) => startsIn(title, reader))).flatMap((start) => {
    const month = readMonth(start.slice(0, 7));
    // Under a weekend at a month's end, the first number lies in the next.
    const calendars = month === null ? [] : [datesFrom(labels, month), datesFrom(labels, plus(month, 1))];
    const isInMonth = (date = ''): boolean => `${date.slice(0, 8)}01` === start;
    return calendars.filter((dates) => dates[0]?.startsWith(start) || [dates[0], dates.at(-1)].every(isInMonth));
  });
  return new Set(fitting.map(String)).size === 1 ? fitting[0] : undefined;
}
