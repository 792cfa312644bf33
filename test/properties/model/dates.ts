// The model is the rules over plain dates, as slowly and as literally as they can be written. It shares no code with the product.
import { addDays } from '../../support/scenario.js';

const formats = new Map();
/** By zone, the latest instant that was formatted: a step asks for the same one many times. */
const latest = new Map();

export function dayOf(instantMs, timeZone, dayStart = '00:00') {
  if (!formats.has(timeZone))
    formats.set(timeZone, new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' }));
  if (latest.get(timeZone)?.instantMs !== instantMs)
    latest.set(timeZone, { instantMs, text: formats.get(timeZone).format(instantMs) });
  const [date, time] = latest.get(timeZone).text.split(' ');
  return time < dayStart ? addDays(date, -1) : date;
}

export const mondayOf = (day) => addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
export const weekdayOf = (day) => ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'][new Date(day).getUTCDay()];
export const isWithin = (day, { from = '0000', to = '9999' }) => from <= day && day <= to;

/** The last day of what never expires. */
export const NEVER = '9999';

export function lastDayOf(expires, day) {
  if (!expires) return NEVER;
  if (expires.on) return [expires.on, day].sort()[1];
  if ('days' in expires) return addDays(day, expires.days);
  const [year, month] = day.split('-').map(Number);
  if ('years' in expires) return `${year + expires.years}-12-31`;
  return new Date(Date.UTC(year, month + expires.months, 0)).toISOString().slice(0, 10);
}
