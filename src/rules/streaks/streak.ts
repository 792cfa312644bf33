import { type EpochDay, earlier, plus } from '../../time/days.js';
import type { Timeline } from './timeline.js';

/** The length of the run that reaches today or yesterday. After a campaign, that of the run that holds its last day. */
export function streakOn(settled: Timeline, today: EpochDay, ends: EpochDay): number {
  const run =
    today > ends ? settled.runHolding(ends) : (settled.runHolding(today) ?? settled.runHolding(plus(today, -1)));
  return run?.length ?? 0;
}

/** The length of the run of weeks that reaches this week or the last. After a campaign, it stays as on its last day. */
export function weekStreakOn(settled: Timeline, today: EpochDay, ends: EpochDay): number {
  const day = earlier(today, ends);
  return (settled.weekRunHolding(day) ?? settled.weekRunHolding(plus(day, -7)))?.length ?? 0;
}

/** The days that count in the week of a day. */
export function weekDaysOn(timeline: Timeline, day: EpochDay): number {
  return timeline.countIn(timeline.schedule.weekAround(day));
}
