// For previews and estimates: what rules that are not saved would pay for a user's days.

import { type DayRange, type EpochDay, earlier, later, NO_START, plus } from '../time/days.js';
import { endOfDayMs } from '../time/zones.js';
import { earn } from './check-in.js';
import type { Draft } from './member/draft.js';
import { compacted, type Member, MemberCopy, newMember } from './member/member.js';
import type { Rules } from './program/compiled.js';
import type { Change } from './results.js';
import { settledFor } from './streaks/freezes.js';
import { daysOfMask, maskOfRange } from './streaks/marks.js';
import { fromRecentMonths, type Timeline } from './streaks/timeline.js';
import { afterExpiry, updateLots } from './wallets/lots.js';
import { withTags } from './wallets/shared.js';

export interface PlayedDay {
  day: EpochDay;
  changes: readonly Change[];
}

/** The instant at which a played day's expiries are judged. They matter only by lowering a level, so it is null where none can. */
export function expiryMsOf(rules: Rules, day: EpochDay): number | null {
  const levelsExpire = rules.levels !== null && rules.expiry.has(rules.levels.asset);
  return levelsExpire ? endOfDayMs(day, rules.timeZone, rules.dayStartMs) - 1 : null;
}

/** Checks a user in, and leaves pools unopened. */
export function playDay(member: Member, rules: Rules, day: EpochDay): Draft {
  const lastMs = expiryMsOf(rules, day);
  const draft = settledFor((lastMs !== null && afterExpiry(member, rules, lastMs)) || member, rules, day);
  earn(draft, rules, day, null);
  if (lastMs !== null) updateLots(draft, rules, lastMs);
  return draft;
}

/** Plays days from a member on, oldest first. It gives each with its changes, in which pools are unopened. */
export type Play = (first: Member, days: readonly EpochDay[]) => PlayedDay[];

export function playEachDay(rules: Rules): Play {
  return (first, days) => {
    let member = first;
    return days.map((day) => {
      const draft = playDay(member, rules, day);
      member = draft;
      return { day, changes: draft.changes };
    });
  };
}

/** Plays the `checked` days of a whole history that lie in a range. Earlier days set the counters, and are not paid. */
export function replay(
  history: Timeline,
  rules: Rules,
  range: DayRange,
  tags: ReadonlySet<string> | undefined,
  play: Play,
): PlayedDay[] {
  const entering = new MemberCopy(withTags(newMember, tags));
  entering.settled = plus(range.from, -1);
  entering.timeline = history.within({ from: NO_START, to: entering.settled }).under(rules.schedule);
  const running = { from: later(range.from, rules.starts), to: earlier(range.to, rules.ends) };
  const days: EpochDay[] = [];
  for (const { month, checked } of history.months)
    days.push(...daysOfMask(month, checked & maskOfRange(month, running)));
  // With the older months summed up, a day costs the same however long the history is.
  return fromRecentMonths(() => play(compacted(entering, rules), days)) ?? play(entering, days);
}
