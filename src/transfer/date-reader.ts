// Turns a written date or instant into a day of the program or event, by its zone and its start of day.

import { getOrAdd } from '../plumbing/collections.js';
import { quote } from '../plumbing/errors.js';
import type { Rules } from '../rules/program/compiled.js';
import { DAY_MS, dayFrom, type EpochDay, LAST_DAY, weekdayOf } from '../time/days.js';
import { dayAt, offsetMs } from '../time/zones.js';
import type { ImportQuestion } from './questions.js';
import { DAYS_FROM_1900_TO_1904, fullYear, isZeroDate, readWrittenDate, type WrittenDate } from './written-dates.js';
import { type WrittenTime, type WrittenZone, zoneIn } from './written-times.js';
import { offsetsOf } from './zone-abbreviations.js';

export const DATE_ORDERS = ['mdy', 'dmy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** For a date whose day depends on the rest of its column: its day under each order, or null where that gives no real date. */
export interface Readings extends Record<DateOrder, EpochDay | null> {
  /** For a midnight: its days if every time of the column is one, so that the column holds dates. */
  asDate?: Record<DateOrder, EpochDay | null>;
}
/** Null for a text that is no date. */
export type Read = EpochDay | Readings | null;

const CACHED_TEXTS = 50_000;
const CACHED_ZONES = 1000;

function inCalendar(day: number): EpochDay | null {
  return day >= 0 && day <= LAST_DAY ? (day as EpochDay) : null;
}

function offsetOfWallTime(zone: string, wallMs: number): number {
  return offsetMs(zone, wallMs - offsetMs(zone, wallMs));
}

function abbreviationIn({ zone }: WrittenTime): string | undefined {
  return zone && typeof zone === 'object' && 'abbreviation' in zone ? zone.abbreviation : undefined;
}

const byOrder = ([mdy = null, dmy = mdy, ymd = mdy]: (EpochDay | null)[]): Readings => ({ mdy, dmy, ymd });
const readOf = (days: (EpochDay | null)[]): Read => (days.length > 1 ? byOrder(days) : (days[0] ?? null));

/** One date, or else one for each order. */
function datesOf(written: WrittenDate, text: string): (EpochDay | null)[] {
  if (written.form === 'unix') return [inCalendar(Math.floor(written.instantMs / DAY_MS))];
  const [first, second, third] = written.parts;
  if (written.form !== 'unordered') return [dayFrom(first, second, third)];
  const year = written.hasYearLast ? fullYear(third) : Number.NaN;
  const dates = [dayFrom(year, first, second), dayFrom(year, second, first), dayFrom(fullYear(first), second, third)];
  const onWeekday = dates.filter((date) => written.weekday && date !== null && weekdayOf(date) === written.weekday);
  // One in seven dates such as 26-03-09 星期一 has its weekday with the year last too, which is not how Chinese is written.
  if (onWeekday.includes(dates[2] ?? null) && /^\d\d\D\d\d\D\d\d.*\p{sc=Han}/u.test(text)) return dates.slice(2);
  return new Set(onWeekday).size === 1 ? onWeekday.slice(0, 1) : dates;
}

type DateOptions = { ownOffset?: boolean; fromZone?: string; countsFrom1904?: boolean };

export class DateReader {
  readonly questions: ImportQuestion[] = [];
  /** For the summary. */
  zoneColumn: string | undefined;
  /** In SQL, a time without an offset is in the old server's zone, which must be given. */
  needsZone = false;
  /** Whether some time was not midnight. Until then, the column may hold dates. */
  hasInstants = false;
  #hasMovedMidnights = false;
  readonly #rules: Pick<Rules, 'timeZone' | 'dayStartMs'>;
  readonly #options: DateOptions;
  readonly #known = new Map<string, Read>();
  readonly #zones = new Map<string, string | null>();

  constructor(rules: Pick<Rules, 'timeZone' | 'dayStartMs'>, { ownOffset, fromZone, countsFrom1904 }: DateOptions) {
    [this.#rules, this.#options] = [rules, { ownOffset, fromZone, countsFrom1904 }];
  }

  /** The lines for the summary. */
  get understood(): Record<string, string> {
    return {
      ...(this.#options.fromZone && { fromZone: this.#options.fromZone }),
      ...(this.zoneColumn && this.hasInstants && { zoneColumn: this.zoneColumn }),
      ...(this.#hasMovedMidnights && !this.hasInstants && { dates: 'as written, since every time is midnight' }),
      ...(this.#options.ownOffset && { dates: 'as written' }),
    };
  }

  /** Whether a time of day without a zone can move a date to another day. */
  get needsTimes(): boolean {
    const [{ ownOffset, fromZone }, { timeZone, dayStartMs }] = [this.#options, this.#rules];
    return !ownOffset && (dayStartMs > 0 || (fromZone !== undefined && (fromZone !== timeZone || !!this.zoneColumn)));
  }

  /** `zoneCell` has the row's own zone. 1970-01-01 stands for no value, unless `has1970`. */
  read(text: string, zoneCell = '', has1970 = false): Read {
    const key = zoneCell === '' ? text : `${zoneCell}\n${text}`;
    // Only instants fill the cache, and those repeat too rarely to be worth looking up.
    const hasRoom = this.#known.size < CACHED_TEXTS;
    const known = hasRoom ? this.#known.get(key) : undefined;
    if (known !== undefined) return known;
    let written = !has1970 && isZeroDate(text) ? null : readWrittenDate(text);
    if (this.#options.countsFrom1904 && written?.form === 'serial')
      written = readWrittenDate(text.replace(/\d+/, (days) => String(+days + DAYS_FROM_1900_TO_1904)));
    const day = written && this.#read(written, text, zoneCell);
    if (hasRoom && key.length < 60) this.#known.set(key, day);
    return day;
  }

  /** The day that was read, under an order of day and month. */
  dayOf(read: Read, order: DateOrder = 'mdy'): EpochDay | null {
    return read === null || typeof read === 'number' ? read : ((!this.hasInstants && read.asDate) || read)[order];
  }

  /** Why `read` gave no day. */
  problemOf(text: string, zoneCell = ''): string {
    if (text === '') return 'the date is empty.';
    if (isZeroDate(text)) return `the date is empty (${quote(text)} stands for no value).`;
    const written = readWrittenDate(text);
    if (!written && /^\d[.,]\d+e\+\d+$/i.test(text))
      return `the date ${quote(text)} was rounded by a spreadsheet. Save it as text.`;
    if (!written) return `${quote(text)} is not a date in a known form, such as 2026-03-04.`;
    if (!this.#zoneOf(zoneCell)) return `${quote(zoneCell)} is not a zone such as Asia/Shanghai or +08:00.`;
    const abbreviation = written.form !== 'unix' && abbreviationIn(written);
    const orZone = abbreviation ? `, or the zone of --from-zone was not on ${abbreviation} then` : '';
    return `${quote(text)} is not a real date from 1970 to 2199${orZone}.`;
  }

  #zoneOf(cell: string): string | null {
    if (cell === '') return this.#rules.timeZone;
    if (this.#zones.size > CACHED_ZONES) this.#zones.clear();
    return cell.length > 99 ? null : getOrAdd(this.#zones, cell, () => zoneIn(cell));
  }

  #read(written: WrittenDate, text: string, zoneCell: string): Read {
    const time = written.form === 'unix' ? { timeMs: written.instantMs % DAY_MS, zone: 0 } : written;
    const dates = datesOf(written, text);
    if (zoneCell === '' || this.needsZone) this.#askForZone(time, text, dates[0] ?? dates[1] ?? null);
    if (time.timeMs === null || (this.#options.ownOffset && written.form !== 'unix')) return readOf(dates);
    const zone = this.#zoneOf(zoneCell);
    if (zone === null) return null;
    if (this.hasInstants && dates.length === 1)
      return this.#dayOf(dates[0] ?? null, time, zone, this.#rules.dayStartMs);
    const days = dates.map((date) => this.#dayOf(date, time, zone, this.#rules.dayStartMs));
    const asDates = this.hasInstants ? days : dates.map((date) => this.#dateOfMidnight(date, time, zone));
    if (this.hasInstants || String(asDates) === String(days)) return readOf(days);
    this.#hasMovedMidnights = true;
    return { ...byOrder(days), asDate: byOrder(asDates) };
  }

  /** Asks if the time needs `--from-zone`, and reads on as the first choice says, so that the rows can be counted. */
  #askForZone(time: WrittenTime, text: string, date: EpochDay | null): void {
    if (this.#options.fromZone || this.#options.ownOffset) return;
    const abbreviation = abbreviationIn(time);
    if (!abbreviation && !(this.needsZone && time.timeMs && time.zone === null)) return;
    const { timeZone } = this.#rules;
    const fits = !abbreviation || offsetsOf(abbreviation).includes(offsetMs(timeZone, (date ?? 0) * DAY_MS));
    const choices = [fits ? { fromZone: timeZone } : { ownOffset: true }, { fromZone: 'ZONE' }];
    Object.assign(this.#options, choices[0]);
    const cause = abbreviation
      ? `${abbreviation} in ${quote(text)} can stand for several zones. Say which`
      : `times such as ${quote(text)} have no offset. Give the old server's zone`;
    const cure = 'with --from-zone, such as Asia/Shanghai or America/Chicago';
    this.questions.push({ option: 'fromZone', text: `${cause} ${cure}.`, choices, placeholder: 'ZONE' });
  }

  /** The date of a time that is midnight as it is written, or in `zone`. Any other time shows that the column has instants. */
  #dateOfMidnight(date: EpochDay | null, time: WrittenTime, zone: string): EpochDay | null {
    if (date === null || time.timeMs === 0) return date;
    const day = this.#dayOf(date, time, zone, 0);
    this.hasInstants ||= day !== null && day === this.#dayOf(date, time, zone, 1);
    return day;
  }

  #dayOf(date: EpochDay | null, { timeMs, zone }: WrittenTime, inZone: string, dayStartMs: number): EpochDay | null {
    if (date === null || timeMs === null) return date;
    const { fromZone = inZone } = this.#options;
    if (zone === null && fromZone === inZone) return timeMs >= dayStartMs ? date : inCalendar(date - 1);
    const wallMs = date * DAY_MS + timeMs;
    const offset = this.#offsetOf(zone, wallMs, fromZone);
    return offset === undefined ? null : inCalendar(dayAt(wallMs - offset, inZone, dayStartMs));
  }

  /** Undefined for an abbreviation that `fromZone` did not use at that time. */
  #offsetOf(zone: WrittenZone | null, wallMs: number, fromZone: string): number | undefined {
    if (typeof zone === 'number') return zone;
    if (zone && 'name' in zone) return offsetOfWallTime(zone.name, wallMs);
    const meanings = zone ? offsetsOf(zone.abbreviation) : [];
    if (meanings.length === 0) return offsetOfWallTime(fromZone, wallMs);
    return meanings.find((offset) => offsetMs(fromZone, wallMs - offset) === offset);
  }
}
