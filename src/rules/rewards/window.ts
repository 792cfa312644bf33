// A rule with a window sees only the days in it, as if the user had no others.
import type { z } from 'zod';
import { type Fault, zodIssue } from '../../input/fields.js';
import { type DayRange, type EpochDay, earlier, later, NO_END, NO_START, plus, readDay } from '../../time/days.js';

export interface Window extends DayRange {
  /** Narrows the window to so many days from the user's first day. */
  firstDays: number | null;
}

export function dateRangeProblem({ from, to }: { from?: string; to?: string }): Fault | null {
  return from && to && from > to
    ? [`has from (${from}) after to (${to}). Swap them.`, { code: 'range_reversed', from, to }]
    : null;
}

export function checkDateRange(range: { from?: string; to?: string }, context: z.RefinementCtx): void {
  const problem = dateRangeProblem(range);
  if (problem) context.addIssue(zodIssue(problem));
}

export function compileDateRange({ from, to }: { from?: string; to?: string }): DayRange {
  return { from: readDay(from ?? '') ?? NO_START, to: readDay(to ?? '') ?? NO_END };
}

export function compileWindow(rule: { from?: string; to?: string; firstDays?: number }): Window | null {
  return rule.from || rule.to || rule.firstDays
    ? { ...compileDateRange(rule), firstDays: rule.firstDays ?? null }
    : null;
}

/** The days of a window for a user whose first day is `firstDay`. It can be empty, with `from` after `to`. */
export function rangeOf({ from, to, firstDays }: Window, firstDay: EpochDay): DayRange {
  return firstDays === null
    ? { from, to }
    : { from: later(from, firstDay), to: earlier(to, plus(firstDay, firstDays - 1)) };
}
