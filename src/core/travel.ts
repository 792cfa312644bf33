import { Draft } from './draft.js';
import { limits } from './limits.js';
import { type Member, todayOf } from './member.js';
import type { Rules } from './rules.js';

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
  for (let day = oldToday; day < newToday; day++) if (!draft.timeline.markOn(day)) draft.mark(day, 'excused');
  return draft;
}
