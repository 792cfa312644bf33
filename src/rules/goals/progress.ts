// Progress towards a daily goal. It is kept by day, because a late call can still add to an earlier one.
import { invalid } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { type EpochDay, utcDayOf } from '../../time/days.js';
import type { Member } from '../member/member.js';
import type { Rules } from '../program/compiled.js';
import type { Status } from '../results.js';
import type { GoalRule } from './goal-rule.js';

export function demandGoal({ goal }: Rules, call: string): GoalRule {
  if (!goal) throw invalid(`${call} needs a goal, and this program has none. Add goal to its rules, or use checkIn.`);
  return goal;
}

/** The member's progress with more added, and without the days that `lateHours` can no longer reach. */
export function progressWith(
  { progress }: Member,
  added: Iterable<readonly [EpochDay, number]>,
  rules: Rules,
  nowMs: number,
): Map<EpochDay, number> {
  // A late call can name any zone, and a zone's date can be one day behind that of UTC.
  const oldest = utcDayOf(nowMs - rules.lateMs - rules.dayStartMs) - 1;
  const sums = new Map<EpochDay, number>();
  for (const [day, amount] of [...progress, ...added])
    if (day >= oldest) sums.set(day, Math.min(limits.balance, (sums.get(day) ?? 0) + amount));
  return sums;
}

/** Whether the user has done enough on a day. In a program without a goal, showing up is enough. */
export function meetsGoal(member: Member, { goal }: Rules, day: EpochDay): boolean {
  return !goal || (member.progress.get(day) ?? 0) >= (member.goal ?? goal.amount);
}

export function goalOn(member: Member, { goal }: Rules, day: EpochDay): Status['goal'] {
  return goal && { amount: member.goal ?? goal.amount, unit: goal.unit ?? null, done: member.progress.get(day) ?? 0 };
}
