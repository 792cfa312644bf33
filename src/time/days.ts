/** A calendar date, as days since 1970-01-01. It belongs to no zone. */
export type EpochDay = number & { readonly brand: 'EpochDay' };
/** A calendar month, as months since 1970-01. */
export type EpochMonth = number & { readonly brand: 'EpochMonth' };

/** Both ends are included. */
export interface DayRange {
  from: EpochDay;
  to: EpochDay;
}

export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

const MONTHS = (2200 - 1970) * 12;
const MEAN_MONTH_DAYS = 30.436875;
const MONTH_STARTS = Int32Array.from({ length: MONTHS + 1 }, (_, month) => Date.UTC(1970, month, 1) / DAY_MS);

/** 1970-01-01 and 2199-12-31. */
export const FIRST_DAY = 0 as EpochDay;
export const LAST_DAY = lastDayOf((MONTHS - 1) as EpochMonth);
/** The bounds of a range that is open at that end. */
export const NO_START = Number.NEGATIVE_INFINITY as EpochDay;
export const NO_END = Number.POSITIVE_INFINITY as EpochDay;

/** The day so many days later, or the month so many months later. A negative number goes back. */
export function plus<Unit extends EpochDay | EpochMonth>(start: Unit, count: number): Unit {
  return (start + count) as Unit;
}

export function earlier<Unit extends EpochDay | EpochMonth>(a: Unit, b: Unit): Unit {
  return a < b ? a : b;
}

export function later<Unit extends EpochDay | EpochMonth>(a: Unit, b: Unit): Unit {
  return a > b ? a : b;
}

export function utcDayOf(instantMs: number): EpochDay {
  return Math.floor(instantMs / DAY_MS) as EpochDay;
}

export function firstDayOf(month: EpochMonth): EpochDay {
  return (MONTH_STARTS[month] ?? Date.UTC(1970, month, 1) / DAY_MS) as EpochDay;
}

export function lastDayOf(month: EpochMonth): EpochDay {
  return plus(firstDayOf(plus(month, 1)), -1);
}

export function monthOf(day: EpochDay): EpochMonth {
  const guess = Math.floor(day / MEAN_MONTH_DAYS) as EpochMonth;
  if (day < firstDayOf(guess)) return plus(guess, -1);
  return day <= lastDayOf(guess) ? guess : plus(guess, 1);
}

export const WEEK_STARTS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'] as const;
export type WeekStart = 'monday' | 'tuesday' | 'wednesday' | 'thursday' | 'friday' | 'saturday' | 'sunday';

export function firstDayOfWeek(day: EpochDay, weekStart: WeekStart): EpochDay {
  // Day 0 was a Thursday, so day −3 was a Monday.
  const aFirstDay = WEEK_STARTS.indexOf(weekStart) - 3;
  return (Math.floor((day - aFirstDay) / 7) * 7 + aFirstDay) as EpochDay;
}

export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;
export type Weekday = (typeof WEEKDAYS)[number];

export function weekdayOf(day: EpochDay): Weekday {
  return WEEKDAYS[day - firstDayOfWeek(day, 'monday')] as Weekday;
}

export function weekAround(day: EpochDay, weekStart: WeekStart): DayRange {
  const from = firstDayOfWeek(day, weekStart);
  return { from, to: plus(from, 6) };
}

/** The calendar month that holds a day. */
export function monthAround(day: EpochDay): DayRange {
  const month = monthOf(day);
  return { from: firstDayOf(month), to: lastDayOf(month) };
}

/** `month` starts at 1. */
export function monthFrom(year: number, month: number): EpochMonth {
  return ((year - 1970) * 12 + month - 1) as EpochMonth;
}

/** The day with these parts, or null if the calendar from 1970 to 2199 has none. `month` starts at 1. */
export function dayFrom(year: number, month: number, dayOfMonth: number): EpochDay | null {
  if (!(year >= 1970 && year <= 2199 && month >= 1 && month <= 12 && dayOfMonth >= 1)) return null;
  const epochMonth = monthFrom(year, month);
  const day = plus(firstDayOf(epochMonth), dayOfMonth - 1);
  return day <= lastDayOf(epochMonth) ? day : null;
}

/** Reads `YYYY-MM-DD`. */
export function readDay(text: string): EpochDay | null {
  return /^\d{4}-\d\d-\d\d$/.test(text) ? dayFrom(+text.slice(0, 4), +text.slice(5, 7), +text.slice(8)) : null;
}

/** Reads `YYYY-MM`. */
export function readMonth(text: string): EpochMonth | null {
  const first = readDay(`${text}-01`);
  return first === null ? null : monthOf(first);
}

const dayTexts = new Map<EpochDay, string>();

export function formatDay(day: EpochDay): string {
  let text = dayTexts.get(day);
  if (text === undefined) {
    text = new Date(day * DAY_MS).toISOString().slice(0, 10);
    dayTexts.set(day, text);
  }
  return text;
}

export function formatMonth(month: EpochMonth): string {
  return formatDay(firstDayOf(month)).slice(0, 7);
}

export function daysIn({ from, to }: DayRange): EpochDay[] {
  return Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => plus(from, index));
}
