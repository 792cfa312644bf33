// Which day of a source a written date is.

import { quote } from '../plumbing/errors.js';
import type { Rules } from '../rules/program/compiled.js';
import { DAY_MS, dayFrom, type EpochDay, LAST_DAY } from '../time/days.js';
import { offsetMs } from '../time/zones.js';
import { fullYear, readWrittenDate, type WrittenTime } from './written-dates.js';

export type DateOrder = 'mdy' | 'dmy' | 'ymd';
/** The day under each order; null where that gives no date. */
export type Readings = Record<DateOrder, EpochDay | null>;

const CACHED_TEXTS = 50_000;

function inCalendar(day: number): EpochDay | null {
  return day >= 0 && day <= LAST_DAY ? (day as EpochDay) : null;
}

export function dateProblem(text: string): string {
  if (text === '') return 'the date is empty.';
  if (readWrittenDate(text)) return `${quote(text)} is not a real date from 1970 to 2199.`;
  if (/^\d{5}(\.\d+)?$/.test(text)) return `${quote(text)} is a spreadsheet's day number. Format the column as dates.`;
  return `${quote(text)} is not a date in a known form, such as 2026-03-04.`;
}

export class Dating {
  readonly #dayStartMs: number;
  readonly #ownOffset: boolean;
  readonly #offsetAt: (instantMs: number) => number;
  readonly #writtenOffsetAt: ((instantMs: number) => number) | null;
  readonly #known = new Map<string, EpochDay | Readings | null>();

  constructor(rules: Pick<Rules, 'timeZone' | 'dayStartMs'>, options: { ownOffset?: boolean; fromZone?: string }) {
    const { ownOffset = false, fromZone = rules.timeZone } = options;
    this.#dayStartMs = rules.dayStartMs;
    this.#ownOffset = ownOffset;
    this.#offsetAt = (instantMs) => offsetMs(rules.timeZone, instantMs);
    this.#writtenOffsetAt = fromZone === rules.timeZone ? null : (instantMs) => offsetMs(fromZone, instantMs);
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
    const written = readWrittenDate(text);
    if (!written) return null;
    if (written.form === 'unix') return this.#dayAt(written.instantMs);
    const [first, second, third] = written.parts;
    if (written.form === 'ymd') return this.#dayOf(dayFrom(first, second, third), written);
    const year = written.hasYearLast ? fullYear(third) : Number.NaN;
    return {
      mdy: this.#dayOf(dayFrom(year, first, second), written),
      dmy: this.#dayOf(dayFrom(year, second, first), written),
      ymd: this.#dayOf(dayFrom(fullYear(first), second, third), written),
    };
  }

  #dayOf(date: EpochDay | null, { timeMs, offsetMs }: WrittenTime): EpochDay | null {
    if (date === null || timeMs === null) return date;
    const wallMs = date * DAY_MS + timeMs;
    if (offsetMs !== null) return this.#ownOffset ? date : this.#dayAt(wallMs - offsetMs);
    const offsetAt = this.#writtenOffsetAt;
    if (offsetAt) return this.#ownOffset ? date : this.#dayAt(wallMs - offsetAt(wallMs - offsetAt(wallMs)));
    return this.#ownOffset || timeMs >= this.#dayStartMs ? date : inCalendar(date - 1);
  }

  #dayAt(instantMs: number): EpochDay | null {
    return inCalendar(Math.floor((instantMs + this.#offsetAt(instantMs) - this.#dayStartMs) / DAY_MS));
  }
}
