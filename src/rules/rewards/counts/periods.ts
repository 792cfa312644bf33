// Counts with a counter for each period of the calendar. (Reports number their periods instead: time/periods.ts.)

import { groupBy } from '../../../plumbing/collections.js';
import { type DayRange, type EpochDay, earlier } from '../../../time/days.js';
import type { Schedule } from '../../streaks/schedule.js';
import type { Counting } from './counting.js';

/** `periodOf` gives the period that holds a day. */
export function daysPer(periodOf: (day: EpochDay, schedule: Schedule) => DayRange): Counting {
  return {
    reachOf: (day, schedule) => periodOf(day, schedule).from,
    movedBy: (timeline, day) => (day === null ? [] : [timeline.countIn(periodOf(day, timeline.schedule))]),
    all: ({ countingDays, schedule }) =>
      [...groupBy(countingDays, (day) => periodOf(day, schedule).from).values()].map(({ length }) => length),
    current: (timeline, today, ends) => timeline.countIn(periodOf(earlier(today, ends), timeline.schedule)),
  };
}
