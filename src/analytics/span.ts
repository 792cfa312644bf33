// The days of a segment, which can be dates or be relative to the source's today.

import { z } from 'zod';
import { expecting, parseRange } from '../input/fields.js';
import { invalidField } from '../plumbing/errors.js';
import {
  type DayRange,
  type EpochDay,
  FIRST_DAY,
  formatDay,
  later,
  monthAround,
  plus,
  readDay,
  type WeekStart,
  weekAround,
} from '../time/days.js';
import { readPeriod } from '../time/periods.js';

/**
 * Days, both ends included; or `on` one day, ISO week (`2026-W53`) or month (`2026-12`). A day can also be `today`,
 * `yesterday`, or so many days before today, as `-7d`. `on` also takes `this_week`, `last_week`, `this_month` and `last_month`.
 */
export type Span = { from: string; to: string } | { on: string };

/** How many days before today a relative day is. Null for any other text. */
function daysBack(text: string): number | null {
  if (text === 'today' || text === 'yesterday') return text === 'today' ? 0 : 1;
  return /^-\d{1,5}d$/.test(text) ? Number(text.slice(1, -1)) : null;
}

const RELATIVE_PERIOD = /^(this|last)_(week|month)$/;

function relativePeriod(name: string, today: EpochDay, weekStart: WeekStart): DayRange {
  const around = (day: EpochDay): DayRange => (name.endsWith('week') ? weekAround(day, weekStart) : monthAround(day));
  const { from, to } = around(name.startsWith('this') ? today : plus(around(today).from, -1));
  return { from: later(from, FIRST_DAY), to };
}

function relativeOr(read: (text: string) => unknown, message: ReturnType<typeof expecting>): z.ZodString {
  return z.string(message).refine((text) => (daysBack(text) ?? read(text)) !== null, { ...message, abort: true });
}

const RELATIVE = 'or a relative day: today, yesterday or -7d';
const day = relativeOr(
  readDay,
  expecting(`a real date from 1970 to 2199, as 2026-03-04, ${RELATIVE}`, { code: 'date' }),
).meta({ example: '2026-03-04' });
const period = relativeOr(
  (text) => RELATIVE_PERIOD.exec(text) ?? readPeriod(text),
  expecting(
    `a day, week or month, as 2026-03-04, 2026-W10, 2026-03, this_week, last_week, this_month or last_month, ${RELATIVE}`,
  ),
);

export const spanFields = { from: day.optional(), to: day.optional(), on: period.optional() };

export function rangeOfSpan(span: Span, today: EpochDay, weekStart: WeekStart): DayRange {
  const dated = (field: string, text: string): string => {
    const back = daysBack(text);
    if (back === null) return text;
    if (today - back >= FIRST_DAY) return formatDay(plus(today, -back));
    throw invalidField(field, `(${text}) is before 1970. Go back at most ${today - FIRST_DAY} days.`);
  };
  if ('on' in span && RELATIVE_PERIOD.test(span.on)) return relativePeriod(span.on, today, weekStart);
  if ('on' in span && span.on) return readPeriod(dated('on', span.on)) as DayRange;
  const { from, to } = span as Exclude<Span, { on: string }>;
  return parseRange({ from: dated('from', from), to: dated('to', to) });
}
