// Counts with a single counter, which never starts again.
import type { Timeline } from '../../streaks/timeline.js';
import type { Counting } from './counting.js';

export function once(counterOf: (timeline: Timeline) => number): Counting {
  return { movedBy: (timeline) => [counterOf(timeline)], current: counterOf };
}
