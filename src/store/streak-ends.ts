// For the event `streak_lost`, a table holds the time at which each living streak will end. The worker reads it.

import type { StoredMember } from '../formats/stored-member.js';
import type { Member } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { livingStreak } from '../rules/views/streak-ends.js';
import { AT_ONCE, type StreakEnd } from '../sql/streak-ends.js';
import type { EpochDay } from '../time/days.js';
import { endOfDayMs } from '../time/zones.js';
import type { LoadedMember } from './members.js';

/** The instant at which a streak ends if the user misses that day. */
export function dueMsOf(missed: EpochDay, { timeZone }: Member, rules: Rules): number {
  return endOfDayMs(missed, timeZone ?? rules.timeZone, rules.dayStartMs);
}

/** The member's new row in that table after a write. Null if the write leaves the end of their streak as it was. */
export function movedStreakEnd(
  { id, rules }: Source,
  { slot, stored }: LoadedMember,
  after: StoredMember,
): StreakEnd | null {
  const was = livingStreak(stored.member, rules, after.asOf);
  const is = livingStreak(after.member, rules, after.asOf);
  const isShorter = (is?.length ?? 0) < (was?.length ?? 0);
  if (!isShorter && was?.missed === is?.missed && stored.member.timeZone === after.member.timeZone) return null;
  if (!was && !is) return null;
  // An earlier streak may have ended, by time or by this write, and not been announced yet.
  const mayHaveLost = was ? isShorter : stored.member.timeline.months.length > 0;
  const dueMs = is && !mayHaveLost ? dueMsOf(is.missed, after.member, rules) : AT_ONCE;
  return { source: id, slot, since: after.asOf, dueMs };
}
