// Arithmetic on the server's days (2026-12-25) and months (2026-12). The browser's zone plays no part.
const DAY_MS = 86_400_000;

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

export function monthOf(day: string): string {
  return day.slice(0, 7);
}

export function formatDay(dayOrMonth: string, language: string, options: Intl.DateTimeFormatOptions): string {
  return new Date(dayOrMonth).toLocaleDateString(language, { ...options, timeZone: 'UTC' });
}
