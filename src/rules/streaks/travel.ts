// When a user's today jumps forward, by their own travel or by a change of the program's clock, the days that it skips
// are excused, so that no streak breaks.

import { limits } from '../../plumbing/limits.js';
import type { EpochDay } from '../../time/days.js';
import { dayAt } from '../../time/zones.js';
import { Draft } from '../member/draft.js';
import { type Member, todayOf } from '../member/member.js';
import type { Clock, ClockChange, Rules } from '../program/compiled.js';

function excuseSkipped(draft: Draft, oldToday: EpochDay, newToday: EpochDay): void {
  for (let day = oldToday; day < newToday; day++) if (!draft.timeline.markOn(day)) draft.mark(day, 'excused');
}

/** The member in another zone, or null if that would be one jump too many. It moves no balance. */
export function travel(member: Member, rules: Rules, timeZone: string, nowMs: number): Member | null {
  const draft = new Draft(member, rules.maxFreezes);
  draft.timeZone = timeZone;
  const oldToday = todayOf(member, rules, nowMs).day;
  const newToday = todayOf(draft, rules, nowMs).day;
  if (newToday === oldToday) return draft;

  const recent = member.jumpsMs.filter((jumpMs) => nowMs - jumpMs < limits.jumpWindowMs);
  if (recent.length >= limits.jumps) return null;
  draft.jumpsMs = [...recent, nowMs];
  excuseSkipped(draft, oldToday, newToday);
  return draft;
}

/** A user's today just before a change of the program's clock, and just after it. `ownZone` is null if they have none. */
export function todaysAround(
  { atMs, before, after }: ClockChange,
  ownZone: string | null,
): [old: EpochDay, new: EpochDay] {
  const dayOn = ({ timeZone, dayStartMs }: Clock): EpochDay => dayAt(atMs, ownZone ?? timeZone, dayStartMs);
  return [dayOn(before), dayOn(after)];
}

/** Whether a change can move anyone's today forward. An earlier `dayStart` can in some user's own zone, if not in the program's. */
export function maySkipDays(change: ClockChange): boolean {
  const [oldToday, newToday] = todaysAround(change, null);
  return change.after.dayStartMs < change.before.dayStartMs || newToday > oldToday;
}

/**
 * The member with the days excused that clock changes have skipped since their latest write. Reads apply this as they
 * go and the next write stores it, so a clock change writes nothing for each user.
 */
function afterClockChanges(member: Member, rules: Rules): Member {
  if (member.clockChanges >= rules.clockChanges.length) return member;
  const draft = new Draft(member, rules.maxFreezes);
  draft.clockChanges = rules.clockChanges.length;
  if (member.timeline.months.length === 0) return draft;
  for (const change of rules.clockChanges.slice(member.clockChanges)) {
    excuseSkipped(draft, ...todaysAround(change, member.timeZone));
  }
  return draft;
}

/** A stored member as the rules read them: after the program's clock changes, and under its schedule. */
export function underRules(stored: Member, rules: Rules): Member {
  const member = afterClockChanges(stored, rules);
  if (member.timeline.schedule === rules.schedule) return member;
  const draft = new Draft(member, rules.maxFreezes);
  draft.timeline = member.timeline.under(rules.schedule);
  return draft;
}
