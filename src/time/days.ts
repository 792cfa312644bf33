/** A calendar date, as days since 1970-01-01. It belongs to no zone. */
export type EpochDay = number;
/** A calendar month, as months since 1970-01. */
export type EpochMonth = number;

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

/** 2199-12-31. */
export const LAST_DAY: EpochDay = firstDayOf(MONTHS) - 1;

export function firstDayOf(month: EpochMonth): EpochDay {
  return MONTH_STARTS[month] ?? Date.UTC(1970, month, 1) / DAY_MS;
}

export function lastDayOf(month: EpochMonth): EpochDay {
  return firstDayOf(month + 1) - 1;
}

export function monthOf(day: EpochDay): EpochMonth {
  const guess = Math.floor(day / MEAN_MONTH_DAYS);
  if (day < firstDayOf(guess)) return guess - 1;
  return day < firstDayOf(guess + 1) ? guess : guess + 1;
}

export function mondayOf(day: EpochDay): EpochDay {
  // Day 0 was a Thursday.
  return Math.floor((day + 3) / 7) * 7 - 3;
}

/** The day with these parts, or null if the calendar from 1970 to 2199 has none. `month` starts at 1. */
export function dayFrom(year: number, month: number, dayOfMonth: number): EpochDay | null {
  if (!(year >= 1970 && year <= 2199 && month >= 1 && month <= 12 && dayOfMonth >= 1)) return null;
  const epochMonth = (year - 1970) * 12 + month - 1;
  const day = firstDayOf(epochMonth) + dayOfMonth - 1;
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
  return Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);
}
