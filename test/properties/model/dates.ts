// The model is the rules over plain dates, as slowly and as literally as they can be written. It shares no code with the product.
import { addDays as addDaysSlowly } from '../../support/scenario.js';

/** Parsing and printing dates would otherwise take most of a story's time. */
function remembered(work) {
  const answers = new Map();
  return (key) => {
    if (!answers.has(key)) answers.set(key, work(key));
    return answers.get(key);
  };
}

const shiftBy = remembered((days) => remembered((day) => addDaysSlowly(day, days)));
export const addDays = (day, days) => shiftBy(days)(day);

export function daysFrom(from, to) {
  const days = [];
  for (let day = from; day <= to; day = addDays(day, 1)) days.push(day);
  return days;
}

const HALF_HOUR = 1_800_000;
const formats = new Map();
/** By zone and start of day, the latest instant that was formatted: a step asks for the same one many times. */
const latest = new Map();

function dayOnClock(instantMs, timeZone, dayStart) {
  if (!formats.has(timeZone))
    formats.set(timeZone, new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' }));
  const [date, time] = formats.get(timeZone).format(instantMs).split(' ');
  return time < dayStart ? addDays(date, -1) : date;
}

/** Today never goes back, so it is the latest day that the clocks have shown. They go back on a half hour, by an hour at most. */
export function dayOf(instantMs, timeZone, dayStart = '00:00') {
  const key = `${timeZone} ${dayStart}`;
  if (latest.get(key)?.instantMs !== instantMs) {
    const justBefore = [0, 1].map((halves) => (Math.floor(instantMs / HALF_HOUR) - halves) * HALF_HOUR - 1);
    const days = [instantMs, ...justBefore].map((instant) => dayOnClock(instant, timeZone, dayStart));
    latest.set(key, { instantMs, day: days.sort().at(-1) });
  }
  return latest.get(key).day;
}

export const weekdayOf = remembered(
  (day) => ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'][new Date(day).getUTCDay()],
);
export const WEEK_STARTS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

/** A week is named by its first day. */
export const weekOf = (day, weekStart) =>
  weekStart.startsWith(weekdayOf(day)) ? day : weekOf(addDays(day, -1), weekStart);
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
