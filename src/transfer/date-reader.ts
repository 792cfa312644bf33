// Turns a written date or instant into a day of the program or event, by its zone and its start of day.

import { invalid, quote } from '../plumbing/errors.js';
import type { Rules } from '../rules/program/compiled.js';
import { DAY_MS, dayFrom, type EpochDay, LAST_DAY, weekdayOf } from '../time/days.js';
import { dayAt, offsetMs } from '../time/zones.js';
import { DAYS_FROM_1900_TO_1904, fullYear, isZeroDate, readWrittenDate, type WrittenDate } from './written-dates.js';
import type { WrittenTime, WrittenZone } from './written-times.js';
import { offsetsOf } from './zone-abbreviations.js';

export type DateOrder = 'mdy' | 'dmy' | 'ymd';
/** For a date such as 3/4/26: its day under each order, or null where that order gives no real date. */
export type Readings = Record<DateOrder, EpochDay | null>;

const CACHED_TEXTS = 50_000;

function inCalendar(day: number): EpochDay | null {
  return day >= 0 && day <= LAST_DAY ? (day as EpochDay) : null;
}

function offsetOfWallTime(zone: string, wallMs: number): number {
  return offsetMs(zone, wallMs - offsetMs(zone, wallMs));
}

function abbreviationIn(written: WrittenDate): string | undefined {
  const zone = written.form === 'unix' ? null : written.zone;
  return typeof zone === 'object' && zone && 'abbreviation' in zone ? zone.abbreviation : undefined;
}

export function dateProblem(text: string): string {
  if (text === '') return 'the date is empty.';
  if (isZeroDate(text)) return `the date is empty (${quote(text)} stands for no value).`;
  const written = readWrittenDate(text);
  if (written) {
    const abbreviation = abbreviationIn(written);
    const orZone = abbreviation ? `, or the zone of --from-zone was not on ${abbreviation} then` : '';
    return `${quote(text)} is not a real date from 1970 to 2199${orZone}.`;
  }
  if (/^\d[.,]\d+e\+\d+$/i.test(text)) return `the date ${quote(text)} was rounded by a spreadsheet. Save it as text.`;
  return `${quote(text)} is not a date in a known form, such as 2026-03-04.`;
}

export class DateReader {
  readonly #timeZone: string;
  readonly #dayStartMs: number;
  readonly #ownOffset: boolean;
  readonly #fromZone: string | undefined;
  /** Whether serial numbers count days from 1904, as they do in some workbooks. */
  countsFrom1904 = false;
  readonly #known = new Map<string, EpochDay | Readings | null>();

  constructor(rules: Pick<Rules, 'timeZone' | 'dayStartMs'>, options: { ownOffset?: boolean; fromZone?: string }) {
    this.#timeZone = rules.timeZone;
    this.#dayStartMs = rules.dayStartMs;
    this.#ownOffset = options.ownOffset ?? false;
    this.#fromZone = options.fromZone;
  }

  /** The lines for the summary. */
  get understood(): Record<string, string> {
    return { ...(this.#fromZone && { fromZone: this.#fromZone }), ...(this.#ownOffset && { dates: 'as written' }) };
  }

  /** Whether a time of day without a zone can move a date to another day. */
  get needsTimes(): boolean {
    return !this.#ownOffset && (this.#dayStartMs > 0 || (this.#fromZone ?? this.#timeZone) !== this.#timeZone);
  }

  /** Null if the text is no date. */
  read(text: string): EpochDay | Readings | null {
    const known = this.#known.get(text);
    if (known !== undefined) return known;
    const day = this.#read(text);
    if (this.#known.size < CACHED_TEXTS && text.length < 40) this.#known.set(text, day);
    return day;
  }

  #read(text: string): EpochDay | Readings | null {
    let written = readWrittenDate(text);
    if (this.countsFrom1904 && written?.form === 'serial')
      written = readWrittenDate(text.replace(/\d+/, (days) => String(+days + DAYS_FROM_1900_TO_1904)));
    if (!written) return null;
    if (written.form === 'unix') return this.#dayAt(written.instantMs);
    const abbreviation = abbreviationIn(written);
    if (abbreviation && !this.#fromZone && !this.#ownOffset)
      throw invalid(
        `Nothing was imported, because ${abbreviation} in ${quote(text)} can stand for several zones. Say which with --from-zone, such as Asia/Shanghai or America/Chicago.`,
      );
    const [first, second, third] = written.parts;
    if (written.form !== 'unordered') return this.#dayOf(dayFrom(first, second, third), written);
    const year = written.hasYearLast ? fullYear(third) : Number.NaN;
    const dates = [dayFrom(year, first, second), dayFrom(year, second, first), dayFrom(fullYear(first), second, third)];
    const onWeekday = dates.filter((date) => written.weekday && date !== null && weekdayOf(date) === written.weekday);
    if (new Set(onWeekday).size === 1) return this.#dayOf(onWeekday[0] as EpochDay, written);
    const [mdy = null, dmy = null, ymd = null] = dates.map((date) => this.#dayOf(date, written));
    return { mdy, dmy, ymd };
  }

  #dayOf(date: EpochDay | null, { timeMs, zone }: WrittenTime): EpochDay | null {
    if (date === null || timeMs === null || this.#ownOffset) return date;
    if (zone === null && (this.#fromZone ?? this.#timeZone) === this.#timeZone)
      return timeMs >= this.#dayStartMs ? date : inCalendar(date - 1);
    const wallMs = date * DAY_MS + timeMs;
    const offset = this.#offsetOf(zone, wallMs);
    return offset === undefined ? null : this.#dayAt(wallMs - offset);
  }

  /** Undefined for an abbreviation that `fromZone` did not use at that time. */
  #offsetOf(zone: WrittenZone | null, wallMs: number): number | undefined {
    if (typeof zone === 'number') return zone;
    if (zone && 'name' in zone) return offsetOfWallTime(zone.name, wallMs);
    const fromZone = this.#fromZone as string;
    const meanings = zone ? offsetsOf(zone.abbreviation) : [];
    if (meanings.length === 0) return offsetOfWallTime(fromZone, wallMs);
    return meanings.find((offset) => offsetMs(fromZone, wallMs - offset) === offset);
  }

  #dayAt(instantMs: number): EpochDay | null {
    return inCalendar(dayAt(instantMs, this.#timeZone, this.#dayStartMs));
  }
}
