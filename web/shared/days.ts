// Arithmetic on the server's days (2026-12-25) and months (2026-12). The browser's zone plays no part.
import type { WeekStart } from '../../src/index.js';

const DAY_MS = 86_400_000;

export const WEEK_STARTS: readonly [WeekStart, ...WeekStart[]] = [
  'monday',
  'tuesday',
  'wednesday',
  'thursday',
  'friday',
  'saturday',
  'sunday',
];

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

export function addMonths(month: string, months: number): string {
  return new Date(Date.UTC(+month.slice(0, 4), +month.slice(5, 7) - 1 + months)).toISOString().slice(0, 7);
}

/** Both ends included. */
export function daysIn(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
}

/** How many days of its week come before a day, or before the first of a month. */
export function daysIntoWeek(dayOrMonth: string, weekStart: WeekStart): number {
  return (new Date(dayOrMonth).getUTCDay() + 6 - WEEK_STARTS.indexOf(weekStart)) % 7;
}

export function monthOf(day: string): string {
  return day.slice(0, 7);
}

export function formatDay(dayOrMonth: string, language: string, options: Intl.DateTimeFormatOptions): string {
  return new Date(dayOrMonth).toLocaleDateString(language, { ...options, timeZone: 'UTC' });
}

/** Whether the text is a day that the server takes. */
export function isDay(text: unknown): text is string {
  if (typeof text !== 'string' || !/^\d{4}-\d\d-\d\d$/.test(text) || text < '1970' || text >= '2200') return false;
  // Date would read February 30 as a day in March.
  return new Date(text).toJSON()?.startsWith(text) ?? false;
}

export interface DayRange {
  from: string;
  to: string;
}

/** So many days, of which the last is `to`. */
export function lastDays(days: number, to: string): DayRange {
  return { from: addDays(to, 1 - days), to };
}

/** Each month that the range touches. */
export function monthsIn({ from, to }: DayRange): string[] {
  const months: string[] = [];
  for (let month = monthOf(from); month <= monthOf(to); month = addMonths(month, 1)) months.push(month);
  return months;
}
