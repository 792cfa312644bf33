import { appended } from '../../plumbing/collections.js';
import { emptyMonth, type MonthMarks } from './marks.js';
import type { Timeline } from './timeline.js';

/** One month's marks before and after a change. */
export interface ChangedMonth {
  old: MonthMarks;
  marks: MonthMarks;
}

/** The months in which two timelines differ, oldest first. Both must have the same months summed up. */
export function changedMonths(before: Timeline, after: Timeline): ChangedMonth[] {
  let changed: ChangedMonth[] = [];
  for (let b = 0, a = 0; b < before.months.length || a < after.months.length; ) {
    const was = before.months[b];
    const is = after.months[a];
    const { month } = (was && (!is || was.month < is.month) ? was : is) as MonthMarks;
    const old = was?.month === month ? was : emptyMonth(month);
    const marks = is?.month === month ? is : emptyMonth(month);
    if (old !== marks) changed = appended(changed, { old, marks });
    if (old === was) b++;
    if (marks === is) a++;
  }
  return changed;
}
