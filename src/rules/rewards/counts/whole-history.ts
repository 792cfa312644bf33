// Counts with a single counter, which never starts again.
import { counts } from '../../streaks/marks.js';
import { streakOn } from '../../streaks/streak.js';
import type { Timeline } from '../../streaks/timeline.js';
import type { Counting } from './counting.js';

function once(counterOf: (timeline: Timeline) => number): Counting {
  return { movedBy: (timeline) => [counterOf(timeline)], current: counterOf };
}

export const total = once((timeline) => timeline.total);

export const longest: Counting = {
  ...once((timeline) => timeline.longest),
  hasJustRisen: (timeline, today, ends) =>
    counts(timeline.markOn(today)) && streakOn(timeline, today, ends) === timeline.longest,
};
