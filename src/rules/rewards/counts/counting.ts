import type { EpochDay } from '../../../time/days.js';
import type { Schedule } from '../../streaks/schedule.js';
import type { Timeline } from '../../streaks/timeline.js';

/**
 * A way to count a user's days for a reward rule. A user has many counters of one kind: under `month`, for example, one
 * for each month. What their history has earned is what all those counters have earned together.
 */
export interface Counting {
  /** The first day that it reads when `day` is checked in, if that can lie in an earlier month. Those months stay at hand. */
  reachOf?(day: EpochDay, schedule: Schedule): EpochDay;
  /**
   * The values of the counters that a write can have moved; the others may be left out. `day` is the day that began or
   * ceased to count. It is null after an excuse, which adds no day but can join two runs.
   */
  movedBy(timeline: Timeline, day: EpochDay | null): readonly number[];
  /** The values of all counters, for when a rule's window has moved. Only needed where `movedBy` leaves some out. */
  all?(timeline: Timeline): number[];
  /** The value of the counter that a status shows. After a campaign that `ends`, it stays as it was on the last day. */
  current(timeline: Timeline, today: EpochDay, ends: EpochDay): number;
  /** Whether that counter has just risen, so that a round which it finished shows full. Default: if today counts. */
  hasJustRisen?(timeline: Timeline, today: EpochDay, ends: EpochDay): boolean;
}
