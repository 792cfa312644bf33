// For previews and estimates: what rules that are not saved would pay for a user's days.

import { type DayRange, type EpochDay, NO_START, plus } from '../time/days.js';
import { endOfDayMs } from '../time/zones.js';
import { earn } from './check-in.js';
import type { Draft } from './member/draft.js';
import { compacted, type Member, newMember } from './member/member.js';
import { isRunning, type Rules } from './program/compiled.js';
import type { Change } from './results.js';
import { settledFor } from './streaks/freezes.js';
import { fromRecentMonths, type Timeline } from './streaks/timeline.js';
import { afterExpiry, updateLots } from './wallets/lots.js';
import { withTags } from './wallets/shared.js';

export interface PlayedDay {
  day: EpochDay;
  changes: Change[];
}

/** Checks a user in, and leaves pools unopened. */
export function playDay(member: Member, rules: Rules, day: EpochDay): Draft {
  // What expires changes a later payment only by lowering a level, so it is followed only then.
  const levelsExpire = rules.levels !== null && rules.expiry.has(rules.levels.asset);
  const lastMs = levelsExpire ? endOfDayMs(day, rules.timeZone, rules.dayStartMs) - 1 : null;
  const draft = settledFor((lastMs !== null && afterExpiry(member, rules, lastMs)) || member, rules, day);
  earn(draft, rules, day, null);
  if (lastMs !== null) updateLots(draft, rules, lastMs);
  return draft;
}

/**
 * Plays the `checked` days of a whole history that lie in a range through some rules. Earlier days set the counters, and
 * are not paid. It gives each day that was played with its changes, in which pools are unopened.
 */
export function replay(
  history: Timeline,
  rules: Rules,
  range: DayRange,
  tags: ReadonlySet<string> | undefined,
): PlayedDay[] {
  const dayBefore = plus(range.from, -1);
  const start = withTags(
    { ...newMember, timeline: history.within({ from: NO_START, to: dayBefore }), settled: dayBefore },
    tags,
  );
  const days = history
    .within(range)
    .countingDays.filter((day) => history.markOn(day) === 'checked' && isRunning(rules, day));
  const playFrom = (first: Member): PlayedDay[] => {
    let member = first;
    return days.map((day) => {
      const draft = playDay(member, rules, day);
      member = draft;
      return { day, changes: draft.changes };
    });
  };
  // With the older months summed up, a day costs the same however long the history is.
  return fromRecentMonths(() => playFrom(compacted(start, rules))) ?? playFrom(start);
}
