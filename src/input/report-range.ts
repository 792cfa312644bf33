// The days and periods that a report is asked for, whether it is about activity or about the books.

import type { z } from 'zod';
import { invalid } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { type DayRange, type EpochDay, earlier, type WeekStart } from '../time/days.js';
import { indexesIn, type Periods, type PeriodUnit, periodsOf } from '../time/periods.js';
import { dayField, flagField, functionField, oneOf, parseRange, weekStartField } from './fields.js';

export const rangeFields = { from: dayField, to: dayField };

export const ownField = {
  /** Only the program's own entries, also if it owns a wallet that others share. */
  own: flagField.optional().describe('Leaves out the other programs of its wallet.'),
};

type OnPartial = (wholeFrom: string) => void;

export const onPartialField = {
  /** If entries are missing from the range, it is told the day from which they are whole. */
  onPartial: (functionField() as z.ZodType<OnPartial, OnPartial>).optional(),
};

export const periodFields = {
  /** Default `day`. */
  by: oneOf(['day', 'week', 'month']).optional(),
  /** By week. Default `monday`, for ISO weeks. A week that starts on another day is labelled by its first day. */
  weekStart: weekStartField.optional(),
};

export interface ReportPeriods {
  /** The days as they were asked for. */
  range: DayRange;
  periods: Periods;
  /** The indexes of the periods that the range touches and that have begun, in order. */
  indexes: number[];
}

export function reportPeriods(
  query: { from: string; to: string; by?: PeriodUnit; weekStart?: WeekStart },
  today: EpochDay,
): ReportPeriods {
  const range = parseRange(query);
  const past = { from: range.from, to: earlier(range.to, today) };
  requireAtMostDays(past.to - past.from + 1, limits.reportDays, 'Ask for the report in parts.');
  const periods = periodsOf(query);
  return { range, periods, indexes: indexesIn(periods, past) };
}

export function requireAtMostDays(days: number, maxDays: number, cure: string): void {
  if (days > maxDays)
    throw invalid(`from and to span more than ${maxDays} days. ${cure}`, { code: 'range_too_long', maxDays });
}
