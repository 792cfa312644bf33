import { type EpochDay, plus } from '../../time/days.js';
import type { Timeline } from './timeline.js';

/** The length of the run that holds today or else yesterday; once a campaign is over, of the run that holds its end. */
export function streakOn(settled: Timeline, today: EpochDay, ends: EpochDay): number {
  const run =
    today > ends ? settled.runHolding(ends) : (settled.runHolding(today) ?? settled.runHolding(plus(today, -1)));
  return run?.length ?? 0;
}
