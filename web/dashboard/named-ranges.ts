// Ranges that move on with the calendar.
import { addDays, addMonths, type DayRange, monthOf } from '../shared/days.js';

export type NamedRange = 'this_month' | 'last_month';

export function isNamedRange(text: unknown): text is NamedRange {
  return text === 'this_month' || text === 'last_month';
}

export function namedRange(name: NamedRange, today: string): DayRange {
  const first = `${monthOf(today)}-01`;
  if (name === 'this_month') return { from: first, to: today };
  return { from: `${addMonths(monthOf(today), -1)}-01`, to: addDays(first, -1) };
}
